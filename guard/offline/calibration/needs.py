"""How many more labels a guarantee will take."""

import math
from collections.abc import Sequence

import numpy as np

from guard.offline.calibration.guarantee import Labelled, tests_needed
from guard.offline.calibration.regression import fit_rescaling

FITTING_SHARE = 0.35
"""The fit starts from the shipped weights and needs few labels. The test needs many."""
USUAL_LABELS = 500
# Fewer tell too little of the errors among the surest answers.
_TO_ESTIMATE_FROM, _OF_EACH = 100, 3


def labels_needed(scored: Sequence[tuple[float, bool]], have: int, max_error: float) -> int | None:
    """By the confidence and the label of those so far. None if even the surest answers are wrong too often."""
    right = sum(correct for _, correct in scored)
    if len(scored) < _TO_ESTIMATE_FROM or min(right, len(scored) - right) < _OF_EACH:
        return max(USUAL_LABELS - have, 0)
    confidences, correct = zip(*scored, strict=True)
    curve = fit_rescaling(confidences, correct)
    chances = np.array([curve.of(confidence) for confidence in confidences])
    tests = tests_needed(Labelled(np.array(correct), lambda _: chances), max_error)
    return tests and max(math.ceil(tests / (1 - FITTING_SHARE)) - have, 0)
