"""Between probabilities and log-odds."""

import math

# A confidence of exactly 0 or 1 has no log-odds.
_NEAR_ZERO = 1e-4


def logit(probability: float) -> float:
    bounded = min(max(probability, _NEAR_ZERO), 1 - _NEAR_ZERO)
    return math.log(bounded / (1 - bounded))


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
