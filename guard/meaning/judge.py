"""What the cascade asks of a judge."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from guard._meter import Meter


class Pair(NamedTuple):
    """Does the premise entail the hypothesis, both read as answers to the question?"""

    question: str
    premise: str
    hypothesis: str


class Entailment(NamedTuple):
    """Probabilities; what is left of 1 is "neutral"."""

    entails: float
    contradicts: float


class Judge(Protocol):
    def load(self) -> None:
        """Get ready, once. Raises ModelError."""

    def read(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        """One result a pair, in order. Raises ModelError, also when the deadline passes."""
