"""docs/rollout.md, command by command, on a scripted provider."""

import itertools
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from tests import simulated
from tests.proxy.support import eventually, post
from tests.reviewing import answer_in, reviewing

GUIDE = (Path(__file__).parent.parent / "docs/rollout.md").read_text()


@contextmanager
def serving(arguments, folder):
    with (log := folder / "log").open("w") as file:
        process = subprocess.Popen([sys.executable, "-m", "guard", *arguments, "--port", "0"], stderr=file, cwd=folder)
    try:
        assert eventually(lambda: "listening" in log.read_text())
        yield re.search(r'"base_url": "(.*?)/v1"', log.read_text())[1]
    finally:
        process.terminate()
        process.wait(60)


def traffic(address, provider, rows):
    """The reply to each question."""
    samples, answers = (
        {row["question"]: itertools.cycle(row["samples"]) for row in rows},
        {row["question"]: row["answer"] for row in rows},
    )
    provider.script = lambda own: (
        next(samples[asked]) if (asked := own.body["messages"][0]["content"]) and own.is_sample else answers[asked]
    )
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda row: post(address, messages=[{"role": "user", "content": row["question"]}]), rows)
        return [reply.json() for reply in replies]


def test_observe_report_review_calibrate_enforce(provider, run, tmp_path):
    commands = re.findall(r"^```sh\nguard (.*)\n```", GUIDE.replace("https://api.openai.com/v1", provider.url), re.M)
    observe, report, review, choose, calibrate, enforce = map(shlex.split, commands)

    rows = list(simulated.records(400, samples=10))
    with serving(observe, tmp_path) as address:
        replies = traffic(address, provider, rows)
        assert [own["choices"][0]["message"]["content"] for own in replies] == [row["answer"] for row in rows]
        withheld = sum(own["uncertainty"]["would"] == "abstain" for own in replies)

        code, out, _ = run(*report)
        assert (code, f"balanced would withhold or ask back on {withheld} (" in out) == (0, True)

        with reviewing(*review[1:], cwd=tmp_path) as page:
            *_, last = iter(lambda: page.label_next(lambda own: "right" if answer_in(own) == "100" else "wrong"), None)
        assert last["needed"] == 0

    code, out, _ = run(*choose)
    assert (code, "recommended" in out, "extends: balanced" in (tmp_path / "report.html").read_text()) == (
        0,
        True,
        True,
    )
    code, out, err = run(*calibrate)
    assert (code, "at most 10% of forwarded answers are wrong" in out, "records differ" in err) == (0, True, False)

    rows = list(simulated.records(100, seed=1, samples=10))
    with serving(enforce, tmp_path) as address:
        verdicts = [own["uncertainty"] for own in traffic(address, provider, rows)]
    passed = [row["correct"] for row, own in zip(rows, verdicts, strict=True) if own["action"] == "forward"]
    assert {own["guarantee"] for own in verdicts if own["action"] == "forward"} == {0.1}
    assert passed.count(False) / len(passed) < 0.2 < [row["correct"] for row in rows].count(False) / 100
    assert len((tmp_path / "records.jsonl").read_text().splitlines()) == 400
