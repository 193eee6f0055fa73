"""The headers of the guard's own requests, and what a reply's say of a cache."""

import re
from collections.abc import Mapping
from typing import Any

from guard.core import dialects
from guard.core.tracing import trace_headers


def for_a_sample(headers: Mapping[str, Any]) -> dict[str, Any]:
    """The caller's, but for any that would fetch the served answer again."""
    ours = dialects.NO_CACHE | trace_headers()
    return {name: own for name, own in repeatable(headers).items() if name.lower() not in ours} | ours


def repeatable(headers: Mapping[str, Any]) -> dict[str, Any]:
    named = ((name, name.lower()) for name in headers)
    return {
        name: headers[name]
        for name, lower in named
        if lower not in dialects.NO_CACHE and not re.search(dialects.ONE_REQUESTS_OWN, lower)
    }


def is_cache_hit(headers: Mapping[str, Any]) -> bool:
    """LiteLLM puts a prefix on the provider's names."""
    return any(
        name.lower().endswith(dialects.CACHE_STATUS) and str(value).upper().endswith("HIT")
        for name, value in headers.items()
    )
