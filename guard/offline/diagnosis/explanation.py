"""What the experiments found."""

from typing import Literal, TypeAlias

from pydantic import Field

from guard.core.verdict import Cost, Frozen, Meaning, Status

Cause: TypeAlias = Literal["wording", "underspecification", "knowledge_gap", "reasoning", "decoding", "grounding"]
Outcome: TypeAlias = Literal["found", "not_found", "cannot_tell", "not_applicable"]
Variation: TypeAlias = Literal["original", "paraphrase", "reframing", "reading", "steps", "blank"]

OUTCOMES: dict[bool | None, Outcome] = {True: "found", False: "not_found", None: "cannot_tell"}


class Finding(Frozen):
    """One source of uncertainty, and what its experiment showed."""

    outcome: Outcome
    figure: float | None = None
    """In nats, or for grounding a share. It is higher where the source weighs more, and null with no experiment."""
    evidence: str
    advice: str
    details: dict[str, bool | float] = Field(default_factory=dict)


class Trial(Frozen):
    """One way of putting the question, and what came back."""

    variation: Variation
    question: str
    counts: tuple[int, ...]
    """How many of its answers have each of the explanation's `meanings`."""


class Explanation(Frozen):
    """Why the model is unsure of one question. docs/explaining.md describes each field."""

    causes: tuple[Cause, ...] = ()
    summary: str
    status: Status = "ok"
    answer: str
    findings: dict[Cause, Finding]
    meanings: tuple[Meaning, ...] = ()
    trials: tuple[Trial, ...] = ()
    dropped: dict[str, str] = Field(default_factory=dict)
    """Each paraphrase that changed the question, and how."""
    answers_used: int
    cost: Cost
