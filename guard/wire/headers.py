"""The headers that the guard reads and writes."""

from collections.abc import Iterable, Sequence

from guard.core.verdict import Verdict

POLICY = "x-guard-policy"

NO_CACHE = {
    "cache-control": "no-cache, no-store",
    # These gateways go by a header of their own.
    "cf-aig-skip-cache": "true",
    "helicone-cache-enabled": "false",
    "x-portkey-cache-force-refresh": "true",
}

STALE = ("content-length", "content-encoding", "content-md5", "digest", "etag")
"""These describe the bytes that were served, which are not those that go out."""


def idempotency(names: Iterable[str]) -> list[str]:
    """Those of these headers that would get a sample the served answer again."""
    return [name for name in names if "idempotency" in name.lower()]


def summary(verdicts: Sequence[Verdict]) -> dict[str, str]:
    """The gist of the verdicts, with a value a choice. It holds no text of an answer."""
    columns: dict[str, list[str]] = {
        "x-guard-action": [verdict.action for verdict in verdicts],
        "x-guard-status": [verdict.status for verdict in verdicts],
        "x-guard-confidence": ["null" if v.confidence is None else f"{v.confidence:.3f}" for v in verdicts],
        "x-guard-would": [verdict.would for verdict in verdicts if verdict.would],
        "x-guard-repaired": [verdict.repaired for verdict in verdicts if verdict.repaired],
    }
    return {name: ", ".join(values) for name, values in columns.items() if values}
