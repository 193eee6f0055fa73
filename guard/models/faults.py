"""What a provider's error means for a sample. Errors are read by shape, so that every SDK's will do."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from guard.core.errors import InputError

_OPTIONAL = ("temperature", "logprobs", "top_logprobs", "store", "stream_options")


def status_of(error: BaseException) -> int | None:
    status = getattr(error, "status_code", None) or getattr(getattr(error, "response", None), "status_code", None)
    return status if isinstance(status, int) else None


def timed_out(error: BaseException) -> bool:
    return _is_named(error, "Timeout")


def may_pass(error: BaseException) -> bool:
    """The same request could succeed later."""
    status = status_of(error)
    if status is None:
        return _is_named(error, "Timeout|Connect|Transport|JSONDecode")
    return status in {408, 409} or status >= 500 or (status == 429 and "insufficient_quota" not in str(error))


def retry_after(error: BaseException) -> float | None:
    """The seconds for which the provider asked to be left alone."""
    found = getattr(error, "litellm_response_headers", None) or getattr(getattr(error, "response", None), "headers", {})
    headers = {name.lower(): value for name, value in (found or {}).items()}
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def refused_parameters(error: BaseException, sent: Mapping[str, Any]) -> set[str]:
    """The parameters that a sample can do without and that this error objects to."""
    if status_of(error) not in {400, 422}:
        return set()
    named = {name for name in _OPTIONAL if name in sent and re.search(rf"\b{name}\b", str(error), re.IGNORECASE)}
    if "logprobs" in named:
        named.add("top_logprobs")
    # Servers word their objection to `n` in too many ways to match, and asking without it costs little.
    return named or ({"n"} if "n" in sent else set())


def describe(error: BaseException) -> str:
    """The cause without the provider's message, which may quote the prompt or a key."""
    if isinstance(error, InputError):  # Our own quote neither.
        return str(error).partition(". ")[0].rstrip(".")
    status = status_of(error)
    return type(error).__name__ + (f", HTTP {status}" if status and not _is_named(error, "Timeout|Connect") else "")


def _is_named(error: BaseException, pattern: str) -> bool:
    return any(re.search(pattern, cls.__name__) for cls in type(error).__mro__)
