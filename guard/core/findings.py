"""What is known of an answer before the policy decides. The rules read it, and the verdict repeats it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from guard.core.verdict import Kind, Meaning, Missing, Span, Status, Step


@dataclass(frozen=True)
class Findings:
    """But for the last two, each field is the verdict's of the same name."""

    kind: Kind = "claim"
    status: Status = "ok"
    confidence: float | None = None
    trace: tuple[Step, ...] = ()
    calibrated: bool = False
    guarantee: float | None = None
    reason: str = ""
    error: str | None = None
    semantic_entropy: float | None = None
    meanings: tuple[Meaning, ...] = ()
    verbal_confidence: float | None = None
    markers: tuple[str, ...] = ()
    signals: Mapping[str, float | None] = field(default_factory=dict)
    clarification: str | None = None
    missing: tuple[Missing, ...] = ()
    readings: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()
    fields: Mapping[str, float] = field(default_factory=dict)
    invented: tuple[str, ...] = ()
    samples_used: int = 0
    tools: tuple[str, ...] = ()
    """The names of those that the answer calls."""
    needs_a_value: bool = False
    """A call cannot do without a value that nobody gave. `clarification` asks for it."""

    @classmethod
    def failed(cls, error: str) -> Self:
        return cls(status="unassessed", error=error, reason=error)
