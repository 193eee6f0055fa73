"""Streams: held or passed on, whole or broken, read or abandoned."""

import asyncio
import json
import threading

import openai
import pytest

import guard_openai
from guard import verdict_of
from guard.core.threads import in_thread
from tests.adapters.openai.responses_api import events_of, named, response_of
from tests.adapters.openai.support import (
    ABSTENTION,
    CAVEATED,
    CHAT,
    RESPONSE,
    SAMPLES,
    agree,
    connect,
    dispute,
    eventually,
    guard_threads,
    policy,
    script,
    text_of,
)
from tests.provider import Raw, chunks_of, event

DONE = b"data: [DONE]\n\n"


def served_events(provider, text="1887"):
    return list(map(event, chunks_of(provider.completion([text]))))


class Endless:
    """A sample that writes until its reader leaves."""

    def __init__(self, provider):
        self.begun, self.left = [], []
        self._provider = provider

    def __call__(self, request):
        return Raw(self._write(request))

    def _write(self, request):
        self.begun.append(request)
        try:
            while not self._provider.released.wait(0.005):
                yield event({"choices": [{"index": 0, "delta": {"content": "la "}}]})
        finally:
            self.left.append(request)


@pytest.mark.parametrize(("preset", "second"), [("balanced", ABSTENTION), ("observe", "It was in 1902.")])
def test_interleaved_choices_each_get_a_verdict(provider, client, preset, second):
    script(provider, ["1887", "It was in 1902."], ["1887"])
    with client.with_options(policy=policy(preset)).chat.completions.stream(**CHAT, n=2) as stream:
        completion = stream.get_final_completion()
    assert [(choice.message.content, choice.finish_reason) for choice in completion.choices] == [
        ("1887", "stop"),
        (second, "stop"),
    ]
    verdicts = [verdict_of(completion, choice) for choice in (0, 1)]
    assert [verdict.would or verdict.action for verdict in verdicts] == ["forward", "abstain"]
    assert len(provider.samples) == SAMPLES


def test_a_raw_response_parses_to_a_guarded_stream(provider, client):
    dispute(provider)
    stream = client.chat.completions.with_raw_response.create(**CHAT, stream=True).parse()
    chunks = list(stream)
    assert type(stream) is openai.Stream
    assert text_of(chunks) == ABSTENTION
    assert verdict_of(chunks[0]) is verdict_of(chunks[-1])


@pytest.mark.parametrize("rules", [policy(), policy("observe"), CAVEATED])
@pytest.mark.parametrize("sample", ["1887", "1902"])
def test_chunks_without_choices_pass_through(provider, client, rules, sample):
    first = {
        "id": "",
        "object": "",
        "created": 0,
        "model": "",
        "choices": [],
        "prompt_filter_results": [{"safe": True}],
    }
    *middle, last = chunks_of(provider.completion(["1887"]), with_usage=True)
    script(provider, Raw([*map(event, [first, *middle, last]), DONE]), [sample])
    chunks = list(client.with_options(policy=rules).chat.completions.create(**CHAT, stream=True))
    assert (chunks[0].to_dict(), chunks[-1].to_dict()) == (first, last)
    assert chunks[-2].choices[0].finish_reason == "stop"
    assert verdict_of(chunks[-2]).status == "ok"


def test_a_held_stream_shows_nothing_before_the_verdict(provider, client, verdicts):
    agree(provider)
    with client.chat.completions.create(**CHAT, stream=True) as stream:
        assert not verdicts
        next(stream)
        assert [verdict.action for verdict in verdicts] == ["forward"]


def test_a_forwarded_stream_keeps_its_bytes(provider, client):
    served = [*served_events(provider, "It was in 1887."), DONE]
    script(provider, Raw(served), ["It was in 1887."])
    with client.chat.completions.with_streaming_response.create(**CHAT, stream=True) as raw:
        played = [piece + b"\n\n" for piece in raw.read().split(b"\n\n")[:-1]]
    assert (played[1:-2], played[-1]) == (served[1:-2], DONE)
    for place in (0, -2):
        assert played[place].startswith(served[place][:-3] + b',"uncertainty":')


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_observe_passes_each_token_on_at_once(provider, client, api):
    def paced():
        for piece in served_events(provider) if api == "chat" else map(named, events_of(response_of("1887"))):
            yield piece
            # The next event is written only when the caller has this one, unless it is the last.
            if b'"stop"' not in piece and b"response.completed" not in piece:
                in_time.append(seen.acquire(timeout=10))

    seen, in_time = threading.Semaphore(0), []
    dispute(provider, Raw(paced()))
    client = client.with_options(policy=policy("observe"))
    resource, params = (client.chat.completions, CHAT) if api == "chat" else (client.responses, RESPONSE)
    items = [seen.release() or item for item in resource.create(**params, stream=True)]
    assert in_time == [True] * (len(items) - 1)
    assert verdict_of(items[-1]).would == "abstain"


def test_samples_can_wait_for_the_first_token(provider, client):
    def paced():
        opening, token, finish = served_events(provider)
        yield opening
        yield b": waiting\n\n"
        counts.append(len(provider.samples))
        yield token
        counts.append(eventually(lambda: len(provider.samples) == SAMPLES))
        yield finish

    counts = []
    script(provider, Raw(paced()), ["1887"])
    client = client.with_options(policy=policy(sampling={"start": "after_first_token"}))
    assert text_of(client.chat.completions.create(**CHAT, stream=True)) == "1887"
    assert counts == [0, True]


def hanging_up(pieces):
    yield from pieces
    raise ConnectionAbortedError


BREAKS = {
    "error event": lambda start: [*start, event({"error": {"message": "overloaded"}})],
    "broken JSON": lambda start: [*start, b'data: {"choices": [\n\n'],
    "hang-up": hanging_up,
}


def read_to_the_error(client):
    chunks = []
    with pytest.raises((openai.APIError, json.JSONDecodeError)) as raised:
        chunks.extend(client.chat.completions.create(**CHAT, stream=True))
    return text_of(chunks), raised.type, getattr(raised.value, "message", None)


async def aread_to_the_error(client):
    async def read():
        async for chunk in await client.chat.completions.create(**CHAT, stream=True):
            chunks.append(chunk)

    chunks = []
    async with client:
        with pytest.raises((openai.APIError, json.JSONDecodeError)) as raised:
            await read()
    return text_of(chunks), raised.type, getattr(raised.value, "message", None)


@pytest.mark.parametrize("preset", ["balanced", "observe"])
@pytest.mark.parametrize("fault", BREAKS)
def test_an_error_in_mid_stream_is_the_sdks_and_frees_no_held_token(provider, client, verdicts, fault, preset):
    script(provider, lambda request: Raw(BREAKS[fault](served_events(provider)[:-1])), ["1887"])
    text, *error = read_to_the_error(openai.OpenAI(base_url=provider.url, api_key="k", http_client=client._client))
    expected = (text if preset == "observe" else "", *error)
    assert text == "1887"
    assert read_to_the_error(client.with_options(policy=policy(preset))) == expected
    assert (
        asyncio.run(aread_to_the_error(connect(provider, guard_openai.AsyncOpenAI, policy=policy(preset)))) == expected
    )
    assert not verdicts


@pytest.mark.parametrize("warning", [[], [{"type": "error", "code": "server_error", "message": "overloaded"}]])
def test_a_failed_response_says_so_without_its_unjudged_text(provider, client, warning):
    failed = response_of("1887") | {"status": "failed", "error": {"code": "server_error", "message": "overloaded"}}
    *start, end = events_of(failed)
    script(provider, Raw(map(named, [*start, *warning, end])), ["1887"])
    events = list(client.responses.create(**RESPONSE, stream=True))
    assert [event.type for event in events] == [data["type"] for data in [*start[:2], *warning, end]]
    assert (events[-1].response.error.message, events[-1].response.output) == ("overloaded", [])


def test_a_malformed_event_of_a_held_stream_shows_no_words(provider, client):
    script(provider, Raw([b'data: {"choices": [{"delta": {"content": "1887\n\n', *served_events(provider)]), ["1887"])
    with client.chat.completions.with_streaming_response.create(**CHAT, stream=True) as raw:
        assert raw.read() == b"data: {\n\n"


def test_dropping_a_stream_stops_its_samples(provider, client):
    samples = Endless(provider)
    script(provider, "1887", [samples])
    for _ in client.with_options(policy=policy("observe")).chat.completions.create(**CHAT, stream=True):
        assert eventually(lambda: len(samples.begun) == SAMPLES)
        break
    assert eventually(lambda: len(samples.left) == SAMPLES)


def test_a_stream_that_just_stops_is_still_judged(provider, client):
    dispute(provider, Raw([*served_events(provider)[:-1], b'data: {"choices": [{"delta": {"content": "1887']))
    with client.chat.completions.with_streaming_response.create(**CHAT, stream=True) as raw:
        assert b'"1887' not in raw.read()
    dispute(provider, Raw(map(named, events_of(response_of("1887"))[:5])))
    events = list(client.responses.create(**RESPONSE, stream=True))
    assert (events[-1].response.output_text, verdict_of(events[-1]).withheld) == (ABSTENTION, "1887")


@pytest.mark.parametrize("reads", [0, 1])
def test_closing_a_stream_stops_its_samples(provider, client, verdicts, reads):
    samples = Endless(provider)
    script(provider, "1887", [samples])
    with client.with_options(policy=policy("observe")).chat.completions.create(**CHAT, stream=True) as stream:
        for _ in range(reads):
            next(stream)
        assert eventually(lambda: len(samples.begun) == SAMPLES)
    assert eventually(lambda: len(samples.left) == SAMPLES and not guard_threads())
    assert not verdicts


@pytest.mark.parametrize("leaving", ["close the stream", "cancel its reader", "cancel a call"])
def test_leaving_an_asyncio_call_stops_its_samples(provider, verdicts, leaving):
    async def call(client):
        result = await client.chat.completions.create(**CHAT, stream=leaving != "cancel a call")
        return await anext(result) if leaving == "cancel its reader" else result

    async def main():
        async with connect(provider, guard_openai.AsyncOpenAI, on_verdict=verdicts.append) as client:
            task = asyncio.create_task(call(client))
            assert await in_thread(eventually, lambda: len(samples.begun) == SAMPLES)
            if leaving == "close the stream":
                await (await task).close()
            else:
                task.cancel()
                await asyncio.wait([task])
                assert task.cancelled()
            assert await in_thread(eventually, lambda: len(samples.left) == SAMPLES)
            assert asyncio.all_tasks() == {asyncio.current_task()}

    samples = Endless(provider)
    script(provider, "1887", [samples])
    asyncio.run(main())
    assert not verdicts
