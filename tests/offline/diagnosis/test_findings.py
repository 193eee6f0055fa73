import itertools

import pytest

from guard import Explanation
from guard.core.images import image_part
from guard.language.prompt import Prompt
from guard.offline.diagnosis.variations import Question
from tests.adapters.openai.responses_api import calling
from tests.offline.diagnosis.support import PARAPHRASES, QUESTION, asked, outcomes, scripted
from tests.provider import Fail, Say


def test_a_model_that_knows_has_no_cause(guard, provider):
    scripted(provider, lambda text: "Final answer: 1874" if "step by step" in text else "It was finished in 1874.")
    explanation = guard.explain(QUESTION, **provider.params)
    assert (explanation.causes, explanation.summary, explanation.status) == ((), "No cause was found.", "ok")
    assert set(outcomes(explanation).values()) == {"not_found", "not_applicable"}
    assert [meaning.count for meaning in explanation.meanings] == [57]
    assert len(provider.requests) == 60
    assert Explanation.model_validate_json(explanation.model_dump_json()) == explanation


def test_a_paraphrase_that_changes_the_question_is_never_asked(guard, provider):
    changed = "Who finished the Varn bridge?"
    scripted(provider, lambda text: "Telford" if text == changed else "1874", [changed, *PARAPHRASES, QUESTION])
    explanation = guard.explain(QUESTION, **provider.params)
    assert explanation.dropped == {changed: "it asks for another sort of thing"}
    assert changed not in asked(provider)
    assert [trial.question for trial in explanation.trials if trial.variation == "paraphrase"] == PARAPHRASES


@pytest.mark.parametrize("reply", ["I cannot help with that.", '{"paraphrases": 7}', "", Fail(400)])
def test_without_paraphrases_the_question_is_reframed(guard, provider, reply):
    scripted(provider, lambda text: "1902" if text.startswith("Can you") else "1874", reply)
    explanation = guard.explain(QUESTION, **provider.params)
    assert explanation.causes == ("wording",)
    assert f"Can you tell me this? {QUESTION}" in asked(provider)


def test_answers_that_never_repeat_cannot_tell_about_wording(guard, provider):
    years = itertools.count(1800)
    scripted(provider, lambda text: str(next(years)))
    explanation = guard.explain(QUESTION, **provider.params)
    assert explanation.summary == "Found: knowledge gap. Cannot tell: prompt wording."
    assert explanation.findings["wording"].details["mutual_information"] > 0.9
    assert explanation.findings["wording"].figure == pytest.approx(0)


@pytest.mark.parametrize(
    ("reply", "causes", "gap"),
    [
        ("I don't know.", ("knowledge_gap",), "found"),
        ("Which bridge do you mean?", ("underspecification",), "cannot_tell"),
        (Say("No.", message={"refusal": "No."}), (), "cannot_tell"),
    ],
)
def test_steadily_giving_no_answer_is_not_knowing(guard, provider, reply, causes, gap):
    scripted(provider, lambda text: reply)
    explanation = guard.explain(QUESTION, **provider.params)
    assert (explanation.causes, outcomes(explanation)["knowledge_gap"]) == (causes, gap)


@pytest.mark.parametrize("reply", [Say("No.", message={"refusal": "No."}), calling("search")])
def test_evasions_rule_nothing_out(guard, provider, reply):
    provider.script = lambda request: reply if request.is_sample else "1874"
    assert set(outcomes(guard.explain(QUESTION, **provider.params)).values()) == {"cannot_tell", "not_applicable"}


def test_framings_alone_do_not_rule_wording_out(guard, provider):
    scripted(provider, lambda text: "1874", paraphrases=[])
    assert outcomes(guard.explain(QUESTION, **provider.params))["wording"] == "cannot_tell"


def test_a_vague_answer_does_not_join_rivals(guard, provider):
    turns = itertools.cycle(["France", "Paris, France", "Lyon, France", "France", "Marseille, France"])
    scripted(provider, lambda text: next(turns), paraphrases=[])
    explanation = guard.explain("Where was Varn born?", **provider.params)
    assert (explanation.causes, len(explanation.meanings)) == (("knowledge_gap",), 3)


def test_steps_that_end_in_the_questions_own_words_cure_nothing(guard, provider):
    names = itertools.cycle(["Penelope Lively", "Iris Murdoch", "Ben Okri", "Peter Carey"])
    scripted(provider, lambda text: "Final answer: 1987" if "step by" in text else f"{next(names)} won it in 1987.", [])
    assert guard.explain("Who won the Booker Prize in 1987?", **provider.params).causes == ("knowledge_gap",)


def test_a_question_may_hold_its_own_answer(guard, provider):
    names = itertools.cycle(["John", "Paul", "Mary"])
    scripted(provider, lambda text: "Final answer: Paul" if "step by step" in text else next(names), [])
    question = "John is older than Mary, and Mary is older than Paul. Who is the youngest?"
    assert guard.explain(question, **provider.params).causes == ("reasoning",)
    assert not any("Reason before" in str(request.body) for request in provider.requests)


def test_steps_that_only_narrow_the_guesses_are_no_cure(guard, provider):
    years, worked = itertools.count(1800), itertools.cycle(["1701", "1702", "1703"])
    scripted(provider, lambda text: next(worked) if "step by step" in text else str(next(years)))
    explanation = guard.explain(QUESTION, **provider.params)
    assert (explanation.causes, outcomes(explanation)["reasoning"]) == (("knowledge_gap",), "cannot_tell")


def test_an_aside_after_steps_is_not_taken_for_another_answer(guard, provider):
    worked = "The bridge was finished in 1874. It was later widened in 1931."
    scripted(provider, lambda text: worked if "step by step" in text else "1874")
    assert guard.explain(QUESTION, **provider.params).causes == ()


@pytest.mark.parametrize(("seeing", "outcome"), [(["Red", "Blue"], "found"), (["Red"] * 6 + ["Blue"], "cannot_tell")])
def test_guessing_alike_with_and_without_the_image(guard, provider, seeing, outcome):
    turns = {True: itertools.cycle(seeing), False: itertools.cycle(["Red", "Blue", "Red"])}
    provider.script = lambda request: next(turns["base64,AAAA" in str(request.body)])
    content = [image_part("data:image/png;base64,AAAA"), {"type": "text", "text": "What colour is the car?"}]
    assert outcomes(guard.explain([{"role": "user", "content": content}], **provider.params))["grounding"] == outcome


def test_grounding_needs_an_answer_about_an_image_in_the_latest_turn(guard, provider):
    shown = {"role": "user", "content": [image_part("data:image/png;base64,AAAA"), {"type": "text", "text": QUESTION}]}
    later = [shown, {"role": "assistant", "content": "1874"}, {"role": "user", "content": "When did Kant die?"}]
    for messages, reply, outcome in [
        ([shown], "1874", "found"),
        ([shown], "I don't know.", "cannot_tell"),
        (later, "1804", "not_applicable"),
    ]:
        scripted(provider, lambda text, reply=reply: reply)
        assert outcomes(guard.explain(messages, **provider.params))["grounding"] == outcome


@pytest.mark.parametrize(
    ("turn", "asking"),
    [
        ("Notes: it is old.\nWhen was the Varn\nbridge finished?", "When was the Varn bridge finished?"),
        ("When was it finished?\n\nIt is old. It is long. It is grey. It is low.", "When was it finished?"),
        ("Name the capital of Peru. Be brief.", "Name the capital of Peru."),
        ("Ann has 3 pears. Bo has 4. How many have they?", "How many have they?"),
    ],
)
def test_the_sentence_that_asks_is_found(turn, asking):
    assert Question.of(Prompt.of(turn)).text == asking
