"""The served answer set against its samples, whatever form it has."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, Protocol, Self

from guard.core.answer import Answer


class Match(NamedTuple):
    """How far one sample bears the served answer out. docs/confidence.md defines the five scores."""

    key: Hashable
    """Equal for samples that are worded alike; None for one that declines."""
    agreement: float
    entailment: float
    consistency: float
    overlap: float
    wording: float

    @classmethod
    def of(cls, key: Hashable, score: float) -> Self:
        return cls(key, float(score == 1), score, score, score, score)


DECLINED = Match.of(None, 0.0)


class Group(NamedTuple):
    """Answers that share a meaning."""

    text: str
    answers: tuple[Answer, ...]


class Comparison(Protocol):
    """Making one asks the judge, and raises ModelError if that fails."""

    matches: list[Match]
    """One for each sample that bears on the served answer."""
    gaps: list[str]
    """What the samples leave unchecked, in words."""
    wordy: bool
    """What is compared is a whole sentence, not a few words or a value."""

    def groups(self) -> list[Group]:
        """The meanings of the served answer and those samples, largest first. It may ask the judge again."""


def sidestepped(count: int, total: int) -> list[str]:
    """The gap left when most samples took another step, such as calling a tool, and so are no evidence."""
    return [f"{count} of {total} samples took another step"] if total > count > total / 2 else []


def largest_first(groups: Iterable[Group], declined: Sequence[Answer]) -> list[Group]:
    """Samples that decline are one meaning."""
    refusals = [Group(min(answer.shown for answer in declined), tuple(declined))] if declined else []
    return sorted([*groups, *refusals], key=lambda group: -len(group.answers))
