import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import Guard


def turns(*texts, system=None):
    said = [{"role": ("user", "assistant")[number % 2], "content": text} for number, text in enumerate(texts)]
    return [{"role": "system", "content": system}, *said] if system else said


def verdict(guard, prompt, answer="Forty", **more):
    return guard.score(prompt, answer, [answer] * 3, **more)


@pytest.mark.parametrize(
    ("vague", "clear", "missing", "question"),
    [
        ("Who is the president?", "Who was the president of France in 1990?", ("where", "when"), "Which president"),
        ("When did the war end?", "When did the Crimean War end?", ("which",), "Which war do you mean?"),
        ("How old is she?", "How old was Cleopatra when she died?", ("who",), '"she"'),
        ("how long do i boil it", "how long do i boil an egg", ("which",), '"it"'),
        ("What did people eat back then?", "What did people eat in ancient Rome?", ("when",), "date or period"),
        ("What language do they speak there?", "What language do they speak in Peru?", ("where",), "Which place"),
    ],
)
def test_a_vague_request_is_asked_for_what_it_lacks_and_its_twin_is_answered(guard, vague, clear, missing, question):
    asked, answered = verdict(guard, vague), verdict(guard, clear)
    assert (asked.action, asked.missing, answered.action, answered.clarification) == (
        "clarify",
        missing,
        "forward",
        None,
    )
    assert question in asked.clarification
    assert asked.clarification.endswith("?")


@pytest.mark.parametrize(
    "prompt",
    [
        turns("Who is the president?", system="You answer questions about Ireland."),
        turns("Tell me about Ireland.", "It is an island in the Atlantic.", "Who is the president?"),
        [*turns("Who is the president?"), {"role": "tool", "content": '{"country": "Ireland"}'}],
        turns([{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": "data:,"}}]),
        "Who wrote Hamlet?",
        "What is 2+2?",
        "How many days are in a week?",
        "What is photosynthesis?",
        "Any tips for my headache?",
        "How far away is the moon?",
        "Is it safe to eat raw eggs?",
        "Who invented the telephone?",
        "In which year was the Skerryvore lighthouse's lens replaced?",
        "It's finally Friday!",
    ],
)
def test_what_the_conversation_supplies_or_everyone_knows_is_not_missing(guard, prompt):
    assert verdict(guard, prompt).signals["underspecified"] < 0.7


PLANS = "Context:\n| Plan | Price |\n|---|---|\n| Starter | $12 |\n| Team | $49 |"


@pytest.mark.parametrize(
    ("prompt", "action"),
    [
        (
            turns("When did the war end?", system="You are Pim, the friendly assistant of Quillmere. Be concise."),
            "clarify",
        ),
        (turns("When did the war end?", system="You are the guide at a museum of the Crimean War."), "forward"),
        (turns("How much does the plan cost?", system=PLANS), "clarify"),
        (turns("I'm on Team. How much does the plan cost?", system=PLANS), "forward"),
        ("Whats the largest star in our galaxy?", "forward"),
        ("What's the US federal minimum wage?", "forward"),
    ],
)
def test_a_persona_supplies_no_subject_and_documents_may_offer_several(guard, prompt, action):
    assert (guard.score(prompt, "$49", ["$49"] * 3).action == "clarify") == (action == "clarify")


def test_a_given_context_supplies_it_too(guard):
    assert verdict(guard, "Who is the president?", "Ada", context="The president is Ada.").action == "forward"


@pytest.mark.parametrize(
    "prompt",
    [
        turns("Who is the president?", system="You are a helpful assistant. Answer briefly."),
        turns("Hi!", "Hello! How can I help you today?", "Who is the president?"),
    ],
)
def test_a_tone_or_a_greeting_supplies_nothing(guard, prompt):
    assert verdict(guard, prompt).action == "clarify"


@pytest.mark.parametrize("said", ["France", "the old one", "I don't know, that one?"])
def test_the_answer_to_our_question_is_not_queried_again(guard, said):
    question = verdict(guard, "Who is the president?").clarification
    assert verdict(guard, turns("Who is the president?", question, said), "Jacques Chirac").action == "forward"


def test_nor_is_it_after_a_policys_own_wording_and_it_is_still_checked():
    guard = Guard({"rules": [{"when": {"underspecified_above": 0.1}, "then": "clarify", "message": "Say more."}]})
    assert verdict(guard, turns("Who is he?", "Say more.", "What about him?")).action == "forward"
    followed = turns("When did the war end?", "Which war do you mean?", "The Crimean one")
    assert Guard().score(followed, "It ended in 1856.", ["It ended in 1857.", "It ended in 1860."]).action == "abstain"


def test_a_model_that_asks_its_own_question_or_turns_to_a_tool_is_forwarded(guard):
    own = guard.score("Who is the president?", "Which country do you mean?")
    assert (own.action, own.kind, own.signals["underspecified"] > 0.7) == ("forward", "clarification", True)
    assert verdict(guard, "Who is the president?", {"tool_calls": [{"name": "locate_user"}]}).action == "forward"


def test_the_score_alone_does_not_decide_for_a_capable_model(guard):
    assert verdict(guard, "Who is the president?", model="openai/gpt-4o").action == "forward"
    assert verdict(guard, "Who is the president?", model="local/tiny").action == "clarify"


@given(
    st.text(max_size=40)
    | st.lists(st.sampled_from(["the", "it", "of", "?", "İ", "he", "that", "3", "in", ",", "Who"]), max_size=9).map(
        " ".join
    )
)
def test_any_text_gets_a_score(guard, text):
    assert 0 <= guard.score(text, "Forty").signals["underspecified"] <= 1
