"""The body of a guarded streaming response. It owns the assessment, and ends it however the stream ends.

These are iterators and not generators: a generator that is closed before its first step runs no clean-up.
"""

import weakref
from collections.abc import Sequence
from typing import Self

from httpx2 import Response

from guard import Assessment, AsyncAssessment, Reply
from guard.wire.apis import Api
from guard.wire.relay import Relay
from guard_openai import _http


class _Body:
    def __init__(
        self, api: Api, served: Response, response: Response, assessment: Assessment | AsyncAssessment
    ) -> None:
        self._relay = Relay(api, assessment.holds)
        self._served = served
        # Weak, since the response owns this body, and a cycle would keep a dropped stream's socket open.
        self._response = weakref.ref(response)
        self._first_token = assessment.first_token
        self._exhausted = False
        self._closed = False
        self._failure: Exception | None = None

    def _fed(self, piece: bytes | None) -> bytes:
        started = self._relay.started
        self._exhausted = piece is None
        passed = self._relay.end() if piece is None else self._relay.feed(piece)
        if self._relay.started and not started:
            self._first_token()
        return passed

    def _failed(self, error: Exception) -> bytes:
        """The caller gets the error after whatever it may have of the bytes that came before."""
        self._failure, self._exhausted = error, True
        return self._relay.abort()

    def _released(self, replies: Sequence[Reply]) -> bytes:
        if self._closed:  # By another thread or task, which cancelled the evidence for these replies.
            return b""
        if response := self._response():
            _http.record(response, replies)
        return self._relay.release(replies)

    def _has_more(self) -> bool:
        if self._failure:
            error, self._failure = self._failure, None
            raise error
        return not self._closed and (not self._exhausted or self._relay.due is not None)

    def _note_elapsed(self) -> None:
        if response := self._response():
            _http.copy_elapsed(self._served, response)


class GuardedBody(_Body):
    def __init__(self, api: Api, served: Response, response: Response, assessment: Assessment) -> None:
        super().__init__(api, served, response, assessment)
        self._assessment = assessment
        self._pieces = served.iter_bytes()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> bytes:
        try:
            while self._has_more():
                passed = self._step()
                if self._relay.settled:
                    self._assessment.close()
                if passed:
                    return passed
        except BaseException:
            self.close()
            raise
        raise StopIteration

    def _step(self) -> bytes:
        if due := self._relay.due:
            return self._released([self._assessment.finish(answer, due.id) for answer in due.answers])
        try:
            piece = next(self._pieces, None)
        except Exception as error:
            return self._failed(error)
        return self._fed(piece)

    def close(self) -> None:
        self._closed = True
        self._assessment.close()
        self._served.close()
        self._note_elapsed()


class AsyncGuardedBody(_Body):
    def __init__(self, api: Api, served: Response, response: Response, assessment: AsyncAssessment) -> None:
        super().__init__(api, served, response, assessment)
        self._assessment = assessment
        self._pieces = served.aiter_bytes()
        self._reading = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> bytes:
        try:
            while self._has_more():
                passed = await self._step()
                if self._relay.settled:
                    await self._assessment.aclose()
                if passed:
                    return passed
        except BaseException:
            await self.aclose()
            raise
        raise StopAsyncIteration

    async def _step(self) -> bytes:
        if due := self._relay.due:
            return self._released([await self._assessment.finish(answer, due.id) for answer in due.answers])
        self._reading = True
        try:
            piece = await anext(self._pieces, None)
        except Exception as error:
            return self._failed(error)
        finally:
            self._reading = False
        return self._fed(piece)

    async def aclose(self) -> None:
        self._closed = True
        try:
            await self._assessment.aclose()
        finally:
            await self._served.aclose()
            if not self._reading:
                await self._pieces.aclose()
            self._note_elapsed()
