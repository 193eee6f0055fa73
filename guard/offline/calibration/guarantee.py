"""The error guarantee: Learn-then-Test with a fixed sequence (Angelopoulos et al., 2021)."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

from guard.scoring.profile import Guarantee

RISK = 0.1
"""The chance that a certified promise is false."""

UNDECIDED = 0.5
"""Stands for the threshold while there is none, since early stopping needs one."""

_STEPS = 100
_TIED, _MANY = 1e-4, 0.1
# The standard normal's 90% and 80% points: a test at RISK that then passes four times in five.
_Z_TO_PASS = 1.2816 + 0.8416

Scores: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Labelled:
    correct: NDArray[np.bool_]
    scores: Callable[[float], Scores]
    """The confidence that each answer gets when this threshold is in force, which decides when sampling stops."""


def certify(planning: Labelled, testing: Labelled, max_error: float) -> Guarantee | None:
    """Walk the threshold down while the binomial p-value of "the error exceeds max_error" stays under RISK.

    The sequence comes from `planning` alone, and stops at its first failure. Trying every threshold and keeping the
    best would break the promise far more often than it says.
    """
    found = None
    for threshold in _sequence(planning, max_error):
        passing = testing.scores(threshold) >= threshold
        forwarded, wrong = int(passing.sum()), int((passing & ~testing.correct).sum())
        if not forwarded or bdtr(wrong, forwarded, max_error) >= RISK:
            break
        found = Guarantee(
            max_error=max_error,
            threshold=threshold,
            confidence=1 - RISK,
            tested=len(passing),
            forwarded=forwarded,
            wrong=wrong,
        )
    return found


def _sequence(planning: Labelled, max_error: float) -> Sequence[float]:
    """Thresholds, falling from the one whose test is likeliest to pass."""
    scores = planning.scores(UNDECIDED)
    quantiles = np.quantile(scores, np.linspace(0, 1, _STEPS, endpoint=False)).tolist()
    thresholds = sorted({0.0, *(_clear_of_ties(threshold, scores) for threshold in quantiles)}, reverse=True)
    promise = [(max_error - error) * math.sqrt(share) for share, error in _outlook(planning, thresholds)]
    return thresholds[int(np.argmax(promise)) :]


def _clear_of_ties(threshold: float, scores: Scores) -> float:
    """Where many answers have one score, a threshold at that very score may forward none, which would end the walk."""
    if np.mean(abs(scores - threshold) < _TIED) < _MANY:
        return threshold
    lower = scores[scores <= threshold - _TIED]
    return float(threshold + lower.max()) / 2 if lower.size else 0.0


def _outlook(labelled: Labelled, thresholds: Sequence[float]) -> Iterator[tuple[float, float]]:
    """The share forwarded, and its error: half as counted, half as the scores predict, which is less noisy."""
    scores = labelled.scores(UNDECIDED)
    error = (1 - scores + ~labelled.correct) / 2
    return ((float((scores >= t).mean()), float(error[scores >= t].mean())) for t in thresholds)


def lowest_certifiable(planning: Labelled, testing: Labelled, above: float) -> Guarantee | None:
    errors = (percent / 100 for percent in range(math.floor(100 * above) + 1, 100))
    return next(filter(None, (certify(planning, testing, error) for error in errors)), None)


def tests_needed(labelled: Labelled, max_error: float) -> int | None:
    """About how many labels the test would take. None when even the surest answers are wrong too often."""
    thresholds = np.quantile(labelled.scores(UNDECIDED), np.linspace(0, 0.9, 10)).tolist()
    needs = [
        _Z_TO_PASS**2 * max_error * (1 - max_error) / (max_error - error) ** 2 / share
        for share, error in _outlook(labelled, thresholds)
        if error < max_error
    ]
    return math.ceil(min(needs)) if needs else None
