"""One assessment, written once. It yields the answers that it wants, and its driver sends it what came of them."""

from collections.abc import Generator
from dataclasses import replace
from typing import TypeAlias, TypeVar

from guard.core.answer import Answer
from guard.core.findings import Findings
from guard.core.verdict import Reply
from guard.engine.case import Case
from guard.engine.examining import after_a_fault, examine
from guard.engine.languages import in_its_languages
from guard.engine.repair import repaired, repairs_for
from guard.engine.reply import reply_for
from guard.language.locales.current import read_in
from guard.language.markup import without_reasoning
from guard.models.draws import Drawn, Wanted
from guard.models.usable import ending_in_words
from guard.policy.decision import Decision, decide
from guard.policy.schema import Rule

Loop: TypeAlias = Generator[Wanted, Drawn, Reply]
_Wanted = TypeVar("_Wanted")
_Result = TypeVar("_Result")
_NOT_REPEATED = "The stored prompt has tools that the provider runs, so the request was not repeated."


def advance(loop: Generator[_Wanted, Drawn, _Result], drawn: Drawn | None) -> _Wanted | _Result:
    """Run the loop to its next request, or to its end."""
    try:
        return next(loop) if drawn is None else loop.send(drawn)
    except StopIteration as end:
        result: _Result = end.value
        return result


def assess(case: Case, served: Answer, response_id: str | None = None) -> Loop:
    if reason := case.skipped or _why_no_answer(served):
        return reply_for(case, served, Findings(status="unassessed", reason=reason), Decision(Rule(then="forward")))
    if case.may_hide_tools and served.had_provider_tools:
        return reply_for(case, served, findings := Findings.failed(_NOT_REPEATED), decide(case.policy, findings))
    try:
        case = in_its_languages(case, served)
    except Exception as error:
        return reply_for(case, served, findings := after_a_fault(error), decide(case.policy, findings))
    return (yield from read_in(case.languages.read, _assess(case, served, response_id)))


def _why_no_answer(served: Answer) -> str | None:
    """An abstention in its place would hide the cause from the app."""
    if served.cut_off and not (served.refused or served.tool_calls or without_reasoning(served.text)):
        return f"The reply ended with {ending_in_words(served)} before any answer."
    return None


def _assess(case: Case, served: Answer, response_id: str | None) -> Loop:
    if case.script:
        return reply_for(case, served, *case.script.outcome(case.policy))
    examined = yield from examine(case, served, response_id)
    findings = replace(examined.findings, tools=tuple(call.name for call in served.tool_calls))
    findings = case.shown.over(findings) if case.shown else findings
    decision = decide(case.policy, findings, case.scorer.floor)
    for how in repairs_for(case, served, decision):
        outcome = yield from repaired(how, case, served, examined, decision)
        if isinstance(outcome, Reply):
            return outcome
        findings = replace(findings, reason=f"{findings.reason} The repair {how!r} {outcome}.")
    return reply_for(case, served, findings, decision)
