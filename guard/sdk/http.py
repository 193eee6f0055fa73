"""The HTTP response that the SDK is given in place of the served one.

The SDK takes a client of httpx2 or of httpx. Their classes do not mix, so the served response's library is used.
"""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cache
from typing import Any

from httpx2 import URL, Request, Response

from guard.core.verdict import Reply
from guard.wire import headers
from guard.wire.data import FIELD, Json, field_of
from guard.wire.synthetic import SyntheticReply


def is_omitted(value: object) -> bool:
    """Each SDK has its own pair of classes for a value that was not given."""
    return type(value).__name__ in {"Omit", "NotGiven"}


def library_of(response: Response) -> Any:
    return sys.modules["httpx2" if isinstance(response, Response) else "httpx"]


@cache
def byte_stream(body: type, base: type) -> type:
    """Each library insists that a response's body derive from its own class."""
    return type(body.__name__, (body, base), {})


def like(served: Response, body: bytes = b"") -> Response:
    """An unread response with the served one's status and headers."""
    library = library_of(served)
    stale = {name.encode() for name in headers.STALE}
    response: Response = library.Response(
        served.status_code,
        headers=[(name, value) for name, value in served.headers.raw if name.lower() not in stale],
        stream=library.ByteStream(body),
        request=served.request,
        extensions=dict(served.extensions),
        history=served.history,
        default_encoding=served.default_encoding,
    )
    copy_elapsed(served, response)
    return response


def synthetic(url: URL, sent: Mapping[str, object], reply: SyntheticReply) -> Response:
    """The response to a request that was never sent. The SDK reads from the request's headers what to return."""
    request = Request("POST", str(url), headers={name: text for name, text in sent.items() if isinstance(text, str)})
    response = Response(200, headers={"content-type": reply.content_type}, content=reply.content, request=request)
    response.elapsed = timedelta()
    return response


def copy_elapsed(served: Response, response: Response) -> None:
    with suppress(RuntimeError):  # It is unknown until the served response has been read or closed.
        response.elapsed = served.elapsed


def record(response: Response, replies: Sequence[Reply]) -> None:
    response.headers.update(headers.summary([reply.verdict for reply in replies]))
    response.extensions.update(field_of(replies))


def recorded(response: Response) -> Json | None:
    """The response's field. Unlike its copy in the bytes, it leads to a withheld answer."""
    return response.extensions.get(FIELD)
