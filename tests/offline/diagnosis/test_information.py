import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard.offline.diagnosis.information import LEVEL, narrowing, overlap, scatter, split

labels = st.lists(st.integers(0, 4), min_size=1, max_size=12)


def test_wordings_with_an_answer_each_put_all_entropy_between_them():
    found = split([[0] * 6, [1] * 6])
    assert (found.entropy, found.within, found.mutual_information) == pytest.approx((math.log(2), 0, math.log(2)))
    # Two of the 924 ways to deal them part the answers as cleanly.
    assert found.p_value == pytest.approx(2 / 924, abs=0.004)
    assert found.matters is True


def test_groups_weigh_by_their_answers():
    found = split([[0, 1] * 3, [0, 0]])
    assert found.within == pytest.approx(0.75 * math.log(2))
    assert found.entropy == pytest.approx(-5 / 8 * math.log(5 / 8) - 3 / 8 * math.log(3 / 8))


def test_answers_that_all_differ_look_informative_and_cannot_tell():
    found = split([[0, 1, 2], [3, 4, 5], [6, 7, 8]])
    assert found.mutual_information == pytest.approx(math.log(3))
    assert (found.excess, found.p_value, found.matters) == (pytest.approx(0), 1, None)


def test_two_answers_a_wording_cannot_tell_and_agreement_can():
    assert split([[0, 0], [1, 1]]).matters is None
    assert split([[0] * 6, [0] * 6]).matters is False


def test_chance_alone_is_seldom_taken_for_a_difference():
    chance = random.Random(0)
    runs = [split([[chance.randrange(5) for _ in range(6)] for _ in range(5)]) for _ in range(300)]
    assert sum(run.mutual_information for run in runs) / 300 > 0.25
    assert sum(run.matters is True for run in runs) <= 2 * LEVEL * 300


@given(st.lists(labels, min_size=2, max_size=4))
def test_the_parts_add_up_whatever_the_order_of_answers(groups):
    found = split(groups)
    assert found.within + found.mutual_information == pytest.approx(found.entropy, abs=1e-9)
    assert split([group[::-1] for group in groups]) == found


@given(labels, labels)
def test_majorising_means_that_entropy_has_not_risen(before, after):
    change = narrowing(before, after)
    assert not change.majorises or change.after <= change.before + 1e-6


def test_entropy_can_fall_without_majorising():
    change = narrowing([0] * 6 + [1, 2, 3, 4], [0] * 5 + [1] * 5)
    assert change.after == pytest.approx(math.log(2))
    assert change.fall > 0.5
    assert not change.majorises
    assert narrowing([0, 1] * 10, [1] * 10).majorises


def test_having_fewer_answers_is_no_fall_in_entropy():
    change = narrowing(list(range(40)), list(range(40, 50)))
    assert (change.before, change.fall, change.matters) == (pytest.approx(math.log(10)), pytest.approx(0), False)


@pytest.mark.parametrize(("strays", "found"), [(0, False), (4, False), (6, None), (12, True)])
def test_scatter_is_more_than_slips(strays, found):
    assert scatter([[0] * (40 - strays) + [1] * strays]) is found


def test_overlap():
    assert overlap([0, 0, 1, 1], [1, 1, 1, 2]) == 0.5
