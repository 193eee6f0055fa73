"""Under `observe`, the caller gets what the bare SDK would give, and a verdict."""

import json

import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import verdict_of
from tests.adapters.openai.responses_api import calling, events_of, response_of
from tests.adapters.openai.support import CHAT, RESPONSE, connect, policy
from tests.provider import Provider, Raw, Say, chunks_of

# With characters of two, three and four bytes, and those that only some libraries take for line ends.
texts = st.text('1887 ae.,"\\{}\n\r\u2028\x85é東🗼', max_size=24)
says = st.builds(
    lambda text, finish, logprobs, message: Say(text, finish, logprobs, message),
    texts | st.none(),
    st.sampled_from(["stop", "length", "tool_calls", "content_filter"]),
    st.none() | st.lists(st.floats(-20, 0), min_size=1, max_size=3),
    st.fixed_dictionaries(
        {},
        optional={
            "reasoning_content": texts,
            "refusal": texts,
            "tool_calls": st.lists(texts.map(lambda to: calling("pay", to=to).message["tool_calls"][0]), max_size=2),
        },
    ),
)


@pytest.fixture(scope="module")
def server():
    provider = Provider()
    # No samples: they would only keep the judge busy with nonsense.
    guarded = connect(provider, policy=policy("observe", {"max_samples": 0}))
    with guarded, openai.OpenAI(base_url=provider.url, api_key="sk-test") as bare:
        yield provider, bare, guarded
    provider.close()


def split(draw, content):
    cuts = sorted(draw(st.sets(st.integers(1, len(content) - 1), max_size=12)))
    # Random cuts seldom fall inside a character or a line end, so those are drawn apart.
    delicate = [place for place in range(1, len(content)) if content[place] in b"\n" or content[place] >> 6 == 2]
    cuts = sorted({*cuts, *(draw(st.sets(st.sampled_from(delicate), max_size=12)) if delicate else ())})
    return [content[start:end] for start, end in zip([0, *cuts], [*cuts, len(content)], strict=True)]


def as_events(draw, chunks, done):
    end, colon = draw(st.sampled_from(["\n", "\r\n", "\r"])), draw(st.sampled_from([": ", ":"]))
    indent, comment = draw(st.sampled_from([None, 1])), draw(st.sampled_from(["", f": ping{end}{end}"]))
    written = ""
    for chunk in chunks:
        lines = [f"data{colon}{line}" for line in json.dumps(chunk, ensure_ascii=False, indent=indent).split("\n")]
        name = [f"event{colon}{chunk['type']}"] if "type" in chunk else []
        written += comment + end.join([*name, *lines, "", ""])
    return (written + (f"data: [DONE]{end}{end}" if done else "")).encode()


def without_verdict(result):
    data = result.to_dict(warnings=False)
    for holder in (data, data.get("response", {})):
        holder.pop("uncertainty", None)
    return type(result), data


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", ["chat", "responses"])
@given(data=st.data())
def test_each_response_equals_the_bare_sdks_apart_from_the_verdict(server, api, stream, data):
    provider, bare, guarded = server
    draw = data.draw
    choices = draw(st.lists(says, min_size=1, max_size=3 if api == "chat" else 1))
    body = provider.completion(choices) if api == "chat" else response_of(*choices)
    if stream:
        chunks = chunks_of(body, draw(st.booleans())) if api == "chat" else events_of(body)
        served = Raw(split(draw, as_events(draw, chunks, draw(st.booleans()))))
    else:
        served = Raw(split(draw, json.dumps(body, ensure_ascii=False).encode()), {"content-type": "application/json"})
    provider.script = lambda request: served

    def results(client):
        resource, params = (client.chat.completions, CHAT) if api == "chat" else (client.responses, RESPONSE)
        result = resource.create(**params, stream=stream)
        return list(result) if stream else [result]

    expected, actual = results(bare), results(guarded)
    assert list(map(without_verdict, actual)) == list(map(without_verdict, expected))
    assert provider.requests[-1].body == provider.requests[-2].body
    finishing = [result for result in actual if getattr(result, "choices", True)][-1]
    assert [verdict_of(finishing, choice).action for choice in range(len(choices))] == ["forward"] * len(choices)
