"""From labelled answers to a lookup, with cross-validation to choose its smoothing and to say whether it helps."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from guard.language.locales.current import ENGLISH, reading_in
from guard.language.markers import Lookup, shipped_lookup
from guard.models.embedding import EMBEDDER
from guard.offline.calibration.vocal.graph import similarity
from guard.offline.calibration.vocal.loss import Vector, fit_values, shares
from guard.offline.calibration.vocal.mining import Said, mine
from guard.policy.schema import JudgeSettings
from guard.scoring.profile import LearnedLookup

SMOOTHING = (0.0, 0.3, 2.0, 10.0)
"""The values of gamma that are tried, times the count of labels."""

# From a model that ranks its phrases as people do, to one that has a language of its own.
_FIRMNESS = (20.0, 3.0, 0.3)
_FOLDS = 5


@dataclass(frozen=True)
class Learned:
    lookup: LearnedLookup
    unseen: list[float]
    """Each answer's value by a lookup that was fitted without it."""


def learn(answers: Sequence[Said], start: Lookup, smoothing: Sequence[float] = SMOOTHING) -> Learned:
    others = sorted({answer.language for answer in answers} - {ENGLISH})
    people = dict(shipped_lookup().values)
    for tag in others:
        with reading_in(tag):
            people |= shipped_lookup().values
    start = Lookup({**people, **start.values}, start.no_marker) if others else start
    start = Lookup({**start.values, **mine(answers, start)}, start.no_marker)
    markers = [[marker.phrase for marker in answer.markers(start)] for answer in answers]
    phrases, origin = list(start.values), np.array([*start.values.values(), start.no_marker])
    rows, correct = shares(phrases, markers), np.array([answer.correct for answer in answers], dtype=float)
    graph = np.zeros((len(origin), len(origin)))
    if any(smoothing) and any(markers):  # Otherwise the embedding model need not even be downloaded.
        graph[:-1, :-1] = similarity(phrases, people, JudgeSettings().embeddings if others else EMBEDDER)

    # Right and wrong answers are dealt evenly, so that folds do not differ in accuracy by chance.
    folds = np.argsort(np.argsort(correct, kind="stable")) % _FOLDS

    @cache
    def unseen(gamma: float, firmness: float) -> Vector:
        values = np.zeros(len(rows))
        for held in (folds == fold for fold in range(_FOLDS)):
            values[held] = rows[held] @ fit_values(origin, rows[~held], correct[~held], graph, gamma, firmness)
        return values

    firmness = _FIRMNESS[_best([unseen(0, firmness) for firmness in _FIRMNESS], correct)]
    gammas = [strength / len(rows) for strength in smoothing]
    gamma = gammas[_best([unseen(gamma, firmness) for gamma in gammas], correct)]
    *fitted, no_marker = fit_values(origin, rows, correct, graph, gamma, firmness).round(4).tolist()

    guessing = np.full(len(rows), correct.mean())
    lookup = LearnedLookup(
        helps=_best([guessing, unseen(gamma, firmness)], correct) == 1,
        no_marker=no_marker,
        values=dict(zip(phrases, fitted, strict=True)),
        counts=dict(Counter(phrase for found in markers for phrase in sorted(set(found)) or [""]).most_common()),
        smoothing=gamma,
    )
    return Learned(lookup, unseen(gamma, firmness).tolist())


def _best(candidates: Sequence[Vector], correct: Vector) -> int:
    """The first, unless another has a lower log loss by more than the noise of that comparison."""
    losses = -np.log(np.where(correct, candidates, 1 - np.array(candidates)).clip(1e-4))
    gains = losses[0] - losses[best := int(losses.mean(axis=1).argmin())]
    return best if gains.mean() > 1e-3 + gains.std() / math.sqrt(len(gains)) else 0
