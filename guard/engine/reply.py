"""From the decision to the reply, and to the verdict, which is built here and nowhere else."""

from dataclasses import replace
from typing import TypeAlias

from guard.core.answer import Answer
from guard.core.findings import Findings
from guard.core.verdict import Action, Edit, Reply, Verdict
from guard.engine.case import Case
from guard.engine.shown import Shown
from guard.language.markup import json_of
from guard.policy.decision import Decision, is_below
from guard.policy.editing import doubtful_spans, edited
from guard.policy.messages import caveat_for, worded
from guard.policy.schema import Rule

_Outcome: TypeAlias = tuple[Action, str, str | None]
"""With the text for the user, and the answer if any of it is withheld."""


def reply_for(case: Case, served: Answer, findings: Findings, decision: Decision) -> Reply:
    rule, observing = decision.rule, case.policy.mode == "observe"
    if rule.then != "clarify":
        findings = replace(findings, clarification=None, readings=())
    elif rule.when.underspecified_above is not None and not findings.readings:
        findings = replace(findings, reason=f"The request leaves something out. {findings.reason}")

    action, text, withheld = (
        _after_showing(case.shown, served, findings, rule, case.languages.user)
        if case.shown
        else _whole(case, served, findings, rule)
    )
    would, edit = action, _edit(served.text, text, withheld, rule, findings) if action == "forward" else None
    if observing:
        action, text, withheld = "forward", served.text, None
    if action != "forward":
        asked = _in_its_place(action, rule, findings, case.languages.user) if action == "clarify" else None
        findings = replace(findings, clarification=asked)

    verdict = Verdict(
        **{name: value for name, value in vars(findings).items() if name in Verdict.model_fields},
        action=action,
        would=would if observing else None,
        edit=edit,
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


def _edit(served: str, text: str, withheld: str | None, rule: Rule, findings: Findings) -> Edit | None:
    if text == served:
        return None
    marks = rule.sentences == "mark" and doubtful_spans(findings, served, rule.sentences_below)
    return "remove" if withheld is not None else "mark" if marks or not text.startswith(served) else "caveat"


def _whole(case: Case, served: Answer, findings: Findings, rule: Rule) -> _Outcome:
    language, parsed = case.languages.user, case.structured or served.tool_calls or json_of(served.text) is not None
    kept: str | None = served.text
    if rule.sentences and not parsed:
        kept = edited(served.text, findings, rule, worded(rule.marker, "marker", language))
    elif rule.sentences == "remove" and is_below(findings.signals.get("support"), rule.sentences_below):
        kept = None  # No value can be taken out of JSON.
    if rule.then != "forward" or kept is None:
        action: Action = "abstain" if rule.then == "forward" else rule.then  # Every sentence was removed.
        return action, _in_its_place(action, rule, findings, language), served.shown
    text = f"{kept}\n\n{caveat_for(rule, findings, language)}" if rule.caveat and not parsed else kept
    return "forward", text, served.text if rule.sentences == "remove" and kept != served.text else None


def _after_showing(shown: Shown, served: Answer, findings: Findings, rule: Rule, language: str) -> _Outcome:
    """The text begins with what has been shown. What can no longer be marked or removed is warned of after it."""
    late, whole = shown.too_late_for(findings, served.text, rule), shown.finished(findings, served.text, rule, language)
    # A call may rest on a sentence that was taken out, so it does not go on without it.
    is_lost = (served.tool_calls and whole.lacks_a_sentence) or (
        rule.sentences and edited(served.text, findings, rule, "") is None
    )
    if rule.then != "forward" or is_lost:
        action: Action = "abstain" if rule.then == "forward" else rule.then
        instead = _in_its_place(action, rule, findings, language)
        return action, shown.taken_back(findings, served.text, instead, language), served.shown
    endings = [caveat_for(rule, findings, language)] if rule.caveat or late else []
    if len(findings.spans) > 1:
        marker = worded(rule.marker, "marker", language)
        endings += [f"> {' '.join(served.text[span.start : span.end].split())} {marker}" for span in late]
    return "forward", "\n\n".join([whole.text, *endings]), served.text if whole.lacks_a_sentence else None


def _in_its_place(action: Action, rule: Rule, findings: Findings, language: str) -> str:
    if findings.clarification and not rule.message:
        return findings.clarification
    return worded(rule.message, "clarify" if action == "clarify" else "abstain", language)
