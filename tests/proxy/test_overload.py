"""The proxy when its judge falls behind, its callers leave, its log fails or a stream is held."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
import structlog

from guard import Entailment
from tests.provider import Raw, chunks_of, event
from tests.proxy.support import BODY, eventually, http, metric, post

ASSESS = {"answer": "A car", "samples": ["An automobile", "A vehicle"], "messages": None, "question": "What is it?"}


class Stuck:
    """A judge that does not finish until it is let go, or nobody waits for it."""

    def __init__(self):
        self.entered, self.go, self.left = threading.Event(), threading.Event(), threading.Event()

    def __call__(self, pairs, meter):
        self.entered.set()
        while not (self.go.wait(0.01) or meter.deadline.over):
            pass
        self.left.set()
        return [Entailment(1.0, 0.0)] * len(pairs)


def test_a_backlog_refuses_requests_before_anything_is_spent_and_says_so(start, provider):
    address = start(judge=(judge := Stuck()), backlog_s=0.2)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(post, address, "assess", **ASSESS)
        assert eventually(lambda: http.get(f"{address}/readyz").json()["status"] == "overloaded")
        refused, ready = post(address), http.get(f"{address}/readyz")
        backlog = metric(address, "guard_judge_backlog_seconds")
        judge.go.set()
    assert (refused.status_code, ready.status_code, provider.requests) == (503, 503, [])
    assert int(refused.headers["retry-after"]) >= 1
    assert (backlog > 0.2, metric(address, "guard_overloaded_total")) == (True, 1)
    assert first.result().json()["status"] == "ok"
    assert post(address).status_code == http.get(f"{address}/readyz").status_code == 200


def test_a_deployment_that_only_observes_refuses_nobody(start):
    address = start({"policy": "observe"}, judge=(judge := Stuck()), backlog_s=0.01)
    with ThreadPoolExecutor() as pool:
        pool.submit(post, address, "assess", **ASSESS)
        assert eventually(lambda: metric(address, "guard_judge_backlog_seconds") > 0.05)
        status = post(address).status_code
        judge.go.set()
    assert status == 200


def test_judging_given_samples_stops_when_the_caller_leaves(start, tmp_path):
    (policy := tmp_path / "policy.yaml").write_text("{extends: balanced, sampling: {deadline_s: 3000}}")
    address = start({"policy": str(policy)}, judge=(judge := Stuck()))
    with pytest.raises(httpx2.ReadTimeout):
        http.post(f"{address}/v1/assess", json=ASSESS, timeout=2)
    assert judge.entered.is_set()
    assert judge.left.wait(30)


def test_answers_are_served_when_the_log_cannot_be_written(start, provider):
    class Full:
        def write(self, text):
            raise OSError(28, "No space left on device")

        def flush(self):
            pass

    structlog.configure(logger_factory=structlog.WriteLoggerFactory(Full()))
    provider.script = lambda request: "1887"
    assert post(start()).json()["choices"][0]["message"]["content"] == "1887"


def test_a_held_stream_is_kept_alive_and_can_still_be_tried_again(start, provider):
    heard, tries = threading.Event(), []

    def halting():
        pieces = [*map(event, chunks_of(provider.completion(["Paris"]))), b"data: [DONE]\n\n"]
        yield from pieces[:2]
        tries.append(heard.wait(20))
        yield from pieces[2:] if len(tries) > 1 else ()

    provider.script = lambda request: "Paris" if request.is_sample else Raw(halting())
    with http.stream("POST", f"{start(keep_alive_s=0.05)}/v1/chat/completions", json=BODY | {"stream": True}) as reply:
        lines = reply.iter_lines()
        first = next(lines)
        heard.set()
        rest = "".join(lines)
    assert (first, tries) == (": keep-alive", [True, True])
    assert (rest.count('"Pari"'), rest.endswith("[DONE]")) == (1, True)
