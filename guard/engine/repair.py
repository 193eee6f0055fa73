"""Getting another answer in place of one that a rule would withhold or mark."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from guard.core.answer import Answer, Completion
from guard.core.errors import where_raised
from guard.core.findings import Findings
from guard.core.verdict import Reply
from guard.engine.case import Case
from guard.engine.examining import Examined, examine
from guard.engine.reply import reply_for
from guard.engine.rewriting import turns_for_rewrite
from guard.language.markup import json_of, without_reasoning
from guard.language.words import normalise
from guard.models.draws import Again, Drawn, Wanted
from guard.policy.decision import Decision, decide
from guard.policy.schema import Repair

_DONE = {"rewrite": "rewritten", "escalate": "escalated"}
_SAID = {"rewrite": "The model rewrote its answer", "escalate": "The escalation model answered instead"}


def repairs_for(case: Case, served: Answer, decision: Decision) -> Sequence[Repair]:
    """A tool call is never replaced: another call is another action."""
    if not case.repairs or case.policy.mode == "observe" or served.tool_calls:
        return ()
    return [how for how in decision.rule.repair if how == "rewrite" or case.is_portable]


def repaired(
    how: Repair, case: Case, served: Answer, examined: Examined, decision: Decision
) -> Generator[Wanted, Drawn, Reply | str]:
    """The reply with the new answer, or why there is none."""
    request, verifier = examined.request, case.policy.verifier
    if verifier:  # A second try is always in doubt.
        case = replace(
            case, policy=case.policy.model_copy(update={"verifier": verifier.model_copy(update={"when": "always"})})
        )
    if how == "rewrite":
        # Samples that share the misreading must not veto what the documents confirm.
        case = replace(case, unsampled="support" in examined.findings.signals)
        try:
            wanted = Again(tuple(turns_for_rewrite(served, examined.findings, case.prompt)))
        except Exception as error:  # A fault of ours must not cost the app its reply.
            return f"could not be asked for ({where_raised(error)})"
    else:
        wanted = Again(model=case.policy.escalation)
        case = replace(case, scorer=case.scorer.for_another_model(), answering=wanted.model)
        # That the first model's answers scatter says nothing of this one.
        request = replace(request, probed=None) if request and request.outcome == "scatter" else request
    drawn = yield wanted
    completion = next(iter(drawn.completions), Completion(()))
    if not completion.answers:
        return f"got no answer ({'; '.join(drawn.failures) or 'an empty reply'})"
    answer = completion.answers[0]
    if not _can_stand_in(answer, served):
        return "gave the same answer, or no whole one"
    findings = (yield from examine(case, answer, completion.id, request)).findings
    if not _is_evidence_for(findings, examined.findings):
        return "gave an answer that could not be confirmed"
    verdict_on_it = decide(case.policy, findings, case.scorer.floor)
    # Marks are better than no answer, and no better than the marks on the first.
    if verdict_on_it.rule.repair and decision.rule.then == "forward":
        return "failed the same checks"
    reason = f"{_SAID[how]}, as the first failed the rule {decision.name!r}. {findings.reason}"
    reply = reply_for(case, answer, replace(findings, reason=reason, guarantee=None, calibrated=False), verdict_on_it)
    if reply.verdict.action != "forward":
        return "failed the same checks"
    return replace(reply, verdict=reply.verdict.model_copy(update={"repaired": _DONE[how], "withheld": served.shown}))


def _can_stand_in(answer: Answer, served: Answer) -> bool:
    whole = not (answer.tool_calls or answer.refused or answer.cut_off)
    is_json, is_bare = ([test(own.text) for own in (served, answer)] for test in (_is_json, _is_bare))
    parses = not is_json[0] or (is_json[1] and is_bare[1] >= is_bare[0])
    return whole and parses and normalise(without_reasoning(answer.text)) != normalise(without_reasoning(served.text))


def _is_json(text: str) -> bool:
    return json_of(text) is not None


def _is_bare(text: str) -> bool:
    return text.lstrip().startswith(("{", "["))


def _is_evidence_for(findings: Findings, first: Findings) -> bool:
    """An answer must not pass for having been checked less than the first, or not at all."""
    as_whole = findings.status == "ok" or findings.status == first.status == "degraded"
    # Without documents, only the verifier can undo its own objection to what the samples agree on.
    overruled = "verifier" in first.signals and "support" not in first.signals
    return (
        findings.kind == "claim"
        and as_whole
        and not findings.error
        and not (overruled and "verifier" not in findings.signals)
    )
