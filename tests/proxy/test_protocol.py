import itertools

import openai
import pytest

from guard import verdict_of
from tests.adapters.openai.responses_api import every_api
from tests.provider import Fail, Raw, Say, chunks_of, event
from tests.proxy.support import MESSAGES, QUESTION, RIVALS, client, http, metric, post, served


def chat(own, stream):
    reply = own.chat.completions.create(model="scripted", messages=MESSAGES, stream=stream)
    if not stream:
        return reply.choices[0].message.content, verdict_of(reply), reply.model_dump_json()
    chunks = list(reply)
    text = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    return text, verdict_of(chunks[-1]), "".join(chunk.model_dump_json() for chunk in chunks)


def respond(own, stream):
    reply = own.responses.create(model="scripted", input=QUESTION, stream=stream)
    events = list(reply) if stream else [reply]
    final = events[-1].response if stream else reply
    return final.output_text, verdict_of(final), "".join(one.model_dump_json() for one in events)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("ask", [chat, respond])
def test_an_answer_is_forwarded_or_withheld_without_a_trace(start, provider, ask, stream):
    own = client(start())
    provider.script = every_api(lambda request: "In MDCCC")
    text, verdict, _ = ask(own, stream)
    assert (text, verdict.action, verdict.status) == ("In MDCCC", "forward", "ok")
    rivals = itertools.cycle(["20001", "20002", "20003"])
    provider.script = every_api(lambda request: f"{next(rivals)} BC" if request.is_sample else "7777 BC")
    text, verdict, everything = ask(own, stream)
    assert (text, verdict.action, " BC" in everything) == ("I can't answer that reliably.", "abstain", False)


@pytest.mark.parametrize("stream", [False, True])
def test_the_verdict_is_in_the_headers_too(start, provider, stream):
    provider.answers("1887", RIVALS)
    reply = post(start(), stream=stream, headers={"x-request-id": "ticket-12345"})
    assert (reply.headers["x-guard-action"], reply.headers["x-request-id"]) == ("abstain", "ticket-12345")


def test_under_observe_a_token_arrives_before_the_upstream_has_finished(start, provider):
    def slowly():
        *early, last = map(event, chunks_of(provider.completion(["1887"])))
        yield from early
        provider.released.wait(30)
        yield from (last, b"data: [DONE]\n\n")

    provider.script = lambda request: "1887" if request.is_sample else Raw(slowly())
    chunks = client(start({"policy": "observe"})).chat.completions.create(
        model="scripted", messages=MESSAGES, stream=True
    )
    assert next(chunk.choices[0].delta.content for chunk in chunks if chunk.choices[0].delta.content) == "1887"
    provider.released.set()
    assert verdict_of(list(chunks)[-1]).would == "forward"


def cut(provider):
    return Raw([event(chunk) for chunk in chunks_of(provider.completion(["7777 BC"]))][:-1])


FAULTS = {
    "429": lambda provider: Fail(429, headers={"retry-after": "0"}),
    "500": lambda provider: Fail(500),
    "hang": lambda provider: provider.hang(),
    "cut": cut,
    "broken JSON": lambda provider: Raw([b'{"choices": [{"mess']),
    "no answer": lambda provider: Raw({"choices": []}),
}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_served_call_is_tried_again(start, provider, fault, stream):
    turns = itertools.count()
    provider.script = lambda request: "1887" if request.is_sample or next(turns) else FAULTS[fault](provider)
    address = start(hang_s=0.2)
    text, _, everything = chat(client(address), stream)
    assert (text, "7777" in everything, metric(address, "guard_upstream_retries_total") > 0) == ("1887", False, True)


def test_a_call_with_no_samples_to_go_by_is_timed_by_the_models_earlier_calls(start, provider):
    turns, address = itertools.count(), start({"policy": "single-call"}, hang_s=0.2)
    provider.script = lambda request: provider.hang() if next(turns) == 20 else "1887"
    assert {post(address, model="steady").status_code for _ in range(21)} == {200}
    assert len(provider.requests) >= 22


def test_a_sample_that_hangs_is_tried_again_too(start, provider):
    turns = itertools.count()
    provider.script = lambda request: provider.hang() if request.is_sample and not next(turns) else "1887"
    assert post(start(hang_s=0.2)).json()["uncertainty"]["status"] == "ok"


def test_a_call_that_keeps_failing_says_not_to_try_again(start, provider):
    provider.script = lambda request: Fail(503, "Down for now")
    reply = post(start(attempts=2))
    assert (reply.status_code, reply.json()["error"]["message"], len(served(provider))) == (503, "Down for now", 2)
    assert reply.headers["x-should-retry"] == "false"


@pytest.mark.parametrize(("failure", "body"), [(Fail(400), {}), (Fail(500), {"web_search_options": {}})])
def test_the_callers_own_mistake_and_a_call_with_effects_are_not_repeated(start, provider, failure, body):
    provider.script = lambda request: failure
    assert (post(start(), **body).status_code, len(served(provider))) == (failure.status, 1)


def test_a_stream_that_breaks_after_its_first_token_is_an_error_and_not_repeated(start, provider):
    provider.script = lambda request: "1887" if request.is_sample else cut(provider)
    with pytest.raises(openai.APIError, match="cut off"):
        chat(client(start({"policy": "observe"})), stream=True)
    assert len(served(provider)) == 1


def test_models_and_embeddings_pass_through_and_nothing_else_does(start, provider):
    provider.script = lambda request: Raw(
        {"object": "list", "data": [{"id": "a"}, {"id": "secret"}], "path": request.path}
    )
    address = start()
    assert post(address, "embeddings", input="x").json()["path"] == "/v1/embeddings"
    assert [model.id for model in client(address).models.list()] == ["a", "secret"]
    assert [model.id for model in client(start({"models": ["a", "b"]})).models.list()] == ["a", "b"]
    before = len(provider.requests)
    for path in ("/v1/completions", "/v1/responses/resp_1", "/v1/models/%2e%2e/responses/resp_1", "/chat/completions"):
        assert http.get(address + path).json()["error"]["code"] == "unknown_url"
    assert (post(address, "responses", input="x", background=True).status_code, len(provider.requests)) == (400, before)


def test_samples_are_given_a_stored_conversation_and_do_not_add_to_it(start, provider):
    earlier = {"id": "msg_1", "type": "message", "role": "user", "content": "Varn is a town."}
    provider.script = lambda r: Raw({"data": [earlier]}) if "/items" in r.path else every_api(lambda _: "1887")(r)
    client(start()).responses.create(model="scripted", input=QUESTION, conversation="conv_1")
    assert {(len(sample.body["input"]), sample.body.get("conversation")) for sample in provider.samples} == {(2, None)}


def test_assess_judges_an_answer_that_the_caller_has(start, provider):
    provider.script, address = lambda request: Say("1887"), start({"policy": "balanced"})
    assert [post(address, "assess", answer=said).json()["action"] for said in ("1887", "1901")] == [
        "forward",
        "abstain",
    ]
    drawn = len(provider.requests)
    given = http.post(f"{address}/v1/assess", json={"question": QUESTION, "answer": "1887", "samples": RIVALS})
    assert (given.json()["samples_used"], len(provider.requests), served(provider)) == (10, drawn, [])
    assert "'answer'" in post(address, "assess").json()["error"]["message"]
