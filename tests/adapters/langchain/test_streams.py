import asyncio
import threading

import pytest

from guard import verdict_of
from guard_langchain import GuardedChatModel
from tests.adapters.langchain.support import (
    ABSTENTION,
    CAVEAT,
    OBSERVE,
    OTHER_YEARS,
    POLICY,
    QUESTION,
    SAMPLES,
    Built,
    calling,
    merged,
)
from tests.provider import Fail, Raw, chunks_of, event

ANSWER = "It was built in 1887."


@pytest.mark.parametrize("policy", [POLICY, OBSERVE], ids=["held", "observed"])
@pytest.mark.parametrize("version", ["v0", "v1"])
def test_a_forwarded_stream_is_the_bare_one_with_a_verdict_on_its_last_chunk(provider, chat, run, policy, version):
    provider.answers(ANSWER, [ANSWER])
    model = chat(stream_usage=True, output_version=version)
    bare, chunks = run.stream(model, QUESTION), run.stream(GuardedChatModel(model, policy=policy), QUESTION)
    assert [chunk.text for chunk in chunks if chunk.text] == [chunk.text for chunk in bare if chunk.text]
    assert [chunk for chunk in chunks if "uncertainty" in chunk.response_metadata] == chunks[-1:]
    assert [chunk for chunk in chunks if chunk.chunk_position == "last"] == chunks[-1:]
    whole = merged(chunks)
    assert (whole.content, whole.usage_metadata) == (merged(bare).content, merged(bare).usage_metadata)
    assert (whole.response_metadata["finish_reason"], verdict_of(whole).samples_used) == ("stop", SAMPLES)


@pytest.mark.parametrize(
    ("policy", "samples", "text"), [(POLICY, OTHER_YEARS, ABSTENTION), (CAVEAT, ["1887"], "1887\n\nCheck it.")]
)
def test_a_changed_stream_has_only_the_reply(provider, chat, run, policy, samples, text):
    provider.answers("1887", samples)
    whole = merged(run.stream(GuardedChatModel(chat(stream_usage=True), policy=policy), QUESTION))
    assert (whole.content, whole.usage_metadata["total_tokens"]) == (text, 10)
    assert verdict_of(whole).withheld == ("1887" if text == ABSTENTION else None)


@pytest.mark.parametrize(("year", "calls"), [(1887, [{"year": 1887}]), (1902, [])])
def test_a_streamed_tool_call_is_played_or_withheld_whole(provider, chat, run, year, calls):
    provider.answers(calling("Built", year=1887), [calling("Built", year=year)])
    whole = merged(run.stream(GuardedChatModel(chat(), policy=POLICY).bind_tools([Built]), QUESTION))
    assert [call["args"] for call in whole.tool_calls] == calls


def test_a_first_chunk_without_choices_and_a_last_with_only_usage_pass(provider, chat, run):
    chunks = list(chunks_of(provider.completion(["1887"]), with_usage=True))
    provider.answers(Raw([*map(event, [chunks[0] | {"choices": []}, *chunks]), b"data: [DONE]\n\n"]), ["1887"])
    whole = merged(run.stream(GuardedChatModel(chat(), policy=POLICY), QUESTION))
    assert (whole.content, whole.usage_metadata["total_tokens"], verdict_of(whole).status) == ("1887", 10, "ok")


def test_under_observe_a_token_passes_before_the_next_is_sent(provider, chat):
    seen = threading.Event()

    def events():
        first, second, *rest = map(event, chunks_of(provider.completion([ANSWER])))
        yield first + second
        waits.append(seen.wait(20))
        yield from rest

    waits = []
    provider.answers(Raw(events()), [ANSWER])
    for chunk in GuardedChatModel(chat(), policy=OBSERVE).stream(QUESTION):
        if chunk.text:
            seen.set()
    assert waits == [True]


def test_closing_a_stream_ends_its_assessment(provider, chat):
    provider.script = lambda request: Fail(500, headers={"retry-after": "20"}) if request.is_sample else ANSWER
    stream = GuardedChatModel(chat(), policy=OBSERVE).stream(QUESTION)
    before = set(threading.enumerate())
    next(stream)
    waiting = [thread for thread in set(threading.enumerate()) - before if thread.name == "guard-sample"]
    stream.close()
    for thread in waiting:
        thread.join(10)
    assert [thread.is_alive() for thread in waiting] == [False] * SAMPLES


@pytest.mark.parametrize("way", ["close", "cancel"])
def test_leaving_cancels_the_samples(provider, chat, loop, way):
    async def leave():
        model = GuardedChatModel(chat(), policy=OBSERVE)
        stream = model.astream(QUESTION)
        task = asyncio.ensure_future(anext(stream) if way == "close" else model.ainvoke(QUESTION))
        while len(provider.samples) < SAMPLES:
            await asyncio.sleep(0.01)
        samples = [task for task in asyncio.all_tasks() if task.get_name() == "guard-sample"]
        if way == "close":
            await task
            await stream.aclose()
        task.cancel()
        await asyncio.wait(samples, timeout=10)
        return [sample.cancelled() for sample in samples]

    provider.script = lambda request: provider.hang() if request.is_sample else ANSWER
    assert loop.run(leave()) == [True] * SAMPLES
