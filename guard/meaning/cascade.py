"""Comparing two answers by the cheapest test that settles it: wording, then figures, then the judge."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from guard._meter import Meter
from guard.meaning.judge import Entailment, Judge, Pair
from guard.meaning.statement import Statement
from guard.meaning.wording import same_by_wording

_SETTLED = {True: Entailment(1.0, 0.0), False: Entailment(0.0, 1.0)}


@dataclass(frozen=True)
class Relation:
    """How two statements stand to each other. `backward` repeats `forward` where that settled the matter."""

    forward: Entailment
    backward: Entailment

    @property
    def same(self) -> bool:
        return min(self.forward.entails, self.backward.entails) > 0.5

    @property
    def consistency(self) -> float:
        return 1 - (self.forward.contradicts + self.backward.contradicts) / 2

    @property
    def entailment(self) -> float:
        return (self.forward.entails + self.backward.entails) / 2

    @property
    def closeness(self) -> float:
        """P(entailment) + P(neutral) / 2, over both directions."""
        return (self.entailment + self.consistency) / 2

    @classmethod
    def settled(cls, same: bool) -> Self:
        return cls(_SETTLED[same], _SETTLED[same])


class Cascade:
    """Relates the answers to one question, and asks the judge about no pair twice."""

    def __init__(self, question: str, judge: Judge, meter: Meter, judged: dict[Pair, Entailment] | None = None) -> None:
        self.question = Statement(question)
        self._judge = judge
        self._meter = meter
        self._read = {} if judged is None else judged

    def relate(self, pairs: Sequence[tuple[Statement, Statement]]) -> list[Relation]:
        """Both directions of each pair, unless the first is a contradiction."""
        forward = self.entailments(pairs)
        undecided = [pair for pair, first in zip(pairs, forward, strict=True) if first.contradicts < 0.9]
        backward = dict(zip(undecided, self.entailments([(b, a) for a, b in undecided]), strict=True))
        return [Relation(first, backward.get(pair, first)) for pair, first in zip(pairs, forward, strict=True)]

    def same(self, pairs: Sequence[tuple[Statement, Statement]]) -> list[bool]:
        """Whether each pair entail each other. The second direction is read only where the first holds."""
        entailed = [pair for pair, first in zip(pairs, self.entailments(pairs), strict=True) if first.entails > 0.5]
        mutual = {pair for pair, relation in zip(entailed, self.relate(entailed), strict=True) if relation.same}
        return [pair in mutual for pair in pairs]

    def entailments(self, pairs: Sequence[tuple[Statement, Statement]]) -> list[Entailment]:
        """Whether the first of each pair entails the second."""
        asked = [self.settle(a, b) or Pair(self.question.text, a.text, b.text) for a, b in pairs]
        new = list(dict.fromkeys(pair for pair in asked if isinstance(pair, Pair) and pair not in self._read))
        if new:
            with self._meter.deadline._paused():
                self._judge.load()
            self._read.update(zip(new, self._judge.read(new, self._meter), strict=True))
        return [self._read[pair] if isinstance(pair, Pair) else pair for pair in asked]

    def settle(self, first: Statement, second: Statement) -> Entailment | None:
        """The result, if it needs no judge."""
        same = same_by_wording(first, second, self.question)
        return None if same is None else _SETTLED[same]
