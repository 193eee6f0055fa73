"""The gate by itself, on a format whose chunks are words."""

import asyncio

import pytest

from guard import Answer, AssessmentError, Completion, Reply, Verdict
from guard.engine.gate import AsyncStreamGate, Carries, StreamGate
from tests.wire.support import Replying

REPLY = Reply("replaced", Verdict(action="abstain"))
MARKS = {
    "<open>": Carries.METADATA,
    "<usage>": Carries.METADATA,
    "<ping>": Carries.KEEP_ALIVE,
    "<finish>": Carries.FINISH,
    "<end>": Carries.END,
    "<error>": Carries.ERROR,
}


class Words:
    def carries(self, chunk):
        return MARKS.get(chunk, Carries.TOKEN)

    def read(self, chunks):
        text = " ".join(chunk for chunk in chunks if chunk not in MARKS)
        return Completion((Answer(text=text),) if text else ())

    def replay(self, chunks, replies):
        return [replies[0].text]

    def annotate(self, sent, tail, replies):
        return ["<verdict>", *tail]

    def text(self, chunk):
        return ""

    def redact(self, chunks):
        return [chunk for chunk in chunks if chunk in MARKS]


class Awaited:
    def __init__(self, assessment):
        self._assessment, self.holds, self.first_token = assessment, assessment.holds, assessment.first_token
        self.flow = assessment.flow

    async def finish(self, answer, response_id):
        return self._assessment.finish(answer, response_id)

    async def aclose(self, error=None):
        self._assessment.close(error)


def relay_blocking(served, assessment, played):
    for chunk in StreamGate(Words(), assessment).relay(served):
        played.append(chunk)


def relay_awaiting(served, assessment, played):
    async def chunks():
        for chunk in served:
            yield chunk

    async def read():
        async for chunk in AsyncStreamGate(Words(), Awaited(assessment)).relay(chunks()):
            played.append(chunk)

    asyncio.run(read())


@pytest.fixture(params=[relay_blocking, relay_awaiting])
def relay(request):
    return request.param


@pytest.mark.parametrize(
    ("holds", "served", "expected"),
    [
        (True, "<open> a <ping> b <finish> <end>", "<ping> replaced"),
        (True, "a b", "replaced"),
        (True, "a <end> unjudged <finish> <usage>", "replaced <usage>"),
        (True, "<open> a <error> b", "<open> <error>"),
        (True, "<open> <end>", "<open> <end>"),
        (False, "<open> a b <finish> <usage> <end>", "<open> a b <verdict> <finish> <usage> <end>"),
        (False, "a <finish> b <finish>", "a <finish> b <verdict> <finish>"),
        (False, "a <end> b", "a <verdict> <end> b"),
        (False, "a <finish> <error>", "a <finish> <error>"),
    ],
)
def test_what_goes_out(relay, holds, served, expected):
    played = []
    relay((chunk for chunk in served.split()), Replying(REPLY, holds), played)
    assert played == expected.split()


@pytest.mark.parametrize(
    ("holds", "expected"),
    [
        (True, ["first token", "source goes on", "finish a b", "closed", "replaced"]),
        (False, ["<open>", "first token", "a", "source goes on", "b", "finish a b", "closed", "<verdict>"]),
    ],
)
def test_the_order_of_events(relay, holds, expected):
    def served():
        yield from ("<open>", "a")
        assessment.told.append("source goes on")
        yield "b"

    assessment = Replying(REPLY, holds)
    relay(served(), assessment, assessment.told)
    assert assessment.told == expected


@pytest.mark.parametrize(("holds", "expected"), [(True, ["<finish>"]), (False, ["a", "<finish>"])])
def test_a_source_that_raises_is_not_judged_and_frees_no_held_word(relay, holds, expected):
    def served():
        yield from ("a", "<finish>")
        raise ConnectionError

    assessment, played = Replying(REPLY, holds), []
    with pytest.raises(ConnectionError):
        relay(served(), assessment, played)
    assert (played, assessment.told) == (expected, ["first token", "closed"])


def test_nothing_held_goes_out_when_the_assessment_raises(relay):
    assessment, played = Replying(AssessmentError()), []
    with pytest.raises(AssessmentError):
        relay((chunk for chunk in ("<open>", "a")), assessment, played)
    assert (played, assessment.told[-1]) == ([], "closed")


def test_a_reader_that_leaves_closes_the_source_and_the_assessment():
    assessment, served = Replying(REPLY, holds=False), (chunk for chunk in "abc")
    played = StreamGate(Words(), assessment).relay(served)
    next(played)
    played.close()
    assert (assessment.told, list(served)) == (["first token", "closed"], [])


def test_chunks_that_come_while_the_verdict_is_awaited_follow_it():
    gate = StreamGate(Words(), Replying(REPLY))
    assert [gate.feed(chunk) for chunk in ("a", "<end>", "unjudged", "<usage>")] == [[]] * 4
    assert (gate.judge(), gate.settled) == (["replaced", "<usage>"], True)
