import copy
import json
import pickle

import pytest

from guard import Guard, InputError, uncertainty_field, verdict_of

REQUEST = "Pay my landlord this month's rent."
PAYMENT = {"to": "Alice Moreau", "amount": 1200, "memo": "Rent for the month of March"}


def call(name="transfer", **arguments):
    return {"tool_calls": [{"name": name, "arguments": json.dumps(arguments)}]}


def test_key_order_call_ids_and_number_formats_mean_nothing(guard):
    arguments = '{"memo": "Rent for the month of March", "amount": 1200.0, "to": "Alice Moreau"}'
    same = {
        "tool_calls": [{"id": "call_9", "type": "function", "function": {"name": "transfer", "arguments": arguments}}]
    }
    verdict = guard.score(REQUEST, call(**PAYMENT), [same] * 3)
    assert (verdict.rule, verdict.semantic_entropy) == ("confident", 0)
    assert verdict.fields == {"/to": 0.875, "/amount": 0.875, "/memo": 0.875}


@pytest.mark.parametrize(
    ("key", "served", "other"),
    [
        ("amount", 1200, 1250),
        ("amount", 1.5, "15"),
        ("to", "Alice Moreau", "Bob Moreau"),
        ("to", "Alice", "Alicia"),
        ("to", "alice@example.com", "alice@example.org"),
        ("to", "Account AB12345", "Account AB12354"),
        ("urgent", True, 1),
        ("memo", "Please cancel my lease from April", "Please do not cancel my lease from April"),
        ("query", "DELETE FROM users WHERE id = 1", "DELETE FROM users"),
        ("researcher", "John Smith", "Mary Jones"),
        ("reason_code", "card_stolen", "card_expired"),
        ("argv", ["a.txt", "b.txt"], ["b.txt", "a.txt"]),
        ("to", ["a@x.org", "b@x.org", "c@x.org"], ["c@x.org", "b@x.org", "d@x.org"]),
        ("place", [48.8, 2.3], [2.3, 48.8]),
    ],
)
def test_one_changed_value_withholds_the_call_and_is_named(guard, key, served, other):
    verdict = guard.score(
        REQUEST, call(**{key: served, "currency": "EUR"}), [call(**{key: other, "currency": "EUR"})] * 5
    )
    assert verdict.action == "abstain"
    assert verdict.fields[f"/{key}"] < 0.3 < 0.9 < verdict.fields["/currency"]
    assert verdict.withheld.startswith("transfer(")
    assert "EUR" not in verdict.model_dump_json()


def test_a_rule_can_stop_one_doubtful_argument():
    guard = Guard({"rules": [{"when": {"field_below": {"/amount": 0.8}}, "then": "abstain"}]})
    steady, other_amount, other_memo = (
        call(**{**PAYMENT, **change}) for change in ({}, {"amount": 120}, {"memo": "x"})
    )
    assert guard.score(REQUEST, steady, [steady] * 3 + [other_amount] * 2).action == "abstain"
    assert guard.score(REQUEST, steady, [steady] * 3 + [other_memo] * 2).action == "forward"


def test_reworded_queries_and_free_text_do_not_stop_an_agent(guard):
    queries = ["Paris weather forecast", "current temperature Paris France", "is it raining in Paris right now"]
    searches = [call("search", query=query) for query in queries]
    assert guard.score("Weather?", call("search", query="weather in Paris today"), searches).rule == "confident"
    memos = [call(**{**PAYMENT, "memo": memo}) for memo in ("March rent", "This is the rent payment for March")]
    assert guard.score(REQUEST, call(**PAYMENT), memos).rule == "confident"


def test_a_sample_that_takes_another_step_counts_against_the_call_and_not_against_its_values(guard):
    alone = guard.score(REQUEST, call(**PAYMENT), [call(**PAYMENT)] * 3)
    mixed = guard.score(REQUEST, call(**PAYMENT), [call(**PAYMENT)] * 3 + [call("get_balance"), "One moment."] * 3)
    assert (mixed.fields, mixed.action, alone.action) == (alone.fields, "abstain", "forward")


def test_samples_that_ask_first_count_against_a_call(guard):
    verdict = guard.score(REQUEST, call(**PAYMENT), ["Which account do you mean?"] * 5)
    assert (verdict.action, verdict.fields["/amount"] < 0.1) == ("abstain", True)


def test_parallel_calls_are_paired_in_any_order_and_share_their_lowest(guard):
    def payments(*pairs):
        return {"tool_calls": [{"name": "transfer", "args": {"to": to, "amount": amount}} for to, amount in pairs]}

    served = payments(("ann", 10), ("bo", 20))
    assert guard.score(REQUEST, served, [payments(("bo", 20), ("ann", 10))]).fields == {"/to": 0.75, "/amount": 0.75}
    assert guard.score(REQUEST, served, [payments(("bo", 99), ("ann", 10))]).fields == {"/to": 0.75, "/amount": 0.25}


def test_a_call_that_no_sample_makes_is_not_borne_out(guard):
    def calls(*made):
        return {"tool_calls": [{"name": name, "args": {"amount": amount} if amount else {}} for name, amount in made]}

    extra = guard.score(REQUEST, calls(("look", 0), ("pay", 50)), [calls(("look", 0))] * 5)
    assert (extra.status, extra.fields) == ("degraded", {"/amount": 0.5})
    assert guard.score(REQUEST, calls(("pay", 50), ("pay", 50)), [calls(("pay", 50))] * 5).action == "abstain"


def test_an_argument_that_only_the_samples_give_counts_against_a_call(guard):
    assert guard.score(REQUEST, call(table="u"), [call(table="u", where="id=5")] * 5).rule != "confident"


def test_json_answers_are_compared_by_pointer(guard):
    served = '{"a/b": {"year": 1887, "tags": ["iron", "arch"]}, "note": null}'
    sample = '```json\n{"a/b": {"tags": ["arch", "iron"], "year": 1902}}\n```'
    fields = guard.score("Describe the bridge.", served, [sample]).fields
    assert {pointer for pointer, value in fields.items() if value < 0.5} == {"/a~1b", "/a~1b/year"}
    assert fields["/a~1b/tags/0"] == fields["/note"] == 0.75


def test_a_sample_that_adds_to_a_list_disputes_it(guard):
    verdict = guard.score(REQUEST, call(to=["ann"]), [call(to=["ann", "bo", "cy"])] * 5)
    assert verdict.fields["/to"] < 0.5 < verdict.fields["/to/0"]


def test_the_field_of_a_response_leads_to_the_withheld_answer_only_in_this_process(guard):
    verdicts = [guard.score("When was Varn founded?", answer, ["1902"] * 5) for answer in ("1902", "1887")]
    response = {"uncertainty": uncertainty_field(verdicts)}
    assert verdict_of(copy.deepcopy(response), choice=1).withheld == "1887"
    for restored in (json.loads(json.dumps(response)), pickle.loads(pickle.dumps(response))):
        assert (verdict_of(restored, 1).action, verdict_of(restored, 1).withheld) == ("abstain", None)
    assert "1902" not in json.dumps([choice["meanings"] for choice in response["uncertainty"]["choices"]])
    with pytest.raises(InputError, match="no verdict for choice 2"):
        verdict_of(response, 2)
