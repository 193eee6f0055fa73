"""A user's own checks and judge."""

import asyncio
import json

import pytest
from structlog.testing import capture_logs

from guard import AssessmentError, ClaimScore, Entailment, Guard, InputError, ModelError, Pair, Report, load_profile

ASKED = "Tell me about your kettles."
SENTENCES = ["The KT-100 holds 2 litres.", "The KT-999 holds 5 litres.", "The KT-200 holds 3 litres."]
ANSWER = " ".join(SENTENCES)
REFUND = {"tool_calls": [{"name": "order", "arguments": {"item": {"code": "KT-999", "count": 2}, "rush": True}}]}


def catalogue(claims, evidence):
    for claim in claims:
        if "KT-" in claim.text:
            yield ClaimScore(claim, "disputed" if "KT-999" in claim.text else "confirmed")


def saying(standing, confidence=None):
    def ledger(claims, evidence):
        return [ClaimScore(claim, standing, confidence) for claim in claims]

    return ledger


def test_a_disputed_claim_outweighs_samples_that_all_repeat_it():
    verdict = Guard("balanced", checks=[catalogue]).score(ASKED, ANSWER, [ANSWER] * 3)
    assert (verdict.action, verdict.status, verdict.confidence) == ("abstain", "ok", 0)
    assert [span.standing for span in verdict.spans] == ["confirmed", "disputed", "confirmed"]
    assert [span.confidence for span in verdict.spans] == [1, 0, 1]
    assert verdict.trace[-1].model_dump() == {"step": "catalogue", "confidence": 0}
    assert verdict.reason.startswith("The check 'catalogue' disputes 1 of the 3 claims")
    assert "KT-" not in verdict.model_dump_json()


def test_a_rule_can_remove_just_that_claim(provider):
    provider.script = lambda request: ANSWER
    guard = Guard({"rules": [{"then": "forward", "sentences": "remove"}]}, checks=[catalogue])
    for reply in (guard.ask(ASKED, **provider.params), asyncio.run(guard.aask(ASKED, **provider.params))):
        assert reply.text == f"{SENTENCES[0]} {SENTENCES[2]}"


def test_each_value_of_a_tool_call_is_a_claim():
    seen = []
    guard = Guard("balanced", checks=[lambda claims, evidence: seen.extend(claims), catalogue])
    verdict = guard.score("Order two KT-999 at once.", REFUND, [REFUND] * 3)
    assert [(claim.tool, claim.pointer, claim.value) for claim in seen] == [
        ("order", "/item/code", "KT-999"),
        ("order", "/item/count", 2),
        ("order", "/rush", True),
    ]
    assert (verdict.action, verdict.fields["/item/code"], verdict.fields["/item"]) == ("abstain", 0, 0)
    assert verdict.fields["/item/count"] > 0.8


def test_confirming_every_claim_vouches_for_an_answer_that_has_no_samples():
    verdict = Guard("single-call", checks=[saying("confirmed", 0.9)]).score(ASKED, ANSWER)
    assert (verdict.status, verdict.confidence, verdict.rule) == ("ok", 0.9, "confident")


def test_confirming_some_claims_does_not_vouch_for_the_others():
    answer = f"{SENTENCES[0]} It was designed by Ottilie Varn."
    verdict = Guard("single-call", checks=[catalogue]).score(ASKED, answer)
    assert (verdict.status, [span.confidence for span in verdict.spans]) == ("unassessed", [1, None])


def test_a_confirmation_does_not_outweigh_samples_that_say_otherwise():
    verdict = Guard("balanced", checks=[saying("confirmed")]).score("How many gates has Varn?", "8", ["9"] * 4)
    assert (verdict.action, verdict.spans[0].standing) == ("abstain", "disputed")


def test_a_confirmation_does_not_lift_an_answer_over_a_profiles_threshold(request):
    profile = load_profile(request.config.rootpath / "tests/release/8410c68/profile.json")
    record = ("How many gates has Varn?", "8", ["8"] * 4)
    checked = Guard("balanced", profile=profile, checks=[saying("confirmed")]).score(*record)
    assert checked.confidence == Guard("balanced", profile=profile).score(*record).confidence


@pytest.mark.parametrize(("confidence", "rule"), [(None, "confident"), (0.5, "doubtful")])
def test_an_unconfirmed_claim_counts_only_with_a_confidence(confidence, rule):
    guard = Guard("balanced", checks=[saying("unconfirmed", confidence)])
    assert guard.score("Who built Varn?", "Ottilie", ["Ottilie"] * 4).rule == rule


def test_a_dispute_stands_when_the_judge_fails():
    guard = Guard({"extends": "balanced", "judge": {"nli": "/no/such/judge"}}, checks=[saying("disputed")])
    verdict = guard.score("What did Tom buy?", "A car", ["A boat"])
    assert (verdict.action, verdict.rule, verdict.status) == ("abstain", "disputed", "degraded")


@pytest.mark.parametrize(
    "answer",
    [
        "## KT-999\n\nIt holds 3 litres.",
        "**KT-999**\n\n- It holds 3 litres\n- It is made of steel",
        "Here are the details of the KT-999:\n\n- It holds 3 litres",
        "| Feature | KT-999 |\n|---|---|\n| Litres | 3 |",
    ],
)
def test_a_name_in_a_heading_a_header_or_a_lead_in_is_checked_too(answer):
    verdict = Guard("balanced", checks=[catalogue]).score(ASKED, answer, [answer] * 3)
    (disputed,) = (span for span in verdict.spans if span.standing == "disputed")
    assert (verdict.action, answer[disputed.start : disputed.end]) == ("abstain", answer.splitlines()[0])


def test_an_unconfirmed_claim_does_not_vouch_for_an_answer_that_has_no_other_evidence():
    guard = Guard({"extends": "balanced", "on_error": "abstain"}, checks=[saying("unconfirmed", 0.95)])
    verdict = guard.score("Who built Varn?", "Ottilie", [""])
    assert (verdict.rule, verdict.confidence, verdict.spans[0].confidence) == ("on_error", None, None)


def test_confirmed_arguments_do_not_vouch_for_a_tool_that_the_samples_do_not_call():
    delete, look_up = ({"tool_calls": [{"name": name, "arguments": {"id": 5}}]} for name in ("delete", "look_up"))
    assert Guard(checks=[saying("confirmed")]).score("Where is 5?", delete, [look_up] * 5).action == "abstain"


def test_a_dispute_of_the_documents_stands_when_the_judge_then_fails_on_the_samples():
    def judge(pairs, meter):
        return [Entailment(0, 1 / ("Shakespeare" in pair.premise)) for pair in pairs]

    record = ("Who wrote Hamlet?", "Hamlet was written by Marlowe.", ["A playwright from Kent"])
    verdict = Guard("balanced", judge=judge).score(*record, context="Hamlet was written by Shakespeare.")
    assert (verdict.spans[0].standing, verdict.status) == ("disputed", "degraded")
    assert verdict.confidence < 0.5
    assert "ZeroDivisionError in" in verdict.error


def broken(claims, evidence):
    raise KeyError(evidence.answer.text)


@pytest.mark.parametrize(
    "check",
    [
        broken,
        lambda claims, evidence: ["disputed"],
        lambda claims, evidence: False,
        saying("true"),
        saying("disputed", 7),
    ],
)
def test_a_check_that_fails_is_missing_evidence(check):
    with capture_logs() as events:
        verdict = Guard("balanced", checks=[check]).score("Who built Varn?", "Ottilie", ["Ottilie"] * 4)
    assert (verdict.action, verdict.status, events[0]["event"]) == ("forward", "degraded", "check_failed")
    assert "failed" in verdict.reason
    assert "Ottilie" not in f"{verdict.reason} {verdict.error} {events}"
    assert Guard("strict", checks=[check]).score("Who built Varn?", "Ottilie", ["Ottilie"] * 4).action == "abstain"


def test_on_error_decides_when_a_failed_check_was_the_only_evidence():
    with pytest.raises(AssessmentError, match="'broken' failed"):
        Guard({"extends": "single-call", "on_error": "raise"}, checks=[broken]).score("Who built Varn?", "Ottilie")


def test_a_check_runs_once_unless_it_needs_samples():
    class Counting:
        def __init__(self, needs_samples):
            self.needs_samples, self.seen = needs_samples, []

        def __call__(self, claims, evidence):
            self.seen.append(len(evidence.samples))
            return Report(signals={"samples": len(evidence.samples)})

    once, each = Counting(False), Counting(True)
    verdict = Guard("balanced", checks=[once, each]).score("How many?", "8", ["", "", "", *"8" * 7], early_stop=True)
    assert (once.seen, each.seen) == ([0], [0, 7])
    assert (verdict.signals["Counting.samples"], verdict.signals["Counting 2.samples"]) == (0, 7)


def test_a_dispute_stops_the_sampling():
    record = ("How many gates has Varn?", "8", [*"888", *"9" * 7])
    rules = {"rules": [{"when": {"confidence_below": 0.7}, "then": "abstain"}]}
    assert Guard(rules).score(*record, early_stop=True).samples_used > 3
    assert Guard(rules, checks=[saying("disputed")]).score(*record, early_stop=True).samples_used == 3


def test_a_check_reads_the_request_and_can_ask_the_judge():
    def handbook(claims, evidence):
        assert (evidence.prompt.question, evidence.prompt.messages[0]["role"]) == ("Can I bring a dog?", "user")
        results = evidence.judge([Pair("", "No pets are allowed.", claim.text) for claim in claims])
        return [ClaimScore(claim, "disputed", 1 - own.contradicts) for claim, own in zip(claims, results, strict=True)]

    guard = Guard("single-call", checks=[handbook], judge=lambda pairs, meter: [(0, 0.75)] * len(pairs))
    assert guard.score("Can I bring a dog?", "Dogs are allowed.").confidence == 0.25


async def awaited(claims, evidence):
    return []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"checks": catalogue}, "must be a list"),
        ({"checks": [Report]}, "not a class"),
        ({"checks": ["catalogue"]}, r"called with \(claims, evidence\)"),
        ({"checks": [lambda claim: None]}, r"called with \(claims, evidence\)"),
        ({"checks": [awaited]}, "not awaited"),
        ({"judge": "openai/gpt-4o"}, r"called with \(pairs, meter\)"),
    ],
)
def test_what_cannot_be_called_is_refused_at_once(arguments, message):
    with pytest.raises(InputError, match=message):
        Guard(**arguments)


def test_a_judge_of_ones_own_takes_the_place_of_the_policys():
    def thesaurus(pairs, meter):
        return [Entailment(1, 0) if "boat" not in json.dumps(pair) else Entailment(0, 1) for pair in pairs]

    guard = Guard({"extends": "balanced", "judge": {"nli": "/no/such/judge"}}, judge=thesaurus)
    guard.warm_up()
    verdict = guard.score("What did Tom buy?", "A car", ["A motor", "A boat"])
    assert [meaning.count for meaning in verdict.meanings] == [2, 1]


@pytest.mark.parametrize("results", [[], [(2, 0)], [(float("nan"), 0)], [True], None])
def test_a_judge_that_gives_something_else_is_no_evidence(results):
    verdict = Guard("balanced", judge=lambda pairs, meter: results).score("What did Tom buy?", "A car", ["A boat"])
    assert (verdict.status, verdict.confidence) == ("unassessed", None)
    assert verdict.error.startswith("The judge '<lambda>'")


def test_warm_up_loads_a_judge_that_can_be_loaded():
    class Remote:
        def __call__(self, pairs, meter):
            return []

        def load(self):
            raise ConnectionError

    with pytest.raises(ModelError, match="'Remote' failed"):
        Guard(judge=Remote()).warm_up()


def test_a_profile_does_not_hold_for_another_judge(request):
    profile = request.config.rootpath / "tests/release/8410c68/profile.json"
    verdict = Guard(profile=profile, judge=lambda pairs, meter: []).score("How many gates has Varn?", "8", ["8"] * 4)
    assert (verdict.calibrated, "the judge cross-encoder" in verdict.reason) == (False, True)
