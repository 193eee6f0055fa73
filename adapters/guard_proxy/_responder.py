"""The way back to the caller."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from starlette.types import Send

from guard.wire import encoding, sse
from guard_proxy._errors import HttpError


class Responder:
    """The status and headers go out with the first bytes. Until it has spoken, a call can still be tried again."""

    def __init__(self, send: Send, request_id: str, as_anthropic: bool) -> None:
        self.request_id, self.as_anthropic = request_id, as_anthropic
        self.shared: Mapping[str, str] = {}
        """Headers for a browser, which go out with any reply."""
        self.status: int | None = None
        self.finished = False
        self.has_spoken = False
        """More has gone out than comments that keep the connection alive."""
        self._send, self._lock, self._sent_at = send, asyncio.Lock(), time.monotonic()

    async def whole(self, content: bytes, headers: Mapping[str, str] = {}, status: int = 200) -> None:
        await self._start(status, {"content-type": "application/json", "content-length": str(len(content)), **headers})
        await self.end(content)

    async def stream(self, piece: bytes, headers: Mapping[str, str]) -> None:
        self.has_spoken = True
        await self._write(piece, headers)

    @asynccontextmanager
    async def kept_alive(self, every_s: float, headers: Mapping[str, str]) -> AsyncIterator[None]:
        """A client takes a held stream for a dead one, so a comment breaks each silence of this length."""

        async def beat() -> None:
            while True:
                await asyncio.sleep(self._sent_at + every_s - time.monotonic())
                if self.finished:
                    return
                if time.monotonic() >= self._sent_at + every_s:
                    await asyncio.shield(self._write(b": keep-alive\n\n", headers))

        beating = asyncio.create_task(beat())
        try:
            yield
        finally:
            beating.cancel()

    async def _write(self, piece: bytes, headers: Mapping[str, str]) -> None:
        async with self._lock:
            self._sent_at = time.monotonic()
            await self._write_alone(piece, headers)

    async def _write_alone(self, piece: bytes, headers: Mapping[str, str]) -> None:
        if self.finished:
            return
        if self.status is None:
            # The last tells nginx to pass each event on as it comes.
            own = {"content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no"}
            await self._start(200, {**headers, **own})
        await self._send({"type": "http.response.body", "body": piece, "more_body": True})

    async def end(self, piece: bytes = b"") -> None:
        async with self._lock:
            self.finished = self.has_spoken = True
            await self._send({"type": "http.response.body", "body": piece})

    async def fail(self, error: HttpError) -> None:
        body = error.for_anthropic(self.request_id) if self.as_anthropic else error.body
        if self.status is None:
            await self.whole(encoding.encode(body), error.headers, error.status_code)
        elif not self.finished:  # The clients raise on an event that has `error`.
            await self.end(sse.write({"type": "error", **body}, "error"))

    async def _start(self, status: int, headers: Mapping[str, str]) -> None:
        self.status = status
        ours = {"request-id": headers.get("request-id", self.request_id)} if self.as_anthropic else {}
        every = {**headers, **self.shared, **ours, "x-request-id": self.request_id}
        raw = [(name.encode(), value.encode()) for name, value in every.items()]
        await self._send({"type": "http.response.start", "status": status, "headers": raw})
