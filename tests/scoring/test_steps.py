"""What each step and each limit on a claim is for: a case that comes out rightly with it, and wrongly without."""

from itertools import pairwise

import pytest

from benchmarks.parts import CLAIM_LIMITS, without
from guard import Entailment, Guard
from guard.offline.evaluation.records import Record
from guard.scoring.steps import STEPS

WHO = "Who built the Varn bridge?"
WHEN = "When was the Varn bridge built?"
ABOUT = "Tell me about the Forth Bridge."
TRUE = "The Forth Bridge is a railway bridge in Scotland. It was opened in 1890. It was designed by John Fowler."
RETURNS = "You may return unused items within 30 days of delivery."
HEDGED = "Ottilie, but I'm not sure."


def rule(*record, policy="balanced", judge=None, **named):
    return Guard(policy, judge=judge).score(*record, model="openai/any", **named).rule


def judging(entails, contradicts):
    return lambda pairs, meter: [Entailment(entails, contradicts)] * len(pairs)


def confidence(*record, policy="balanced", **named):
    return Guard(policy).score(*record, **named).confidence


def span(number, *record, judge=None, **named):
    return Guard("balanced", judge=judge).score(*record, **named).spans[number]


CASES = {}


def shows(name):
    return lambda case: CASES.setdefault(name, case)


@shows("samples")
def an_answer_that_its_samples_dispute_is_withheld():
    return rule(WHEN, "1887", ["1901", "1902", "1903"]) == "disputed"


def reviewed(standing, probability, answers_request=True):
    opinion = {"claim": "1887", "standing": standing, "probability": probability}
    review = {"model": "same", "claims": [opinion], "answers_request": answers_request}
    record = Record(question=WHEN, answer="1887", samples=["1887"] * 2, verifier=review)
    return Guard({"extends": "thorough", "verifier": {"when": "always"}})._assessor.replay(record.recording, False)


@shows("verifier")
def a_verifier_sees_through_a_mistake_that_the_samples_share():
    return reviewed("false", 0.02).action == "abstain"


@shows("off_request")
def a_true_answer_to_another_question_is_withheld():
    return reviewed("true", 0.98, answers_request=False).action == "abstain"


@shows("sample_count")
def one_sample_that_repeats_a_paragraph_does_not_make_it_near_certain():
    return confidence(ABOUT, TRUE, [TRUE]) < 0.8


@shows("support")
def documents_vouch_for_an_answer_that_has_no_samples():
    return rule("How long do I have?", RETURNS, policy="single-call", context=RETURNS) == "confident"


@shows("hedges")
def a_hedged_answer_is_less_sure_than_a_plain_one():
    return confidence(WHO, HEDGED, ["Ottilie"] * 4) < confidence(WHO, "Ottilie", ["Ottilie"] * 4)


@shows("token_probability")
def an_unlikely_answer_is_withheld_with_no_samples():
    return rule(WHO, {"text": "Ottilie", "logprobs": [-3.0]}, policy="single-call") == "unsure"


@shows("samples_lost")
def documents_do_not_make_up_for_samples_that_failed():
    record = ("How long do I have?", RETURNS)
    return confidence(*record, context=RETURNS) < confidence(*record, policy="single-call", context=RETURNS)


@shows("contradicted")
def an_answer_that_every_sample_contradicts_is_far_below_any_threshold():
    return (
        confidence(WHO, "The mason Ottilie Varn built the bridge", ["The mason Ottilie Varn never built it"] * 10) < 0.1
    )


@shows("unmatched")
def a_judge_that_sees_no_contradiction_does_not_vouch():
    return rule("Is it safe?", "Yes, quite", ["Beware of sharks"] * 10, judge=judging(0, 0)) == "disputed"


@shows("unanimous")
def a_hedge_alone_does_not_trouble_an_answer_that_all_samples_repeat():
    return rule(WHEN, "1887, but I'm not sure.", ["1887"] * 3) == "confident"


@shows("doubtful_claim")
def one_contradicted_sentence_is_not_hidden_by_sound_ones():
    return confidence(ABOUT, TRUE, [TRUE.replace("1890", str(year)) for year in range(1901, 1906)]) < 0.5


@shows("panel")
def other_models_catch_a_mistake_that_the_samples_share():
    return rule(WHEN, "1887", ["1887"] * 2, panel={"other": ["1901", "1901"]}) != "confident"


@shows("documents")
def documents_catch_a_misreading_that_the_samples_share():
    misread = RETURNS.replace("30", "90")
    return rule("How long do I have?", misread, [misread] * 3, context=RETURNS) == "disputed"


@shows("borne_out")
def an_answer_that_the_documents_confirm_needs_no_sample_to_put_it_alike():
    samples = ["Send it back fairly soon.", "There is a short window."] * 2
    return rule("How long do I have?", RETURNS, samples, context=RETURNS, judge=judging(0.1, 0.1)) == "confident"


@shows("unsupported")
def an_addition_to_the_documents_keeps_the_whole_from_being_sure():
    answer = f"{RETURNS} A courier from Dunmarrow collects them."
    return confidence("How do returns work?", answer, [answer] * 3, context=RETURNS) < 0.5


@shows("choice")
def an_action_that_no_sample_takes_is_withheld():
    refund, look = ({"tool_calls": [{"name": name, "args": {"id": "B-4"}}]} for name in ("refund", "get_order"))
    return rule("Where is B-4?", refund, [look] * 4) == "disputed"


@shows("conversation")
def samples_that_all_guess_the_same_id_do_not_vouch_for_it():
    refund = {"tool_calls": [{"name": "refund", "args": {"id": "ORD-12345"}}]}
    return confidence("Refund my last order.", refund, [refund] * 4) < 0.3


@shows("same_point")
def a_finer_date_and_a_further_remark_do_not_put_the_answer_in_doubt():
    answer = "It was opened in January 1887, though Fowler had drawn it much earlier under the name Grey Span."
    samples = ["The crossing first carried traffic in 1887. It is built of granite.", "Work ended in 1887, at last."]
    return rule("when did it open?", answer, samples * 3) == "confident"


@shows("checks.documents.check.if_unmentioned")
def a_name_that_the_documents_lack_is_unsupported_though_the_judge_overlooks_it():
    answer = RETURNS.replace("items", "items to Ottilie")
    return span(0, "How long do I have?", answer, context=RETURNS, judge=judging(1, 0)).support < 0.5


@pytest.mark.parametrize("name", CASES, ids=lambda name: f"{name}: {CASES[name].__name__}")
def test_each_decides_its_case(name):
    assert CASES[name]()
    with without(name):
        assert not CASES[name]()


def test_none_is_there_without_a_case():
    assert CASES.keys() == {*STEPS, *CLAIM_LIMITS}


def test_the_trace_lists_only_the_steps_that_moved_the_confidence_and_ends_on_it(guard):
    verdict = guard.score(WHO, HEDGED, ["Ottilie"] * 2)
    assert [step.step for step in verdict.trace] == ["samples", "hedges", "unanimous"]
    assert verdict.trace[-1].confidence == verdict.confidence
    assert all(first.confidence != second.confidence for first, second in pairwise(verdict.trace))
    assert guard.score(WHO, "I don't know.", ["Ottilie"]).trace == ()


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        (WHEN, "Scotland", "doubtful"),
        (WHO, "Dr", "doubtful"),
        (WHO, "Harry S", "doubtful"),
        ("When do oaks lose their leaves?", "In autumn.", "confident"),
        ("Where is the White House?", "Washington, D.C.", "confident"),
        ("Who sang Bodak Yellow?", "Cardi B.", "confident"),
        ("Which river runs through Turin?", "Po", "confident"),
        ("What is six times seven?", "42", "confident"),
        ("How many moons has Venus?", "None.", "confident"),
    ],
)
def test_agreeing_samples_do_not_cancel_the_doubt_about_an_answer_of_the_wrong_sort(question, answer, expected):
    assert rule(question, answer, [answer] * 10) == expected
