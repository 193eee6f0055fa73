"""The life of one request under /v1: admission, its caller's leaving, errors, and what is recorded of it."""

import asyncio
import re
import time
import traceback
import uuid
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import structlog
from opentelemetry import propagate, trace
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from guard import AssessmentError, InputError, Withheld
from guard.core.log import logger
from guard.core.tracing import mark_failed, tracer
from guard.wire.apis import CHAT, MESSAGES, RESPONSES
from guard.wire.data import Json
from guard.wire.errors import ReportedError
from guard_proxy import _bodies, _browsers
from guard_proxy._admission import Admission
from guard_proxy._config import Limits
from guard_proxy._errors import HttpError, bad_request, busy
from guard_proxy._exchange import Exchange, SampleSlots
from guard_proxy._guarded import guarded
from guard_proxy._page import try_it
from guard_proxy._responder import Responder
from guard_proxy._routes import assess, pass_through
from guard_proxy._routing import Route, admitting, serving
from guard_proxy._telemetry import Metrics

_POSTS: dict[str, Callable[[Exchange, Json], Coroutine[Any, Any, None]]] = {
    "chat/completions": partial(guarded, CHAT),
    "responses": partial(guarded, RESPONSES),
    "messages": partial(guarded, MESSAGES),
    "assess": assess,
    "messages/count_tokens": partial(pass_through, "messages/count_tokens", ()),
    "embeddings": partial(pass_through, "embeddings", ()),
}
_UNJUDGED = ("embeddings", "messages/count_tokens")
# Any other route could hand out an answer that nobody has judged.
_MODELS = re.compile(r"models(?:/(\w[\w.:@-]*(?:/\w[\w.:@-]*)*))?", re.ASCII)
_REQUEST_ID = re.compile(r"[!-~]{1,128}")
_CALLER_LEFT = 499


class Gateway:
    def __init__(self, routes: Sequence[Route], limits: Limits, metrics: Metrics, playground: bool) -> None:
        self._posts = _POSTS | ({"try": try_it} if playground else {})
        self.admission = Admission(routes, limits, metrics)
        self._routes, self._limits, self._metrics = routes, limits, metrics
        self._slots = SampleSlots(limits.samples, metrics)
        self._under_way = 0
        metrics.under_way.set_function(lambda: self._under_way)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, began, log = Request(scope, receive), time.perf_counter(), logger()
        given, path = request.headers.get("x-request-id", ""), scope["path_params"]["path"].rstrip("/")
        as_anthropic = path.startswith("messages") or (
            path not in self._posts and "anthropic-version" in request.headers
        )
        responder = Responder(send, given if _REQUEST_ID.fullmatch(given) else f"req_{uuid.uuid4().hex}", as_anthropic)
        responder.shared = _browsers.sharing(self._routes, request.headers)
        name, code = path if path in self._posts else "models" if path.startswith("models") else "other", None
        self._under_way += 1
        with (
            structlog.contextvars.bound_contextvars(request_id=responder.request_id),
            tracer.start_as_current_span(
                f"/v1/{name}", propagate.extract(request.headers), trace.SpanKind.SERVER
            ) as span,
        ):
            try:
                await self._handle(request, path, responder)
            except ClientDisconnect:
                responder.status = _CALLER_LEFT
            except ReportedError as error:  # The caller has it already.
                code = f"upstream_error_{error.status_code}"
            except Exception as error:
                failure = _failure(error)
                # The upstream's own message may quote the prompt.
                code = failure.code if failure.code != "upstream_unreachable" else str(failure)
                await responder.fail(failure)
            finally:
                self._under_way -= 1
            seconds, status = time.perf_counter() - began, responder.status or _CALLER_LEFT
            span.set_attributes({"http.response.status_code": status, "guard.request_id": responder.request_id})
            if status >= 500 or (code and status < 400):
                mark_failed(span, code or str(status))
            self._metrics.requests.labels(name, status).inc()
            self._metrics.seconds.labels(name).observe(seconds)
            (log.warning if status >= 500 else log.info)(
                "request", route=name, status=status, error=code, seconds=round(seconds, 4)
            )

    async def _handle(self, request: Request, path: str, responder: Responder) -> None:
        if request.method == "OPTIONS" and "access-control-request-method" in request.headers:
            return await responder.whole(b"", _browsers.preflight(self._routes, request.headers))
        routes, models = admitting(self._routes, request.headers), len(path) < 200 and _MODELS.fullmatch(path)
        if not (path in self._posts or models):
            raise HttpError(404, "unknown_url", f"This proxy serves only /v1/models and {', '.join(_POSTS)}.")
        if request.method != (method := "GET" if models else "POST"):
            raise HttpError(405, "method_not_allowed", f"This route takes {method}.", {"allow": method})
        if self._under_way > self._limits.requests:
            raise busy("requests")
        content = await _bodies.read_bytes(request, self._limits)
        body = {} if models else _bodies.parse(content, self._limits)
        route = (
            routes[0] if models and not models[1] else serving(routes, models[1] if models else body.get("model") or "")
        )
        responder.shared = _browsers.sharing([route], request.headers)
        structlog.contextvars.bind_contextvars(deployment=route.deployment.name)
        exchange = Exchange(
            route, body.get("model") or "", request, responder, self._limits, self._slots, self._metrics
        )
        if models:
            return await _while_connected(pass_through(path, routes, exchange, None), request.receive, responder)
        is_judged = path not in _UNJUDGED
        if is_judged and self._slots.full:
            raise busy("samples")
        renamed = {"model": name} if (name := route.deployment.upstream_model) and path != "embeddings" else {}
        with self.admission.admitted(route) if is_judged else nullcontext():
            return await _while_connected(self._posts[path](exchange, body | renamed), request.receive, responder)


async def _while_connected(
    work: Coroutine[Any, Any, None], receive: Callable[[], Awaitable[Any]], responder: Responder
) -> None:
    """Cancel the work, and with it the samples, if the caller leaves first."""
    working, leaving = asyncio.create_task(work), asyncio.ensure_future(receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        # A server also reports a disconnect once the reply is complete.
        if not (working.done() or responder.finished):
            raise ClientDisconnect
        await working
    finally:
        for task in (working, leaving):
            task.cancel()
        await asyncio.wait([working, leaving])


def _failure(error: Exception) -> HttpError:
    if isinstance(error, HttpError):
        return error
    if isinstance(error, InputError):
        return bad_request(str(error))
    if isinstance(error, Withheld):
        return HttpError(422, "answer_withheld", "The answer to this request was withheld, so it is not asked again.")
    if isinstance(error, AssessmentError):
        message = "The answer could not be assessed, and this deployment's policy forbids passing it on."
        return HttpError(502, "assessment_failed", message, {"x-should-retry": "false"})
    # Only the place is logged: the message may quote a prompt.
    place = traceback.extract_tb(error.__traceback__)[-1]
    logger().error("fault", type=type(error).__name__, place=f"{place.name}:{place.lineno}")
    return HttpError(500, "internal_error", "The proxy failed on this request. Please report it, with the request id.")
