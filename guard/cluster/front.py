"""A pool's HTTP side. It turns away what is unauthorised, too large or malformed before a replica sees it."""

import asyncio
import hmac
import json
import socket
from collections.abc import Awaitable, Callable
from ipaddress import ip_address

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from guard.core.errors import InputError
from guard.judges.pool.messages import MAX_MESSAGE_BYTES, PATH, Query, Result, Status, encoded

_LONGEST_UPLOAD_S = 30


class Overloaded(Exception):
    """More queries wait than the pool keeps."""


class ReplicaLost(Exception):
    """The replica died with the query, which the caller may send again."""


def listener(host: str, port: int, has_key: bool) -> socket.socket:
    """Bound, and not yet listening, so that callers are refused at once until the judges are there."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (has_key or ip_address(address[0]).is_loopback):
            raise InputError(f"On {host}, anyone who reaches this machine could use the pool. Add --key-env VARIABLE.")
        bound = socket.socket(family, kind, protocol)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound.bind(address)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "not a host's name"
        raise InputError(f"Cannot listen on {host}:{port}: {cause}. Name another --host or --port.") from None
    return bound


def create_app(answer: Callable[[Query], Awaitable[Result]], status: Status, key: str | None) -> Starlette:
    async def judge(request: Request) -> Response:
        given = request.headers.get("authorization", "").encode("latin-1")
        if key and not hmac.compare_digest(given, f"Bearer {key}".encode()):
            return PlainTextResponse("Give the pool's key as a bearer token.", 401)
        # A web page can post other types to loopback without the browser asking first.
        if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return PlainTextResponse("Send application/json.", 415)
        try:
            if (body := await _body(request)) is None:
                return PlainTextResponse(f"A query may take {MAX_MESSAGE_BYTES // 2**20} MiB.", 413)
            query = Query.model_validate(json.loads(body))
        except (ValueError, RecursionError, ClientDisconnect, TimeoutError):
            return PlainTextResponse("Not a query that this pool understands.", 400)
        try:
            async with asyncio.timeout(query.seconds):
                result = Result(status=status) if query.operation == "status" else await answer(query)
        except TimeoutError:
            return PlainTextResponse("The query's time ran out.", 504)
        except Overloaded:
            return PlainTextResponse("The pool is overloaded.", 429)
        except ReplicaLost:
            return PlainTextResponse("A replica was lost. Send the query again.", 503)
        return Response(encoded(result), media_type="application/json")

    return Starlette(routes=[Route(PATH, judge, methods=["POST"])])


async def _body(request: Request) -> bytearray | None:
    body = bytearray()
    async with asyncio.timeout(_LONGEST_UPLOAD_S):
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_MESSAGE_BYTES:
                return None
    return body
