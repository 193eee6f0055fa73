import json
import re
import socket

import pytest

from guard import Verdict

GOOD = {"question": "How many gates has Varn?", "answer": "8", "samples": ["8", "eight", "8"]}


def test_ask_shows_the_reply_the_decision_and_the_meanings(run, provider):
    provider.answers("1887", ["1901", "[red]\x1b[2J 1902"])
    code, out, _ = run(
        "ask", "When was Varn founded?", "--model", "openai/x", "--api-base", provider.url, "--system", "Be brief."
    )
    assert code == 0
    for shown in (
        "I can't answer that reliably.",
        "ABSTAIN",
        "0 of 3 samples",
        "Withheld: 1887",
        "█",
        r"[red]\x1b[2J",
    ):
        assert shown in out
    assert provider.requests[0].body["messages"][0] == {"role": "system", "content": "Be brief."}
    assert "after samples" not in out


def test_ask_verbose_shows_each_step_to_the_confidence(run, provider):
    provider.answers("I think it was 1887.", ["1887"])
    _, out, err = run("ask", "When was Varn founded?", "--model", "openai/x", "--api-base", provider.url, "--verbose")
    steps = json.loads(err)["trace"]
    assert [step["step"] for step in steps][:2] == ["samples", "hedges"]
    assert "\n".join(f"  {step['confidence']:.2f}  after {step['step']}" for step in steps) in out


def test_ask_prints_json(run, provider):
    code, out, _ = run("ask", "Where?", "--model", "openai/x", "--api-base", provider.url, "--json")
    assert (code, json.loads(out)["text"], json.loads(out)["action"]) == (0, "Paris", "forward")


def test_score_reports_bad_lines_by_number_and_scores_the_rest(run, tmp_path):
    lines = [
        "\ufeff" + json.dumps({**GOOD, "id": "first", "correct": "unread"}),
        "{broken",
        "",
        json.dumps({"question": "How many gates has Varn?"}),
        json.dumps({"Question": "How many gates has Varn?", "ANSWER": 8, "samples": [9, 10, None]}),
        json.dumps({**GOOD, "samples": ["8"] * 201}),
        json.dumps({"messages": [{"role": "user", "content": "How many gates has Varn?"}], "answer": {"text": "8"}}),
        "[1]",
    ]
    (tmp_path / "in.jsonl").write_bytes("\r\n".join(lines).encode() + b"\n\xff\n")
    code, out, err = run("score", "in.jsonl")
    rows = [json.loads(line) for line in out.splitlines()]
    assert [(row["id"], row["action"], row["status"]) for row in rows] == [
        ("first", "forward", "ok"),
        (5, "abstain", "degraded"),
        (7, "forward", "unassessed"),
    ]
    assert set(rows[0]) == {"id", *Verdict.model_fields} - {"reveal_withheld", "withheld_calls"}
    assert rows[1]["withheld"] == "8"
    assert code == 1
    assert [line.split(": ")[1] for line in err.splitlines()] == [f"in.jsonl, line {n}" for n in (2, 4, 6, 8, 9)]


def test_check_says_what_a_policy_does_and_warns_of_a_dead_rule(run, tmp_path):
    (tmp_path / "p.yaml").write_text("rules: [{then: forward}, {when: {entropy_above: 1}, then: abstain}]")
    code, out, err = run("check", "p.yaml")
    assert code == 0
    assert "If semantic entropy is above 1: abstain" in out
    assert "Rule 2 never fires" in err


def test_check_warns_of_thresholds_in_the_wrong_order(run, tmp_path):
    rules = "[{when: {confidence_below: 0.7}, then: forward}, {when: {confidence_below: 0.4}, then: abstain}]"
    (tmp_path / "p.yaml").write_text(f"rules: {rules}")
    assert "Rule 2 never fires" in run("check", "p.yaml")[2]


def test_ask_colours_each_sentence_by_its_standing(run, provider, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    story = "Pier 1 was built in 1851. Pier 2 was built in {}. Pier 3 was built in 1853."
    provider.answers(story.format(1852), [story.format(1862)])
    out = run("ask", "Tell me about the piers.", "--model", "openai/x", "--api-base", provider.url)[1]
    assert re.findall(r"31m(Pier[^\x1b]+)", out) == ["Pier 2 was built in 1852."]
    assert re.findall(r"32m(Pier \d)", out) == ["Pier 1", "Pier 3"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["check", "strickt"], "Did you mean 'strict'?"),
        (["score", "missing.jsonl"], "No such file"),
        (["score", "empty.jsonl"], "holds no records"),
        (["score", "in.jsonl", "--policy", "judge.yaml"], "Cannot load the judge"),
        (["ask", " "], "question is empty"),
        (["ask", "Where?", "--model", "nonsense"], "names no provider"),
        (["ask", "Where?", "--model", "local//no/such"], "Cannot load the chat model"),
        (["ask", "Where?", "--model", "openai/x", "--api-base", "CLOSED"], "Cannot reach"),
    ],
)
def test_bad_input_gets_one_line_and_a_non_zero_exit(run, tmp_path, args, cause):
    (tmp_path / "in.jsonl").write_text(json.dumps(GOOD))
    (tmp_path / "empty.jsonl").write_text("\n")
    (tmp_path / "judge.yaml").write_text("judge: {nli: /no/such/judge}")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        code, out, err = run(*(arg.replace("CLOSED", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1") for arg in args))
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_ask_answers_from_files_and_shows_each_claims_passage(run, provider, tmp_path):
    (tmp_path / "plans.csv").write_bytes("\ufeffPlan;Price;Seats\r\nSolo;$12;1\r\nTeam;$49;15\r\n".encode())
    provider.script = lambda request: "The Team plan costs $49. A courier from Dunmarrow brings it in 3 days."
    asked = ("ask", "How much is Team?", "--model", "openai/x", "--api-base", provider.url, "--policy", "documents")
    code, out, _ = run(*asked, "--context", "plans.csv")
    assert (code, "plans.csv:3 Team;$49;15" in out, "3 days. [unverified]" in out) == (0, True, True)
    assert "Team;$49;15" in provider.requests[0].body["messages"][0]["content"]
    (tmp_path / "wide.txt").write_bytes("Team costs $49.".encode("utf-16"))
    for name, cause in (("none.txt", "Cannot read"), ("wide.txt", "not UTF-8")):
        code, _, err = run(*asked, "--context", name)
        assert (code != 0, cause in err, len(provider.requests)) == (True, True, 1)
