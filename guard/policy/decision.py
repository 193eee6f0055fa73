"""From the figures to an action, and from the action to the reply."""

from dataclasses import dataclass

from guard.core.answer import Answer
from guard.core.errors import AssessmentError
from guard.core.verdict import Action, Reply, Verdict
from guard.engine.outlook import is_below
from guard.language.markup import json_of
from guard.policy.conditions import holds, in_words
from guard.policy.editing import edited
from guard.policy.schema import Policy, Rule

MESSAGES = {
    "abstain": "I can't answer that reliably.",
    "clarify": "Could you say a little more about what you mean, so that I can answer reliably?",
}
CAVEAT = "I'm not certain of this, so please check it before you rely on it."


@dataclass(frozen=True)
class Decision:
    rule: Rule
    name: str | None = None


def decide(policy: Policy, figures: Verdict, floor: float | None = None) -> Decision:
    """`floor` is a profile's certified threshold, below which no rule can forward a claim."""
    decision = _by_rules(policy, figures)
    if decision.rule.then != "forward" or not is_below(figures.confidence, floor):
        return decision
    # The user hears what the policy says when it abstains for lack of confidence.
    abstaining = (rule for rule in policy.rules if rule.then == "abstain" and rule.when.confidence_below is not None)
    return Decision(next(abstaining, Rule(then="abstain")), "certified threshold")


def _by_rules(policy: Policy, figures: Verdict) -> Decision:
    """The first rule that matches; for a claim whose evidence failed, `on_error`; otherwise forward."""
    for number, rule in enumerate(policy.rules, 1):
        if holds(rule.when, figures):
            return Decision(rule, rule.name or f"rule {number}: {in_words(rule.when) or 'otherwise'}")
    if figures.status != "unassessed" or figures.error is None:
        return Decision(Rule(then="forward"))
    if policy.on_error == "raise" and policy.mode == "enforce":
        raise AssessmentError(f"The answer could not be assessed. {figures.error}")
    return Decision(Rule(then="forward" if policy.on_error == "forward" else "abstain"), "on_error")


def enact(policy: Policy, decision: Decision, figures: Verdict, served: Answer, structured: bool) -> Reply:
    """`structured` says that the caller will parse the reply, so no prose may be written into it."""
    rule = decision.rule
    verdict = figures.model_copy(update={"rule": decision.name, "reveal_withheld": policy.reveal_withheld})
    if rule.then != "clarify":
        verdict = verdict.model_copy(update={"clarification": None, "readings": ()})
    elif rule.when.underspecified_above is not None and not verdict.readings:
        verdict = verdict.model_copy(update={"reason": f"The request leaves something out. {verdict.reason}"})
    if policy.mode == "observe":
        return Reply(served.text, verdict.model_copy(update={"would": rule.then}), tool_calls=served.tool_calls)
    if rule.then != "forward":
        return _withheld(rule.then, rule.message, verdict, served, structured)
    if structured or served.tool_calls or json_of(served.text) is not None:
        return Reply(served.text, verdict, tool_calls=served.tool_calls)
    text = edited(served.text, verdict, rule) if rule.sentences else served.text
    if text is None:
        return _withheld("abstain", rule.message, verdict, served, structured)
    if rule.sentences == "remove" and text != served.text:
        verdict = verdict.model_copy(update={"withheld": served.text})
    return Reply(f"{text}\n\n{_caveat(rule, verdict)}" if rule.caveat else text, verdict)


def _caveat(rule: Rule, verdict: Verdict) -> str:
    if isinstance(rule.caveat, str):
        return rule.caveat
    if not verdict.calibrated or verdict.confidence is None:
        return CAVEAT
    # To the nearest 5%, which is as fine as a profile is calibrated, and never "0%" or "100%".
    percent = min(95, max(5, 5 * round(20 * verdict.confidence)))
    return f"{CAVEAT} Answers like this one are right about {percent}% of the time."


def _withheld(action: Action, message: str | None, verdict: Verdict, served: Answer, structured: bool) -> Reply:
    message = message or verdict.clarification or MESSAGES[action]
    question = message if action == "clarify" else None
    verdict = verdict.model_copy(update={"action": action, "withheld": served.shown, "clarification": question})
    return Reply("", verdict, refusal=message) if structured else Reply(message, verdict)
