"""One assessment, written once. It yields the answers that it wants, and its driver sends it what came of them."""

from collections.abc import Generator
from dataclasses import replace
from typing import TypeAlias

from guard.checks.vagueness.outcome import Underspecification, is_suspect, lowest_limit, scatter_is_suspect
from guard.checks.vagueness.probe import probe
from guard.checks.vagueness.score import Vagueness, vagueness
from guard.core.answer import Answer
from guard.core.errors import GuardError, where_raised
from guard.core.findings import Findings
from guard.core.verdict import Reply
from guard.engine.case import Case
from guard.engine.checking import Checking
from guard.engine.findings import findings_of, with_question
from guard.engine.reading import read_claims
from guard.engine.reply import reply_for
from guard.engine.rounds import is_unsampled, margin
from guard.engine.stopping import has_open_claims, is_settled
from guard.models.draws import Ask, Draw, Drawn
from guard.models.usable import usable
from guard.policy.decision import Decision, decide
from guard.policy.schema import Rule

Loop: TypeAlias = Generator[Draw | Ask, Drawn, Reply]
_Examining: TypeAlias = Generator[Draw | Ask, Drawn, Findings]


def advance(loop: Loop, drawn: Drawn | None) -> Draw | Ask | Reply:
    """Run the loop to its next request, or to its end."""
    try:
        return next(loop) if drawn is None else loop.send(drawn)
    except StopIteration as end:
        reply: Reply = end.value
        return reply


def assess(case: Case, served: Answer, response_id: str | None = None) -> Loop:
    if case.skipped:
        findings, decision = Findings(status="unassessed", reason=case.skipped), Decision(Rule(then="forward"))
    elif case.script:
        findings, decision = case.script.outcome(case.policy)
    else:
        findings = yield from _safely(_examine(case, served, response_id))
        findings = replace(findings, tools=tuple(call.name for call in served.tool_calls))
        decision = decide(case.policy, findings, case.scorer.floor)
    return reply_for(case, served, findings, decision)


def _examine(case: Case, served: Answer, response_id: str | None) -> _Examining:
    policy, vague, read = case.policy, _vagueness(case), read_claims(served, case.prompt)
    if isinstance(read, Findings):
        return with_question(read, Underspecification(vague))
    checking, suspect = Checking(case, *read), is_suspect(vague, policy)
    # A model that turns to a tool may be fetching the very thing that the request leaves out.
    request = Underspecification(vague, score_decides=not (suspect and (case.can_probe or served.tool_calls)))
    probing = case.live and case.can_probe and lowest_limit(policy) is not None and not served.tool_calls
    if probing and suspect:
        # The first samples are under way meanwhile, and what the probe finds may make further ones needless.
        request = replace(request, probed=(yield from probe(checking.evidence, case.prompt.tools.names)))

    if is_unsampled(served, policy):
        return findings_of(case, checking.run(None), request, 0.0)[0]
    for total in case.rounds:
        drawn = yield Draw(total)
        checked = checking.run(usable(served, response_id, drawn))
        left = policy.sampling.max_samples - drawn.asked if case.stops_early and not drawn.final else 0
        leeway = margin(checked.reports.samples.count, left) if left > 0 and not checked.failed else 0.0
        findings, bounds = findings_of(case, checked, request, leeway)
        open_claims = has_open_claims(checked.reports, findings)
        if not leeway or (not open_claims and is_settled(policy, findings, bounds, leeway, case.scorer.floor)):
            break

    if probing and not suspect and scatter_is_suspect(vague, findings):
        request = replace(request, probed=(yield from probe(checking.evidence, case.prompt.tools.names)))
        findings, _ = findings_of(case, checked, request, leeway)
    return findings


def _vagueness(case: Case) -> Vagueness:
    ours = {rule.message for rule in case.policy.rules if rule.then == "clarify"}
    return Vagueness(0.0) if case.prompt.continues_stored or case.prompt.last_reply in ours else vagueness(case.prompt)


def _safely(examining: _Examining) -> _Examining:
    try:
        return (yield from examining)
    except GuardError:
        raise
    except Exception as error:
        # A fault of ours must not cost the app its answer.
        return Findings.failed(f"The guard failed on this answer ({where_raised(error)}). Please report it.")
