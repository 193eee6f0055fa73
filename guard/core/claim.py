"""One thing that an answer asserts, and what a check says of it."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from guard.core.source import SourcePassage

Standing: TypeAlias = Literal["confirmed", "disputed", "unconfirmed"]
IdentifierKind: TypeAlias = Literal["link", "title", "package", "method"]


class ScoreError(ValueError):
    """Its message quotes nothing, so a verdict may repeat it."""


class Fact(NamedTuple):
    """A clause of a sentence, or a cell of a row."""

    text: str
    subject: str = ""
    """What it is about, where its own words do not say: a heading, a pronoun's referent, or a column and row."""
    is_cell: bool = False

    def __str__(self) -> str:
        return f"{self.subject}: {self.text}" if self.subject else self.text


@dataclass(frozen=True)
class Claim:
    """A sentence, list item or table row of an answer; an identifier; or one value of its JSON or of a tool call."""

    text: str
    """A sentence without its markup, citations and hedges. A value reads "key: value"."""
    start: int = 0
    end: int = 0
    """Where a sentence stands in the answer's text."""
    specific: bool = False
    """The sentence brings a name or a number that the prompt did not."""
    pointer: str | None = None
    """A value's JSON Pointer. None for a sentence."""
    value: Any = field(default=None, compare=False)
    tool: str | None = None
    """The tool that the value is an argument of."""
    is_label: bool = False
    """It is a heading, a table's header or a lead-in that brings a name or number. Only your own checks get these."""
    facts: tuple[Fact, ...] = ()
    """What a sentence or row holds. It stands or falls with the weakest."""
    identifier: IdentifierKind | None = None
    """What the text names, if it is a link, a cited title, a package or a method, in prose or in code."""


@dataclass(frozen=True)
class ClaimScore:
    """What one check says of one claim."""

    claim: Claim
    standing: Standing
    confidence: float | None = None
    """The chance that the claim is true, by this check's evidence alone."""
    source: SourcePassage | None = None

    def __post_init__(self) -> None:
        if self.standing not in get_args(Standing):
            raise ScoreError(f"a standing is one of {', '.join(get_args(Standing))}")
        if self.confidence is not None and not 0 <= self.confidence <= 1:
            raise ScoreError("a confidence is from 0 to 1")
