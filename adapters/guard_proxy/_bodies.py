"""Reading a caller's request, within the limits."""

import asyncio
import json
import math
from typing import Any

from starlette.requests import Request

from guard.wire.data import Json, without
from guard_proxy._config import Limits
from guard_proxy._errors import HttpError, bad_request

# A gateway behind us would take these as where to go, and our own adapters as which policy to use.
_NOT_THE_CALLERS: tuple[str, ...] = (
    "api_base",
    "base_url",
    "api_key",
    "custom_llm_provider",
    "fallbacks",
    "models",
    "extra_body",
)
_NOT_THE_CALLERS += ("policy", "profile", "mock_response")
# What the guard itself reads of a request. The rest is for the upstream to object to.
_TYPES: dict[str, tuple[Any, str]] = {
    "model": (str, "text"),
    "messages": (list, "a list"),
    "input": (str | list, "text or a list"),
    "tools": (list, "a list"),
    "tool_choice": (str | dict, "text or an object"),
    "stream": (bool, "true or false"),
    "n": (int, "a whole number"),
}


async def read_bytes(request: Request, limits: Limits) -> bytes:
    too_large = HttpError(413, "body_too_large", f"The request is over the limit of {limits.body_bytes:,} bytes.")
    if int(request.headers.get("content-length") or 0) > limits.body_bytes:
        raise too_large
    received = bytearray()
    try:
        async with asyncio.timeout(limits.body_timeout_s):
            async for piece in request.stream():
                received += piece
                if len(received) > limits.body_bytes:
                    raise too_large
    except TimeoutError:
        raise HttpError(408, "body_timeout", f"The request took over {limits.body_timeout_s:g} s to send.") from None
    return bytes(received)


def parse(content: bytes, limits: Limits) -> Json:
    too_deep = bad_request(f"The request is nested more than {limits.nesting} levels deep.")
    try:
        body = json.loads(content, parse_constant=_finite, parse_float=_finite)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise bad_request("The request is not valid JSON.") from None
    if not isinstance(body, dict):
        raise bad_request("The request must be a JSON object.")
    if _is_deeper(body, limits.nesting):
        raise too_deep
    for name, (kind, wanted) in _TYPES.items():
        if not isinstance(body.get(name), kind | None):
            raise bad_request(f"{name!r} must be {wanted}.")
    if not 1 <= (1 if body.get("n") is None else body["n"]) <= limits.choices:
        raise bad_request(f"'n' must be from 1 to {limits.choices}.")
    return without(body, *_NOT_THE_CALLERS)


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError
    return number


def _is_deeper(body: Json, limit: int) -> bool:
    level: list[Any] = [body]
    for _ in range(limit):
        members = (member for own in level for member in (own.values() if isinstance(own, dict) else own))
        if not (level := [member for member in members if isinstance(member, dict | list)]):
            return False
    return True
