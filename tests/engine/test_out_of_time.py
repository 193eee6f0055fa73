"""What still decides when the judge runs out of time, or cannot be had."""

import os
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from guard import Entailment, Guard, ModelError
from guard.judges.load import Load
from guard.judges.metered import OUT_OF_TIME, OutOfTimeError

CONTEXT = "Unworn items can be returned within 30 days of delivery. Sale items are not refundable in any shop."
ASKED = "How long do I have to return an item?"


def overloaded(pairs, meter):
    raise OutOfTimeError


@pytest.mark.parametrize("preset", ["balanced", "documents"])
@pytest.mark.parametrize(
    "answer", ["You can return unworn items within 60 days of delivery.", "Sale items are refundable in any shop."]
)
def test_what_the_wording_shows_to_be_wrong_is_withheld(preset, answer):
    verdict = Guard(preset, judge=overloaded).score(ASKED, answer, [answer] * 2, context=CONTEXT)
    assert (verdict.action, verdict.status) == ("abstain", "degraded")
    assert "under its load" in verdict.reason


def test_an_answer_that_nothing_has_read_gets_no_confidence():
    verdict = Guard("documents", judge=overloaded).score(ASKED, "You have a month to send it back.", context=CONTEXT)
    assert (verdict.status, verdict.confidence, verdict.rule) == ("unassessed", None, "on_error")
    assert "under its load" in verdict.error


@pytest.mark.parametrize(("judged", "action"), [(Entailment(0.001, 0.99), "abstain"), (Entailment(0.99, 0), "forward")])
def test_what_was_judged_in_time_counts_and_does_not_vouch_for_the_rest(judged, action):
    def partly(pairs, meter):
        raise OutOfTimeError({pairs[0]: judged})

    partly.reads_documents = True
    answer = "You have a month after delivery to send items back. Things bought in a sale stay with you."
    verdict = Guard("documents", judge=partly).score(ASKED, answer, context=CONTEXT)
    assert (verdict.action, verdict.status) == (action, "degraded")
    assert verdict.confidence <= 0.5
    assert verdict.spans[1].support is None


def test_samples_with_other_figures_still_dispute():
    samples = ["1901", "1902", "1903", "Late in the reign of Victoria"]
    verdict = Guard("balanced", judge=overloaded).score("When was Varn founded?", "1887", samples)
    assert (verdict.action, verdict.status) == ("abstain", "degraded")


def test_the_backlog_counts_waiting_pairs_and_admitted_requests():
    now = [0.0]
    load = Load(lambda: now[0])
    with load.judging(100):
        now[0] += 2
        assert load.backlog() == 2  # Its pace is not known yet.
    assert load.backlog() == 0
    with load.judging(500):
        assert load.backlog() == 10
    load.learn(600)
    for _ in range(50):
        load.promise()
    now[0] += 1
    assert load.backlog() == pytest.approx(50 * 2 - 1)


def test_a_burst_counts_before_any_request_has_been_measured():
    load = Load(lambda: 0.0)
    for _ in range(1000):
        load.promise()
    assert load.backlog() == pytest.approx(20)


def test_a_pool_that_is_out_of_time_for_likeness_too_still_leaves_the_wording():
    class Pool:
        def __call__(self, *arguments):
            raise ModelError(OUT_OF_TIME)

        likeness = __call__

    verdict = Guard("balanced", judge=Pool()).score("Who built the Varn lighthouse?", "Ada Lind", ["Olaf Berg"] * 3)
    assert (verdict.action, verdict.status) == ("abstain", "degraded")


@pytest.mark.slow
def test_a_hub_that_never_answers_holds_up_no_cached_judge_and_no_verdict(guard):
    guard.warm_up()
    script = """
from guard import Guard
for judge in ({}, {"nli": "nobody/not-cached"}):
    print(Guard({"extends": "balanced", "judge": judge}).score("What is it?", "A car", ["An automobile"]).status)
"""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}", "HF_HUB_ETAG_TIMEOUT": "1"}
        ran = subprocess.run([sys.executable, "-c", script], env=os.environ | hub, capture_output=True, timeout=150)
        silent.settimeout(0)
        asked = b""
        with suppress(BlockingIOError):
            while True:
                with silent.accept()[0] as connection:
                    asked += connection.recv(200)
    assert ran.stdout.split() == [b"ok", b"unassessed"]
    assert (b"nobody/not-cached" in asked, b"deberta" in asked) == (True, False)
