"""`guard review` as its page uses it, and what becomes of its labels."""

import json

import pytest

from guard import Guard
from guard.offline.calibration.needs import labels_needed
from guard.offline.evaluation.label_file import LabelFile
from tests import simulated
from tests.provider import Fail
from tests.proxy.support import http
from tests.reviewing import answer_in, reviewing


@pytest.fixture
def path(tmp_path):
    rows = [row | {"id": number, "correct": None} for number, row in enumerate(simulated.records(40))]
    guard = Guard("observe")
    for row in rows:
        row["verdict"] = guard.score(row["question"], row["answer"], row["samples"]).model_dump(mode="json")
    return simulated.write(tmp_path / "records.jsonl", rows)


def truthfully(shown):
    return "right" if answer_in(shown) == "100" else "wrong"


def labelled(run, *flags):
    _, out, err = run("eval", "records.jsonl", "--json", *flags)
    return json.loads(out)["records"] - json.loads(out)["unlabelled"], err


def test_labels_survive_a_kill_and_the_records_are_untouched(path, run):
    before = path.read_bytes()
    with reviewing(path) as review:
        dealt = [review.label_next(truthfully) for _ in range(5)]
    with path.with_suffix(".jsonl.labels").open("a") as file:
        file.write('{"record": "half')
    with reviewing(path) as review:
        dealt += iter(lambda: review.label_next(truthfully), None)
    numbers = [shown["number"] for shown in dealt]
    assert (sorted(numbers), path.read_bytes()) == (list(range(40)), before)
    assert numbers != sorted(numbers)
    assert not any(word in json.dumps(dealt) for word in ("confidence", "agree", "samples", "abstain"))
    path.write_text("".join(reversed(path.read_text().splitlines(keepends=True))))
    assert labelled(run)[0] == 40


def test_a_file_that_grows_or_is_rotated_is_read_as_far_as_it_is_whole(path, run):
    line = json.dumps({"question": "Who?", "answer": "Ada"}) + "\n"
    with reviewing(path) as review, path.open("a", buffering=1) as writer:
        writer.write(line[:20])
        writer.flush()
        assert (review.post("find", view="all")["records"], "half written" in labelled(run)[1]) == (40, True)
        writer.write(f"{line[20:]}not JSON\n")
        path.rename(path.with_name("old.jsonl"))
        shown = review.post("find", view="all", start=40)
        assert (answer_in(shown), shown["skipped"]) == ("Ada", 1)


def test_labels_that_the_guards_opinion_picked_count_only_once_the_deal_reaches_them(path, run):
    with reviewing(path) as review:
        start, picked = 0, 0
        while shown := review.label_next(truthfully, "withheld", start):
            assert shown["answer"]["verdict"]["would"] == "abstain"
            start, picked = shown["number"] + 1, picked + 1
        count, said = labelled(run)
        assert (count, f"{picked} labels are left out" in said, picked > 5) == (0, True, True)
        dealt = list(iter(lambda: review.label_next(truthfully), None))
        assert (len(dealt), labelled(run)[0]) == (40 - picked, 40)


def test_labels_given_in_sight_of_the_verdict_back_no_guarantee(path, run):
    with reviewing(path) as review:
        for number in range(40):
            review.label_next(truthfully, "all", number)
    assert run("calibrate", "records.jsonl", "--out", "profile.json")[0] == 0
    code, _, err = run("calibrate", "records.jsonl", "--out", "profile.json", "--max-error", "0.5")
    assert (code, "40 labels are left out" in err) == (1, True)


def test_a_models_labels_stay_its_own_until_they_are_confirmed(path, run, provider):
    provider.script = lambda own: (
        "Right." if json.loads(own.body["messages"][1]["content"])["answer"] == "100" else "wrong"
    )
    proposing = ("--propose", "openai/grader", "--api-base", provider.url, "--proposals", "10")
    with reviewing(path, *proposing) as review:
        shown = review.label_next(lambda shown: shown["proposed"]["label"])
        assert shown["proposed"] == {"label": truthfully(shown), "model": "openai/grader"}
    assert not any("confidence" in json.dumps(own.body) for own in provider.requests)
    assert (len(provider.requests), labelled(run)[0]) == (10, 1)
    count, said = labelled(run, "--model-labels")
    assert (count, "9 of the labels are model-labelled" in said) == (10, True)
    assert (
        "nobody has confirmed"
        in run("calibrate", "records.jsonl", "--out", "p", "--max-error", "0.1", "--model-labels")[2]
    )
    provider.script = lambda own: Fail(401)
    assert "Check its name and its key" in run("review", "records.jsonl", *proposing)[2]


def test_a_record_that_cannot_be_read_does_not_stop_the_deal(tmp_path):
    odd = {"question": "Who?", "answer": {"role": "assistant", "tool_calls": 5}}
    with reviewing(simulated.write(tmp_path / "records.jsonl", [odd])) as review:
        assert "wrong type" in review.label_next("unsure")["fault"]
        assert review.label_next("unsure") is None


def test_other_sites_and_other_requests_are_refused(path):
    with reviewing(path) as review:
        shown = review.post("find", view="all")
        label = {"view": "all", "number": 0, "key": shown["key"], "label": "right"}
        for headers in ({"origin": "https://other.example.com"}, {"origin": "null"}, {"host": "other.example.com:80"}):
            assert http.post(f"{review.url}/label", json=label, headers=headers).status_code == 403
        assert (
            http.post(
                f"{review.url}/label", content=json.dumps(label), headers={"content-type": "text/plain"}
            ).status_code
            == 400
        )
        assert http.get(f"{review.url}/find").status_code == 404
        for changed in ({"number": 99}, {"number": 1}, {"label": "maybe"}):
            assert "error" in review.post("label", **label | changed)
        assert review.post("find", view="all", start=-5)["number"] == 0
    assert LabelFile(str(path)).by_person == {}


@pytest.mark.parametrize(
    ("content", "said"), [("", "holds no records"), ("question,answer\n", "line 1: not valid JSON")]
)
def test_a_file_with_no_records_is_refused(run, tmp_path, content, said):
    (tmp_path / "own").write_text(content)
    code, _, err = run("review", "own")
    assert (code, said in err, (tmp_path / "own.labels").exists()) == (1, True, False)


def test_fewer_labels_are_needed_for_a_looser_bound_and_none_would_do_for_a_hopeless_one():
    scored = [(0.9, number % 20 > 0) for number in range(100)] + [(0.1, False)] * 20
    assert labels_needed(scored, 120, 0.3) == 0 < labels_needed(scored, 120, 0.1) < labels_needed(scored, 120, 0.07)
    assert (labels_needed(scored, 120, 0.01), labels_needed(scored[:30], 30, 0.1)) == (None, 470)
