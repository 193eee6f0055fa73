"""A verdict's reason: one plain sentence, which never quotes the answer, since that may be withheld."""

from collections.abc import Sequence

from guard.core.verdict import Span
from guard.engine.checking import Checked
from guard.language.outline import BY_SENTENCE
from guard.scoring.estimate import Estimate
from guard.scoring.reports import Reports


def reason_for(checked: Checked, estimate: Estimate, spans: Sequence[Span], gaps: Sequence[str]) -> str:
    reports, signals = checked.reports, estimate.signals
    clauses = _of_custom_checks(reports)
    if reports.samples.count:
        clauses += _of_samples(reports, spans)
    if panel := reports.panel.count:
        clauses.append(f"{round(signals['panel_agreement'] * panel)} of {panel} answers of other models agree")
    if not clauses:
        clauses.append(_without_samples(checked, estimate))
    if signals.get("context_conflict", 0) > 0.45:
        clauses.append("the context appears to contradict it")
    if signals.get("grounding", 1) < 0.25:
        clauses.append("the model is about as likely to say so when the image is blanked")
    return as_sentence("; ".join([", and ".join(clauses), *gaps]))


def as_sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _of_custom_checks(reports: Reports) -> list[str]:
    clauses, total = [], len(set(reports.outline.with_labels))
    for name, report in reports.custom.items():
        for standing, verb in (("disputed", "disputes"), ("unconfirmed", "cannot confirm"), ("confirmed", "confirms")):
            if count := len({score.claim for score in report.scores if score.standing == standing}):
                claims = "the claim" if total == 1 else f"{count} of the {total} claims"
                clauses.append(f"the check {name!r} {verb} {claims}")
                break
    return clauses


def _of_samples(reports: Reports, spans: Sequence[Span]) -> list[str]:
    samples, signals = reports.samples.count, reports.signals
    judged = [score.confidence for score in reports.samples.scores if score.confidence is not None]
    doubted = sum(confidence < 0.5 for confidence in judged) if spans else 0
    if reports.outline.form in BY_SENTENCE:
        if reports.samples.confidence is None:
            return ["replies to this request differ without being wrong, and the samples dispute nothing in this one"]
        return [f"{samples} samples bear out {len(judged) - doubted} of the {len(judged)} sentences judged"]
    declining = round(signals["refusal_rate"] * samples)
    clauses = [f"{round(signals['agreement'] * samples)} of {samples} samples agree with the answer"]
    clauses += [f"{declining} declined"] if declining else []
    clauses += [f"{doubted} of its sentences are in doubt"] if doubted > 1 else []
    return clauses + (["the answer hedges"] if reports.hedges.markers and signals["verbal_confidence"] < 0.7 else [])


def _without_samples(checked: Checked, estimate: Estimate) -> str:
    if estimate.confidence is None:
        return "with no samples, nothing in the answer or its context shows how far to trust it"
    read = ["its context"] if "context_conflict" in estimate.signals else []
    read += ["its wording"] if checked.reports.hedges.markers or estimate.calibrated else []
    read += ["its token probabilities"] if "token_probability" in estimate.signals else []
    lost = ", as no sample could be used" if checked.reports.samples_wanted or checked.found.gaps else ""
    return f"the answer was judged by {' and '.join(read) or 'other evidence'} alone{lost}"
