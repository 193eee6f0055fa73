"""The headers of the guard's own requests, and what a reply's say of a cache."""

from collections.abc import Mapping
from typing import Any

from guard.core import dialects
from guard.core.tracing import trace_headers


def for_a_sample(headers: Mapping[str, Any]) -> dict[str, Any]:
    """The caller's, but for any that would fetch the served answer again."""
    ours = dialects.NO_CACHE | trace_headers()
    kept = {name: own for name, own in headers.items() if name.lower() not in ours and not is_idempotency(name)}
    return kept | ours


def is_idempotency(name: str) -> bool:
    return "idempotency" in name.lower()


def is_cache_hit(headers: Mapping[str, Any]) -> bool:
    """LiteLLM puts a prefix on the provider's names."""
    return any(
        name.lower().endswith(dialects.CACHE_STATUS) and str(value).upper().endswith("HIT")
        for name, value in headers.items()
    )
