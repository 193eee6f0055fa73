"""Seeded. FUZZ_ROUNDS sets how many cases each test tries."""

import copy
import json
import os
import random

import pytest
from structlog.testing import capture_logs

from tests.adapters.openai.responses_api import calling, events_of, response_of
from tests.provider import Raw, Say, chunks_of, event
from tests.proxy.support import BODY, MESSAGES, QUESTION, http

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 80))
ODD = [
    None,
    True,
    0,
    -1,
    1.5,
    10**400,
    "",
    "x",
    "\ud800",
    "\x00\r\n",
    [],
    [None],
    [[]],
    [{}],
    {},
    {"type": []},
    {"a": {}},
]
TOOL = {"type": "function", "function": {"name": "pay", "parameters": {}}}
HISTORY = [
    {"role": "assistant", **calling("pay").message},
    {"role": "tool", "content": [{"type": "text", "text": "1"}]},
]
SHAPES = {"tools": [TOOL], "tool_choice": {"allowed_tools": {"mode": "auto"}}, "extra_body": {"tools": []}, "cache": {}}
REQUESTS = {
    "chat/completions": {
        **BODY,
        "messages": [*HISTORY, *MESSAGES],
        "n": 1,
        "response_format": {"type": "text"},
        **SHAPES,
    },
    "responses": {
        "model": "scripted",
        "instructions": "Be brief.",
        "input": [
            {"type": "function_call", "name": "pay"},
            {"role": "user", "content": [{"type": "input_text", "text": QUESTION}]},
        ],
        "text": {"format": {"type": "text"}},
        "conversation": None,
        **SHAPES,
    },
    "assess": {
        **BODY,
        "answer": {"text": "1887", "logprobs": [-1], "tool_calls": [TOOL]},
        "samples": None,
        "context": [],
    },
}


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


def mutated(value, chance):
    value = copy.deepcopy(value)
    for _ in range(chance.randint(1, 3)):
        holder, key = chance.choice(places(value))
        holder[key] = copy.deepcopy(chance.choice(ODD))
    return value


def torn(content, chance):
    at = chance.randrange(len(content))
    return chance.choice([content] * 5 + [content[:at], content[:at] + chance.randbytes(3) + content[at:]]) or b" "


def reply_to(request, say):
    if "responses" in request.path:
        return response_of(say)
    choice = {"index": 0, "message": {"role": "assistant", "content": say.text, **say.message}, "finish_reason": "stop"}
    return {"object": "chat.completion", "choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}


def check(address, path, content, events):
    reply = http.post(f"{address}/v1/{path}", content=content)
    faults = [own for own in events if own["event"] == "fault" or "Please report" in str(own.get("error"))]
    assert not faults, (faults[0].get("error"), content)
    assert reply.status_code != 500
    assert reply.status_code == 200 or isinstance(reply.json()["error"]["message"], str)


@pytest.fixture
def policy(tmp_path):
    return lambda name: (
        (path := tmp_path / "policy.yaml").write_text(f"extends: {name}\nsampling: {{retries: 0, max_samples: 2}}")
        and str(path)
    )


@pytest.mark.parametrize("path", REQUESTS)
def test_no_request_makes_the_proxy_fail(start, provider, policy, path):
    provider.script = lambda request: Raw(reply_to(request, Say("1887")))
    address, chance = start({"policy": policy("balanced")}, attempts=1), random.Random(path)
    with capture_logs() as events:
        for _ in range(ROUNDS):
            check(address, path, torn(json.dumps(mutated(REQUESTS[path], chance)).encode(), chance), events)


@pytest.mark.parametrize("preset", ["balanced", "observe"])
@pytest.mark.parametrize("path", ["chat/completions", "responses"])
def test_no_upstream_reply_makes_the_proxy_fail(start, provider, policy, path, preset):
    address = start({"policy": policy(preset)}, attempts=1)

    def script(request):
        chance = random.Random(f"{request.body['user']} {request.is_sample}")
        body = reply_to(request, chance.choice([Say("1887"), Say("1901"), calling("pay", amount=5)]))
        if not request.body.get("stream"):
            return Raw(mutated(body, chance))
        chunks = mutated(list(events_of(body) if "output" in body else chunks_of(body, True)), chance)
        return Raw([torn(b"".join(map(event, chunks)) + b"data: [DONE]\n\n", chance)])

    provider.script = script
    with capture_logs() as events:
        for number in range(ROUNDS):
            check(
                address, path, json.dumps({**BODY, "input": QUESTION, "stream": number % 3 > 0, "user": number}), events
            )
