"""From the checks' reports to the findings that the rules read."""

from dataclasses import replace
from functools import partial

from guard.checks.custom import FailedReport
from guard.checks.vagueness.outcome import Underspecification
from guard.core.findings import Findings
from guard.core.verdict import Status
from guard.engine.case import Case
from guard.engine.checking import Checked
from guard.engine.languages import unread_in_its_language
from guard.engine.reasons import as_sentence, reason_for
from guard.judges.metered import OUT_OF_TIME
from guard.scoring.claims import fields_of, spans_of
from guard.scoring.custom import after_custom_checks
from guard.scoring.estimate import Estimate, shipped_estimate
from guard.scoring.steps import OVERRULING, at_most, doubtful_claim

# Below every preset's threshold: the model was just seen not to know.
_IF_READINGS_SCATTER = 0.25
# The sentences that were judged cannot vouch for those that were not.
_IF_PARTLY_UNREAD = 0.5


def findings_of(
    case: Case, checked: Checked, request: Underspecification, margin: float
) -> tuple[Findings, tuple[float, float] | None]:
    """With the bounds within which the samples that are left, whose `margin` is given, could move the confidence."""
    reports, scorer = checked.reports, case.scorer
    if request.probed and request.outcome == "scatter" and reports.outline.form == "open":
        # Advice differs from one answer to the next without being wrong.
        request = replace(request, probed=replace(request.probed, outcome="agree"))
    if checked.error:
        built_in = Estimate(dict(reports.documents.signals), 0, "facts")
        for step in (doubtful_claim, *OVERRULING):
            built_in = built_in.moved(step.__name__, step(built_in.confidence, reports))
    else:
        built_in = scorer.apply(shipped_estimate(reports), reports.samples_wanted, margin)
    # A sample that takes another step is against the answer in a way that no claim of it shows.
    may_raise = scorer.profile is None and not reports.choice.other and not reports.agent.invented
    estimate = after_custom_checks(built_in, reports, may_raise)
    if reports.documents.error and estimate.confidence is not None:
        estimate = estimate.overruled("out_of_time", partial(at_most, limit=_IF_PARTLY_UNREAD))
    if request.outcome == "scatter":
        estimate = estimate.overruled("readings_scatter", partial(at_most, limit=_IF_READINGS_SCATTER))

    gaps, error = [*_gaps(checked), *unread_in_its_language(case, reports)], _error(checked)
    whole = not (gaps or error or request.outcome == "failed")
    status: Status = "unassessed" if estimate.confidence is None else "ok" if whole else "degraded"
    signals = {**estimate.signals, **{key: v for own in reports.custom.values() for key, v in own.signals.items()}}
    spans = spans_of(reports, built_in.confidence, bool(case.prompt.sources.documents))
    reason = reason_for(checked, estimate, gaps) if estimate.confidence is not None or not error else error
    findings = Findings(
        status=status,
        confidence=estimate.confidence,
        trace=estimate.trace,
        calibrated=estimate.calibrated,
        guarantee=scorer.promise(estimate) if status == "ok" else None,
        reason=" ".join(filter(None, [reason, scorer.mismatch, request.note])),
        error=error,
        semantic_entropy=signals.pop("semantic_entropy", None),
        meanings=reports.samples.meanings,
        verbal_confidence=signals.pop("verbal_confidence", None),
        markers=reports.hedges.markers,
        signals=signals,
        spans=spans,
        fields=fields_of(reports),
        invented=reports.agent.invented,
        samples_used=checked.found.received,
    )
    findings = with_question(findings, request, case.languages.user)
    if question := reports.agent.question:
        findings = replace(findings, clarification=question, needs_a_value=True)
    return findings, estimate.bounds


def with_question(findings: Findings, request: Underspecification, language: str) -> Findings:
    question, missing, readings = request.question(language)
    signals = {**findings.signals, **request.signals}
    return replace(findings, signals=signals, clarification=question, missing=missing, readings=readings)


def _gaps(checked: Checked) -> list[str]:
    reports, unread = checked.reports, checked.reports.outline.unread_from
    by_claim = reports.outline.judged_by_sentence or reports.documents.scores or reports.custom
    rest = [f"the answer was not checked from character {unread:,} on"] if unread and by_claim else []
    custom = [gap for report in reports.custom.values() for gap in report.gaps]
    later = [checked.unjudged] if checked.unjudged else []
    later += ["the judge ran out of time under its load, so some was read by its wording alone"] * checked.out_of_time
    return [
        *checked.found.gaps,
        *later,
        *reports.samples.gaps,
        *rest,
        *reports.documents.gaps,
        *reports.agent.gaps,
        *reports.verifier.gaps,
        *custom,
    ]


def _error(checked: Checked) -> str | None:
    """Why evidence that was due is missing altogether. If nothing else gives a confidence, `on_error` decides."""
    reports = checked.reports
    if checked.error:
        return checked.error
    if checked.out_of_time:
        return OUT_OF_TIME
    # Samples that take another step are evidence of that, or else differ harmlessly.
    lost = reports.samples_wanted and not reports.samples.count and not checked.took_other_steps
    if lost or (checked.found.gaps and not reports.count):
        return f"No sample could be used: {checked.found.why_none}."
    failed = [report.gaps[0] for report in reports.custom.values() if isinstance(report, FailedReport)]
    failed += reports.verifier.gaps
    return as_sentence(failed[0]) if failed else None
