"""What the guard decided, and why."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, SerializationInfo, SerializerFunctionWrapHandler, model_serializer

from guard.core.answer import ToolCall
from guard.core.claim import Standing
from guard.core.source import SourcePassage

Action: TypeAlias = Literal["forward", "abstain", "clarify"]
Edit: TypeAlias = Literal["caveat", "mark", "remove"]
Kind: TypeAlias = Literal["claim", "refusal", "clarification", "no_claim"]
Status: TypeAlias = Literal["ok", "degraded", "unassessed"]
Missing: TypeAlias = Literal["who", "where", "when", "which", "how many"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Meaning(Frozen):
    """A cluster of answers that mean the same."""

    text: str | None = Field(repr=False)
    count: int
    probability: float


class Span(Frozen):
    """One sentence of the served answer, by character offsets."""

    start: int
    end: int
    confidence: float | None = None
    support: float | None = None
    standing: Standing | None = None
    """Null for text that claims nothing, or was not checked."""
    source: SourcePassage | None = None


class Step(Frozen):
    """One step that moved an answer's confidence, and the confidence after it."""

    step: str
    confidence: float


class Cost(Frozen):
    """What the guard spent on top of the caller's own call."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    usd: float | None = None
    """Null when no call had a known price."""
    seconds: float = 0.0
    """From the served answer to the verdict."""
    estimated: bool = False
    """A cancelled call's tokens had to be guessed."""


class Verdict(Frozen):
    """The decision on one answer. docs/verdict.md describes each field."""

    action: Action = "forward"
    would: Action | None = None
    edit: Edit | None = None
    """The most that was done to a forwarded answer, or under `observe` would be."""
    repaired: Literal["rewritten", "escalated"] | None = None
    kind: Kind = "claim"
    language: str | None = None
    confidence: float | None = None
    status: Status = "ok"
    calibrated: bool = False
    guarantee: float | None = None
    reason: str = ""
    rule: str | None = None
    error: str | None = None
    semantic_entropy: float | None = None
    meanings: tuple[Meaning, ...] = ()
    verbal_confidence: float | None = None
    markers: tuple[str, ...] = ()
    signals: dict[str, float | None] = {}
    clarification: str | None = None
    missing: tuple[Missing, ...] = ()
    readings: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()
    fields: dict[str, float] = {}
    invented: tuple[str, ...] = ()
    samples_used: int = 0
    cost: Cost = Cost()
    trace: tuple[Step, ...] = ()
    withheld: str | None = Field(default=None, repr=False)
    withheld_calls: tuple[ToolCall, ...] = Field(default=(), exclude=True, repr=False)
    """For a person to approve. They are never serialised."""
    reveal_withheld: bool = Field(default=False, exclude=True, repr=False)

    @model_serializer(mode="wrap")
    def _hide_withheld_text(self, serialise: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        data = serialise(self)
        if self.withheld is not None and not self.reveal_withheld:
            if "withheld" in data:
                data["withheld"] = None
            for meaning in data.get("meanings", ()):
                meaning["text"] = None
        return data

    @property
    def outcome(self) -> Action | Edit:
        """What the policy does, or under `observe` would do: the edit if there is one, and else the action."""
        return self.edit or self.would or self.action

    def revealed(self) -> "Verdict":
        """A copy that keeps the withheld answer and the samples' text when it is serialised."""
        return self.model_copy(update={"reveal_withheld": True})


@dataclass(frozen=True)
class Reply:
    """What to show the user, and the verdict behind it."""

    text: str
    verdict: Verdict
    refusal: str | None = None
    """Holds the abstention or question, with `text` empty, when the caller asked for structured output."""
    tool_calls: tuple[ToolCall, ...] = ()
    """Empty when the answer is withheld."""
    original: str = field(default="", repr=False)
    """The model's own text, or that of its repair, which the verdict's spans point into."""
