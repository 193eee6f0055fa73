import json
import random
import re
from html.parser import HTMLParser
from statistics import fmean

import pytest
from sklearn.metrics import roc_auc_score

from guard import load_profile
from guard.offline.evaluation.metrics import auroc, ece
from tests import simulated


@pytest.fixture
def save(tmp_path):
    return lambda rows, name="records.jsonl": simulated.write(tmp_path / name, rows).name


def test_calibrate_prints_the_lookup_and_the_promise_and_check_warns_of_holes(run, save, tmp_path):
    rows = [*simulated.records(400, hedges=tuple(simulated.HEDGES)), {"question": "?", "answer": "1", "correct": None}]
    code, out, err = run("calibrate", save(rows), "--out", "new/profile.json", "--max-error", "0.15")
    assert code == 0
    assert re.search(r"definitely +\d+ +0\.93 +0\.[123]", out)
    assert "1 with no label" in out
    assert "With 90% confidence, at most 15% of forwarded answers are wrong" in out
    assert '"max_samples":4' in err
    (tmp_path / "p.yaml").write_text("extends: balanced\nprofile: new/profile.json\nassess_fraction: 0.5\n")
    _, out, err = run("check", "p.yaml")
    assert "certified for an error of at most 15%" in out
    assert "on_error: forward lets" in err
    assert "assess_fraction lets" in err
    assert "400 of these questions were used to fit" in run("eval", "records.jsonl", "--policy", "p.yaml")[2]


def test_the_order_of_the_file_changes_nothing(run, save, tmp_path):
    rows = list(simulated.records(80))
    for name, order in [("a", rows), ("b", rows[::-1])]:
        run("calibrate", save(order), "--out", name)
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()
    assert load_profile(tmp_path / "a").weights.keys() == {0, 1, 2, 3, 4}


@pytest.mark.parametrize(
    ("count", "change", "flags", "message"),
    [
        (60, {"correct": True}, (), "All 60 labels are the same"),
        (12, {}, (), "Too few labels"),
        (60, {"correct": None}, (), "has a label"),
        (60, {"correct": "sort of"}, (), "line 1: 'correct' should be true, false or null"),
        (60, {"question": "How many gates has Varn?"}, ("--max-error", "0.5"), "only 1 different questions"),
        (60, {}, ("--max-error", "10"), "such as 0.1 for 10%"),
        (60, {}, ("--max-error", "0.06"), r"no threshold passes\. .*more labels.*--max-error 0\.\d+ passes"),
    ],
)
def test_what_cannot_be_fitted_gets_a_message_and_leaves_the_old_profile(
    run, save, tmp_path, count, change, flags, message
):
    (tmp_path / "profile.json").write_text("old")
    code, _, err = run(
        "calibrate", save(row | change for row in simulated.records(count)), "--out", "profile.json", *flags
    )
    assert (code, (tmp_path / "profile.json").read_text()) == (1, "old")
    assert re.search(message, err)


def test_records_of_two_models_and_an_output_that_is_the_input_are_refused(run, save):
    rows = list(simulated.records(60))
    assert "several models" in run("calibrate", save([*rows, rows[0] | {"model": "x"}]), "--out", "p.json")[2]
    assert "is also an input" in run("calibrate", save(rows), "--out", "./records.jsonl")[2]


def test_eval_measures_what_score_gives(run, save):
    rows = list(simulated.records(120))
    name, correct = save(rows), [row["correct"] for row in rows]
    verdicts = [json.loads(line) for line in run("score", name)[1].splitlines()]
    found = json.loads(run("eval", name, "--json", "--all-signals")[1])
    assert found["signals"]["confidence"]["auroc"] == pytest.approx(
        roc_auc_score(correct, [v["confidence"] for v in verdicts])
    )
    assert min(found["signals"][name]["auroc"] for name in ("semantic_entropy", "kernel_entropy", "dissent")) > 0.7
    verdicts = [json.loads(line) for line in run("score", name, "--early-stop")[1].splitlines()]
    forwarded = [right for right, verdict in zip(correct, verdicts, strict=True) if verdict["action"] == "forward"]
    policy = found["policy"]
    assert (policy["forwarded"], policy["mean_samples"]) == (
        pytest.approx(len(forwarded) / 120),
        fmean(v["samples_used"] for v in verdicts),
    )
    assert policy["error_forwarded"] == pytest.approx(forwarded.count(False) / len(forwarded))


def test_a_given_label_wins_and_gold_grades_the_rest(run, save):
    row = {"question": "How many gates has Varn?", "answer": "8", "samples": ["8"], "gold": 9}
    rows = [row, row | {"correct": "TRUE"}, row | {"correct": None}, row | {"gold": ["eight"]}]
    found = json.loads(run("eval", save(rows), "--json")[1])
    assert (found["unlabelled"], found["policy"]["error_unguarded"]) == (1, pytest.approx(1 / 3))


def test_labels_all_alike_give_a_message_and_no_nan(run, save):
    code, out, err = run(
        "eval", save(row | {"correct": True} for row in simulated.records(5)), "--json", "--report", "r.html"
    )
    assert (code, "NaN" in out, json.loads(out)["signals"]["confidence"]["auroc"]) == (0, False, None)
    assert "All labels are the same" in err


def test_the_report_needs_nothing_else_and_text_stays_text(run, save, tmp_path):
    attack = '</td><script>alert(1)</script><img src="x" onerror=alert(1)>'
    wrong = {"id": attack, "question": f"How many? {attack}", "answer": "8", "samples": ["8"] * 9, "gold": attack}
    run("eval", save([*simulated.records(40), wrong | {"correct": False}], "<b>.jsonl"), "--report", "report.html")
    tags, attributes, texts, parser = [], set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, found: (tags.append(tag), attributes.update(dict(found)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "report.html").read_text())
    assert (tags.count("svg"), texts.count(attack)) == (2, 2)
    assert {"script", "img", "link"}.isdisjoint(tags)
    assert {"src", "href", "onerror"}.isdisjoint(attributes)


def test_the_metrics_on_a_case_worked_out_by_their_formulas():
    scores, correct = [0.95, 0.95, 0.25, 0.25], [True, False, False, False]
    assert auroc(scores, correct).value == pytest.approx(2.5 / 3)
    assert ece(scores, correct) == pytest.approx((0.45 + 0.25) / 2)


def test_the_interval_covers_the_true_auroc_19_times_in_20():
    chance, correct = random.Random(0), [True, False] * 100
    found = [auroc([chance.gauss(right, 1) for right in correct], correct) for _ in range(400)]
    assert 0.92 < sum(area.low < 0.7602 < area.high for area in found) / 400 < 0.98  # Φ(1 / √2)
