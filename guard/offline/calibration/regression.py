"""Fitting signals to a probability."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from guard.checks.signals import DOUBTS
from guard.core.odds import logit
from guard.scoring.profile import Rescaling, Weights, term

# Prior standard deviations, in log-odds for each standard deviation of a signal. With few labels the fit stays near
# the shipped confidence, and with many it follows the data.
_LEAD_SPREAD = 0.6
_OTHER_SPREAD = 0.2
_RESCALING_SPREADS = (0.1, 0.1, 0.7, 1.0)
_FEWEST_VALUES = 20
# These describe the answer and not its support, so they may count either way for a given model.
_EITHER_WAY = frozenset({"figure", "question_length", "answer_length", "denial"})


def fit_weights(examples: Sequence[Mapping[str, float]], correct: Sequence[bool], lead: str | None) -> Weights:
    """Logistic regression. `lead` is the signal that is a probability already, and starts with a weight of 1."""
    names = sorted({name for example in examples for name in example})
    table = np.array([[term(n, e[n]) if n in e else np.nan for n in names] for e in examples]).reshape(
        len(examples), -1
    )
    usable = [i for i, column in enumerate(table.T) if _informs(column, 1 if names[i] == lead else _FEWEST_VALUES)]
    names, table = [names[i] for i in usable], table[:, usable]
    means, spreads = np.nanmean(table, axis=0), np.nanstd(table, axis=0)
    leading = np.array([name == lead for name in names], dtype=bool)
    broad = leading | np.isin(names, ["verbal_confidence", "token_probability", "verifier"])
    # More agreement must never lower confidence, so the other signals keep their direction.
    bounds = [(None, None) if n in _EITHER_WAY else (None, 0) if n in DOUBTS else (0, None) for n in names]
    intercept, *weights = _logistic(
        np.nan_to_num((table - means) / spreads),
        correct,
        np.where(leading, spreads, 0),
        np.where(broad, _LEAD_SPREAD, _OTHER_SPREAD),
        bounds,
    )
    kept = [(n, w / spread, mean) for n, w, spread, mean in zip(names, weights, spreads, means, strict=True) if w]
    log_odds = np.nan_to_num((table - means) / spreads) @ weights
    return Weights(
        spread=round(float(log_odds.std() / spreads[leading][0]), 4) if leading.any() else 1.0,
        intercept=round(intercept, 4),
        weights={name: round(weight, 4) for name, weight, _ in kept},
        means={name: round(mean, 4) for name, _, mean in kept},
    )


def fit_rescaling(confidences: Sequence[float], correct: Sequence[bool]) -> Rescaling:
    log_odds, origin = np.array([logit(confidence) for confidence in confidences]), np.array([0, 1, 1, 0])

    def objective(point: np.ndarray) -> float:
        low, high, slope, shift = point
        chance = (low + (high - low) * expit(slope * log_odds + shift)).clip(1e-6, 1 - 1e-6)
        away = (point - origin) / _RESCALING_SPREADS
        return float(away @ away / 2 - np.log(np.where(correct, chance, 1 - chance)).sum())

    fitted = minimize(objective, [0.02, 0.98, 1, 0], bounds=[(0, 0.4), (0.6, 1), (0.2, 3), (None, None)]).x
    return Rescaling(**dict(zip(("low", "high", "slope", "shift"), fitted.round(4).tolist(), strict=True)))


def _informs(column: np.ndarray, fewest: int) -> bool:
    known = column[~np.isnan(column)]
    return len(known) >= fewest and bool(known.std() > 1e-6)


def _logistic(
    table: np.ndarray,
    correct: Sequence[bool],
    centre: np.ndarray,
    spread: np.ndarray,
    bounds: Sequence[tuple[float | None, float | None]],
) -> list[float]:
    """The intercept and the weights that are likeliest, under a normal prior on the weights."""
    table, labels = np.c_[np.ones(len(table)), table], np.array(correct, dtype=float)
    centre, precision = np.r_[0, centre], np.r_[0.01, spread**-2]

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, away = table @ weights, weights - centre
        loss = np.sum(np.logaddexp(0, log_odds) - labels * log_odds) + precision @ away**2 / 2
        return loss, table.T @ (expit(log_odds) - labels) + precision * away

    fitted: list[float] = minimize(objective, centre, jac=True, bounds=[(None, None), *bounds]).x.tolist()
    return fitted
