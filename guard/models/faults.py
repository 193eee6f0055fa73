"""What a provider's error means for a sample or the proxy. Errors are read by shape, so that every SDK's will do."""

import math
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any

from guard.core import dialects
from guard.core.errors import InputError

_OPTIONAL = ("temperature", "logprobs", "top_logprobs", "store", "stream_options", "stop", *dialects.WIDE)
_UNKNOWN_FIELD = re.compile(
    r"\b(?:extra|additional|unknown|unrecogni[sz]ed|unexpected) (?:input|field|prop|param|key)", re.I
)


def status_of(error: BaseException) -> int | None:
    status = getattr(error, "status_code", None) or getattr(getattr(error, "response", None), "status_code", None)
    status = status or _botos(error).get("HTTPStatusCode")
    return status if isinstance(status, int) else None


def timed_out(error: BaseException) -> bool:
    return _is_named(error, "Timeout")


def is_retryable(error: BaseException) -> bool:
    """The same request could succeed later."""
    # OpenAI's and Anthropic's servers say so outright, and so does our proxy once it has tried again itself.
    if (advice := _headers(error).get("x-should-retry")) in {"true", "false"}:
        return advice == "true"
    status = status_of(error)
    if status is None:
        return _is_named(error, "Timeout|Connect|Transport|JSONDecode")
    if status == 429:
        return "insufficient_quota" not in f"{error} {getattr(error, 'body', '')}"
    return status in {408, 409} or status >= 500


def retry_after(error: BaseException) -> float | None:
    """The seconds for which the provider asked to be left alone."""
    headers = _headers(error)
    readings: list[tuple[str, Callable[[str], float]]] = [
        ("retry-after-ms", lambda text: float(text) / 1000),
        ("retry-after", float),
        ("retry-after", _seconds_until),
    ]
    for name, seconds_in in readings:
        with suppress(KeyError, ValueError, OverflowError):
            if math.isfinite(seconds := seconds_in(headers[name])):
                return max(0.0, seconds)
    return None


def refused_parameters(error: BaseException, sent: Mapping[str, Any]) -> set[str]:
    """The parameters that a sample can do without and that this error objects to."""
    if status_of(error) == 403 and "logprobs" in sent and "logprobs" in str(error):  # From OpenAI's reasoning models.
        return {"logprobs", "top_logprobs"}
    if status_of(error) not in {400, 422}:
        return set()
    named = {name for name in _OPTIONAL if name in sent and re.search(rf"\b{name}\b", str(error), re.IGNORECASE)}
    named |= {name for name, other in dialects.RENAMED.items() if name in sent and other in str(error)}
    if "logprobs" in named:
        named.add("top_logprobs")
    # Servers word their objection to `n` in too many ways to match, and asking without it costs little.
    if named or "n" in sent:
        return named or {"n"}
    return {"store"} if "store" in sent and "messages" in sent and _UNKNOWN_FIELD.search(str(error)) else set()


def describe(error: BaseException) -> str:
    """The cause without the provider's message, which may quote the prompt or a key."""
    if isinstance(error, InputError):  # Our own quote neither.
        return str(error).partition(". ")[0].rstrip(".")
    status = status_of(error)
    return type(error).__name__ + (f", HTTP {status}" if status and not _is_named(error, "Timeout|Connect") else "")


def _headers(error: BaseException) -> dict[str, str]:
    found = getattr(error, "litellm_response_headers", None) or getattr(getattr(error, "response", None), "headers", {})
    return {name.lower(): value for name, value in (found or _botos(error).get("HTTPHeaders") or {}).items()}


def _botos(error: BaseException) -> Mapping[str, Any]:
    """botocore's errors have the response as plain data."""
    response = getattr(error, "response", None)
    return response.get("ResponseMetadata") or {} if isinstance(response, Mapping) else {}


def _seconds_until(date: str) -> float:
    moment = parsedate_to_datetime(date)
    # HTTP dates are in GMT even where they do not say so.
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()


def _is_named(error: BaseException, pattern: str) -> bool:
    return any(re.search(pattern, cls.__name__) for cls in type(error).__mro__)
