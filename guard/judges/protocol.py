"""What a judge is asked, and what it answers."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from guard.core.meter import Meter


class Pair(NamedTuple):
    """Does the premise entail the hypothesis, both read as answers to the question? The question may be empty."""

    question: str
    premise: str
    hypothesis: str


class Entailment(NamedTuple):
    """Probabilities; what is left of 1 is "neutral"."""

    entails: float
    contradicts: float


class Judge(Protocol):
    """A function, or an object that can be called. Threads share it.

    It may also have a `name`, which a profile is checked against; a `load()`, which `Guard.warm_up` calls and the
    deadline does not count; and a `likeness(first, second)`, a guess from 0 to 1 at how alike some words are, which
    spares it the pairs that have nothing in common. With `reads_documents = True`, the documents check trusts it as it
    does a judge that was trained for that job. A `for_documents()` gives another judge to use there, and a
    `for_other_languages()` one for texts that are not all English. With `embeddings(texts, meter)`, which gives an
    array of unit vectors, passages are found across languages. A `revisions(loaded_only)` says which commits of hub
    models it runs on, as `revisions_of` describes.
    """

    def __call__(self, pairs: Sequence[Pair], meter: Meter, /) -> Sequence[Entailment]:
        """One result a pair, in order. It should give up, by raising, once `meter.deadline.over`."""


def name_of(plugin: object) -> str:
    """Of a judge or a check."""
    return str(getattr(plugin, "name", None) or getattr(plugin, "__name__", type(plugin).__name__))


def revisions_of(judge: object, loaded_only: bool = False) -> Mapping[str, str]:
    """The judge's hub models as `id@commit`, by their keys in a policy's `judge`. Those not known are left out."""
    return dict(judge.revisions(loaded_only)) if hasattr(judge, "revisions") else {}


def entailment_share(judged: Entailment) -> float:
    """P(entails) once "neutral" is set aside; 0 for a pair that was not worth judging."""
    return judged.entails / (judged.entails + judged.contradicts) if judged.entails else 0.0


def surprisal(judged: Entailment) -> float:
    """-log P(entails), scaled to 0 to 1, which tells "hardly" from "not at all"."""
    return min(1.0, -math.log(max(judged.entails, 1e-9)) / 8)
