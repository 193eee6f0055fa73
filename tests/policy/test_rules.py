import pytest

from guard import AssessmentError, Span, load_policy
from guard.core.findings import Findings
from guard.policy.decision import decide

FINDINGS = Findings(
    confidence=0.4,
    status="degraded",
    semantic_entropy=1.0,
    verbal_confidence=0.6,
    signals={"underspecified": 0.8, "support": 0.2},
    spans=[Span(start=0, end=1, support=0.9), Span(start=2, end=3, support=0.2), Span(start=4, end=5)],
    fields={"/amount": 0.5},
)


def action(when, findings, **policy):
    return decide(load_policy({"rules": [{"when": when, "then": "clarify"}], **policy}), findings).rule.then


@pytest.mark.parametrize(
    ("key", "holds", "fails"),
    [
        ("confidence_below", 0.5, 0.4),
        ("entropy_above", 0.9, 1.0),
        ("verbal_confidence_below", 0.7, 0.6),
        ("underspecified_above", 0.7, 0.8),
        ("support_below", 0.3, 0.2),
        ("field_below", {"/amount": 0.6}, {"/amount": 0.6, "/to": 1}),
        ("status", "degraded", "ok"),
    ],
)
def test_each_condition_holds_only_past_its_limit_and_never_of_a_null(key, holds, fails):
    assert action({key: holds}, FINDINGS) == "clarify"
    assert action({key: fails}, FINDINGS) == "forward"
    assert action({key: holds}, Findings()) == "forward"


def test_all_keys_must_hold_and_the_first_match_decides():
    rules = [
        {"when": {"confidence_below": 0.5, "status": "ok"}, "then": "forward"},
        {"when": {"confidence_below": 0.5}, "then": "abstain", "name": "doubt"},
        {"then": "clarify"},
    ]
    decision = decide(load_policy({"rules": rules}), FINDINGS)
    assert (decision.rule.then, decision.name) == ("abstain", "doubt")


def test_what_is_not_a_claim_matches_only_rules_that_name_its_kind():
    assert action({}, Findings(kind="refusal")) == "forward"
    assert action({"kind": ["no_claim", "refusal"]}, Findings(kind="refusal")) == "clarify"


def test_on_error_decides_for_failed_evidence_and_not_for_absent_evidence():
    failed = Findings(status="unassessed", error="The judge is down.")
    assert action({}, failed, on_error="abstain") == "abstain"
    assert action({}, Findings(status="unassessed"), on_error="abstain") == "forward"
    assert action({"status": "unassessed"}, failed, on_error="abstain") == "clarify"
    with pytest.raises(AssessmentError, match="judge is down"):
        action({}, failed, on_error="raise")
