"""A verdict's reason: one plain sentence, which never quotes the answer, since that may be withheld."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from guard.core.claim import ClaimScore, Standing
from guard.engine.checking import Checked
from guard.language.outline import BY_SENTENCE
from guard.scoring.estimate import Estimate
from guard.scoring.reports import Reports
from guard.scoring.steps import unsupported_claims


def reason_for(checked: Checked, estimate: Estimate, gaps: Sequence[str]) -> str:
    reports, signals = checked.reports, estimate.signals
    clauses = _of_custom_checks(reports)
    if reports.samples.count:
        clauses += _of_samples(reports)
    if identifiers := _counted(reports.identifiers.scores, "identifier"):
        clauses.append(identifiers)
    if panel := reports.panel.count:
        clauses.append(f"{round(signals['panel_agreement'] * panel)} of {panel} answers of other models agree")
    if (choice := reports.choice).other:
        clauses.append(f"{choice.other} of {len(checked.found.samples)} samples take another step")
    clauses += _of_the_verifier(reports)
    if not (clauses or reports.agent.faults):
        clauses.append(_without_samples(checked, estimate))
    clauses += [*_of_documents(reports), *reports.agent.faults]
    if signals.get("grounding", 1) < 0.25:
        clauses.append("the model is about as likely to say so when the image is blanked")
    return as_sentence("; ".join([", and ".join(clauses), *gaps]))


def as_sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _of_custom_checks(reports: Reports) -> list[str]:
    clauses, total = [], len(set(reports.outline.all_claims))
    for name, report in reports.custom.items():
        for standing, verb in (("disputed", "disputes"), ("unconfirmed", "cannot confirm"), ("confirmed", "confirms")):
            if count := len({score.claim for score in report.scores if score.standing == standing}):
                claims = "the claim" if total == 1 else f"{count} of the {total} claims"
                clauses.append(f"the check {name!r} {verb} {claims}")
                break
    return clauses


def _of_the_verifier(reports: Reports) -> list[str]:
    counts, total = Counter(score.standing for score in reports.verifier.scores), len(reports.verifier.scores)
    verbs: dict[Standing, str] = {"disputed": "disputes", "unconfirmed": "cannot confirm", "confirmed": "confirms"}
    standing = next((own for own in verbs if counts[own]), None)
    claims = "the claim" if total == 1 else f"{counts[standing or 'confirmed']} of the {total} claims"
    clauses = [f"the verifier {verbs[standing]} {claims} that it read"] if standing else []
    return clauses + ["the verifier finds that the answer misses the request"] * reports.verifier.misses_request


def _of_documents(reports: Reports) -> list[str]:
    found = reports.documents
    disputed = {score.claim for score in found.scores if score.standing == "disputed"} - found.miscited
    lacking = unsupported_claims(reports) - disputed - found.miscited
    clauses = {
        "the context appears to contradict {}": disputed,
        "the context does not support {}": lacking,
        "the document cited for {} does not say it, or does not exist": found.miscited,
    }
    total = len(found.scores)
    return [
        clause.format("it" if total == 1 else f"{len(claims)} of {total} claims")
        for clause, claims in clauses.items()
        if claims
    ]


def _of_samples(reports: Reports) -> list[str]:
    samples, signals = reports.samples.count, reports.signals
    hedged = any((score.confidence or 1) < 0.7 for score in reports.hedges.scores)
    sentences = _counted(reports.samples.scores, "sentence") if reports.outline.judged_by_sentence else None
    declining = round(signals["refusal_rate"] * samples)
    declined = [f"{declining} declined"] if declining else []
    if reports.outline.form in BY_SENTENCE:
        if sentences is None:
            return ["replies to this request differ without being wrong, and the samples dispute nothing in this one"]
        others = " and the verifier" if reports.samples.verified_mean is not None else ""
        return [f"against {samples} samples{others}, {sentences}", *(f"of the samples {own}" for own in declined)]
    clauses = [f"{round(signals['agreement'] * samples)} of {samples} samples agree with the answer"]
    clauses += (
        ["most give the same name or figure"] if reports.samples.same_point and signals["agreement"] < 0.5 else []
    )
    clauses += ["none has a name or figure that it adds"] if reports.samples.unconfirmed_detail else []
    return clauses + declined + ([sentences] if sentences else []) + (["the answer hedges"] if hedged else [])


def _counted(scores: Sequence[ClaimScore], noun: str) -> str | None:
    """As in "of 5 sentences 3 are confirmed, 1 is disputed, 1 is unconfirmed"."""
    counts = Counter(score.standing for score in scores)
    parts = [f"{counts[own]} {'is' if counts[own] == 1 else 'are'} {own}" for own in get_args(Standing) if counts[own]]
    return f"of {len(scores)} {noun}{'s' * (len(scores) != 1)} {', '.join(parts)}" if scores else None


def _without_samples(checked: Checked, estimate: Estimate) -> str:
    if estimate.confidence is None and checked.took_other_steps:
        return "the samples take other steps, which dispute nothing in this one"
    if estimate.confidence is None and checked.reports.documents.scores:
        return f"against the context, {_counted(checked.reports.documents.scores, 'claim')}"
    if estimate.confidence is None:
        return "with no samples, nothing in the answer or its context shows how far to trust it"
    read = ["its context"] if "context_conflict" in estimate.signals else []
    read += ["its wording"] if checked.reports.hedges.markers or estimate.calibrated else []
    read += ["its token probabilities"] if "token_probability" in estimate.signals else []
    lost = ", as no sample could be used" if checked.reports.samples_wanted or checked.found.gaps else ""
    return f"the answer was judged by {' and '.join(read) or 'other evidence'} alone{lost}"
