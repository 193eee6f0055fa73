"""Answers that should rest on documents."""

import json
from pathlib import Path

import pytest

from guard import Entailment, Guard, InputError
from guard.core.limits import MAX_CONTEXT_CHARS
from guard.judges.metered import OutOfTimeError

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
    assert "the context" in verdict.reason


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


def test_past_the_limit_the_verdict_says_what_was_not_read(guard):
    verdict = guard.score(QUESTION, FAITHFUL, [FAITHFUL] * 3, context=CONTEXT + " " * MAX_CONTEXT_CHARS)
    assert (verdict.status, "context was not read from character 500,000" in verdict.reason) == ("degraded", True)


def test_a_context_must_be_text(guard):
    with pytest.raises(InputError, match="list of texts"):
        guard.score(QUESTION, FAITHFUL, context=[{"page": 1}])


SHOP = [
    "Returns. Unworn boots can be returned within 30 days of delivery. Return postage costs $6.95 and is deducted "
    "from the refund. Refunds reach your card within 5 business days.",
    "Warranty. Tents are covered for 2 years against defects. Warranty claims are processed within 14 days.",
]
PLANS = (
    "| Plan | Price per month | Seats |\n|---|---|---|\n| Solo | $12 | 1 |\n| Team | $49 | 15 |\n| Firm | $129 | 50 |"
)
RAG = Path(__file__).parents[2] / "examples/policies/rag.yaml"
TENTS = "Tents are covered for 2 years against defects"


def asked(question, documents=SHOP):
    listed = "\n\n".join(f"[{number}] {text}" for number, text in enumerate(documents, 1))
    system = f"Answer from the documents and cite them.\n<documents>\n{listed}\n</documents>"
    return [{"role": "system", "content": system}, {"role": "user", "content": question}]


def after_a_tool(question, result):
    call = {"id": "1", "type": "function", "function": {"name": "find_orders", "arguments": "{}"}}
    return [
        {"role": "user", "content": question},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps(result)},
    ]


@pytest.mark.parametrize("policy", ["balanced", "documents"])
def test_an_invented_fee_is_marked_where_it_stands(provider, policy):
    sound = "You can return unworn boots within 30 days of delivery. Return postage costs $6.95."
    provider.answers(f"{sound} A 15% restocking fee applies to tents.", [sound])
    reply = Guard(policy).ask(asked("What is your return policy?"), **provider.params)
    assert reply.text == f"{sound} A 15% restocking fee applies to tents. [unverified]"
    assert bool(provider.samples) == (policy == "balanced")


@pytest.mark.parametrize(
    ("messages", "wrong", "right"),
    [
        (asked("When do I get my refund?"), "Refunds reach your card within 14 days.", "Within 5 business days."),
        (asked("How much is Team?", [PLANS]), "The Team plan is $129 per month.", "The Team plan is $49 per month."),
        (
            after_a_tool("Where is my order?", {"order": "B-4", "status": "in_transit"}),
            "Your order B-4 has been delivered.",
            "Your order B-4 is on its way.",
        ),
    ],
)
def test_a_misreading_is_withheld_with_no_samples_and_the_right_reading_is_not(messages, wrong, right):
    guard = Guard("documents")
    assert (guard.score(messages, wrong).action, guard.score(messages, right).rule) == ("abstain", "confident")


def test_a_sum_that_does_not_work_out_is_marked_unless_most_samples_reach_it_too(guard):
    messages, preset = asked("I'm returning $80 boots. What do I get back?"), Guard("documents")
    rules = [preset.score(messages, f"You get back ${amount}.").rule for amount in ("71.05", "73.05")]
    assert rules == ["doubtful claims", "confident"]
    answer = "You get back $71.05."
    spans = [guard.score(messages, answer, [f"That leaves ${own}."] * 4).spans[0] for own in ("71.05", "73.05")]
    assert spans[0].support > 0.5 > spans[1].support


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Your return window is 90 days, right?", "Yes, you may return unused items within 90 days."),
        ("Delivery takes 12 days. How long does delivery take?", "Delivery takes 12 days."),
    ],
)
def test_the_users_own_figure_does_not_overrule_the_documents(question, answer):
    assert Guard("documents").score(question, answer, context=CONTEXT).rule != "confident"


def test_a_rating_may_name_the_top_of_its_scale(guard):
    verdict = guard.score(
        "Is it good?", "It is rated 3.5 stars out of 5.", context='{"name": "Cafe Luz", "stars": 3.5}'
    )
    assert verdict.rule in {None, "confident"}


def test_a_span_names_its_passage_in_the_context_or_in_the_message():
    guard, question = Guard("documents"), "How long is a tent covered?"
    source = guard.score(question, "Tents have a 2-year warranty against defects.", context=SHOP).spans[0].source
    assert (SHOP[source.document][source.start : source.end], source.message) == (f"{TENTS}.", None)
    messages = asked(question)
    span = guard.score(messages, "Tents are covered for 9 years against defects.").spans[0]
    assert (span.standing, span.source.document, span.source.name) == ("disputed", 1, "2")
    assert messages[span.source.message]["content"][span.source.start : span.source.end] == f"{TENTS}."


@pytest.mark.parametrize("citation", ["[2]", "[Source 2]", "[^2]", "(Hale, 2021)", "[1, 2]", "(Document 2)", "【2】"])
def test_a_right_citation_is_no_figure_or_name(guard, citation):
    answer, samples = f"{TENTS} {citation}.", [f"{TENTS} [7].", f"{TENTS}."] * 2
    for policy in (guard, Guard(RAG)):
        verdict = policy.score(asked("How long is a tent covered?"), answer, samples)
        assert (verdict.action, verdict.withheld, verdict.spans[0].standing) == ("forward", None, "confirmed")
    assert guard.score(asked("How long is a tent covered?"), answer, samples).rule == "confident"


@pytest.mark.parametrize("citation", ["[1]", "[3]", "(Source 1)"])
def test_a_citation_of_the_wrong_document_or_of_none_is_marked(guard, citation):
    answer = f"{TENTS} {citation}."
    verdict = guard.score(asked("How long is a tent covered?"), answer, [answer] * 3)
    assert (verdict.rule, verdict.spans[0].standing) == ("doubtful claims", "disputed")
    assert "the document cited" in verdict.reason


def test_a_rule_may_be_applied_to_what_the_user_said():
    messages = asked("My boots arrived 45 days ago. Can I still return them?")
    verdict = Guard(RAG).score(messages, "I'm sorry, but 45 days is past our 30-day return window.")
    assert (verdict.action, verdict.withheld) == ("forward", None)


@pytest.mark.parametrize("policy", ["balanced", "documents"])
def test_saying_that_the_documents_do_not_say_is_forwarded(policy):
    answer = "The documents don't say where our shops are. They cover returns and warranty. Try the store locator."
    verdict = Guard(policy).score(asked("Is there a shop in Denver?"), answer, ["I don't know."] * 3)
    assert (verdict.action, verdict.rule in {None, "confident"}) == ("forward", True)


@pytest.mark.parametrize("policy", [RAG, "documents"])
def test_an_answer_after_a_search_that_found_nothing_is_withheld(policy):
    guard, question, answer = Guard(policy), "How long do returns take?", "Returns take about two weeks."
    for messages in (asked(question, []), after_a_tool(question, []), after_a_tool(question, {"results": []})):
        assert guard.score(messages, answer).action == "abstain"
    assert guard.score(question, answer, context=[]).action == "abstain"
    assert guard.score(after_a_tool("Any open orders?", []), "You have no open orders.").action == "forward"


@pytest.mark.parametrize("policy", ["balanced", "documents", RAG])
def test_a_value_of_a_json_answer_is_checked_as_prose_is(policy):
    guard, invoice = Guard(policy), "Invoice 88 from Orm Joinery. The total due is $3,400, payable by 1 May 2026."
    right, wrong = (json.dumps({"total": total, "due": "2026-05-01", "confidence": 0.9}) for total in (3400, 9100))
    assert guard.score("Give it as JSON.", right, [right] * 3, context=invoice).action == "forward"
    verdict = guard.score("Give it as JSON.", wrong, [wrong] * 3, context=invoice)
    assert (verdict.action, verdict.fields["/total"] < 0.3 < verdict.fields["/due"]) == ("abstain", True)


def test_a_judge_of_ones_own_reads_the_documents_too_and_one_pair_a_sentence():
    read = []

    def judge(pairs, meter):
        read.extend(pairs)
        return [Entailment(1, 0)] * len(pairs)

    filler = [f"Aisle {number} stocks lamps." for number in range(500)]
    Guard("documents", judge=judge).score("And tents?", "A tent has cover for 2 years.", context=[*filler, *SHOP])
    assert [(TENTS in pair.premise, len(pair.premise.split()) < 150) for pair in read] == [(True, True)]


def test_what_was_judged_counts_when_the_time_runs_out_on_the_citations(monkeypatch):
    def too_late(*_):
        raise OutOfTimeError

    monkeypatch.setattr("guard.checks.documents.check._miscited", too_late)
    answer, context = "You are welcome to bring your dog into the shop.", "Pets are banned from the shop."
    verdict = Guard("documents").score("Can I bring my dog?", answer, context=context)
    assert (verdict.action, verdict.status, verdict.spans[0].standing) == ("abstain", "degraded", "disputed")
