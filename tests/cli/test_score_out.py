import json
import os
import sys

import pytest

from benchmarks.two_nodes import command, verdicts, wait_until, written
from guard import InputError
from guard.engine.assessor import Assessor
from guard.offline.batch.inputs import inputs_in
from guard.offline.batch.ledger import Ledger
from guard.offline.recording.output import locked
from tests.cluster.support import PLAIN_POLICY, counted, write

SCORE = ("score", "logs", "--out", "out.jsonl")


@pytest.fixture
def out(tmp_path):
    write(tmp_path / "logs/a.jsonl", counted(5))
    write(tmp_path / "logs/later/b.jsonl", [record | {"id": "same"} for record in counted(3)])
    return tmp_path / "out.jsonl"


def test_each_record_of_a_folder_gets_the_verdict_that_is_printed_without_out(run, out):
    assert run(*SCORE) == (0, "", "out.jsonl has 8 verdicts, 8 of them new.\n")
    printed = [
        json.loads(line) | {"file": name, "line": number, "cost": None}
        for name in ("a.jsonl", "later/b.jsonl")
        for number, line in enumerate(run("score", f"logs/{name}")[1].splitlines(), 1)
    ]
    assert [row | {"cost": None} for row in verdicts(out)] == printed


@pytest.mark.parametrize("kept", [0, 0.001, 0.3, 0.7, 0.9999, 1])
def test_a_run_that_was_cut_at_any_byte_resumes_to_the_same_verdicts(run, out, kept):
    run(*SCORE)
    expected, content = verdicts(out), out.read_bytes()
    out.write_bytes(cut := content[: int(kept * len(content))])
    left = 8 - written(out)
    assert run(*SCORE) == (0, "", f"out.jsonl has 8 verdicts, {left} of them new.\n")
    assert verdicts(out) == expected
    assert out.read_bytes().startswith(cut[: cut.rfind(b"\n") + 1])


def test_a_killed_run_loses_and_doubles_nothing(run, tmp_path):
    source, out = write(tmp_path / "in.jsonl", counted(600)), tmp_path / "out.jsonl"
    policy = write(tmp_path / "policy.yaml", [PLAIN_POLICY])
    with command("score", source, "--out", out, "--policy", policy) as process:
        wait_until(lambda: written(out), process)
        process.kill()
    assert run("score", "in.jsonl", "--out", "out.jsonl", "--policy", "policy.yaml")[0] == 0
    assert [row["line"] for row in verdicts(out)] == list(range(1, 601))


def test_bad_records_are_named_in_every_run_and_stop_nothing(run, out, tmp_path, monkeypatch):
    (tmp_path / "logs/0.jsonl").write_text('{broken\n\n{"question": "Why?", "answer": "Crash"}\n')
    replay = Assessor.replay
    monkeypatch.setattr(Assessor, "replay", lambda *args: 1 / 0 if args[1].served.text == "Crash" else replay(*args))
    for new in (8, 0):
        code, _, err = run(*SCORE)
        first, second, summary = err.splitlines()
        assert code == 1
        assert first.startswith("error: logs/0.jsonl, line 1: not valid JSON")
        assert second.startswith("error: logs/0.jsonl, line 3: could not be scored (ZeroDivisionError")
        assert summary == f"out.jsonl has 8 verdicts, {new} of them new. Records without one: 2."


@pytest.mark.parametrize(
    ("change", "arguments", "named"),
    [
        (lambda logs: write(logs / "a.jsonl", counted(5)[::-1]), (), "the input 'a.jsonl' has changed"),
        (lambda logs: write(logs / "c.jsonl", counted(1)), (), "the input 'c.jsonl' is new"),
        (lambda logs: (logs / "later/b.jsonl").unlink(), (), "the input 'later/b.jsonl' is gone"),
        (lambda logs: None, ("--policy", "strict"), "the policy's rules has changed"),
        (lambda logs: None, ("--early-stop",), "begun without --early-stop"),
        (lambda logs: (logs.parent / "out.jsonl.manifest.json").unlink(), (), "no readable out.jsonl.manifest.json"),
    ],
)
def test_a_run_is_not_resumed_after_a_change_which_is_named(run, out, change, arguments, named):
    run(*SCORE)
    before = out.read_bytes()
    change(out.with_name("logs"))
    code, _, err = run(*SCORE, *arguments)
    assert (code, out.read_bytes()) == (1, before)
    assert named in err


def test_a_spoilt_line_is_named_and_scored_again_once_it_is_deleted(run, out):
    run(*SCORE)
    expected, lines = verdicts(out), out.read_bytes().splitlines(keepends=True)
    out.write_bytes(b"".join([*lines[:2], b"\0\0\n", *lines[3:]]))
    assert "out.jsonl, line 3: not a verdict" in run(*SCORE)[2]
    out.write_bytes(b"".join([*lines[:2], *lines[3:]]))
    assert run(*SCORE)[0] == 0
    assert verdicts(out) == expected


def test_verdicts_may_be_kept_in_the_folder_that_is_scored(run, out):
    for new in (8, 0):
        assert f"8 verdicts, {new} of them new" in run("score", "logs", "--out", "logs/verdicts.jsonl")[2]


def test_a_second_verdict_for_one_line_is_dropped(out):
    ledger = Ledger(out, inputs_in(out.with_name("logs"), out))
    for row in ("first", "second"):
        ledger.add("a.jsonl", 2, row)
    ledger.close()
    assert out.read_text() == "first\n"


def test_an_input_that_grows_during_the_run_stops_it(out):
    source = inputs_in(out.with_name("logs"), out)[0]
    lines = source.lines()
    next(lines)
    with source.path.open("a") as file:
        file.write("{}\n")
    with pytest.raises(InputError, match="changed while it was being scored"):
        next(lines)


def test_two_runs_do_not_share_a_file(run, out):
    with locked(out):
        assert "Another run is writing" in run(*SCORE)[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["logs", "--ray", "local"], "Add --out"),
        (["logs", "--out", "out.jsonl", "--workers", "2"], "Add --ray"),
        (["logs", "--out", "out.jsonl", "--ray", "ray://127.0.0.1:1"], "Ray Client"),
        (["-", "--out", "out.jsonl"], "standard input"),
        (["missing", "--out", "out.jsonl"], "No such file"),
        (["pipe", "--out", "out.jsonl"], "not a plain file"),
        (["logs/a.jsonl", "--out", "logs/a.jsonl"], "also an input"),
        (["logs", "--out", "logs/a.jsonl"], "is not empty"),
    ],
)
def test_what_cannot_work_is_refused_in_one_line(run, out, arguments, cause):
    os.mkfifo("pipe")
    code, _, err = run("score", *arguments)
    assert (code, err.count("\n")) == (1, 1)
    assert cause in err


@pytest.mark.parametrize("arguments", [(*SCORE, "--ray", "local"), ("serve-judge",)])
def test_a_missing_extra_is_named(run, out, monkeypatch, arguments):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert run(*arguments)[::2] == (
        1,
        "error: Running on Ray needs ray. Install uncertainty-guard with its 'ray' extra.\n",
    )
    assert run(*SCORE)[0] == 0
