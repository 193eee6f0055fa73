"""Each estimator against a case worked out from its formula."""

import math
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import Guard
from guard.checks.samples.estimators import heat_kernel_entropy, rouge_l, soft_entropy
from guard.checks.signals import ON_REQUEST


@pytest.fixture(scope="module")
def asking():
    return Guard({"extends": "balanced", "signals": list(ON_REQUEST)})


def test_none_is_worked_out_unless_it_is_asked_for(guard, asking):
    assert (
        guard.score("How many gates has Varn?", "1", ["2"], blank_answers=["3"]).signals.keys().isdisjoint(ON_REQUEST)
    )
    assert asking.score("How many gates has Varn?", "1", ["2"], blank_answers=["3"]).signals.keys() >= set(ON_REQUEST)
    assert asking.score("How many gates has Varn?", "1").signals.keys().isdisjoint(ON_REQUEST)


def test_graph_entropy_is_semantic_entropy_when_meanings_are_sharp(asking):
    verdict = asking.score("How many gates has Varn?", "1", ["1", "2", "I don't know."])
    assert verdict.signals["graph_entropy"] == pytest.approx(1.5 * math.log(2)) == verdict.semantic_entropy


def test_graph_entropy_lets_an_answer_belong_in_part():
    assert soft_entropy([[1, 0.5], [0.5, 1]]) == pytest.approx(-math.log(0.75))


@pytest.mark.parametrize("weight", [0, 0.5, 2])
def test_kernel_entropy_of_two_answers(weight):
    # L has the eigenvalues 0 and 2w, so the kernel's are in the ratio 1 : exp(-2wt).
    share = 1 / (1 + math.exp(-2 * weight * 0.3))
    expected = -share * math.log(share) - (1 - share) * math.log(1 - share)
    assert heat_kernel_entropy([[2, weight], [weight, 2]]) == pytest.approx(expected)


def test_kernel_entropy_of_rival_answers_is_the_log_of_their_count(asking):
    assert asking.score("How many gates has Varn?", "1", ["2", "3"]).signals["kernel_entropy"] == pytest.approx(
        math.log(3)
    )
    assert asking.score("How many gates has Varn?", "1", ["1", "1"]).signals["kernel_entropy"] < 0.75


def test_density_weights_samples_by_count_or_by_likelihood(asking):
    assert asking.score("How many gates has Varn?", "1", ["1", "1", "1", "2"]).signals[
        "semantic_density"
    ] == pytest.approx(0.75)
    samples = [{"text": text, "logprobs": [math.log(p)] * 2} for text, p in [("1", 0.2), ("1", 0.2), ("2", 0.6)]]
    assert asking.score("How many gates has Varn?", "1", samples).signals["semantic_density"] == pytest.approx(0.25)


def test_lexical_similarity_is_the_mean_rouge_l(asking):
    verdict = asking.score("How many gates has Varn?", "7 red hens", ["7 hens", "9 ducks"])
    assert verdict.signals["lexical_similarity"] == pytest.approx(fmean([2 * 2 / 5, 0, 0]))


@given(st.text("abc", min_size=1, max_size=12), st.text("abc", max_size=12))
def test_rouge_l_agrees_with_the_plain_table(first, second):
    table = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i, one in enumerate(first):
        for j, other in enumerate(second):
            table[i + 1][j + 1] = table[i][j] + 1 if one == other else max(table[i][j + 1], table[i + 1][j])
    assert rouge_l(first, second) == pytest.approx(2 * table[-1][-1] / (len(first) + len(second)))
