import json
import math

import pytest

QUESTION = "When was the Varn bridge finished?"
PARAPHRASES = ["1. When was the Varn bridge completed?", "2. Who finished the Varn bridge?"]


def record(samples, reworded, correct):
    answers = {"answer": samples[0], "samples": samples, "paraphrase_answers": [reworded, "Telford"]}
    return {"question": QUESTION, "paraphrases": PARAPHRASES, "correct": correct, **answers}


def write(path, *records):
    path.write_text("\n".join(map(json.dumps, records)))


def test_eval_splits_the_entropy_of_records_with_paraphrases(run, tmp_path):
    steady, swayed = record(["1874"] * 6, ["In 1874."] * 6, True), record(["1902"] * 6, ["1874"] * 6, False)
    failed, plain = record(["1874"] * 6, None, True), {"question": QUESTION, "answer": "1874", "correct": True}
    write(tmp_path / "r.jsonl", steady, swayed, failed, plain)
    found = json.loads(run("eval", "r.jsonl", "--json")[1])["wording"]
    assert (found["records"], found["paraphrases"], found["dropped"]) == (2, 6, 3)
    between = found["parts"]["mutual_information"]
    assert (between["mean_right"], between["mean_wrong"], between["auroc"]) == (0, pytest.approx(math.log(2)), 1)
    assert (found["parts"]["within"]["mean"], found["parts"]["within"]["auroc"]) == (0, 0.5)
    assert found["outcomes"]["found"] == {"records": 1, "wrong": 1}
    _, out, _ = run("eval", "r.jsonl", "--report", "r.html")
    for shown in (out, (tmp_path / "r.html").read_text()):
        assert "3 of 6 paraphrases were dropped" in shown
        assert "Between wordings" in shown


def test_a_long_prompt_is_compared_with_its_paraphrases_by_what_it_asks(run, tmp_path):
    notes = "The survey of 1870 lists 12 piers. " * 10
    prompts = {"question": notes + QUESTION, "paraphrases": [notes + text[3:] for text in PARAPHRASES]}
    write(tmp_path / "r.jsonl", record(["1874"] * 6, "1874", True) | prompts)
    assert json.loads(run("eval", "r.jsonl", "--json")[1])["wording"]["dropped"] == 1


def test_answers_cut_off_before_their_fact_are_not_split(run, tmp_path):
    cut = {"text": "The work took long. It was finished in 18", "finish_reason": "length"}
    write(tmp_path / "r.jsonl", record([cut] * 6, [cut] * 6, False))
    assert json.loads(run("eval", "r.jsonl", "--json")[1])["wording"]["records"] == 0


def test_without_paraphrases_there_is_no_split(run, tmp_path):
    write(tmp_path / "r.jsonl", {"question": QUESTION, "answer": "1874", "samples": ["1874"], "correct": True})
    assert json.loads(run("eval", "r.jsonl", "--json")[1])["wording"] is None


def test_paraphrases_and_their_answers_must_pair_up(run, tmp_path):
    write(tmp_path / "r.jsonl", record(["1874"], "1874", True) | {"paraphrase_answers": ["1874"]})
    code, _, err = run("eval", "r.jsonl")
    assert code == 1
    assert "line 1: the record has 2 'paraphrases' and 1 'paraphrase_answers'" in err
    assert run("score", "r.jsonl")[0] == 0
