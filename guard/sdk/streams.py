"""The body of a guarded streaming response. It owns the assessment, and ends it however the stream ends.

These are iterators and not generators: a generator that is closed before its first step runs no clean-up.
"""

import weakref
from collections.abc import AsyncGenerator, Generator, Sequence
from contextlib import aclosing, suppress
from typing import Self

from httpx2 import Response

from guard.core.verdict import Reply
from guard.engine.drivers import Assessment, AsyncAssessment
from guard.engine.gate import AsyncStreamGate, StreamGate
from guard.sdk import http
from guard.sdk.request import Request
from guard.wire import sse
from guard.wire.event_format import EventFormat


class _Body:
    def __init__(self, request: Request, served: Response, response: Response) -> None:
        self._format, self._turn = EventFormat(request.api), request.turn
        self._served = served
        # Weak, since the response owns this body, and a cycle would keep a dropped stream's socket open.
        self._response = weakref.ref(response)
        self._closed = False
        self._recorded = False

    def _record(self, events: Sequence[sse.Event], replies: Sequence[Reply]) -> None:
        if replies and not self._recorded and (response := self._response()):
            self._recorded = True
            http.record(response, replies)
            if self._turn:
                self._turn.answered(self._format.body(events), replies)

    def _note_elapsed(self) -> None:
        if response := self._response():
            http.copy_elapsed(self._served, response)


class GuardedBody(_Body):
    def __init__(self, request: Request, served: Response, response: Response, assessment: Assessment) -> None:
        super().__init__(request, served, response)
        self._assessment = assessment
        self._gate = StreamGate(self._format, assessment)
        self._events = self._gate.relay(_events(served))

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> bytes:
        try:
            event = None if self._closed else next(self._events, None)
        except BaseException:
            self.close()
            raise
        # Another thread may have closed the stream meanwhile, and so cancelled the evidence for this event.
        if self._closed:
            raise StopIteration
        self._record(self._gate.served, self._gate.replies)
        if event is None:
            raise StopIteration
        return event.raw

    def close(self) -> None:
        self._closed = True
        self._assessment.close()
        self._served.close()
        self._note_elapsed()


class AsyncGuardedBody(_Body):
    def __init__(self, request: Request, served: Response, response: Response, assessment: AsyncAssessment) -> None:
        super().__init__(request, served, response)
        self._assessment = assessment
        self._gate = AsyncStreamGate(self._format, assessment)
        self._events = self._gate.relay(_aevents(served))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> bytes:
        try:
            event = None if self._closed else await anext(self._events, None)
        except BaseException:
            await self.aclose()
            raise
        if self._closed:
            raise StopAsyncIteration
        self._record(self._gate.served, self._gate.replies)
        if event is None:
            raise StopAsyncIteration
        return event.raw

    async def aclose(self) -> None:
        self._closed = True
        try:
            await self._assessment.aclose()
        finally:
            await self._served.aclose()
            with suppress(RuntimeError):  # Another task is reading.
                await self._events.aclose()
            self._note_elapsed()


def _events(served: Response) -> Generator[sse.Event, None, None]:
    decoder = sse.Decoder()
    for piece in served.iter_bytes():
        yield from decoder.feed(piece)
    yield from decoder.end()


async def _aevents(served: Response) -> AsyncGenerator[sse.Event, None]:
    decoder = sse.Decoder()
    async with aclosing(served.aiter_bytes()) as pieces:
        async for piece in pieces:
            for event in decoder.feed(piece):
                yield event
    for event in decoder.end():
        yield event
