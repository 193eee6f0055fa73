import asyncio
import threading

import litellm
import pytest

import guard_litellm
from guard import Reply, Verdict, verdict_of
from guard_litellm._chunks import Chunk, ChunkFormat
from guard_litellm._objects import data_of, replied
from tests.adapters.litellm.support import ABSTENTION, OBSERVE, OTHER_YEARS, POLICY, SAMPLES, judged, text_of, until
from tests.provider import Fail, Raw, Say, chunks_of, event

ANSWER = "It was built in 1887."
WITH_USAGE = {"stream": True, "stream_options": {"include_usage": True}}


@pytest.mark.parametrize("policy", [POLICY, OBSERVE], ids=["held", "observed"])
def test_a_forwarded_stream_is_litellms_own_with_a_verdict(provider, params, call, policy):
    provider.answers(ANSWER, [ANSWER])
    bare, chunks = call(litellm, **params, **WITH_USAGE), call(guard_litellm, **params, **WITH_USAGE, policy=policy)
    varying = {"id", "created", "uncertainty"}
    assert [chunk.model_dump(exclude=varying) for chunk in chunks] == [
        each.model_dump(exclude=varying) for each in bare
    ]
    assert {type(chunk) for chunk in chunks} == {litellm.ModelResponseStream}
    assert (judged(chunks).choices[0].finish_reason, verdict_of(judged(chunks)).samples_used) == ("stop", SAMPLES)


def test_a_first_chunk_without_choices_and_a_last_with_only_usage_pass(provider, params, call):
    served = list(chunks_of(provider.completion(["1887"]), with_usage=True))
    provider.answers(Raw([*map(event, [served[0] | {"choices": []}, *served]), b"data: [DONE]\n\n"]), OTHER_YEARS)
    chunks = call(guard_litellm, **params, **WITH_USAGE, policy=POLICY)
    whole = litellm.stream_chunk_builder(chunks)
    assert (text_of(whole), whole.usage.total_tokens, chunks[-1].usage.total_tokens) == (ABSTENTION, 10, 10)


def test_any_new_text_takes_the_served_ones_place(provider, params):
    provider.script = lambda request: Say("One. Two.", logprobs=[-0.25])
    replies = [Reply("Two.", Verdict())]
    played = ChunkFormat().replay([*map(Chunk.of, litellm.completion(**params, stream=True))], replies)
    served = litellm.completion(**params)
    response = replied(served, data_of(served), replies)
    assert [text_of([chunk.native for chunk in played]), text_of(response)] == ["Two.", "Two."]
    assert text_of(served) == "One. Two."
    assert "-0.25" not in response.model_dump_json()


def test_under_observe_two_choices_pass_whole_and_get_their_verdicts(provider, params, call):
    provider.answers(["1887", "It was in 1902."], ["1887"])
    chunks = call(guard_litellm, **params, n=2, stream=True, policy=OBSERVE)
    assert [text_of(chunks, choice) for choice in (0, 1)] == ["1887", "It was in 1902."]
    assert [verdict_of(chunks[-1], choice).would for choice in (0, 1)] == ["forward", "abstain"]


def test_under_observe_a_token_passes_before_the_next_is_sent(provider, params):
    def events():
        first, second, *rest = map(event, chunks_of(provider.completion([ANSWER])))
        yield first + second
        waits.append(seen.wait(20))
        yield from rest

    seen, waits = threading.Event(), []
    provider.answers(Raw(events()), [ANSWER])
    for chunk in guard_litellm.completion(**params, stream=True, policy=OBSERVE):
        if chunk.choices[0].delta.content:
            seen.set()
    assert waits == [True]


def test_a_held_stream_that_fails_shows_nothing_and_raises_as_litellm_does(provider, params):
    served = list(chunks_of(provider.completion([ANSWER])))[:3]
    provider.answers(Raw([*map(event, served), event({"error": {"message": "overloaded"}})]), [ANSWER])
    with pytest.raises(Exception, match="overloaded") as bare:
        list(litellm.completion(**params, stream=True))
    with pytest.raises(type(bare.value)):
        next(guard_litellm.completion(**params, stream=True, policy=POLICY))


def test_the_stream_of_a_blocking_call_can_be_awaited(provider, params, loop):
    async def read():
        return [chunk async for chunk in guard_litellm.completion(**params, stream=True, policy=POLICY)]

    provider.answers("1887", OTHER_YEARS)
    assert text_of(loop.run(read())) == ABSTENTION


def test_closing_an_unread_stream_ends_its_samples(provider, params):
    provider.script = lambda request: Fail(500, headers={"retry-after": "20"}) if request.is_sample else ANSWER
    before = set(threading.enumerate())
    stream = guard_litellm.completion(**params, stream=True, policy=POLICY)
    waiting = [thread for thread in set(threading.enumerate()) - before if thread.name == "guard-sample"]
    stream.close()
    for thread in waiting:
        thread.join(10)
    assert ([thread.is_alive() for thread in waiting], list(stream)) == ([False] * SAMPLES, [])


@pytest.mark.parametrize("way", ["aclose", "close", "cancel the reader", "cancel the call"])
def test_leaving_cancels_the_samples(provider, params, loop, way):
    async def leave():
        task = asyncio.create_task(guard_litellm.acompletion(**params, policy=POLICY, stream=way != "cancel the call"))
        await until(lambda: len(provider.samples) == SAMPLES)
        samples = [task for task in asyncio.all_tasks() if task.get_name() == "guard-sample"]
        if way == "aclose":
            await (await task).aclose()
        elif way == "close":
            (await task).close()
        elif way == "cancel the reader":
            task = asyncio.ensure_future(anext(await task))
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait(samples, timeout=10)
        return [sample.cancelled() for sample in samples]

    provider.script = lambda request: provider.hang() if request.is_sample else ANSWER
    assert loop.run(leave()) == [True] * SAMPLES
