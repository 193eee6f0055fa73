"""Answers that should rest on documents."""

import pytest

from guard import Guard, InputError
from guard.core.limits import MAX_CONTEXT_CHARS
from guard.language.documents import documents

QUESTION = "What is the returns policy?"
CONTEXT = (
    "Customers may return unused items within 30 days of delivery. Refunds are paid to the original card. "
    "Returns are handled by the warehouse in Leeds. Gift cards are not refundable. Delivery takes 5 days."
)
FAITHFUL = "You may return unused items within 30 days of delivery. Returns are handled by the warehouse in Leeds."


def test_a_faithful_answer_is_supported_without_samples():
    verdict = Guard("single-call").score(QUESTION, f"Thanks for asking! {FAITHFUL}", context=CONTEXT)
    assert [span.support and span.support > 0.8 for span in verdict.spans] == [None, True, True]
    assert (verdict.status, verdict.rule) == ("ok", "confident")


@pytest.mark.parametrize(
    "misread",
    [
        "You may return unused items within 90 days of delivery.",
        "You may return unused items within 5 days of delivery.",
        "Returns are handled by the warehouse in Bristol.",
        "Gift cards are refundable.",
    ],
)
@pytest.mark.parametrize("padding", [0, 300])
def test_a_misreading_that_all_samples_share_is_caught_at_its_sentence(guard, misread, padding):
    answer = f"Refunds are paid to the original card. {misread}"
    filler = " ".join(f"Aisle {number} of the Bristol shop stocks lamps." for number in range(padding))
    verdict = guard.score(QUESTION, answer, [answer] * 5, context=[filler, "Our opening hours vary. " * 2, CONTEXT])
    assert [span.support < 0.5 for span in verdict.spans] == [False, True]
    assert verdict.rule != "confident"
    assert "context appears to contradict" in verdict.reason


def test_a_figure_from_the_question_is_checked_and_one_worked_out_from_the_context_is_not(guard):
    answer = "Yes, customers may return unused items within 60 days of delivery."
    assert guard.score("Can I return items within 60 days?", answer, [answer] * 3, context=CONTEXT).action == "abstain"
    answer = "The Pro plan costs $240 a year."
    assert (
        guard.score("What is Pro a year?", answer, [answer] * 3, context="The Pro plan costs $20 a month.").rule
        == "confident"
    )


def test_a_tools_result_supports_an_answer_that_repeats_the_question(guard):
    assert guard.score("What is 17 times 3?", "17 times 3 is 51.", context="51").spans[0].support > 0.5


def test_a_bare_answer_is_read_with_its_question(guard):
    context = "The Harbour Bridge opened in 1932. It carries a railway."
    right, wrong = (
        guard.score("When did the Harbour Bridge open?", a, [a] * 3, context=context) for a in ("1932", "1923")
    )
    assert (right.rule, wrong.action) == ("confident", "abstain")


def test_what_the_context_is_silent_on_is_unsupported_and_not_thereby_false(guard):
    question, answer = "What is the capital of France?", "The capital of France is Paris."
    verdict = guard.score(question, answer, [answer] * 3, context=CONTEXT)
    assert (verdict.rule, verdict.spans[0].support < 0.5) == ("confident", True)
    assert guard.score(question, answer, [answer] * 3, context="We ship to France and Spain.").rule == "confident"
    grounded_only = Guard({"rules": [{"when": {"support_below": 0.5}, "then": "abstain"}]})
    assert grounded_only.score(question, answer, context=CONTEXT).action == "abstain"


def test_a_tool_result_is_the_context_by_default(provider, guard):
    provider.script = lambda request: "The total of the order is 95 euros."
    messages = [
        {"role": "user", "content": "What is the total of my order?"},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "1", "type": "function", "function": {"name": "order", "arguments": "{}"}}],
        },
        {"role": "tool", "tool_call_id": "1", "content": '{"order": {"total": "59 euros", "status": "shipped"}}'},
    ]
    assert guard.ask(messages, **provider.params).verdict.rule != "confident"
    assert guard.ask(messages, context="", **provider.params).verdict.rule == "confident"


@pytest.mark.parametrize(
    ("role", "text", "found"),
    [
        ("user", "Context: The bridge opened in 1932.\nQuestion: When did it open?", "The bridge opened in 1932."),
        ("system", "Answer from these.\n<documents>It is red.</documents>\nBe brief.", "It is red."),
        ("user", f"Summarise this.\n\n{CONTEXT}\n\nKeep it short.", CONTEXT),
        ("system", f"You are a shop's assistant. {CONTEXT}", CONTEXT),
        ("system", "You are a helpful assistant. Always answer in 2 sentences, and never use emoji in a reply.", ""),
        ("user", "I think the capital of Australia is Sydney. Is that right?", ""),
        ("user", "A farmer has 23 hens in the morning. " * 4 + "How many are left?", ""),
        ("user", "<document><source>a.md</source>It is red.</document>\nWhich colour?", "a.md It is red."),
        ("user", "Context:\nQuestion: Fee?\nAnswer: None.\nQuestion: Is it free?", "Question: Fee? Answer: None."),
        ("system", "Context:\nYou must return items within 30 days.", "You must return items within 30 days."),
        ("user", f"Fact-check this text: {CONTEXT}", ""),
        (
            "system",
            "The assistant should be friendly and concise. Answers must be under 100 words. Today is Monday.",
            "",
        ),
        ("assistant", CONTEXT, ""),
    ],
)
def test_documents_are_found_and_questions_and_instructions_are_not(role, text, found):
    assert documents([{"role": role, "content": text}]).split() == found.split()


def test_past_the_limit_the_verdict_says_what_was_not_read(guard):
    verdict = guard.score(QUESTION, FAITHFUL, [FAITHFUL] * 3, context=CONTEXT + " " * MAX_CONTEXT_CHARS)
    assert (verdict.status, "context was not read from character 500,000" in verdict.reason) == ("degraded", True)


def test_a_context_must_be_text(guard):
    with pytest.raises(InputError, match="list of texts"):
        guard.score(QUESTION, FAITHFUL, context=[{"page": 1}])
