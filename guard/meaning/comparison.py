"""The served answer set against its samples, whatever form it has."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, Self

from guard._answer import Answer


class Match(NamedTuple):
    """How far one sample bears the served answer out. docs/signals.md defines the four scores."""

    key: Hashable
    """Equal for samples that are worded alike; None for one that declines."""
    agreement: float
    entailment: float
    consistency: float
    overlap: float

    @classmethod
    def of(cls, key: Hashable, score: float) -> Self:
        return cls(key, float(score == 1), score, score, score)


DECLINED = Match.of(None, 0.0)


class Group(NamedTuple):
    """Answers that share a meaning."""

    text: str
    answers: tuple[Answer, ...]


class Comparison(Protocol):
    @property
    def matches(self) -> Sequence[Match]:
        """One for each sample that bears on the served answer."""

    @property
    def groups(self) -> Sequence[Group]:
        """The meanings of the served answer and those samples, largest first."""

    @property
    def fields(self) -> Mapping[str, float]: ...


def largest_first(groups: Iterable[Group], declined: Sequence[Answer]) -> list[Group]:
    """Samples that decline are one meaning."""
    refusals = [Group(min(answer.shown for answer in declined), tuple(declined))] if declined else []
    return sorted([*groups, *refusals], key=lambda group: -len(group.answers))
