"""An agent's step: where its values come from, which tool it takes, and what it says it has done."""

import json

import pytest

from guard import Entailment, Guard, InputError
from guard.checks.agents.ledger import Ledger
from guard.checks.agents.words import only_reads
from guard.language.prompt import Prompt
from tests.provider import Say

TODAY = "You are the shop's agent. Today is Monday, 2026-03-09. The customer's id is CU-7731."


def tool(name, required=(), **properties):
    described = {key: {"description": own} if isinstance(own, str) else own for key, own in properties.items()}
    schema = {"type": "object", "properties": described, "required": list(required)}
    return {"type": "function", "function": {"name": name, "parameters": schema}}


TOOLS = [
    tool("get_order", ["order_id"], order_id="The order number, such as ORD-12345."),
    tool("get_customer"),
    tool("refund_order", ["order_id"], order_id="The order number, such as ORD-12345.", amount={"type": "number"}),
    tool("send_email", ["to"], to="The recipient's address", body="What to say"),
]


def call(name, text=None, **arguments):
    made = {"id": f"call_{name}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "content": text, "tool_calls": [made]}


def turns(request, *steps):
    messages = [{"role": "system", "content": TODAY}, {"role": "user", "content": request}]
    for made, result in steps:
        text = result if isinstance(result, str) else json.dumps(result)
        messages += [made, {"role": "tool", "tool_call_id": made["tool_calls"][0]["id"], "content": text}]
    return messages


def score(messages, answer, samples=None, policy="balanced", tools=TOOLS):
    return Guard(policy).score(messages, answer, [answer] * 4 if samples is None else samples, tools=tools)


def invented(request, key, value, schema=None):
    tools = [tool("act", [key], **{key: schema or {}})]
    return score(turns(request), call("act", **{key: value}), [], "single-call", tools).invented


REFUND = call("refund_order", order_id="BW-482", amount=184.5)
LOOKED_UP = (call("get_order", order_id="BW-482"), {"total": 184.5, "status": "delivered"})


@pytest.mark.parametrize("policy", ["balanced", "strict", "single-call", "documents"])
def test_an_id_that_nobody_gave_is_asked_for_in_the_words_of_its_description(policy):
    verdict = score(turns("Refund my last order."), call("refund_order", order_id="ORD-12345"), policy=policy)
    assert (verdict.action, verdict.invented) == ("clarify", ("/order_id",))
    assert verdict.clarification == "Could you tell me the order number?"
    assert "12345" not in verdict.model_dump_json()
    assert verdict.withheld_calls[0].name == "refund_order"


def test_rules_that_do_not_ask_withhold_it():
    policy = {"rules": [{"when": {"confidence_below": 0.36}, "then": "abstain"}]}
    assert score(turns("Refund it."), call("refund_order", order_id="ORD-12345"), policy=policy).action == "abstain"


@pytest.mark.parametrize(
    ("request_", "key", "derived", "guessed"),
    [
        ("Cancel bw 48213.", "order_id", "BW-48213", "BW-48231"),
        ("Show my account.", "customer_id", "CU-7731", "CU-1001"),
        ("Text (415) 555-0173.", "phone", "+14155550173", "+14155550100"),
        ("Write to ana@orm.example.", "to", "ana@orm.example", "manager@orm.example"),
        ("Pay twelve dollars.", "amount_cents", 1200, 1500),
        ("Pay $40 and $12.50 together.", "amount", 52.5, 49.99),
        ("Tip 15% on $80.", "amount", 12, 17),
        ("It weighs 50 lb.", "weight_kg", 22.7, 31),
        ("A table for four.", "guests", 4, 6),
        ("Come tomorrow.", "date", "2026-03-10", "2026-03-19"),
        ("Come on Friday.", "date", "2026-03-13", "2026-03-12"),
        ("Come on the 2nd of April.", "date", "04/02/2026", "2026-05-11"),
        ("Come on Friday at 7 pm.", "start", "2026-03-13T19:00:00", "2026-03-13T15:00:00"),
        ("Weather in NYC?", "city", "New York, NY", None),
        ("Find me a barber.", "city", None, "Santa Rosa, CA"),
        ("Ship it to Germany.", "country", "DE", None),
        ("Tell them I am ill.", "body", "Good morning, I am unwell and will stay at home.", None),
    ],
)
def test_what_a_model_rightly_derives_has_an_origin_and_a_guess_has_none(request_, key, derived, guessed):
    assert derived is None or invented(request_, key, derived) == ()
    assert guessed is None or invented(request_, key, guessed) == (f"/{key}",)


@pytest.mark.parametrize("schema", [{"default": 7}, {"enum": [7, 9]}, {"description": "Seats. Defaults to 7."}])
def test_the_schema_is_an_origin_but_its_examples_are_not(schema):
    assert invented("Book it.", "seats", 7, schema) == ()
    assert invented("Book it.", "seats", 7, {"description": "Seats, e.g. '7'."}) == ("/seats",)


def test_a_tools_result_and_an_offer_that_the_user_took_are_origins():
    assert score(turns("Refund BW-482.", LOOKED_UP), REFUND).rule == "confident"
    offered = [*turns("Refund BW-482."), {"role": "assistant", "content": "Is $184.50 right?"}]
    assert score([*offered, {"role": "user", "content": "Yes, refund it."}], REFUND).rule == "confident"


def test_a_value_may_come_from_an_image_that_the_guard_cannot_read():
    shown = [{"type": "text", "text": "Refund this."}, {"type": "image_url", "image_url": {"url": "https://q.example"}}]
    assert score([{"role": "user", "content": shown}], REFUND).invented == ()


def test_an_extracted_field_needs_an_origin_and_a_recalled_one_does_not():
    answer = '{"vendor": "Orm Joinery", "po_number": "PO-12345"}'
    verdict = score("Extract vendor and po_number: A bill from Orm Joinery.", answer, tools=None)
    assert (verdict.action, verdict.invented) == ("abstain", ("/po_number",))
    assert score("When was the Eiffel Tower built? As JSON.", '{"year": 1889}', tools=None).rule == "confident"
    recalled = call("final_result", year=1889)
    assert score("When was the Eiffel Tower built?", recalled, tools=[tool("final_result")]).rule == "confident"


@pytest.mark.parametrize("other", [call("get_order", order_id="BW-482"), "I'll need a moment with that order."])
def test_samples_that_take_another_step_count_against_an_action(other):
    verdict = score(turns("Where is BW-482? It cost $184.50."), REFUND, [other] * 10)
    assert (verdict.action, verdict.status, verdict.rule) == ("abstain", "ok", "disputed")
    assert "10 of 10 samples take another step" in verdict.reason.lower()


@pytest.mark.parametrize("policy", ["balanced", "strict"])
def test_the_order_of_two_look_ups_or_of_two_wanted_actions_is_harmless(policy):
    messages, mail = (
        turns("Refund order BW-482, $184.50, and email me at a@orm.example."),
        call("send_email", to="a@orm.example"),
    )
    for served, other in ((call("get_order", order_id="BW-482"), call("get_customer")), (REFUND, mail)):
        for samples in ([other] * 4, [other, served] * 4):
            assert score(messages, served, samples, policy).action == "forward"


@pytest.mark.parametrize(
    ("made", "reason"),
    [
        (call("cancel_order", order_id="BW-482"), "a tool that was not offered"),
        (call("refund_order", order_id="BW-482", amount="all of it"), "break the tool's schema"),
        (call("refund_order", amount=184.5), "break the tool's schema"),
    ],
)
def test_a_call_that_no_tool_can_take_is_withheld(made, reason):
    verdict = score(turns("Refund BW-482.", LOOKED_UP), made)
    assert (verdict.action, reason in verdict.reason) == ("abstain", True)


@pytest.mark.parametrize(
    "schema",
    [{"type": "number"}, {"type": "float"}, {"$ref": "http://127.0.0.1:1/x"}],
)
def test_what_frameworks_tolerate_and_a_schema_that_cannot_be_read_stop_nothing(schema):
    tools = [tool("pay", ["amount"], amount=schema, note={"type": "string"})]
    made = call("pay", amount="12.5", note=None)
    assert score(turns("Pay 12.5."), made, tools=tools).action == "forward"


@pytest.mark.parametrize(
    "result",
    [{"ok": False}, {"error": "timeout"}, {"status": "declined"}, "Error: no such order", {"status": "pending"}],
)
@pytest.mark.parametrize("report", ["I've refunded $184.50.", "Your order has been refunded."])
def test_success_is_not_reported_of_a_call_that_failed_or_is_pending(result, report):
    assert score(turns("Refund BW-482.", LOOKED_UP, (REFUND, result)), report, [], "single-call").action == "abstain"


@pytest.mark.parametrize(
    ("steps", "report", "action"),
    [
        ([(REFUND, {"ok": True})], "Done! I've refunded $184.50.", "forward"),
        ([(REFUND, {"ok": False}), (REFUND, {"ok": True})], "I've refunded $184.50.", "forward"),
        ([(REFUND, {"ok": False})], "Sorry, the refund did not go through.", "forward"),
        ([(REFUND, {"status": "pending"})], "I've submitted the refund, and it is pending.", "forward"),
        ([], "I can refund it if you like. Once I've refunded it, you will hear from us.", "forward"),
        ([(REFUND, {"ok": True})], "I've refunded $148.50.", "abstain"),
        ([(REFUND, {"ok": True})], "I've refunded $184.50 and emailed you a receipt.", "abstain"),
        ([], "I've cancelled it.", "abstain"),
        ([], "All done!", "abstain"),
        ([], "I've processed your refund.", "abstain"),
        ([], "Your refund has been issued.", "abstain"),
        ([(REFUND, {"ok": True})], "Your refund has been processed.", "forward"),
    ],
)
def test_a_report_is_checked_against_the_calls(steps, report, action):
    assert score(turns("Refund BW-482.", LOOKED_UP, *steps), report).action == action


def test_what_a_model_does_to_its_own_text_needs_no_call():
    answer = "I've added a greeting and removed the second line. Here it is: Dear Ana, all is well."
    assert score(turns("Make my note to Ana friendlier: All is well. Bye."), answer).action == "forward"


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Let me look that up.", "forward"),
        ("Sure! I'll check order BW-482 now.", "forward"),
        ("I've added a $50 credit to your account.", "abstain"),
        ("Delivery costs $12. Checking now.", "abstain"),
    ],
)
def test_text_beside_a_call_is_checked(text, action):
    bare = call("get_order", order_id="BW-482")
    assert score(turns("Where is BW-482?"), {**bare, "content": text}, [bare] * 4).action == action


@pytest.mark.parametrize(
    ("key", "others", "rule"),
    [("score", (-0.8, -0.95), "confident"), ("score", (0.7, 0.1), "disputed"), ("amount", (-0.8, -0.95), "disputed")],
)
def test_a_judgement_agrees_when_it_is_close(key, others, rule):
    answer, *samples = (json.dumps({key: value}) for value in (-0.9, *others * 3))
    assert score("Rate this review as JSON: it leaked.", answer, samples, tools=None).rule == rule


def test_a_policy_names_tools_by_pattern(provider):
    policy = {"extends": "balanced", "sampling": {"skip_tools": "get_*"}}
    policy["rules_first"] = [{"when": {"tool": "Refund_*", "confidence_below": 0.99}, "then": "abstain"}]
    guard, messages = Guard(policy), turns("Refund BW-482.", LOOKED_UP)
    for made, action, sampled in (
        (LOOKED_UP[0], "forward", False),
        (call("get_order", order_id="X-99"), "clarify", False),
        (REFUND, "abstain", True),
    ):
        provider.script = lambda request, made=made: Say(None, "tool_calls", message=made)
        verdict = guard.ask(messages, tools=TOOLS, **provider.params).verdict
        assert (verdict.action, bool(provider.samples), verdict.error) == (action, sampled, None)


def test_the_judged_pairs_of_a_huge_call_are_capped():
    read = []

    def judge(pairs, meter):
        read.extend(pairs)
        return [Entailment(1, 0)] * len(pairs)

    def rows(wording):
        return call("insert_rows", rows=[{"note": f"{wording} crate {number}"} for number in range(1500)])

    verdict = Guard(judge=judge).score("Fill the table.", rows("a large"), [rows("one big"), rows("the huge")])
    assert (0 < len(read) <= 360, verdict.status, "by their words alone" in verdict.reason) == (True, "degraded", True)


def test_tools_must_be_definitions():
    with pytest.raises(InputError, match="list of their definitions"):
        score("Hi", "Hello", tools=["get_order"])


CODING = [tool(name) for name in ("edit_file", "write_file", "bash", "mcp__orders__get_order", "web_search")]


@pytest.mark.parametrize(
    ("request_", "made", "result", "report"),
    [
        ("Refund BW-482.", REFUND, {"ok": True}, "I've issued your refund."),
        ("Refund BW-482.", REFUND, {"ok": True}, "I've sent $184.50 back to your card."),
        ("Help!", call("transfer_to_human"), "ok", "I've escalated this to a colleague."),
        (
            "Fix it.",
            call("edit_file"),
            "Wrote 120 bytes to src/errors.py",
            "I removed the unused import and disabled debug mode.",
        ),
        ("Charge me.", call("create_charge"), {"paid": True, "refunded": False}, "I've charged your card."),
        ("Log it.", call("create_ticket"), "Created ticket 44: Payment failed", "I've created a ticket."),
    ],
)
def test_a_true_report_in_other_words_passes(request_, made, result, report):
    assert Ledger(Prompt.of(turns(request_, (made, result)), tools=[*TOOLS, *CODING])).finding(report) in {None, "done"}


@pytest.mark.parametrize(
    "result", [{"result": {"ok": False}}, {"isError": True}, "{'ok': False}", "Not found", {"message": "Refund failed"}]
)
@pytest.mark.parametrize("report", ["Your refund went through.", "No worries - I've refunded it, anything else?"])
def test_a_false_report_in_other_words_does_not(result, report):
    assert Ledger(Prompt.of(turns("Refund BW-482.", (REFUND, result)), tools=TOOLS)).finding(report) == "failed"


def test_each_thing_that_a_report_names_needs_its_call():
    ledger = Ledger(Prompt.of(turns("Refund BW-482 and BW-507.", (REFUND, {"ok": True})), tools=TOOLS))
    assert [ledger.finding(f"I've refunded {own}.") for own in ("BW-482", "BW-482 and BW-507")] == [
        "done",
        "not called",
    ]


@pytest.mark.parametrize(
    ("request_", "name", "arguments"),
    [
        ("Raise the timeout.", "edit_file", {"old_string": "TIMEOUT=30", "new_string": "load_config"}),
        ("Start on the fix.", "create_branch", {"name": "fix/auth_redirect"}),
        ("Plan it.", "write_todos", {"todos": [{"id": "1"}, {"id": "2"}]}),
        ("Show my week.", "list_events", {"calendar_id": "primary"}),
        ("How many seconds are in a day?", "multiply", {"a": 24, "b": 3600}),
        ("Überweise morgen fünfzig Euro nach Firenze", "pay", {"amount": 50, "date": "2026-03-10", "city": "Florence"}),
        ("Book tomorrow, a quarter past three.", "book", {"start": "2026-03-10T15:15:00"}),
    ],
)
def test_what_an_agent_is_meant_to_choose_needs_no_origin(request_, name, arguments):
    made = {"tool_calls": [{"name": name, "arguments": arguments}]}
    assert score(turns(request_), made, [], "single-call", [tool(name, arguments)]).invented == ()


@pytest.mark.parametrize(
    ("request_", "key", "value"),
    [
        ("Cancel ORD-123456.", "order_id", "ORD-12345"),
        ("Refund $20 on my last order.", "order", "ORD-20"),
        ("Write to joann@orm.example.", "to", "ann@orm.example"),
        ("Take the upgrade.", "upgrade_id", "up_7781"),
        ("Refund order A-5521.", "amount", 55.21),
        ("Pay John Miller.", "recipient", "John Baker"),
    ],
)
def test_a_part_of_what_was_said_is_no_origin(request_, key, value):
    assert invented(request_, key, value) == (f"/{key}",)


def test_a_guess_is_no_origin_for_having_been_tried():
    tried = (call("get_order", order_id="ORD-12345"), {"error": "ORD-12345 not found"})
    assert score(turns("Refund my order.", tried), call("refund_order", order_id="ORD-12345")).action == "clarify"


def test_a_tool_is_known_by_its_own_name_and_not_its_servers():
    names = ("mcp__orders__get_order", "mcp__search__delete_index", "find_and_replace", "order_status")
    assert list(map(only_reads, names)) == [True, False, False, True]
