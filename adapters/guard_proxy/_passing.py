"""What of a caller's headers and query goes on to the upstream."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl, urlencode

CREDENTIALS = ("authorization", "api-key", "x-api-key", "openai-organization", "openai-project")
# These choose a version of the API, or label the request. They are safe beside a key that the proxy holds.
_HARMLESS = (
    *("anthropic-beta", "anthropic-version", "openai-beta", "user-agent", "traceparent", "tracestate"),
    *("http-referer", "x-title", "x-openrouter-title", "x-stainless-*"),
    *("x-request-id", "x-client-request-id", "x-correlation-id", "x-session-id"),
)
_HARMLESS_QUERY = ("api-version", "beta")
# A server behind us may take these for our own word on who calls, or where to.
_ON_TRUST = (
    *("x-forwarded-*", "x-real-ip", "x-original-*", "x-rewrite-url", "x-http-method*", "x-method-override"),
    *("x-envoy-*", "x-auth-request-*", "x-remote-*", "x-amzn-*"),
)
_NEVER: tuple[str, ...] = (
    "x-guard-*",
    "host",
    "content-*",
    "connection",
    "transfer-encoding",
    "accept-encoding",
    "expect",
    "upgrade",
)
_NEVER += ("*idempotency*",)  # Each of our own retries would be given the first failure again.


def passed_headers(given: Mapping[str, str], listed: Sequence[str], own_key: bool) -> dict[str, str]:
    """With its `own_key`, a caller can do no more by a header than it could without the proxy."""

    def passes(name: str) -> bool:
        if name in CREDENTIALS:
            return own_key
        is_its_own = own_key and _is_among(name, ("x-*", "anthropic-*")) and not _is_among(name, _ON_TRUST)
        return (is_its_own or _is_among(name, (*_HARMLESS, *listed))) and not _is_among(name, _NEVER)

    return {name: value for name, value in given.items() if passes(name) and value.isprintable()}


def passed_query(query: str, own_key: bool) -> str:
    return urlencode([pair for pair in parse_qsl(query, True) if own_key or pair[0] in _HARMLESS_QUERY])


def _is_among(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern.lower()) for pattern in patterns)
