"""From the findings to the rule that decides."""

from dataclasses import dataclass

from guard.core.errors import AssessmentError
from guard.core.findings import Findings
from guard.policy.conditions import holds, in_words
from guard.policy.schema import Policy, Rule


@dataclass(frozen=True)
class Decision:
    rule: Rule
    name: str | None = None


def decide(policy: Policy, findings: Findings, floor: float | None = None) -> Decision:
    """`floor` is a profile's certified threshold, below which no rule can forward a claim."""
    decision = _by_rules(policy, findings)
    if decision.rule.then != "forward" or not is_below(findings.confidence, floor):
        return decision
    return Decision(abstaining_rule(policy), "certified threshold")


def abstaining_rule(policy: Policy) -> Rule:
    """The one for a lack of confidence, whose message the user is to hear."""
    found = (rule for rule in policy.rules if rule.then == "abstain" and rule.when.confidence_below is not None)
    return next(found, Rule(then="abstain"))


def is_below(confidence: float | None, floor: float | None) -> bool:
    return confidence is not None and floor is not None and confidence < floor


def _by_rules(policy: Policy, findings: Findings) -> Decision:
    """The first rule that matches; for a claim whose evidence failed, `on_error`; otherwise forward."""
    for number, rule in enumerate(policy.rules, 1):
        if holds(rule.when, findings):
            return Decision(rule, rule.name or f"rule {number}: {in_words(rule.when) or 'otherwise'}")
    if findings.status != "unassessed" or findings.error is None:
        return Decision(Rule(then="forward"))
    if policy.on_error == "raise" and policy.mode == "enforce":
        raise AssessmentError(f"The answer could not be assessed. {findings.error}")
    return Decision(Rule(then="forward" if policy.on_error == "forward" else "abstain"), "on_error")
