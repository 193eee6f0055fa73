"""The samples' requests, and what becomes of faults in them and in the caller's own."""

import asyncio
import itertools

import httpx2
import openai
import pytest
import structlog
from structlog.testing import capture_logs

import guard_openai
from guard import AssessmentError, Guard, verdict_of
from tests.adapters.openai.responses_api import response_of
from tests.adapters.openai.support import (
    ABSTENTION,
    CHAT,
    QUESTION,
    RESPONSE,
    SAMPLES,
    agree,
    connect,
    dispute,
    eventually,
    policy,
    script,
    text_of,
)
from tests.provider import Fail, Raw, Say, chunks_of, event


def refusing(name):
    return lambda request: Fail(400, f"Unsupported parameter: '{name}'") if name in request.body else "1887"


def test_the_callers_seed_and_temperature_stay_out_of_the_samples(provider, client):
    agree(provider)
    client.chat.completions.create(**CHAT, seed=7, temperature=0, extra_body={"top_k": 1, "vendor": "kept"})
    (served,) = [request.body for request in provider.requests if not request.is_sample]
    assert served == {**CHAT, "seed": 7, "temperature": 0, "top_k": 1, "vendor": "kept"}
    wanted = {**CHAT, "temperature": 1, "top_k": 40, "store": False, "vendor": "kept"}
    assert [sample.body for sample in provider.samples] == [wanted] * SAMPLES


def test_samples_have_the_callers_headers_but_cannot_come_from_a_cache(provider):
    agree(provider)
    with httpx2.Client(headers={"Idempotency-Key": "a"}) as http:
        client = connect(provider, http_client=http, default_headers={"X-Idempotency-Key": "b"})
        client.chat.completions.with_raw_response.create(
            **CHAT, extra_headers={"x-user": "7", "Cache-Control": "max-age=60"}, extra_body={"cache": {"ttl": 60}}
        )
    (served,) = [request.headers for request in provider.requests if not request.is_sample]
    assert (served["idempotency-key"], served["x-idempotency-key"], served["cache-control"]) == ("a", "b", "max-age=60")
    assert len(provider.samples) == SAMPLES
    for sample in provider.samples:
        assert (sample.headers["authorization"], sample.headers["x-user"]) == ("Bearer sk-test", "7")
        assert (sample.headers["cache-control"], sample.body["cache"]["no-cache"]) == ("no-cache, no-store", True)
        assert not [name for name in sample.headers if "idempotency" in name]


def test_a_gateway_that_caches_anyway_gives_no_confidence(provider, client):
    agree(provider)
    provider.response_id = "chatcmpl-cached"
    verdict = verdict_of(client.chat.completions.create(**CHAT))
    assert (verdict.status, verdict.confidence) == ("unassessed", None)


@pytest.mark.parametrize("reply", ["1887", refusing("n")], ids=["ignored", "refused"])
def test_all_samples_come_from_a_server_without_n(provider, client, reply):
    script(provider, "1887", [reply])
    completion = client.with_options(policy=policy(sampling={"use_n": True})).chat.completions.create(**CHAT)
    assert provider.samples[0].body["n"] == SAMPLES
    assert (verdict_of(completion).status, verdict_of(completion).samples_used) == ("ok", SAMPLES)


def test_samples_do_without_a_refused_temperature_and_a_null_limit(provider, client):
    def reply(request):
        if "cache-control" not in request.headers:
            return "1887"
        return refusing("max_tokens" if "max_tokens" in request.body else "temperature")(request)

    provider.script = reply
    verdict = verdict_of(client.chat.completions.create(**CHAT, max_tokens=None))
    assert (verdict.status, verdict.samples_used) == ("ok", SAMPLES)


def test_streamed_samples_report_their_tokens_unless_the_server_refuses(provider, client, verdicts):
    for reply in ("1887", refusing("stream_options")):
        script(provider, "1887", [reply])
        list(client.chat.completions.create(**CHAT, stream=True))
    assert [(verdict.status, verdict.cost.prompt_tokens) for verdict in verdicts] == [("ok", 7 * SAMPLES), ("ok", 0)]


@pytest.mark.parametrize("ending", [[], [event({"error": {"message": "overloaded"}})], [b"data: {oops\n\n"]])
def test_a_sample_whose_stream_breaks_is_not_evidence(provider, client, verdicts, ending):
    unfinished = list(map(event, chunks_of(provider.completion(["1887"]))))[:-1]
    script(provider, "1887", [Raw(unfinished + ending), *["1887"] * 9])
    list(client.with_options(policy=policy(sampling={"retries": 0})).chat.completions.create(**CHAT, stream=True))
    assert [(verdict.status, verdict.samples_used) for verdict in verdicts] == [("degraded", len(provider.samples) - 1)]


def test_the_sdks_retries_multiply_neither_samples_nor_verdicts(provider, client, verdicts):
    replies = iter([Fail(500, headers={"retry-after-ms": "1"})] * 2 + ["1887"])
    script(provider, lambda request: next(replies), ["1887"])
    assert client.chat.completions.with_raw_response.create(**CHAT).retries_taken == 2
    assert (len(provider.samples), len(verdicts)) == (SAMPLES, 1)


def test_the_sdk_does_not_retry_samples(provider, client):
    script(provider, "1887", [Fail(500)])
    client.with_options(policy=policy(sampling={"retries": 0})).chat.completions.create(**CHAT)
    assert len(provider.samples) == SAMPLES


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("status", "kind"),
    [(400, openai.BadRequestError), (401, openai.AuthenticationError), (429, openai.RateLimitError)],
)
def test_the_callers_error_is_the_sdks(provider, client, verdicts, status, kind, stream):
    script(provider, Fail(status, "the provider's words"), ["1887"])
    with pytest.raises(kind, match="the provider's words"):
        client.with_options(max_retries=0).chat.completions.create(**CHAT, stream=stream)
    assert not verdicts


def test_a_malformed_request_gets_the_providers_error(provider, client):
    provider.script = lambda request: Fail(400, "messages must be objects")
    with pytest.raises(openai.BadRequestError, match="must be objects"):
        client.chat.completions.create(model="scripted", messages=["hello"])


def test_the_callers_timeout_is_the_sdks(provider, client):
    script(provider, lambda request: provider.hang(), ["1887"])
    with pytest.raises(openai.APITimeoutError):
        client.with_options(max_retries=0, timeout=0.1).chat.completions.create(**CHAT)


@pytest.mark.parametrize("stream", [False, True])
def test_an_assessment_error_arrives_as_itself_and_is_not_retried(provider, stream):
    def call():
        with connect(provider, policy=policy(on_error="raise")) as client:
            list(client.chat.completions.create(**CHAT, stream=stream))

    async def acall():
        async with connect(provider, guard_openai.AsyncOpenAI, policy=policy(on_error="raise")) as client:
            await anext(await client.chat.completions.create(**CHAT, stream=stream))

    script(provider, "1887", [Fail(403)])
    with pytest.raises(AssessmentError, match="HTTP 403"):
        call()
    with pytest.raises(AssessmentError, match="HTTP 403"):
        asyncio.run(acall())
    assert len(provider.requests) == 2 * (1 + SAMPLES)


def test_on_error_decides_when_the_judge_cannot_load(provider, client, tmp_path, request):
    request.addfinalizer(structlog.reset_defaults)  # `capture_logs` leaves it configured, and so printing.
    script(provider, "The keeper's widow built it.", ["A company of merchants did."])
    broken = client.with_options(policy=policy(judge={"nli": str(tmp_path)}, on_error="abstain"))
    with capture_logs() as logs:
        completion = broken.chat.completions.create(**CHAT)
    assert completion.choices[0].message.content == ABSTENTION
    assert (verdict_of(completion).status, verdict_of(completion).rule) == ("unassessed", "on_error")
    assert [entry for entry in logs if entry["log_level"] in ("warning", "error") and entry.get("error")]


def test_without_samples_the_verdict_is_marked(provider, client):
    agree(provider)
    raw = client.with_options(policy="single-call").chat.completions.with_raw_response.create(**CHAT)
    assert (raw.headers["x-guard-status"], raw.headers["x-guard-confidence"]) == ("unassessed", "null")
    assert b"NaN" not in raw.content
    assert not provider.samples


def test_a_background_verdict_goes_to_the_hook(provider, client, verdicts):
    script(provider, "1887", [lambda request: provider.released.wait(30) and "1887"])
    client = client.with_options(policy=policy("observe", background=True))
    assert text_of(client.chat.completions.create(**CHAT, stream=True)) == "1887"
    assert not verdicts
    provider.released.set()
    assert eventually(lambda: verdicts)
    assert verdicts[0].samples_used == SAMPLES


def test_a_cut_off_response_sample_is_not_evidence(provider, client):
    script(provider, "1887", [Say("1887", "length"), "1887", "1887", "1887"])
    assert verdict_of(list(client.responses.create(**RESPONSE, stream=True))[-1]).status == "degraded"


def test_the_guard_reads_responses_input_as_chat_messages(provider, client, monkeypatch):
    seen, begin = [], Guard.begin
    monkeypatch.setattr(Guard, "begin", lambda self, messages, source: seen.extend(messages) or begin(self, [], source))
    agree(provider)
    items = [
        {"role": "user", "content": QUESTION},
        {"type": "reasoning", "id": "rs_1", "summary": []},
        {"type": "function_call", "call_id": "c1", "name": "look_up", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c1", "output": "Built in 1887."},
    ]
    client.responses.create(model="scripted", instructions="Be brief.", input=items)
    assert [(message["role"], message["content"]) for message in seen] == [
        ("system", "Be brief."),
        ("user", QUESTION),
        ("assistant", None),
        ("tool", "Built in 1887."),
    ]


def test_response_samples_are_not_stored(provider, client):
    agree(provider)
    client.responses.create(**RESPONSE, previous_response_id="resp_0")
    expected = {**RESPONSE, "previous_response_id": "resp_0", "store": False, "temperature": 1}
    assert [sample.body for sample in provider.samples] == [expected] * SAMPLES


@pytest.mark.parametrize("kind", [guard_openai.OpenAI, guard_openai.AsyncOpenAI])
def test_samples_get_a_stored_conversation_written_out(provider, kind):
    def page(number):
        part = {"type": "input_text", "text": f"Turn {number}"}
        item = {"id": f"msg_{number}", "type": "message", "role": "user", "status": "completed", "content": [part]}
        return Raw({"object": "list", "data": [item], "last_id": item["id"], "has_more": number == 0})

    async def call():
        async with connect(provider, kind) as client:
            return await client.responses.create(**RESPONSE, conversation={"id": "conv_1"})

    pages = map(page, itertools.count())
    script(provider, lambda request: next(pages) if "/conversations/conv_1/items" in request.path else "1887", ["1887"])
    if kind is guard_openai.OpenAI:
        with connect(provider) as client:
            response = client.responses.create(**RESPONSE, conversation="conv_1")
    else:
        response = asyncio.run(call())
    assert verdict_of(response).samples_used == SAMPLES
    for sample in provider.samples:
        *earlier, latest = sample.body["input"]
        assert [item["content"][0]["text"] for item in earlier] == ["Turn 0", "Turn 1"]
        assert (latest["content"], "conversation" in sample.body) == (QUESTION, False)


def test_a_conversation_that_cannot_be_read_leaves_the_answer_unassessed(provider, client):
    script(provider, lambda request: Fail(403) if "/conversations/" in request.path else "1887", ["1887"])
    response = client.responses.create(**RESPONSE, conversation="conv_1")
    assert (response.output_text, verdict_of(response).status, provider.samples) == ("1887", "unassessed", [])


def test_a_queued_response_is_marked_unassessed(provider, client):
    dispute(provider, Raw(response_of("") | {"status": "queued", "background": True, "output": []}))
    response = client.responses.create(**RESPONSE, background=True)
    assert (response.status, verdict_of(response).status, provider.samples) == ("queued", "unassessed", [])


def test_a_request_with_the_providers_tools_is_not_repeated(provider, client):
    dispute(provider)
    events = list(client.responses.create(**RESPONSE, tools=[{"type": "web_search"}], stream=True))
    assert (events[-1].response.output_text, verdict_of(events[-1]).status) == ("1887", "unassessed")
    assert not provider.samples
