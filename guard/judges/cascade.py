"""Comparing two answers by the cheapest test that settles it: wording, then figures, then the judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from guard.judges.metered import MeteredJudge
from guard.judges.protocol import Entailment, Pair
from guard.judges.wording import same_by_wording
from guard.language.claims import yes_or_no
from guard.language.restating import restated as in_figures_of
from guard.language.statement import Statement
from guard.language.words import content_words, word_overlap

_SETTLED = {True: Entailment(1.0, 0.0), False: Entailment(0.0, 1.0)}
# On the fitting half, 1% of the pairs below this likeness were judged the same, and the rest about as follows.
_LEAST_LIKENESS = 0.2
_UNRELATED = Entailment(0.0, 0.7)
_NEAR_SYNONYMS = 0.33
_MUCH_OVERLAP = 0.6
_SCREENED_CHARS = 400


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
    """Relates the answers to one question."""

    def __init__(self, question: str, judge: MeteredJudge) -> None:
        self.question = Statement(question)
        self._judge = judge
        self._by_wording: dict[tuple[Statement, Statement], bool | None] = {}

    def relate(self, pairs: Sequence[tuple[Statement, Statement]], thorough: bool = False) -> list[Relation]:
        """Unless `thorough`, it skips unrelated answers, and the second direction where the first is not entailed."""
        judged = [pair for pair in pairs if thorough or not self._are_unrelated(*pair)]
        forward = dict(zip(judged, self.entailments(judged), strict=True))
        undecided = [pair for pair, first in forward.items() if thorough or first.entails > 0.5]
        backward = dict(zip(undecided, self.entailments([(b, a) for a, b in undecided]), strict=True))
        return [Relation(first := forward.get(pair, _UNRELATED), backward.get(pair, first)) for pair in pairs]

    def either_way(self, pairs: Sequence[tuple[Statement, Statement]], thorough: bool = False) -> list[bool]:
        """Whether one of each pair entails the other. Two sentences on one fact seldom say exactly the same."""
        agreeing: set[tuple[Statement, Statement]] = set()
        open_pairs = [pair for pair in pairs if thorough or not self._are_unrelated(*pair)]
        for backward in (True, False):
            found = self.entailments([(b, a) if backward else (a, b) for a, b in open_pairs])
            agreeing |= {pair for pair, own in zip(open_pairs, found, strict=True) if own.entails > 0.5}
            open_pairs = [pair for pair in open_pairs if pair not in agreeing]
        return [pair in agreeing for pair in pairs]

    def entailments(self, pairs: Sequence[tuple[Statement, Statement]]) -> list[Entailment]:
        """Whether the first of each pair entails the second."""
        asked = [self.settle(a, b) or self.pair(a, b) for a, b in pairs]
        judged = iter(self._judge([pair for pair in asked if isinstance(pair, Pair)]))
        return [next(judged) if isinstance(pair, Pair) else pair for pair in asked]

    def settle(self, first: Statement, second: Statement) -> Entailment | None:
        """The result, if it needs no judge."""
        if (first, second) not in self._by_wording:
            self._by_wording[first, second] = same_by_wording(first, second, self.question)
        same = self._by_wording[first, second]
        return None if same is None else _SETTLED[same]

    def conflict(self, first: Statement, second: Statement) -> bool:
        return self.settle(first, second) == _SETTLED[False]

    def much_alike(self, first: Statement, second: Statement) -> bool:
        """They could well mean the same: by wording, by most of their new words, or as near synonyms."""
        if settled := self.settle(first, second):
            return settled == _SETTLED[True]
        overlap = word_overlap(first.words, second.words, self.question.words)
        if overlap or first.is_sentence or second.is_sentence:
            return overlap >= _MUCH_OVERLAP
        return self._likeness(first, second) >= _NEAR_SYNONYMS

    def _are_unrelated(self, first: Statement, second: Statement) -> bool:
        """Two answers that share no new word, and have none that is like one of the other's."""
        asked = self.question.words
        if not (self.question.text and first.words - asked and second.words - asked):
            return False
        if (first.words & second.words) - asked or self.settle(first, second):
            return False
        # "Yes" and "It is", or "25%" and "a quarter", are equal with no likeness of words.
        if any(one.figures or yes_or_no(one.text) for one in (first, second)):
            return False
        return self._likeness(first, second) < _LEAST_LIKENESS

    def _likeness(self, first: Statement, second: Statement) -> float:
        ours, theirs = (
            " ".join(
                w for w in re.findall(r"\w+", one.text[:_SCREENED_CHARS]) if content_words(w) - self.question.words
            )
            for one in (first, second)
        )
        return self._judge.likeness(ours, theirs)

    def pair(self, first: Statement, second: Statement) -> Pair:
        """Where two whole sentences restate the question, the judge is spared reading it twice more."""
        asked = self.question.words
        restated = (
            first.is_sentence and second.is_sentence and 2 * len(first.words & second.words & asked) >= len(asked)
        )
        return Pair("" if restated else self.question.text, in_figures_of(first, second).text, second.text)
