"""The server behind the proxy."""

import ipaddress
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Protocol, Self
from urllib.parse import urlsplit

import aiohttp

from guard import Deadline
from guard.core import dialects
from guard.core.tracing import trace_headers
from guard.wire import encoding
from guard.wire.data import Json, mapping, string
from guard.wire.synthetic import SyntheticReply
from guard_proxy._errors import HttpError

_MAX_REPLY_BYTES = 128 * 1024 * 1024
_CONNECT_TIMEOUT_S = 10
_PASSED_BACK: tuple[str, ...] = (
    "retry-after",
    "x-should-retry",
    "x-ratelimit-",
    "openai-model",
    "openai-processing-ms",
)
_PASSED_BACK += ("anthropic-ratelimit-", "request-id", *dialects.CACHE_STATUS)


@dataclass(frozen=True)
class Served:
    """A reply that has begun well."""

    headers: dict[str, str]
    is_json: bool
    pieces: AsyncIterator[bytes]

    @classmethod
    def of(cls, reply: SyntheticReply) -> Self:
        async def pieces() -> AsyncIterator[bytes]:
            yield reply.content

        return cls({}, "json" in reply.content_type, pieces())


class Upstream(Protocol):
    def open(
        self, path: str, body: Json | None, headers: Mapping[str, str], deadline: Deadline | None = None
    ) -> AbstractAsyncContextManager[Served]:
        """A POST, or a GET if there is no body. Raises HttpError, or ConnectionError if the exchange breaks."""

    async def aclose(self) -> None: ...


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class RemoteUpstream:
    def __init__(self, url: str, held_key: str | None) -> None:
        self._url, self._held_key = url, held_key
        self._session: aiohttp.ClientSession | None = None

    @asynccontextmanager
    async def open(
        self, path: str, body: Json | None, headers: Mapping[str, str], deadline: Deadline | None = None
    ) -> AsyncIterator[Served]:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),  # One caller's cookie must not go out with another's request.
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_TIMEOUT_S),
            trust_env=not is_loopback(urlsplit(self._url).hostname or ""),
        )
        try:
            async with self._session.request(
                "GET" if body is None else "POST",
                f"{self._url}/{path}",
                data=None if body is None else encoding.encode(body),
                headers={"content-type": "application/json", **headers, **trace_headers()},
                allow_redirects=False,
            ) as response:
                named = ((name.lower(), value) for name, value in response.headers.items())
                passed = {
                    name: v for name, v in named if name.startswith(_PASSED_BACK) and v.isascii() and v.isprintable()
                }
                if not 200 <= response.status < 300:
                    raise self._error(response.status, b"".join([piece async for piece in _pieces(response)]), passed)
                yield Served(passed, "json" in response.content_type, _pieces(response))
        except aiohttp.ClientError as error:
            raise ConnectionError(type(error).__name__) from error

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    def _error(self, status: int, content: bytes, headers: Mapping[str, str]) -> HttpError:
        if status == 401 and self._held_key:
            # It is no fault of the caller's, and the message may quote a part of the key.
            message = "The upstream refused the proxy's own key."
            return HttpError(502, "upstream_key_refused", message, {"x-should-retry": "false"})
        content = content.replace(self._held_key.encode(), b"[key]") if self._held_key else content
        error = mapping(encoding.decode(content)).get("error")
        # An error that the caller caused keeps its message. The guard reads it too, for a parameter to drop.
        said = string(mapping(error).get("message")) or string(error) or content[:300].decode(errors="replace")
        message = said if 400 <= status < 500 and said else f"The upstream answered with HTTP {status}."
        served = {"error": error} if string(mapping(error).get("message")) else None
        return HttpError(status if 400 <= status < 600 else 502, "upstream_error", message, headers, served)


async def _pieces(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    size = 0
    async for piece in response.content.iter_any():
        if (size := size + len(piece)) > _MAX_REPLY_BYTES:
            raise ConnectionError("too large")
        yield piece
