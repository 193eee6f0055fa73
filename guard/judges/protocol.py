"""What the cascade asks of a judge."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from guard.core.meter import Meter


class Pair(NamedTuple):
    """Does the premise entail the hypothesis, both read as answers to the question?"""

    question: str
    premise: str
    hypothesis: str


class Entailment(NamedTuple):
    """Probabilities; what is left of 1 is "neutral"."""

    entails: float
    contradicts: float

    @property
    def leaning(self) -> float:
        """Entailment's share once "neutral" is set aside; 0 for a pair that was not worth judging."""
        return self.entails / (self.entails + self.contradicts) if self.entails else 0.0

    @property
    def doubt(self) -> float:
        """-log P(entails), scaled to 0 to 1, which tells "hardly" from "not at all"."""
        return min(1.0, -math.log(max(self.entails, 1e-9)) / 8)


class Judge(Protocol):
    def load(self) -> None:
        """Get ready, once. Raises ModelError."""

    def likeness(self, first: str, second: str) -> float:
        """A guess from 0 to 1, at next to no cost, at how alike some words are. 1 if it has no way to tell."""

    def read(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        """One result a pair, in order. Raises ModelError, also when the deadline passes."""
