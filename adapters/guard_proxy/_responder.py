"""The way back to the caller."""

from collections.abc import Mapping

from starlette.types import Send

from guard.wire import encoding, sse
from guard_proxy._errors import HttpError


class Responder:
    """The status and headers go out with the first bytes. Until then, a call can still be tried again."""

    def __init__(self, send: Send, request_id: str) -> None:
        self.request_id = request_id
        self.status: int | None = None
        self.finished = False
        self._send = send

    async def whole(self, content: bytes, headers: Mapping[str, str] = {}, status: int = 200) -> None:
        await self._start(status, {"content-type": "application/json", "content-length": str(len(content)), **headers})
        await self.end(content)

    async def stream(self, piece: bytes, headers: Mapping[str, str]) -> None:
        if self.status is None:
            # The last tells nginx to pass each event on as it comes.
            own = {"content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no"}
            await self._start(200, {**headers, **own})
        await self._send({"type": "http.response.body", "body": piece, "more_body": True})

    async def end(self, piece: bytes = b"") -> None:
        self.finished = True
        await self._send({"type": "http.response.body", "body": piece})

    async def fail(self, error: HttpError) -> None:
        if self.status is None:
            await self.whole(encoding.encode(error.body), error.headers, error.status_code)
        elif not self.finished:  # The clients raise on an event that has `error`.
            await self.end(sse.write({"type": "error", **error.body}, "error"))

    async def _start(self, status: int, headers: Mapping[str, str]) -> None:
        self.status = status
        raw = [(name.encode(), value.encode()) for name, value in {**headers, "x-request-id": self.request_id}.items()]
        await self._send({"type": "http.response.start", "status": status, "headers": raw})
