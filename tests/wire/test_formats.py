"""The JSON and event code by itself, on what the guard's own policies and the scripted provider do not yet produce."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guard import Reply, Verdict
from guard.engine.gate import StreamGate
from guard.wire import chat, chat_stream, responses, sse
from guard.wire.apis import CHAT, RESPONSES, api_at
from guard.wire.event_format import EventFormat
from tests.adapters.openai.responses_api import calling, events_of, response_of
from tests.provider import Say, chunks_of, event
from tests.wire.support import Replying

SERVED = "Built in 1887. It is red."
WITHHELD = Reply("No.", Verdict(action="abstain", withheld=SERVED))


def served(api, say):
    if api is RESPONSES:
        body = response_of(say)
        return body, events_of(body)
    logprobs = {"content": [{"token": SERVED, "logprob": -0.1}]}
    choice = {
        "index": 0,
        "message": {"content": say.text, **say.message},
        "finish_reason": "stop",
        "logprobs": logprobs,
    }
    body = {"id": "c", "choices": [choice]}
    return body, list(chunks_of(body))


def deltas(*pieces):
    return [{"choices": [{"index": 0, "delta": piece}]} for piece in pieces]


@pytest.mark.parametrize("api", [CHAT, RESPONSES], ids=lambda api: api.path)
@pytest.mark.parametrize("text", ["Built in 1887.", "[?] Built in 1887.", ""])
def test_a_forwarded_answer_can_be_reworded_in_any_way(api, text):
    extras = {"reasoning_content": "Hm.", **calling("log", year=1887).message}
    body, chunks = before = served(api, Say(SERVED, logprobs=[-0.1], message=extras))
    before, replies = copy.deepcopy(before), [Reply(text, Verdict())]
    applied, played = api.apply(body, replies), api.replay(chunks, replies)
    for result in (applied, api.assemble(played)):
        (answer,) = api.read(result).answers
        assert (answer.text, answer.finish_reason) == (text, "stop")
        assert answer.tool_calls == api.read(body).answers[0].tool_calls
    for result in (applied, played):
        assert "Hm." in json.dumps(result)
        assert "red." not in json.dumps(result)
    assert (body, chunks) == before


def test_citations_stay_only_while_their_offsets_hold():
    body = response_of(SERVED)
    citations = body["output"][0]["content"][0]["annotations"] = [{"start_index": 15, "end_index": 25}]
    kept = [
        responses.apply(body, [Reply(text, Verdict())])["output"][0]["content"][0]["annotations"]
        for text in (SERVED + " Check.", "It is red.")
    ]
    assert kept == [citations, []]


def test_commentary_is_not_the_answer_and_is_withheld_with_it():
    body = response_of('{"year": 1887}')
    body["output"].insert(0, response_of("Probably 1887.")["output"][0] | {"phase": "commentary"})
    assert responses.read(body).answers[0].text == '{"year": 1887}'
    assert "1887" not in json.dumps(responses.apply(body, [WITHHELD])["output"][0]["content"])
    assert len(responses.apply(body, [WITHHELD])["output"]) == 1


def test_a_computer_action_is_a_tool_call():
    item = {"type": "computer_call", "call_id": "c", "action": {"type": "click", "x": 3}}
    (call,) = responses.read({"output": [item, {"type": "web_search_call"}]}).answers[0].tool_calls
    assert (call.name, json.loads(call.arguments)) == ("computer_call", item["action"])


def test_a_spoken_answer_is_read_from_its_transcript():
    chunks = deltas({"audio": {"transcript": "18"}}, {"audio": {"transcript": "87", "data": "AAAA"}})
    assert chat.read(chat_stream.assemble(chunks)).answers[0].text == "1887"
    assert "AAAA" not in json.dumps(chat_stream.replay(chunks, [WITHHELD]))


@pytest.mark.parametrize(
    "pieces",
    [
        [(0, "a", "pay", '{"x"'), (1, "b", "log", "{"), (0, None, None, ":1}"), (1, None, None, "}")],
        [(None, "a", "pay", '{"x":1}'), (None, "b", "log", "{}")],
        [(0, "a", "pay", '{"x"'), (0, "a", "pay", ":1}"), (1, "b", "lo", ""), (1, None, "g", "{}")],
    ],
    ids=["interleaved", "without indexes", "names repeated or split"],
)
def test_tool_calls_are_put_together(pieces):
    calls = [{"index": at, "id": key, "function": {"name": name, "arguments": text}} for at, key, name, text in pieces]
    body = chat_stream.assemble(deltas(*({"tool_calls": [call]} for call in calls)))
    assert chat.read(body).answers[0].shown == 'pay({"x":1})\nlog({})'


@pytest.mark.parametrize("reply", [WITHHELD, Reply("1887!", Verdict())])
def test_usage_on_a_changed_last_chunk_is_counted_once(reply):
    only = {"choices": [{"index": 0, "delta": {"content": "1887"}, "finish_reason": "stop"}], "usage": {"total": 3}}
    played = chat_stream.replay([only], [reply])
    assert [chunk.get("usage") for chunk in played] == [None, None, {"total": 3}]
    assert chat.read(chat_stream.assemble(played)).answers[0].text == reply.text


@pytest.mark.parametrize(
    ("url", "api"),
    [
        ("/openai/deployments/blue/chat/completions?api-version=1", CHAT),
        ("responses?beta=true", RESPONSES),
        ("/chat/completions/chatcmpl-1", None),
        ("/responses/compact", None),
        ("/completions", None),
    ],
)
def test_only_requests_for_answers_are_recognised(url, api):
    assert api_at(url) is api


KEYS = "choices index delta content refusal tool_calls function name arguments finish_reason logprobs logprob usage id"
KEYS += " message type response output output_index item text status role input instructions"
WORDS = "message output_text function_call response.completed response.output_item.added response.created stop 1887"
junk = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.floats() | st.sampled_from(WORDS.split()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3),
    max_leaves=5,
)


def damaged(draw, value):
    """The same JSON with junk in one place."""
    if not value or not isinstance(value, dict | list) or draw(st.integers(0, 4)) == 4:
        return draw(junk)
    value = copy.copy(value)
    place = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[place] = damaged(draw, value[place])
    return value


@pytest.mark.parametrize("api", [CHAT, RESPONSES], ids=lambda api: api.path)
@settings(max_examples=150)
@given(data=st.data(), holds=st.booleans(), reply=st.sampled_from([WITHHELD, Reply("Other.", Verdict())]))
def test_a_damaged_stream_is_relayed_to_its_end(api, data, holds, reply):
    _, chunks = served(
        api, Say("1887", message={"tool_calls": [{"id": "c", "function": {"name": "f", "arguments": "1"}}]})
    )
    for place in data.draw(st.sets(st.integers(0, len(chunks) - 1), min_size=1, max_size=3)):
        chunks[place] = damaged(data.draw, chunks[place])
    gate = StreamGate(EventFormat(api), Replying(reply, holds))
    stream = sse.Decoder().feed(b"".join(map(event, chunks)) + b"data: [DONE]\n\n")
    *events, last = sse.Decoder().feed(b"".join(played.raw for played in gate.relay(each for each in stream)))
    assert gate.settled
    assert last.done
    assert not [played for played in events if played.malformed]
