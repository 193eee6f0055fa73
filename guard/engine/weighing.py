"""From the evidence about a claim, and its confidence, to the figures of its verdict."""

from guard.checks.evidence import Evidence
from guard.checks.samples.entropy import entropies
from guard.core.verdict import Meaning, Span, Status, Verdict
from guard.engine.reasons import reason_for
from guard.scoring.confidence import Estimate


def weigh(evidence: Evidence, estimate: Estimate, cause: str) -> Verdict:
    """`cause` says why there are no samples, if so."""
    signals, compared = estimate.signals | entropies(evidence), evidence.compared
    gaps = [*evidence.losses, *evidence.comparison.gaps, *_unread(evidence)]
    lacking = evidence.wanted_samples and not compared
    status: Status = "unassessed" if estimate.confidence is None else "degraded" if gaps or lacking else "ok"
    figures = Verdict(
        confidence=estimate.confidence,
        status=status,
        calibrated=estimate.calibrated,
        error=f"No sample could be used: {cause}." if lacking or (evidence.losses and not estimate.count) else None,
        semantic_entropy=signals.pop("semantic_entropy", None),
        meanings=_meanings(evidence) if compared else (),
        verbal_confidence=signals.pop("verbal_confidence"),
        markers=evidence.markers,
        signals=dict(signals),
        spans=_spans(evidence, estimate),
        fields=_fields(evidence),
    )
    reason = reason_for(figures, evidence.outline.form, compared, evidence.panel_compared, gaps)
    return figures.model_copy(update={"reason": reason})


def _unread(evidence: Evidence) -> list[str]:
    answer, context = evidence.outline.unread_from, evidence.prompt.context_unread_from
    notes = [f"the answer was not checked from character {answer:,} on"] if answer else []
    notes = notes if evidence.sentencewise.claims or evidence.in_context else []
    return notes + (
        [f"the context was not read from character {context:,} on"] if context and evidence.in_context else []
    )


def _spans(evidence: Evidence, estimate: Estimate) -> tuple[Span, ...]:
    if not (evidence.sentencewise.claims or evidence.prompt.context):
        return ()
    sentences = estimate.sentences
    if not evidence.sentencewise.claims and estimate.count and estimate.confidence is not None:
        sentences = dict.fromkeys(evidence.outline.claims, estimate.confidence)
    return tuple(
        Span(
            start=part.start,
            end=part.end,
            confidence=sentences.get(part),
            support=estimate.grounds[part].support if part in estimate.grounds else None,
        )
        for part in evidence.outline.sentences
    )


def _fields(evidence: Evidence) -> dict[str, float]:
    """A value that the panel speaks to is the mean of both readings."""
    own, theirs = evidence.comparison.fields, evidence.by_panel.comparison.fields if evidence.panel else {}
    return {**theirs} | {pointer: (value + theirs.get(pointer, value)) / 2 for pointer, value in own.items()}


def _meanings(evidence: Evidence) -> tuple[Meaning, ...]:
    groups = evidence.comparison.groups
    total = sum(len(group.answers) for group in groups)
    return tuple(Meaning(text=text, count=len(answers), probability=len(answers) / total) for text, answers in groups)
