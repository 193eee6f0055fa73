"""From labelled answers to a lookup, with cross-validation to choose its smoothing and to say whether it helps."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from guard.calibration.profile import LearnedLookup
from guard.calibration.vocal.graph import similarity
from guard.calibration.vocal.loss import Vector, fit_values, shares
from guard.calibration.vocal.mining import Said, mine
from guard.text.markers import Lookup, shipped_lookup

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
    start = Lookup({**start.values, **mine(answers, start)}, start.no_marker)
    markers = [[marker.phrase for marker in start.find(answer.text, answer.question)] for answer in answers]
    phrases, origin = list(start.values), np.array([*start.values.values(), start.no_marker])
    rows, correct = shares(phrases, markers), np.array([answer.correct for answer in answers], dtype=float)
    graph = np.zeros((len(origin), len(origin)))
    if any(smoothing) and any(markers):  # Otherwise the embedding model need not even be downloaded.
        graph[:-1, :-1] = similarity(phrases, shipped_lookup().values)

    # Right and wrong answers are dealt evenly, so that folds do not differ in accuracy by chance.
    folds = np.argsort(np.argsort(correct, kind="stable")) % _FOLDS

    @cache
    def unseen(gamma: float, firmness: float) -> Vector:
        values = np.zeros(len(rows))
        for held in (folds == fold for fold in range(_FOLDS)):
            values[held] = rows[held] @ fit_values(origin, rows[~held], correct[~held], graph, gamma, firmness)
        return values

    firmness = min(_FIRMNESS, key=lambda firmness: _log_losses(unseen(0, firmness), correct).mean())
    gammas = [strength / len(rows) for strength in smoothing]
    gamma = min(gammas, key=lambda gamma: _log_losses(unseen(gamma, firmness), correct).mean())
    *fitted, no_marker = fit_values(origin, rows, correct, graph, gamma, firmness).round(4).tolist()

    # It helps when it beats always guessing the model's accuracy, by more than the noise of that comparison.
    gains = _log_losses(np.full(len(rows), correct.mean()), correct) - _log_losses(unseen(gamma, firmness), correct)
    lookup = LearnedLookup(
        helps=bool(gains.mean() > 1e-3 + gains.std() / math.sqrt(len(gains))),
        no_marker=no_marker,
        values=dict(zip(phrases, fitted, strict=True)),
        counts=dict(Counter(phrase for found in markers for phrase in sorted(set(found)) or [""]).most_common()),
        smoothing=gamma,
    )
    return Learned(lookup, unseen(gamma, firmness).tolist())


def _log_losses(said: Vector, correct: Vector) -> Vector:
    return np.asarray(-np.log(np.where(correct, said, 1 - said).clip(1e-4)))
