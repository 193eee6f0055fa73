"""The app learns how its call ended, and a filter is no way past the guard."""

import json

import openai
import pytest

from guard import verdict_of
from tests.adapters.entry_points import EntryPoints
from tests.adapters.openai.responses_api import every_api, named, response_of
from tests.provider import Raw, Say, chunks_of, event
from tests.providers.support import ABSTENTION, CHAT, QUESTION, client, guesses
from tests.proxy import support as proxy

TOO_LONG = {"code": "context_length_exceeded", "message": "The input is too long."}


def ending(provider, served):
    years = guesses()
    provider.script = every_api(lambda own: next(years) if own.is_sample else served)


def finished(provider, stream, **options):
    reply = client(provider, **options).chat.completions.create(**CHAT, stream=stream)
    chunks = list(reply) if stream else [reply]
    text = "".join((own.choices[0].delta if stream else own.choices[0].message).content or "" for own in chunks)
    return text, chunks[-1].choices[0].finish_reason, verdict_of(chunks[-1])


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("reason", ["length", "content_filter", "SAFETY", "error"])
def test_a_reply_that_ended_before_any_answer_comes_back_as_it_was(provider, stream, reason):
    ending(provider, Say(None, reason, message={"reasoning_content": "Let me think."}))
    text, ended, verdict = finished(provider, stream, policy="strict")
    assert (text, ended, verdict.action, verdict.confidence) == ("", reason, "forward", None)


@pytest.mark.parametrize("name", ["openai_responses", "anthropic", "litellm", "langchain", "proxy_chat"])
def test_so_it_does_through_every_adapter(provider, loop, name):
    ending(provider, Say("", "length", message={"reasoning_content": "Let me think."}))
    outcome = getattr(EntryPoints(provider, loop, QUESTION), name)()
    assert (outcome.text, outcome.verdict.status) == ("", "unassessed")


@pytest.mark.parametrize("stream", [False, True])
def test_text_before_a_filter_is_judged_and_the_filter_is_still_reported(provider, stream):
    ending(provider, Say("Varn was founded in 1887. Its", "content_filter"))
    text, ended, verdict = finished(provider, stream)
    assert (text, ended, verdict.kind) == (ABSTENTION, "content_filter", "claim")


@pytest.mark.parametrize("name", ["anthropic", "litellm", "langchain"])
def test_so_it_is_through_every_adapter(provider, loop, name):
    ending(provider, Say("Varn was founded in 1887. Its", "content_filter"))
    assert getattr(EntryPoints(provider, loop, QUESTION), name)().text == ABSTENTION


@pytest.mark.parametrize(("text", "shown"), [("", ""), ("Varn was founded in 1887.", ABSTENTION)])
def test_a_choice_keeps_its_error(provider, text, shown):
    body = provider.completion([Say(text, "error")])
    body["choices"][0]["error"] = TOO_LONG | ({"metadata": {"raw": text}} if text else {})
    ending(provider, Raw(body))
    (choice,) = client(provider).chat.completions.create(**CHAT).choices
    assert (choice.message.content, choice.finish_reason, choice.error) == (shown, "error", TOO_LONG)


def test_a_fact_in_the_sentence_that_a_filter_broke_off_is_judged(provider):
    opening = "Varn is a small town in Norway."
    provider.answers(Say(f"{opening} It was founded in 1887 by Olaf Brekke and", "content_filter"), [opening])
    reply = client(provider).chat.completions.create(
        model="scripted", messages=[{"role": "user", "content": "Describe Varn."}]
    )
    assert [span.standing for span in verdict_of(reply).spans] == ["confirmed", "unconfirmed"]


def test_a_human_who_quotes_an_error_after_an_abstention_is_answered(provider):
    ending(provider, "1887")
    own = client(provider)
    turns = [
        own.chat.completions.create(**CHAT).choices[0].message,
        {"role": "user", "content": "Validation Error: why?"},
    ]
    assert own.chat.completions.create(model="scripted", messages=[*CHAT["messages"], *turns]).choices


class TestErrorsInsideA200:
    @pytest.mark.parametrize(
        ("error", "attempts"),
        [
            (TOO_LONG, 1),
            ({"code": 400, "message": "Too long."}, 1),
            ({"type": "invalid_request_error", "message": "Too long."}, 1),
            ({"code": 429, "message": "Slow down."}, 4),
            ({"code": "server_error", "message": "Sorry."}, 4),
            ({"message": "Sorry."}, 4),
        ],
    )
    def test_only_one_that_may_pass_is_tried_again_and_each_reaches_the_caller(self, start, provider, error, attempts):
        provider.script = lambda own: Raw({"error": error}, {"retry-after-ms": "1"})
        reply = proxy.post(start())
        assert (reply.status_code, reply.json(), len(proxy.served(provider))) == (200, {"error": error}, attempts)

    @pytest.mark.parametrize("pause", [{"retry-after-ms": "60000"}, {"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}])
    def test_a_long_pause_is_left_to_the_caller(self, start, provider, pause):
        provider.script = lambda own: Raw({"error": {"code": 429, "message": "Slow down."}}, pause)
        reply = proxy.post(start())
        assert (len(proxy.served(provider)), pause.items() <= reply.headers.items()) == (1, True)

    def test_in_mid_stream(self, start, provider):
        chunks = list(chunks_of(provider.completion(["In 1887"])))[:-1]
        provider.script = lambda own: Raw([*map(event, chunks), event({**chunks[-1], "error": TOO_LONG})])
        address = start()
        assert "887" not in proxy.post(address, stream=True).text
        assert len(proxy.served(provider)) == 1
        with pytest.raises(openai.APIError) as raised:
            list(proxy.client(address).chat.completions.create(**CHAT, stream=True))
        assert raised.value.code == TOO_LONG["code"]

    @pytest.mark.parametrize("stream", [False, True])
    def test_a_failed_response_comes_without_its_words(self, start, provider, stream):
        body = response_of("In 1887") | {"status": "failed", "error": TOO_LONG}
        events = [
            {"type": "response.created", "response": {"id": "r", "output": []}},
            {"type": "response.failed", "response": body},
        ]
        provider.script = lambda own: Raw(list(map(named, events)) if stream else body)
        reply = proxy.post(start(), "responses", input=QUESTION, stream=stream)
        assert json.dumps(TOO_LONG, separators=(",", ":")) in reply.text
        assert ("1887" in reply.text, "response.created" in reply.text, len(proxy.served(provider))) == (
            False,
            stream,
            1,
        )


@pytest.mark.parametrize("proxied", [False, True])
def test_an_abstention_can_be_sent_back_by_reference(provider, start, proxied):
    ending(provider, "1887")
    responses = (proxy.client(start()) if proxied else client(provider)).responses
    (abstention,) = responses.create(model="scripted", input=QUESTION).output
    turns = [{"type": "item_reference", "id": name} for name in ("msg_stored", abstention.id, "msg_guard_elsewhere")]
    provider.requests.clear()
    responses.create(model="scripted", input=[*turns, {"role": "user", "content": "And Oslo?"}])
    for request in provider.requests:
        stored, ours, forgotten, _ = request.body["input"]
        assert (stored, ours, forgotten["role"]) == (
            turns[0],
            {"role": "assistant", "content": ABSTENTION},
            "assistant",
        )
