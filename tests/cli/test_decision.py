"""The part of `guard eval` that leads to a decision."""

import json
import re
from pathlib import Path

import pytest

from guard import Guard, load_policy
from guard.offline.evaluation.glossary import meaning_of
from guard.offline.evaluation.thresholds import threshold_of, variants
from tests import simulated

ROWS = list(simulated.records(100, samples=10))


@pytest.fixture
def evaluate(run, tmp_path):
    def call(*flags, rows=ROWS):
        simulated.write(tmp_path / "records.jsonl", rows)
        code, out, err = run("eval", "records.jsonl", *flags)
        return code, json.loads(out) if "--json" in flags else out, err

    return call


def live(policy, rows=ROWS):
    guard = Guard(policy)
    return [guard.score(row["question"], row["answer"], row["samples"], early_stop=True) for row in rows]


def counts(verdicts):
    forwarded = [row["correct"] for row, own in zip(ROWS, verdicts, strict=True) if own.action == "forward"]
    return len(forwarded), forwarded.count(False)


def test_each_row_is_what_a_live_call_gives_and_so_is_the_policy_to_paste(evaluate, tmp_path, run):
    _, found, _ = evaluate("--json", "--policy", "observe", "--max-error", "0.12")
    rows = {row["threshold"]: row for row in found["thresholds"]}
    for threshold in (0.2, 0.36, 0.7):
        policy = {"extends": "balanced", "rules": [{"when": {"confidence_below": threshold}, "then": "abstain"}]}
        assert (rows[threshold]["forwarded"], rows[threshold]["wrong"]) == counts(live(policy))
    chosen = rows[found["recommendation"]["threshold"]]
    (pasted := tmp_path / "pasted.yaml").write_text(found["recommendation"]["policy"])
    assert (chosen["forwarded"], chosen["wrong"]) == counts(live(pasted))
    assert chosen["error_interval"][1] <= 0.12 < rows[0]["error_interval"][0]
    assert run("check", "pasted.yaml")[::2] == (0, "")


@pytest.mark.parametrize("policy", ["balanced", "strict", "single-call", "documents", {"rules": [{"then": "forward"}]}])
def test_every_variant_has_its_threshold_and_keeps_the_rules_that_ask_back(policy):
    loaded = load_policy(policy)
    for threshold, variant in variants(loaded).items():
        assert threshold_of(variant) == threshold
        assert [own for own in variant.rules if own.then == "clarify"] == [
            own for own in loaded.rules if own.then == "clarify"
        ]


def test_without_labels_each_preset_is_counted_by_rule_with_examples_and_a_bill(evaluate):
    rows = [row | {"correct": None, "model": "openai/gpt-4o-mini"} for row in ROWS]
    code, found, _ = evaluate("--json", rows=rows)
    tallies = {own["policy"]: own for own in found["tallies"]}
    assert (code, list(tallies), found["policy"]) == (0, ["balanced", "strict", "single-call", "documents"], None)
    for name in ("balanced", "strict"):
        verdicts = live(name)
        assert tallies[name]["outcomes"]["abstain"] == sum(own.action == "abstain" for own in verdicts)
        assert tallies[name]["bill"]["calls"] == pytest.approx(sum(own.samples_used for own in verdicts) / 100)
    assert tallies["documents"]["bill"]["usd_a_thousand"] == 0 < tallies["balanced"]["bill"]["usd_a_thousand"]
    (example, *_), out = tallies["balanced"]["rules"][0]["examples"], evaluate(rows=rows)[1]
    assert all(text in out for text in ("balanced would withhold", example["question"], "guard review records.jsonl"))


def test_what_the_probe_found_at_the_time_is_replayed(evaluate):
    verdict = {"action": "forward", "would": "clarify", "signals": {"readings_differ": 1}, "clarification": "Which?"}
    rows = [ROWS[0] | {"correct": None, "verdict": own} for own in (verdict, "an app's own note", {"score": 1})]
    assert evaluate("--json", rows=rows)[1]["tallies"][0]["outcomes"]["clarify"] == 1


def test_two_policies_stand_side_by_side(evaluate):
    _, found, _ = evaluate("--json", "--compare", "strict")
    assert found["compared"]["strict"]["forwarded"] == counts(live("strict"))[0] / 100
    assert (
        found["differing"]
        == sum(a.outcome != b.outcome for a, b in zip(live("balanced"), live("strict"), strict=True))
        > 0
    )


@pytest.mark.parametrize(
    ("flags", "labels", "code"),
    [
        (("--max-error", "0.5", "--max-lost", "0.5", "--max-withheld", "0.9"), True, 0),
        (("--max-error", "0.001"), True, 3),
        (("--max-lost", "0"), True, 3),
        (("--max-withheld", "0.1"), False, 3),
        (("--max-error", "0.5"), False, 3),
        (("--max-error", "5"), True, 1),
    ],
)
def test_a_bound_fails_the_job(evaluate, flags, labels, code):
    rows = [
        *ROWS[:40],
        ROWS[0] | {"answer": "7", "correct": True},
        ROWS[0] | {"samples": ["7"] * 9, "answer": "7", "correct": False},
    ]
    found, _, err = evaluate(*flags, rows=rows if labels else [row | {"correct": None} for row in rows])
    assert (found, flags[0] in err) == (code, bool(code))


def test_one_label_does_not_take_the_others_out_of_a_bound(evaluate):
    forwarded = next(row for row in ROWS if set(row["samples"]) == {row["answer"]})
    assert evaluate("--max-withheld", "0.1", rows=[forwarded, *(row | {"correct": None} for row in ROWS[:30])])[0] == 3


def test_samples_that_came_in_one_call_are_billed_so(evaluate):
    verdict = {"action": "forward", "cost": {"calls": 1, "prompt_tokens": 100, "completion_tokens": 20}}
    row = {"question": "How many gates has Varn?", "answer": "8", "samples": ["8"] * 10, "verdict": verdict}
    bill = evaluate("--json", rows=[row])[1]["tallies"][0]["bill"]
    assert (bill["calls"], bill["tokens"]) == (1, 106)


def test_every_documented_signal_is_explained():
    table = (
        (Path(__file__).parents[2] / "docs/confidence.md").read_text().partition("## Signals")[2].partition("\n## ")[0]
    )
    names = [name for cell in re.findall(r"^\| (`.*?) \|", table, re.M) for name in re.findall(r"`(\w+)`", cell)]
    assert len(names) > 20
    assert [name for name in names if meaning_of(name) == meaning_of("unknown")] == []
