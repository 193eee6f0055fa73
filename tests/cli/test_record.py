import itertools
import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from guard.cli import main
from guard.models.prices import price_of
from guard.offline.evaluation.records import Record
from guard.offline.recording.output import locked
from tests.provider import Fail, Raw, Say

OUT = Path("out.jsonl")
PRICED = "openai/gpt-4o-mini"


@pytest.fixture
def command(monkeypatch, tmp_path, provider):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    Path("policy.yaml").write_text("extends: balanced\nsampling: {max_samples: 2, retries: 0}")
    shared = ["--model", "openai/x", "--api-base", provider.url, "--policy", "policy.yaml"]
    return ["guard", "record", "questions.jsonl", "--out", str(OUT), *shared]


@pytest.fixture
def record(command, monkeypatch, capsys):
    def call(*options):
        monkeypatch.setattr(sys, "argv", [*command, *options])
        with pytest.raises(SystemExit) as exit:
            main()
        out, err = capsys.readouterr()
        assert not out
        return exit.value.code, err

    return call


def ask(*questions):
    rows = ({"question": one} if isinstance(one, str) else one for one in questions)
    Path("questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def records():
    return sorted(map(json.loads, OUT.read_bytes().splitlines()), key=lambda record: str(record["id"]))


def prompt(request):
    return request.body["messages"][-1]["content"]


def test_a_record_holds_the_answer_its_samples_the_panel_and_the_label(record, provider):
    Path("policy.yaml").write_text("extends: balanced\nsampling: {panel: [openai/other], panel_samples: 1}")
    provider.script = lambda request: "Nice" if request.body["model"] == "other" else Say("Paris", logprobs=[-0.5])
    ask({"question": "Where?", "gold": "Paris", "context": "It is in Paris."})
    assert record("--samples", "2", "--system", "Be brief.")[0] == 0
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Where?"}]
    answer = {"text": "Paris", "finish_reason": "stop", "logprobs": [-0.5]}
    assert records() == [
        {
            "id": 1,
            "question": "Where?",
            "messages": messages,
            "answer": answer,
            "samples": [answer, answer],
            "panel": {"openai/other": [{"text": "Nice", "finish_reason": "stop"}]},
            "context": "It is in Paris.",
            "gold": ["Paris"],
            "correct": True,
            "grader": "cascade",
            "model": "openai/x",
            "sampling": {"temperature": 1.0, "max_samples": 2},
        }
    ]
    assert Record.model_validate(records()[0]).prompt == messages
    assert provider.requests[0].body == {"model": "x", "messages": messages}
    assert len(provider.samples) == 3


def test_what_the_user_gave_wins(record, provider):
    provider.answers("I don't know.", ["Lyon"])
    given = {"question": "Where?", "gold": "Paris", "answer": "Paris"}
    ask(given | {"correct": False}, given, {"question": "Where?", "gold": "Paris"}, "Where?")
    assert record()[0] == 0
    assert [one["correct"] for one in records()] == [False, True, False, None]
    assert records()[0]["answer"] == "Paris"
    assert len(provider.requests) - len(provider.samples) == 2


def test_a_grader_labels_and_its_malformed_reply_does_not(record, provider):
    def script(request):
        return json.loads(prompt(request))["question"] if request.body["model"] == "grader" else "Paris"

    provider.script = script
    ask(*({"question": reply, "gold": "Lyon"} for reply in ("Correct.", "incorrect", "Hard to say")))
    assert record("--grader", "openai/grader", "--samples", "0")[0] == 0
    assert [one["correct"] for one in records()] == [True, False, None]


def test_failed_and_cached_samples_are_null(record, provider):
    provider.response_id = "cached"
    provider.answers("Paris", ["Paris", Fail(500), "Lyon"])
    ask("Where?")
    code, err = record("--samples", "3")
    assert (code, records()[0]["samples"].count(None)) == (0, 2)
    assert "2 samples failed or came from a cache" in err


def test_a_failed_question_is_left_for_the_next_run(record, provider):
    def script(request):
        return Fail(400) if prompt(request) == "B" or (prompt(request) == "C" and request.is_sample) else "Paris"

    provider.script = script
    ask("A", "B", "C", "D")
    code, err = record()
    assert (code, [one["id"] for one in records()]) == (1, [1, 4])
    assert "questions.jsonl, line 2" in err
    provider.script = lambda request: "Paris"
    assert (record()[0], [one["id"] for one in records()]) == (0, [1, 2, 3, 4])


@pytest.mark.parametrize(("status", "asked"), [(401, 1), (503, 5)])
def test_a_bad_key_or_a_server_that_is_down_stops_the_run(record, provider, status, asked):
    provider.script = lambda request: Fail(status)
    ask(*"ABCDEFGH")
    code, err = record("--concurrency", "1")
    assert (code, len(provider.requests)) == (1, asked)
    assert f"{8 - asked} questions not asked" in err


def test_nothing_is_spent_on_an_estimate_a_bad_list_or_a_cap_without_a_price(record, provider):
    ask("A", "B")
    code, err = record("--estimate", "--model", PRICED)
    assert (code, "6 answers to 2 questions, about $0.000" in err) == (0, True)
    code, err = record("--max-cost", "5")
    assert (code, "price of 'openai/x' is unknown" in err) == (1, True)
    ask("A", {"question": "B", "correct": "perhaps"})
    assert record()[0] == 1
    assert not provider.requests
    assert not OUT.exists()


@pytest.mark.parametrize("usage", [{"prompt_tokens": 1, "completion_tokens": 1000}, None])
def test_the_cap_holds_with_many_at_once(record, provider, usage):
    provider.script = lambda request: Raw(provider.completion(["word" * 1000]) | {"usage": usage})
    ask(*"ABCDEFGHIJ")
    cap = 3.5 * 3 * 1000 * price_of(PRICED).completion
    code, err = record("--model", PRICED, "--max-cost", str(cap), "--concurrency", "8")
    assert (code, len(records()), len(provider.requests)) == (1, 3, 9)
    assert "--max-cost" in err


def test_a_list_may_grow_and_move_between_runs(record, provider):
    ask("A", "A", "B")
    record("--samples", "0")
    ask("C", "A", "B", "A", "A")
    assert record("--samples", "0")[0] == 0
    assert sorted(map(prompt, provider.requests)) == sorted(one["question"] for one in records()) == list("AAABC")
    assert len({one["id"] for one in records()}) == 5


def test_another_run_is_never_mixed_in(record, provider):
    ask({"question": "A", "gold": "Paris"})
    record()
    before = OUT.read_bytes()
    others = [("--model", "openai/y"), ("--samples", "3"), ("--system", "Be brief."), ("--grader", "openai/y")]
    assert [record(*options)[0] for options in others] == [1] * 4
    with locked(OUT):
        assert "Another run" in record()[1]
    ask({"question": "A", "gold": "Lyon"})
    assert "has since been changed" in record()[1]
    assert (OUT.read_bytes(), len(provider.requests)) == (before, 3)


@pytest.mark.parametrize("content", ["my notes", "a,b\n1,2\n", '{"id": 1, "name": "Ann"}'])
def test_no_other_file_is_written_to(record, content):
    ask("A")
    OUT.write_text(content)
    assert (record()[0], OUT.read_text()) == (1, content)
    assert "--out is the list of questions" in record("--out", "./questions.jsonl")[1]


def test_a_killed_run_resumes_with_no_line_lost_or_doubled(record, command, provider):
    served, stuck = itertools.count(), threading.Event()

    def script(request):
        if request.is_sample or (turn := next(served)) < 4:
            return "Paris"
        if turn == 5:
            stuck.set()
        return provider.hang()

    provider.script = script
    ask(*"AABBCCDD")
    with subprocess.Popen([sys.executable, "-m", *command, "--concurrency", "2"], stderr=subprocess.DEVNULL) as process:
        stuck.wait(60)
        process.kill()
    assert (process.returncode, len(records())) == (-signal.SIGKILL, 4)
    provider.script = lambda request: "Lyon"
    assert record()[0] == 0
    assert [(one["id"], one["question"]) for one in records()] == list(enumerate("AABBCCDD", 1))
    assert sum(one["answer"]["text"] == "Paris" for one in records()) == 4
