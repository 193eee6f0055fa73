import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.provider import Provider
from tests.proxy.support import BODY, QUESTION, RIVALS, eventually, http, metric, post


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (b" " * 5000, 413),
        (iter([b" " * 3000] * 2), 413),
        (b'{"messages":' + b"[" * 20 + b"]" * 20 + b"}", 400),
        (b"[" * 4000, 400),
        (b'{"temperature": NaN}', 400),
        (json.dumps({**BODY, "n": 99}), 400),
        (json.dumps({**BODY, "messages": []}), 400),
    ],
)
def test_a_request_past_a_limit_is_refused_before_anything_is_spent(start, provider, content, status):
    reply = http.post(f"{start(body_bytes=4096, nesting=10)}/v1/chat/completions", content=content)
    assert (reply.status_code, reply.json()["error"]["type"], provider.requests) == (
        status,
        "invalid_request_error",
        [],
    )


@pytest.mark.parametrize("limit", ["requests", "samples"])
def test_when_it_is_full_a_request_gets_a_quick_503(start, provider, limit):
    provider.script, address = lambda request: provider.released.wait(30) and "1887", start(**{limit: 1})
    with ThreadPoolExecutor() as pool:
        first = pool.submit(post, address)
        assert eventually(lambda: provider.samples)
        refused = post(address)
        provider.released.set()
    assert (refused.status_code, refused.headers["retry-after"], first.result().status_code) == (503, "1", 200)


def test_a_caller_who_leaves_cancels_its_samples(start, provider):
    provider.script, address, content = lambda request: provider.hang(), start(), json.dumps(BODY).encode()
    with socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2]))) as caller:
        caller.sendall(
            b"POST /v1/chat/completions HTTP/1.1\r\nhost: x\r\ncontent-length: %d\r\n\r\n%s" % (len(content), content)
        )
        assert eventually(lambda: len(provider.requests) == 4)
        assert metric(address, "guard_samples_in_flight") == 3
    assert eventually(lambda: metric(address, 'guard_requests_total{code="499"'))
    assert (metric(address, "guard_samples_in_flight"), metric(address, "guard_requests_in_flight")) == (0, 0)


def test_health_readiness_and_metrics(start, provider):
    provider.answers("1887", RIVALS)
    address = start()
    assert http.get(f"{address}/healthz").status_code == 200
    assert eventually(lambda: http.get(f"{address}/readyz").status_code == 200)
    post(address)
    names = (
        'guard_verdicts_total{action="abstain"',
        "guard_samples_total",
        "guard_tokens_total",
        "guard_confidence_count",
    )
    assert [metric(address, name) for name in names] == [1, 3, 30, 1]


def test_a_judge_that_cannot_load_is_not_ready_and_on_error_decides(start, provider, tmp_path):
    provider.answers("A car", ["A boat"])
    (tmp_path / "policy.yaml").write_text("extends: balanced\njudge: {nli: /no/such/judge}\non_error: raise\n")
    address = start({"policy": str(tmp_path / "policy.yaml")})
    reply = post(address)
    assert (reply.status_code, "A car" in reply.text, http.get(f"{address}/readyz").status_code) == (502, False, 503)


def test_sigterm_finishes_the_requests_under_way_and_no_log_or_span_holds_a_key_or_text(provider, tmp_path):
    provider.script, collector = lambda request: provider.released.wait(60) and "7777 BC", Provider()
    # An LLM judge is named only so that this process loads no model; equal answers never reach it.
    (tmp_path / "policy.yaml").write_text("extends: balanced\njudge: {llm: openai/unused}\n")
    command = [
        sys.executable,
        "-m",
        "guard",
        "serve",
        "--upstream",
        provider.url,
        "--port",
        "0",
        "--policy",
        tmp_path / "policy.yaml",
    ]
    environment = os.environ | {"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{collector.url}/traces"}
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as proxy,
        ThreadPoolExecutor() as pool,
    ):
        try:
            address = json.loads(proxy.stderr.readline())["base_url"].removesuffix("/v1")
            reply = pool.submit(post, address, headers={"authorization": "Bearer sk-secret"})
            assert eventually(lambda: provider.requests)
            proxy.send_signal(signal.SIGTERM)
            assert eventually(lambda: socket.socket().connect_ex(("127.0.0.1", int(address.rpartition(":")[2]))))
            provider.released.set()
            log = proxy.communicate(timeout=60)[1]
        finally:
            proxy.kill()
            collector.close()
    assert (reply.result().json()["choices"][0]["message"]["content"], proxy.returncode) == ("7777 BC", 0)
    events = {line["event"]: line for line in map(json.loads, log.splitlines())}
    assert events["verdict"]["request_id"] == events["request"]["request_id"] == reply.result().headers["x-request-id"]
    exported = b"".join(request.body["bytes"] for request in collector.requests).decode(errors="replace")
    assert "guard.confidence" in exported
    assert not any(secret in log + exported for secret in ("sk-secret", "7777 BC", QUESTION))
