import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import Guard
from guard.checks.samples.entropy import likelihood_entropy

QUESTION = "What is the capital of Australia?"
ANSWERS = st.sampled_from(
    [
        *("Canberra", "canberra.", "The capital is Canberra.", "I think it is Canberra", "Canberra or Sydney"),
        *("Sydney", "Probably Sydney", "Melbourne", "Not Canberra", "1927", "I don't know.", ""),
    ]
)
SAMPLES = st.lists(ANSWERS, min_size=1, max_size=10)


def test_entropy_counts_the_served_answer_and_its_samples(guard):
    verdict = guard.score("How many gates has Varn?", "1", ["1", "2", "3"])
    assert verdict.semantic_entropy == pytest.approx(1.5 * math.log(2))
    assert [(meaning.text, meaning.probability) for meaning in verdict.meanings] == [
        ("1", 0.5),
        ("2", 0.25),
        ("3", 0.25),
    ]
    assert verdict.signals["agreement"] == pytest.approx(1 / 3)


def test_likelihoods_are_normalised_for_length(guard):
    answer = {"text": "1", "logprobs": [math.log(0.6)] * 5}
    verdict = guard.score(
        "How many gates has Varn?", answer, [{"text": "2", "logprobs": [{"token": "2", "logprob": math.log(0.2)}]}]
    )
    assert verdict.signals["likelihood_entropy"] == pytest.approx(-0.75 * math.log(0.75) - 0.25 * math.log(0.25))
    assert verdict.signals["perplexity"] == pytest.approx(1 / 0.6)


def test_tiny_likelihoods_do_not_underflow():
    assert likelihood_entropy([[[-9999.0]], [[-9999.0]]]) == pytest.approx(math.log(2))
    assert likelihood_entropy([[[-9999.0]], [[-1.0]]]) == 0


def test_samples_that_agree_against_the_served_answer_withhold_it(guard):
    verdict = guard.score(QUESTION, "Sydney", ["Canberra"] * 10)
    assert verdict.semantic_entropy < 0.35
    assert verdict.action == "abstain"


def test_samples_that_decline_count_against_an_answer(guard):
    verdict = guard.score(QUESTION, "Sydney", ["I don't know."] * 10)
    assert (verdict.action, verdict.signals["refusal_rate"]) == ("abstain", 1)


@pytest.mark.parametrize(
    ("question", "fitting", "unfitting"),
    [
        ("When did it open?", "1890", "Scotland"),
        ("Who built it?", "Henry V", "Harry S"),
        ("Which is it?", "Red", "None"),
    ],
)
def test_an_answer_of_the_wrong_sort_ranks_lower_and_is_still_forwarded(guard, question, fitting, unfitting):
    good, odd = (guard.score(question, answer, [answer] * 10, model="openai/any") for answer in (fitting, unfitting))
    assert odd.confidence < good.confidence
    assert odd.action == "forward"


def test_a_hedge_lowers_confidence(guard):
    samples = ["Canberra"] * 7 + ["Sydney"] * 3
    assert (
        guard.score(QUESTION, "Maybe Canberra", samples).confidence
        < guard.score(QUESTION, "Canberra", samples).confidence
    )


@pytest.mark.parametrize("count", [1, 2, 3, 10, 100])
@pytest.mark.parametrize("answer", ["Canberra", "This is just a guess: Canberra"])
def test_an_answer_that_all_samples_agree_with_is_untouched(guard, answer, count):
    assert guard.score(QUESTION, answer, ["Canberra"] * count).rule == "confident"


def test_fewer_samples_give_less_confidence(guard):
    few, many = (guard.score(QUESTION, "Canberra", ["Canberra"] * count).confidence for count in (1, 10))
    assert few < many


def test_a_hedge_is_evidence_where_samples_failed_and_a_confident_tone_is_not(guard):
    assert guard.score(QUESTION, "I am absolutely certain it is Sydney.", [""]).confidence is None
    hedged = guard.score(QUESTION, "I'm not sure, maybe Sydney.", [""])
    assert (hedged.status, hedged.action) == ("degraded", "abstain")


@pytest.mark.parametrize("logprob", [float("-inf"), float("nan"), -1e308, None])
def test_odd_token_probabilities_break_nothing(guard, logprob):
    answer = {"text": "8 \ud800", "logprobs": [logprob, logprob, -0.1]}
    verdict = guard.score(QUESTION, answer, [answer])
    assert (verdict.status, math.isfinite(verdict.signals["perplexity"])) == ("ok", True)
    assert verdict.model_dump_json()


def test_single_call_reads_hedges_and_token_probabilities_or_nothing():
    guard = Guard("single-call")
    plain = guard.score(QUESTION, "Sydney")
    assert (plain.action, plain.status, plain.confidence) == ("forward", "unassessed", None)
    hedged = guard.score(QUESTION, "I'm not sure, maybe Sydney.")
    assert (hedged.action, hedged.status) == ("abstain", "ok")
    assert guard.score(QUESTION, {"text": "Sydney", "logprobs": [-0.1]}).confidence == pytest.approx(math.exp(-0.1))


@given(ANSWERS, SAMPLES, st.randoms())
def test_the_order_of_samples_changes_nothing(guard, answer, samples, random):
    before = guard.score(QUESTION, answer, samples)
    after = guard.score(QUESTION, answer, random.sample(samples, len(samples)))
    assert before.revealed().model_dump(exclude={"cost"}) == after.revealed().model_dump(exclude={"cost"})


@given(ANSWERS | st.text(max_size=30), st.lists(ANSWERS | st.text(max_size=30), max_size=4))
def test_figures_stay_in_range(guard, answer, samples):
    verdict = guard.score(QUESTION, answer, samples)
    assert verdict.confidence is None or 0 <= verdict.confidence <= 1
    assert verdict.semantic_entropy is None or 0 <= verdict.semantic_entropy <= math.log(len(samples) + 1) + 1e-9
    assert not verdict.meanings or sum(meaning.probability for meaning in verdict.meanings) == pytest.approx(1)
    assert all(math.isfinite(value) for value in verdict.signals.values())


@given(st.sampled_from(["Canberra", "Probably Sydney", "Canberra or Sydney"]), SAMPLES)
def test_more_agreement_never_lowers_confidence(guard, answer, samples):
    before = guard.score(QUESTION, answer, [sample or "Perth" for sample in samples])
    after = guard.score(QUESTION, answer, [answer] + [sample or "Perth" for sample in samples[1:]])
    assert after.confidence >= before.confidence
