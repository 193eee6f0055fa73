import numpy as np
import pytest

from guard.offline.calibration.guarantee import Labelled, certify, lowest_certifiable
from guard.offline.calibration.guarantee import tests_needed as needed


def labelled(chance, count, skew=1.0):
    """Scores are uniform, and an answer is right with the chance score ** skew."""
    scores = chance.uniform(size=count)
    return Labelled(chance.uniform(size=count) < scores**skew, lambda threshold: scores)


def true_error(threshold, skew):
    return 1 - (1 - threshold ** (skew + 1)) / (skew + 1) / (1 - threshold)


@pytest.mark.parametrize("skew", [0.5, 1.0, 1.5])
def test_the_promise_is_broken_in_at_most_a_tenth_of_calibrations(skew):
    chance = np.random.default_rng(0)
    found = [certify(labelled(chance, 200, skew), labelled(chance, 600, skew), 0.2) for _ in range(600)]
    errors = [true_error(guarantee.threshold, skew) for guarantee in found if guarantee]
    assert len(errors) > 400
    assert sum(error > 0.2 for error in errors) <= 0.1 * len(found)
    assert np.median(errors) > 0.14  # Nor is it kept by forwarding next to nothing.


def test_answers_that_share_one_score_are_certified_together():
    correct = np.arange(300) % 3 > 0
    planning, testing = (Labelled(correct, lambda _, top=top: np.where(correct, top, 0.03)) for top in (0.97, 0.9699))
    assert certify(planning, testing, 0.1).forwarded == 200


def test_scores_that_say_nothing_are_seldom_certified():
    chance = np.random.default_rng(1)

    def blind(count):
        scores = chance.uniform(size=count)
        return Labelled(chance.uniform(size=count) < 0.78, lambda threshold: scores)

    assert sum(certify(blind(200), blind(400), 0.2) is not None for _ in range(200)) <= 20


def test_what_would_do_instead_does():
    chance = np.random.default_rng(2)
    planning, testing = labelled(chance, 60), labelled(chance, 100)
    assert certify(planning, testing, 0.08) is None
    assert certify(planning, testing, lowest_certifiable(planning, testing, 0.08).max_error)
    count = needed(labelled(chance, 5000), 0.08)
    assert sum(certify(labelled(chance, count), labelled(chance, count), 0.08) is not None for _ in range(50)) > 30
