"""Gathering the evidence on one answer, round by round, until more could not change the action."""

from collections.abc import Generator
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from guard.checks.vagueness.outcome import (
    Underspecification,
    is_suspect,
    lowest_limit,
    samples_ask_back,
    scatter_is_suspect,
)
from guard.checks.vagueness.probe import probe
from guard.checks.vagueness.score import Vagueness, vagueness
from guard.core.answer import Answer
from guard.core.errors import GuardError, where_raised
from guard.core.findings import Findings
from guard.engine.case import Case
from guard.engine.checking import Checked, Checking
from guard.engine.findings import findings_of, with_question
from guard.engine.languages import with_its_purpose
from guard.engine.reading import read_claims
from guard.engine.rounds import is_unsampled, margin
from guard.engine.stopping import has_open_claims, is_settled
from guard.engine.verifying import Verifying
from guard.models.draws import Draw, Drawn, Wanted
from guard.models.usable import usable
from guard.policy.messages import in_every_language


class Examined(NamedTuple):
    findings: Findings
    request: Underspecification | None = None


_Examining: TypeAlias = Generator[Wanted, Drawn, Examined]


def examine(case: Case, served: Answer, response_id: str | None, known: Underspecification | None = None) -> _Examining:
    """`known` is what an earlier answer's examination found of the request."""
    try:
        return (yield from _examine(with_its_purpose(case), served, response_id, known))
    except GuardError:
        raise
    except Exception as error:
        return Examined(after_a_fault(error))


def after_a_fault(error: Exception) -> Findings:
    """A fault of ours must not cost the app its answer."""
    return Findings.failed(f"The guard failed on this answer ({where_raised(error)}). Please report it.")


def _examine(case: Case, served: Answer, response_id: str | None, known: Underspecification | None) -> _Examining:
    policy, vague, read = case.policy, known.vague if known else vagueness_of(case), read_claims(served, case.prompt)
    if isinstance(read, Findings):
        request = known or Underspecification(vague)
        return Examined(with_question(read, request, case.languages.user), request)
    checking, suspect = Checking(case, *read), is_suspect(vague, policy)
    # A model that turns to a tool may be fetching the very thing that the request leaves out.
    request = known or Underspecification(vague, score_decides=not (suspect and (case.can_probe or served.tool_calls)))
    if case.probed and lowest_limit(policy) is not None:
        request = replace(request, probed=case.probed)
    probing = case.live and case.can_probe and lowest_limit(policy) is not None and not (known or served.tool_calls)
    if probing and suspect:
        # The first samples are under way meanwhile, and what the probe finds may make further ones needless.
        request = replace(request, probed=(yield from probe(checking.evidence, policy.probe)))

    verifying = Verifying(case, checking.evidence)
    if case.unsampled or is_unsampled(served, policy):
        return Examined(findings_of(case, (yield from verifying.after(checking.run(None))), request, 0.0)[0], request)
    by_count = {} if case.checked is None else case.checked
    for total in case.rounds:
        drawn = yield Draw(total, case.answering)
        checked = by_count[total] = by_count.get(total) or checking.run(usable(served, response_id, drawn))
        if request.outcome != "differ":  # The user is about to be asked, so no claim is worth a call.
            checked = yield from verifying.after(checked)
        left = policy.sampling.max_samples - drawn.asked if case.stops_early and not drawn.final else 0
        leeway = margin(checked.reports.samples.count, left) if left > 0 and not checked.failed else 0.0
        findings, bounds = findings_of(case, checked, request, leeway)
        open_claims = has_open_claims(checked.reports, findings)
        if not leeway or (not open_claims and is_settled(policy, findings, bounds, leeway, case.scorer.floor)):
            break

    if probing and not suspect and _samples_are_suspect(vague, findings, checked, case):
        request = replace(request, probed=(yield from probe(checking.evidence, policy.probe)))
        findings, _ = findings_of(case, checked, request, leeway)
    return Examined(findings, request)


def _samples_are_suspect(vague: Vagueness, findings: Findings, checked: Checked, case: Case) -> bool:
    return scatter_is_suspect(vague, findings) or samples_ask_back(vague, checked.found.samples, case.prompt)


def vagueness_of(case: Case) -> Vagueness:
    ours = {text for rule in case.policy.rules if rule.then == "clarify" for text in in_every_language(rule.message)}
    if case.prompt.continues_stored or case.prompt.last_reply in ours:
        return Vagueness(0.0)
    # A score that no rule reads is not worth loading a model for.
    judge = None if lowest_limit(case.policy) is None else case.judge
    key = f"vagueness by {judge and case.policy.judge} in {case.languages.user}"
    if key not in case.prompt.memo:  # A record is replayed under many policies.
        case.prompt.memo[key] = vagueness(case.prompt, judge, case.languages.user)
    found: Vagueness = case.prompt.memo[key]
    return found
