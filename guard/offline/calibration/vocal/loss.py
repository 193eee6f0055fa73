"""The VOCAL objective, and its minimum."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

Vector = NDArray[np.float64]

# In answers' worth of evidence: how firmly the phrases keep their spread.
_SHARED_PRIOR = 1.0


def shares(phrases: Sequence[str], markers: Sequence[Sequence[str]]) -> Vector:
    """One row an answer, which takes the mean over its markers. The last column is "no marker"."""
    column = {phrase: index for index, phrase in enumerate(phrases)}
    rows = np.zeros((len(markers), len(phrases) + 1))
    for row, found in zip(rows, markers, strict=True):
        np.add.at(row, [column[phrase] for phrase in found] or [-1], 1 / max(1, len(found)))
    return rows


def vocal_loss(values: Vector, rows: Vector, correct: Vector, graph: Vector, gamma: float) -> tuple[float, Vector]:
    """mean BCE(correct, c of the answer) + gamma Σ_ij W_ij (c_i - c_j)², and its gradient in c."""
    said = (rows @ values).clip(1e-9, 1 - 1e-9)
    pull = graph.sum(axis=1) * values - graph @ values
    loss = -np.mean(correct * np.log(said) + (1 - correct) * np.log1p(-said)) + 2 * gamma * values @ pull
    return float(loss), rows.T @ ((said - correct) / (said * (1 - said))) / len(rows) + 4 * gamma * pull


def fit_values(start: Vector, rows: Vector, correct: Vector, graph: Vector, gamma: float, firmness: float) -> Vector:
    """c = sigmoid(shift + scale * logit(start) + own).

    The shift and the scale move all phrases together, so that one which the model never used is still read as this
    model would mean it. `firmness` is a ridge on each phrase's own part, in answers' worth of evidence.
    """
    anchor = logit(start.clip(0.01, 0.99))
    anchor, centre = anchor - (rows @ anchor).mean(), (rows @ anchor).mean()
    prior = np.r_[0.01, _SHARED_PRIOR, np.full(len(start), firmness)] / len(rows)
    origin = np.r_[centre, 1.0, np.zeros(len(start))]

    def values_of(point: Vector) -> Vector:
        return np.asarray(expit(point[0] + point[1] * anchor + point[2:]))

    def objective(point: Vector) -> tuple[float, Vector]:
        values = values_of(point)
        loss, gradient = vocal_loss(values, rows, correct, graph, gamma)
        slope = gradient * values * (1 - values)
        away = point - origin
        return loss + prior @ away**2, np.r_[slope.sum(), slope @ anchor, slope] + 2 * prior * away

    return values_of(minimize(objective, origin, jac=True, method="L-BFGS-B").x)
