"""How well a score tells right answers from wrong ones, and how near it is to a probability."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

_BINS = 10
_Z_95 = 1.96


class Interval(NamedTuple):
    value: float
    low: float
    high: float


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    answers: int


def mean(values: Sequence[float]) -> float | None:
    """Of flags, their share. None for no values."""
    return fmean(values) if values else None


def auroc(scores: Sequence[float], correct: Sequence[bool]) -> Interval | None:
    """P(a right answer outscores a wrong one), ties counting half, with DeLong's 95% interval. None for one class."""
    values, labels = np.asarray(scores, dtype=float), np.asarray(correct, dtype=bool)
    right, wrong = int(labels.sum()), int((~labels).sum())
    if not (right and wrong):
        return None
    ranks = rankdata(values)
    beats = (ranks[labels] - rankdata(values[labels])) / wrong
    beaten = (ranks[~labels] - rankdata(values[~labels])) / right
    area = float(beats.mean())
    variance = sum(float(np.var(side, ddof=1)) / len(side) if len(side) > 1 else 0.25 for side in (beats, beaten))
    # A perfect ranking of a few answers has no variance, and is no proof.
    margin = max(_Z_95 * math.sqrt(variance), 1 / min(right, wrong))
    return Interval(area, max(0.0, area - margin), min(1.0, area + margin))


def reliability(confidences: Sequence[float], correct: Sequence[bool]) -> list[Bin]:
    """Ten bins of equal width, without the empty ones."""
    values, labels = np.asarray(confidences, dtype=float), np.asarray(correct, dtype=float)
    bins = np.minimum((values * _BINS).astype(int), _BINS - 1)
    members = (bins == number for number in np.unique(bins))
    return [Bin(float(values[own].mean()), float(labels[own].mean()), int(own.sum())) for own in members]


def ece(confidences: Sequence[float], correct: Sequence[bool]) -> float:
    """Σ over the bins of their share times |accuracy - mean confidence|."""
    bins = reliability(confidences, correct)
    return sum(own.answers * abs(own.accuracy - own.confidence) for own in bins) / len(confidences)
