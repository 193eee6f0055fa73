"""From the decision to the reply, and to the verdict, which is built here and nowhere else."""

from dataclasses import replace

from guard.core.answer import Answer
from guard.core.findings import Findings
from guard.core.verdict import Action, Reply, Verdict
from guard.engine.case import Case
from guard.language.markup import json_of
from guard.policy.decision import Decision, is_below
from guard.policy.editing import edited
from guard.policy.messages import caveat_for, worded
from guard.policy.schema import Rule


def reply_for(case: Case, served: Answer, findings: Findings, decision: Decision) -> Reply:
    rule, observing = decision.rule, case.policy.mode == "observe"
    if rule.then != "clarify":
        findings = replace(findings, clarification=None, readings=())
    elif rule.when.underspecified_above is not None and not findings.readings:
        findings = replace(findings, reason=f"The request leaves something out. {findings.reason}")

    language = case.languages.user
    marker = worded(rule.marker, "marker", language)
    action: Action = "forward" if observing else rule.then
    parsed = case.structured or served.tool_calls or json_of(served.text) is not None
    kept = edited(served.text, findings, rule, marker) if rule.sentences and not (observing or parsed) else served.text
    if parsed and rule.sentences == "remove" and is_below(findings.signals.get("support"), rule.sentences_below):
        kept = served.text if observing else None  # No value can be taken out of JSON.
    if action == "forward" and kept is not None:
        warns = rule.caveat and not (observing or parsed)
        text = f"{kept}\n\n{caveat_for(rule, findings, language)}" if warns else kept
        withheld = served.text if rule.sentences == "remove" and kept != served.text else None
    else:
        action = "abstain" if action == "forward" else action  # Every sentence was removed.
        text, withheld = _in_its_place(action, rule, findings, language), served.shown
        findings = replace(findings, clarification=text if action == "clarify" else None)

    verdict = Verdict(
        **{name: value for name, value in vars(findings).items() if name in Verdict.model_fields},
        action=action,
        would=rule.then if observing else None,
        rule=decision.name,
        language=None if case.skipped else case.languages.answer,
        cost=case.meter.cost(),
        withheld=withheld,
        withheld_calls=() if action == "forward" else served.tool_calls,
        reveal_withheld=case.policy.reveal_withheld,
    )
    if action == "forward":
        return Reply(text, verdict, tool_calls=served.tool_calls, original=served.text)
    return Reply("" if case.structured else text, verdict, text if case.structured else None, original=served.text)


def _in_its_place(action: Action, rule: Rule, findings: Findings, language: str) -> str:
    if findings.clarification and not rule.message:
        return findings.clarification
    return worded(rule.message, "clarify" if action == "clarify" else "abstain", language)
