"""What the caller gets when an answer is forwarded, changed or withheld."""

import gzip
import json

import pytest
from pydantic import BaseModel

from guard import verdict_of
from tests.adapters.openai.responses_api import calling
from tests.adapters.openai.support import (
    ABSTENTION,
    CAVEATED,
    CHAT,
    OTHER_YEARS,
    RESPONSE,
    agree,
    dispute,
    script,
    text_of,
)
from tests.provider import Fail, Raw, Say, chunks_of, event


class Built(BaseModel):
    year: int


def test_a_forwarded_body_keeps_its_bytes(provider, client):
    body = provider.completion(["1887"]) | {"vendor": "café"}
    script(provider, Raw(body), ["1887"])
    raw = client.chat.completions.with_raw_response.create(**CHAT)
    assert raw.content.startswith(json.dumps(body).encode()[:-1] + b',"uncertainty":{')
    assert int(raw.headers["content-length"]) == len(raw.content)
    assert (raw.headers["x-guard-action"], raw.headers["x-guard-status"]) == ("forward", "ok")
    assert float(raw.headers["x-guard-confidence"]) == pytest.approx(verdict_of(raw.parse()).confidence, abs=0.001)
    assert raw.elapsed.total_seconds() >= 0


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", ["chat", "responses"])
def test_no_trace_of_a_withheld_answer_goes_out(provider, client, api, stream):
    thought = {"reasoning_content": "ZZZZ", "tool_calls": calling("QQQQ", year=7777).message["tool_calls"]}
    samples = [calling("QQQQ", year=int(year)) for year in OTHER_YEARS]
    script(provider, Say("XXXX", logprobs=[-0.54321], message=thought), samples)
    resource, params = (client.chat.completions, CHAT) if api == "chat" else (client.responses, RESPONSE)
    with resource.with_streaming_response.create(**params, stream=stream) as raw:
        sent = raw.read().decode() + str(raw.headers)
    assert ABSTENTION in sent
    assert raw.headers["x-guard-action"] == "abstain"
    assert not [trace for trace in ("XXXX", "ZZZZ", "QQQQ", ": 7777", ": 1902", "-0.54321") if trace in sent]


def test_an_abstention_is_an_ordinary_reply_with_the_callers_usage(provider, client):
    dispute(provider, Raw(provider.completion(["1887"]) | {"citations": ["Built in 1887"]}))
    completion = client.chat.completions.create(**CHAT)
    (choice,) = completion.choices
    assert choice.message.to_dict() == {"role": "assistant", "content": ABSTENTION, "refusal": None}
    assert (choice.finish_reason, completion.usage.total_tokens) == ("stop", 10)
    assert set(completion.model_extra) == {"uncertainty"}


@pytest.mark.parametrize("stream", [False, True])
def test_an_abstention_from_a_schema_is_a_refusal(provider, client, stream):
    script(provider, '{"year": 1887}', [f'{{"year": {year}}}' for year in OTHER_YEARS])
    if stream:
        with client.chat.completions.stream(**CHAT, response_format=Built) as chunks:
            completion = chunks.get_final_completion()
        with client.responses.stream(**RESPONSE, text_format=Built) as events:
            response = events.get_final_response()
    else:
        completion = client.chat.completions.parse(**CHAT, response_format=Built)
        response = client.responses.parse(**RESPONSE, text_format=Built)
    message = completion.choices[0].message
    assert (message.parsed, message.content, message.refusal) == (None, None, ABSTENTION)
    assert (response.output_parsed, response.output[0].content[0].refusal) == (None, ABSTENTION)


def test_forwarded_json_is_parsed_and_gets_no_caveat(provider, client):
    script(provider, '{"year": 1887}', ['{"year":1887}'])
    client = client.with_options(policy=CAVEATED)
    assert client.chat.completions.parse(**CHAT, response_format=Built).choices[0].message.parsed == Built(year=1887)
    assert client.responses.parse(**RESPONSE, text_format=Built).output_parsed == Built(year=1887)


def test_a_caveat_follows_the_answer_in_bodies_and_streams(provider, client):
    script(provider, Say("1887", message={"reasoning_content": "Let me think."}), ["1887"])
    client, expected = client.with_options(policy=CAVEATED), "1887\n\nPlease check."
    assert client.chat.completions.create(**CHAT).choices[0].message.content == expected
    assert text_of(client.chat.completions.create(**CHAT, stream=True)) == expected
    assert client.responses.create(**RESPONSE).output_text == expected
    with client.responses.stream(**RESPONSE) as stream:
        events = list(stream)
        final = stream.get_final_response()
    assert "".join(event.delta for event in events if event.type == "response.output_text.delta") == expected
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert "response.reasoning_summary_text.delta" in [event.type for event in events]
    assert (final.output_text, final.output[0].type) == (expected, "reasoning")
    assert verdict_of(events[-1]) is verdict_of(final)


def test_each_choice_has_its_own_verdict(provider, client):
    script(provider, ["1887", "1902"], ["1887"])
    raw = client.chat.completions.with_raw_response.create(**CHAT, n=2)
    assert [choice.message.content for choice in raw.parse().choices] == ["1887", ABSTENTION]
    assert verdict_of(raw.parse(), 1).withheld == "1902"
    assert raw.headers["x-guard-action"] == "forward, abstain"


@pytest.mark.parametrize("stream", [False, True])
def test_a_compressed_reply_is_guarded(provider, client, stream):
    body = provider.completion(["1887"])
    content = b"".join(map(event, chunks_of(body))) if stream else json.dumps(body).encode()
    dispute(provider, Raw([gzip.compress(content)], {"content-encoding": "gzip", "content-type": "application/json"}))
    result = client.chat.completions.create(**CHAT, stream=stream)
    assert (text_of(result) if stream else result.choices[0].message.content) == ABSTENTION


def test_a_body_in_reply_to_a_request_for_a_stream_is_guarded(provider, client):
    script(provider, Raw(provider.completion(["1887"])), [Raw(provider.completion([year])) for year in OTHER_YEARS])
    with client.chat.completions.with_streaming_response.create(**CHAT, stream=True) as raw:
        assert raw.json()["choices"][0]["message"]["content"] == ABSTENTION


def test_the_history_after_a_withheld_tool_call_is_accepted(provider, client):
    def strict(request):
        said = [message for message in request.body["messages"] if message["role"] == "assistant"]
        if any(message.get("tool_calls") or set(message) - {"role", "content", "refusal"} for message in said):
            return Fail(400, "A tool call has no result, or a key is unknown.")
        return "1887" if said else calling("pay", amount=100)

    script(provider, strict, [calling("pay", amount=amount) for amount in (1, 20, 300, 4000)])
    first = client.chat.completions.create(**CHAT)
    assert "pay" in verdict_of(first).withheld
    script(provider, strict, [strict])
    history = [*CHAT["messages"], first.choices[0].message, *CHAT["messages"]]
    assert client.chat.completions.create(model="scripted", messages=history).choices[0].message.content == "1887"


def test_a_tool_call_that_the_samples_repeat_is_forwarded(provider, client):
    script(provider, calling("pay", amount=100, to="ACC-1"), [lambda request: calling("pay", to="ACC-1", amount=100)])
    with client.chat.completions.stream(**CHAT) as stream:
        completion = stream.get_final_completion()
    response = client.responses.create(**RESPONSE)
    assert json.loads(completion.choices[0].message.tool_calls[0].function.arguments)["amount"] == 100
    assert response.output[0].name == "pay"
    assert set(verdict_of(completion).fields) == set(verdict_of(response).fields) == {"/amount", "/to"}


@pytest.mark.parametrize("body", [{"choices": []}, {"error": {"message": "busy"}}, {"choices": "none"}])
def test_a_body_without_an_answer_is_passed_on(provider, client, verdicts, body):
    dispute(provider, Raw(body))
    assert json.loads(client.chat.completions.with_raw_response.create(**CHAT).content) == body
    assert not verdicts


def test_strict_validation_accepts_what_the_guard_writes(provider, client):
    client._strict_response_validation = True
    for scripted in (agree, dispute):
        scripted(provider)
        assert verdict_of(list(client.chat.completions.create(**CHAT, stream=True))[-1]).status == "ok"
        assert verdict_of(list(client.responses.create(**RESPONSE, stream=True))[-1]).status == "ok"
