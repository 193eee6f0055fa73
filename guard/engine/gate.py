"""The stream gate: which chunks of a served stream go out now, and what follows once the verdict is in.

It does no I/O, and leaves what a chunk is to a `StreamFormat`. Every adapter and the proxy stream through it.
"""

from collections.abc import AsyncGenerator, Generator, Iterator, Sequence
from contextlib import aclosing, closing
from enum import Flag, auto
from typing import Generic, Protocol, TypeVar

from guard.core.answer import Answer, Completion
from guard.core.verdict import Reply
from guard.engine.flow import Flow, Following

Chunk = TypeVar("Chunk")


class Carries(Flag):
    """What a chunk holds, as far as the gate needs to know."""

    METADATA = 0
    TOKEN = auto()
    FINISH = auto()
    """The end of one choice. Another choice, or the usage, may follow."""
    END = auto()
    """The end of the whole reply."""
    ERROR = auto()
    KEEP_ALIVE = auto()
    WHOLE = auto()
    """Something that is judged whole, such as a tool call. Nothing after it goes out before the verdict."""
    THOUGHT = auto()
    """Reasoning alone, which `stream: live` may pass on as it is."""
    PREAMBLE = auto()
    """Reasoning that must go out before any text. It may hold a sentence that fails, so only `live` then shows any."""


class StreamFormat(Protocol[Chunk]):
    """One kind of stream. `replies` has one for each answer that `read` found."""

    def carries(self, chunk: Chunk) -> Carries: ...

    def read(self, chunks: Sequence[Chunk]) -> Completion:
        """The answers in a whole stream."""

    def replay(self, chunks: Sequence[Chunk], replies: Sequence[Reply]) -> list[Chunk]:
        """What goes out in place of a held stream."""

    def annotate(self, sent: Sequence[Chunk], tail: Sequence[Chunk], replies: Sequence[Reply]) -> list[Chunk]:
        """What goes out in place of the tail of a stream that was not held, to carry the verdicts."""

    def redact(self, chunks: Sequence[Chunk]) -> list[Chunk]:
        """What may go out of chunks that will never be judged: errors and usage, and none of the model's words."""

    def text(self, chunk: Chunk) -> str:
        """What it adds to the answer's text."""

    def say(self, served: Sequence[Chunk], sent: Sequence[Chunk], text: str) -> list[Chunk]:
        """Some text that goes out before the verdict, and nothing else. `served` ends with the first text."""

    def conclude(
        self, served: Sequence[Chunk], held: Sequence[Chunk], sent: Sequence[Chunk], added: str, reply: Reply
    ) -> list[Chunk]:
        """What follows such text: the `added` rest of the reply's, and all that the held chunks have beside theirs."""


class _Assessing(Protocol):
    @property
    def holds(self) -> bool: ...

    def first_token(self) -> None: ...

    def flow(self) -> Flow: ...


class _Assessment(_Assessing, Protocol):
    def finish(self, answer: Answer, response_id: str | None, /) -> Reply: ...

    def follow(self, following: Following, /) -> str: ...

    def close(self, error: BaseException | None = None) -> None: ...


class _AsyncAssessment(_Assessing, Protocol):
    async def finish(self, answer: Answer, response_id: str | None, /) -> Reply: ...

    async def follow(self, following: Following, /) -> str: ...

    async def aclose(self, error: BaseException | None = None) -> None: ...


class _Gate(Generic[Chunk]):
    """`feed`, `end` and `abort` return the chunks that may go out now.

    Whenever `is_due`, call `follow`, and whenever `pending` is set, call `judge`.
    """

    def __init__(self, stream_format: StreamFormat[Chunk], assessment: _Assessing) -> None:
        self.started = False
        """A token has arrived."""
        self.pending: Completion | None = None
        """The served reply, while it waits for its verdicts."""
        self.replies: Sequence[Reply] = ()
        self._format = stream_format
        self._assessing = assessment
        self._holds = False
        self._ended = False
        self._flow: Flow | None = None
        self._text, self._opening = "", 0
        self._served: list[Chunk] = []
        self._sent: list[Chunk] = []
        self._held: list[Chunk] = []
        self._late: list[Chunk] = []

    @property
    def settled(self) -> bool:
        """The stream has been judged, or has failed, so its samples are of no more use."""
        return self._ended and self.pending is None

    @property
    def served(self) -> Sequence[Chunk]:
        return self._served

    @property
    def is_due(self) -> bool:
        """A sentence has ended, which can be judged now."""
        return bool(self._flow and self._text and not self._ended and self._flow.is_due(self._text))

    @property
    def has_shown(self) -> bool:
        """Some of a stream that may be changed has gone out."""
        return self._holds and bool(self._sent)

    def feed(self, chunk: Chunk) -> list[Chunk]:
        if self.pending:
            self._late.append(chunk)
            return []
        carries = self._format.carries(chunk)
        if Carries.KEEP_ALIVE in carries:
            return [chunk]
        if self._ended:
            return self._after_the_end(chunk, carries)
        if not self._served:
            # Not sooner: behind a router, the assessment begins only when a chunk says which model answers.
            self._holds = self._assessing.holds
            self._flow = self._assessing.flow() if self._holds else None
        self._served.append(chunk)
        if Carries.TOKEN in carries and not self.started:
            self.started = True
            self._assessing.first_token()
        passed = self._admit(chunk, carries)
        if Carries.ERROR in carries:
            return passed + self.abort()
        return passed + self.end() if Carries.END in carries else passed

    def end(self) -> list[Chunk]:
        """No more of the reply will come."""
        if self._ended:
            return []
        self._ended = True
        served = self._format.read(self._served)
        if not served.answers:
            return self._unjudged()
        self.pending = served
        return []

    def abort(self) -> list[Chunk]:
        """The stream has failed. If it is held, its answer can never be judged, and so is never shown."""
        if self._ended:
            return []
        self._ended = True
        return self._unjudged()

    def _admit(self, chunk: Chunk, carries: Carries) -> list[Chunk]:
        if self._holds:
            return self._hold(chunk, carries)
        # A stream that is not held keeps back only what may be its tail, since the verdict goes there.
        passed = self._take_held() if Carries.TOKEN in carries else []
        in_tail = self._held or carries & (Carries.FINISH | Carries.END | Carries.ERROR)
        (self._held if in_tail else passed).append(chunk)
        self._sent += passed
        return passed

    def _hold(self, chunk: Chunk, carries: Carries) -> list[Chunk]:
        flow = self._flow
        if flow and flow.is_live and Carries.THOUGHT in carries and not self._text:
            self._opening += 1
            self._sent.append(chunk)
            return [chunk]
        self._held.append(chunk)
        if flow and (Carries.WHOLE in carries or (Carries.PREAMBLE in carries and not flow.is_live)):
            flow.stop()
        self._opening += not self._text
        self._text += self._format.text(chunk)
        return self._said(flow.at_once(self._text)) if flow else []

    def _said(self, text: str) -> list[Chunk]:
        chunks = self._format.say(self._served[: self._opening], self._sent, text) if text else []
        self._sent += chunks
        return chunks

    def _release(self, replies: Sequence[Reply]) -> list[Chunk]:
        held, shown = self._take_held(), self._flow.shown.text if self._flow else ""
        if shown:
            played = self._format.conclude(self._served, held, self._sent, replies[0].text[len(shown) :], replies[0])
        elif self._holds:
            played = self._format.replay(held, replies)
        else:
            played = self._format.annotate(self._sent, held, replies)
        late, self._late = self._late, []
        self.pending, self.replies = None, replies
        return played + [passed for chunk in late for passed in self.feed(chunk)]

    def _after_the_end(self, chunk: Chunk, carries: Carries) -> list[Chunk]:
        if not self._holds:
            return [chunk]
        # A second finish would make a client replace the reply that it was given.
        return [] if Carries.FINISH in carries else self._format.redact([chunk])

    def _unjudged(self) -> list[Chunk]:
        return self._format.redact(self._take_held()) if self._holds else self._take_held()

    def _take_held(self) -> list[Chunk]:
        held, self._held = self._held, []
        return held


class StreamGate(_Gate[Chunk]):
    def __init__(self, stream_format: StreamFormat[Chunk], assessment: _Assessment) -> None:
        super().__init__(stream_format, assessment)
        self._assessment = assessment

    def follow(self) -> list[Chunk]:
        """Judge the sentences that have ended, and return the chunks of any that may go out."""
        if not (self._flow and self.is_due):
            return []
        return self._said(self._assessment.follow(self._flow.follow(self._text)))

    def judge(self) -> list[Chunk]:
        """Wait for the verdicts on `pending`, and return the chunks that they release."""
        if not (served := self.pending):
            return []
        return self._release([self._assessment.finish(answer, served.id) for answer in served.answers])

    def relay(self, chunks: Generator[Chunk, None, None]) -> Generator[Chunk, None, None]:
        """The stream as the caller gets it. Once begun, it closes `chunks` and the assessment however it ends."""
        try:
            with closing(chunks):
                for chunk in chunks:
                    yield from self._step(self.feed(chunk))
                    while passed := self.follow():
                        yield from passed
            yield from self._step(self.end())
        except Exception as error:
            self._assessment.close(error)
            yield from self.abort()
            raise
        finally:
            self._assessment.close()

    def _step(self, passed: list[Chunk]) -> Iterator[Chunk]:
        passed += self.judge()
        if self.settled:
            self._assessment.close()
        return iter(passed)


class AsyncStreamGate(_Gate[Chunk]):
    """The same for asyncio."""

    def __init__(self, stream_format: StreamFormat[Chunk], assessment: _AsyncAssessment) -> None:
        super().__init__(stream_format, assessment)
        self._assessment = assessment

    async def follow(self) -> list[Chunk]:
        if not (self._flow and self.is_due):
            return []
        return self._said(await self._assessment.follow(self._flow.follow(self._text)))

    async def judge(self) -> list[Chunk]:
        if not (served := self.pending):
            return []
        return self._release([await self._assessment.finish(answer, served.id) for answer in served.answers])

    async def relay(self, chunks: AsyncGenerator[Chunk, None]) -> AsyncGenerator[Chunk, None]:
        try:
            async with aclosing(chunks):
                async for chunk in chunks:
                    for passed in await self._step(self.feed(chunk)):
                        yield passed
                    while cleared := await self.follow():
                        for passed in cleared:
                            yield passed
            for passed in await self._step(self.end()):
                yield passed
        except Exception as error:
            await self._assessment.aclose(error)
            for passed in self.abort():
                yield passed
            raise
        finally:
            await self._assessment.aclose()

    async def _step(self, passed: list[Chunk]) -> list[Chunk]:
        passed += await self.judge()
        if self.settled:
            await self._assessment.aclose()
        return passed
