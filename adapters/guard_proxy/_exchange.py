"""One caller's dealings with its upstream: the served call with its retries, and the samples."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial
from urllib.parse import quote

import tenacity
from starlette.requests import Request

from guard import Completion, Deadline, Source
from guard.core.tracing import call_span
from guard.models.faults import is_retryable, retry_after
from guard.models.headers import for_a_sample
from guard.wire import encoding
from guard.wire.accounts import account
from guard.wire.apis import MESSAGES, Api
from guard.wire.data import Json, mapping, objects, string
from guard.wire.errors import BrokenReplyError, ReportedError
from guard.wire.sample import SampleReader, sample_body
from guard_proxy._config import Limits
from guard_proxy._errors import HttpError
from guard_proxy._responder import Responder
from guard_proxy._routing import Route
from guard_proxy._telemetry import Metrics
from guard_proxy._timeouts import AdaptiveTimeouts
from guard_proxy._upstream import Served

# Past this, the caller is better served by the 429 itself.
_LONGEST_PAUSE_S = 10
_BACK_OFF = tenacity.wait_random_exponential(multiplier=0.1, max=2)
_HISTORY_PAGES = 20


class SampleSlots:
    """Bounds the samples in flight. New requests are refused while it is full, and those under way wait their turn."""

    def __init__(self, count: int, metrics: Metrics) -> None:
        self._slots, self._gauge = asyncio.Semaphore(count), metrics.samples_under_way

    @property
    def full(self) -> bool:
        return self._slots.locked()

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        async with self._slots:
            with self._gauge.track_inprogress():
                yield


class Exchange:
    def __init__(
        self,
        route: Route,
        model: str,
        request: Request,
        responder: Responder,
        limits: Limits,
        slots: SampleSlots,
        metrics: Metrics,
    ) -> None:
        self.route, self.responder = route, responder
        self.timeouts = AdaptiveTimeouts(limits, f"{route.deployment.name} {model[:200]}")
        self.headers = route.upstream_headers(request.headers, responder.as_anthropic)
        self.account = f"{route.deployment.name} {route.deployment.upstream} {account(self.headers)}"
        self._query = route.upstream_query(request.scope["query_string"].decode("latin-1"))
        self._limits, self._slots, self._metrics = limits, slots, metrics

    def opening(
        self, path: str, body: Json | None, deadline: Deadline | None = None
    ) -> AbstractAsyncContextManager[Served]:
        """With a deadline, the request is the guard's own."""
        address = f"{path}{'&' if '?' in path else '?'}{self._query}" if self._query else path
        return self.route.upstream.open(
            address, body, for_a_sample(self.headers) if deadline else self.headers, deadline
        )

    async def retrying(
        self, attempt: Callable[[bool], Awaitable[None]], repeatable: bool = True, model: str | None = None
    ) -> None:
        """`attempt` is told whether it is the last. Raises HttpError, or the ReportedError of the last attempt."""
        most = self._limits.attempts if repeatable else 1
        rules = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(lambda error: not self.responder.has_spoken and is_retryable(error)),
            wait=_pause,
            stop=lambda state: state.attempt_number >= most or state.upcoming_sleep > _LONGEST_PAUSE_S,
            before_sleep=lambda _: self._metrics.retries.labels(self.route.deployment.name).inc(),
            reraise=True,
        )
        number = 0
        try:
            async for turn in rules:
                number += 1
                with turn, call_span(model) if model else nullcontext():
                    await attempt(number == most)
        except (HttpError, ConnectionError, TimeoutError) as error:
            failure = error if isinstance(error, ReportedError) else as_http(error)
            failure.headers |= {"x-should-retry": "false"} if number > 1 or not repeatable else {}
            raise failure from None

    def kept_alive(self, passed: Mapping[str, str]) -> AbstractAsyncContextManager[None]:
        return self.responder.kept_alive(self._limits.keep_alive_s, passed)

    async def fetch(self, path: str, body: Json | None, last: bool = True) -> tuple[bytes, dict[str, str]]:
        """A whole reply, and the headers to pass on."""
        async with (
            self.timeouts.timing(adaptive=not last, measured=False),
            self.opening(path, body) as served,
        ):
            return b"".join([piece async for piece in served.pieces]), served.headers

    def source(self, api: Api, params: Json) -> Source[Awaitable[Completion]]:
        deployment, streams = self.route.deployment, bool(params.get("stream"))
        key = self.headers.get("authorization", "").partition(" ")[2] or self.headers.get("x-api-key") or "unset"
        # LiteLLM adds the /v1 of Anthropic's API itself.
        provider, base = (
            ("anthropic", deployment.upstream.removesuffix("/v1"))
            if api is MESSAGES
            else ("openai", deployment.upstream)
        )
        return Source(
            key=f"{self.account} {api.path} {params.get('model')}",
            params=api.sample_params(params),
            send=partial(self._sample, api, streams),
            takes_n=self.route.is_embedded,
            optional=api.usage_request if streams else {},
            model=deployment.upstream if self.route.is_embedded else f"{provider}/{params.get('model')}",
            connection={} if self.route.is_embedded else {"api_base": base, "api_key": key},
        )

    async def history(self, conversation: str) -> list[Json]:
        """A stored conversation's items. Without them, samples would answer another question."""
        items: list[Json] = []
        for _ in range(_HISTORY_PAGES):
            after = f"&after={quote(string(items[-1].get('id')), safe='', errors='replace')}" if items else ""
            content, _ = await self.fetch(f"conversations/{conversation}/items?order=asc&limit=100{after}", None)
            page = mapping(encoding.decode(content))
            items += objects(page.get("data"))
            if "data" in page and not page.get("has_more"):
                return items
        raise BrokenReplyError

    async def _sample(self, api: Api, streams: bool, params: Json, deadline: Deadline) -> Completion:
        opening = self.opening(api.path, sample_body(api, params, streams), deadline)
        # An embedded model answers one call at a time, so its calls say nothing of each other.
        timing = self.timeouts.timing(adaptive=not self.route.is_embedded, measured=not self.route.is_embedded)
        async with self._slots.taken(), timing as timer, opening as served:
            with SampleReader(api, served.headers) as reader:
                async for piece in served.pieces:
                    timer.progress()
                    reader.feed(piece)
            return reader.completion()


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = retry_after(error) if error else None
    return _BACK_OFF(state) if asked is None else asked


def as_http(error: Exception) -> HttpError:
    if isinstance(error, HttpError):
        return error
    if isinstance(error, TimeoutError):
        return HttpError(504, "upstream_timeout", "The upstream did not answer in time.")
    if isinstance(error, BrokenReplyError):
        return HttpError(502, "upstream_reply_broken", "The upstream's reply was cut off, malformed or held no answer.")
    return HttpError(502, "upstream_unreachable", f"The connection to the upstream failed ({error}).")
