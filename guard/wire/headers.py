"""The headers that the guard reads and writes."""

from collections.abc import Sequence

from guard.core.verdict import Verdict

POLICY = "x-guard-policy"

STALE = ("content-length", "content-encoding", "content-md5", "digest", "etag")
"""These describe the bytes that were served, which are not those that go out."""


def summary(verdicts: Sequence[Verdict]) -> dict[str, str]:
    """The gist of the verdicts, with a value a choice. It holds no text of an answer."""
    columns: dict[str, list[str]] = {
        "x-guard-action": [verdict.action for verdict in verdicts],
        "x-guard-status": [verdict.status for verdict in verdicts],
        "x-guard-confidence": ["null" if v.confidence is None else f"{v.confidence:.3f}" for v in verdicts],
        "x-guard-would": [verdict.would for verdict in verdicts if verdict.would],
        "x-guard-edit": [verdict.edit for verdict in verdicts if verdict.edit],
        "x-guard-repaired": [verdict.repaired for verdict in verdicts if verdict.repaired],
    }
    return {name: ", ".join(values) for name, values in columns.items() if values}
