"""From the evidence about a claim to the figures of its verdict."""

from collections.abc import Mapping
from statistics import fmean

from guard._reasons import reason_for
from guard._verdict import Meaning, Span, Status, Verdict
from guard.calibration.blend import shipped_blends
from guard.calibration.spans import Grounded, despite_disputes, from_sentences, grounded, sentence_confidences
from guard.signals import measure
from guard.signals.evidence import Evidence
from guard.text.claims import Part

# Under this, the fitted chance of a conflict is the noise that faithful answers show too.
_NOTABLE_CONFLICT = 0.4
_WELL_SUPPORTED = 0.6


def weigh(evidence: Evidence, losses: str, wanted_samples: bool) -> Verdict:
    """`losses` says which samples could not be used."""
    signals, outline = measure(evidence), evidence.outline
    compared = len(evidence.comparison.matches)
    sentences = sentence_confidences(outline, evidence.sentencewise)
    grounds = grounded(evidence.grounding)
    if grounds and outline.form != "derivation":  # Its numbers are meant to be new.
        signals["context_conflict"] = max(ground.conflict for ground in grounds.values())

    if compared:
        confidence = _from_samples(evidence, signals, sentences)
    else:
        confidence = _from_the_answer_alone(evidence, signals, grounds, wanted_samples)
    # The context overrules the samples only where it contradicts the answer. Its silence is no evidence.
    if signals.get("context_conflict", 0) > _NOTABLE_CONFLICT:
        confidence = min(1 - signals["context_conflict"], 1.0 if confidence is None else confidence)

    gaps = [f"some samples could not be used ({losses})"] if losses and compared else []
    gaps += [*evidence.comparison.gaps, *_unread(evidence)]
    lacking = wanted_samples and not compared
    cause = "each took another step" if evidence.samples else losses or "none was given"
    status: Status = "unassessed" if confidence is None else "degraded" if gaps or lacking else "ok"
    figures = Verdict(
        confidence=confidence,
        status=status,
        error=f"No sample could be used: {cause}." if lacking else None,
        semantic_entropy=signals.pop("semantic_entropy", None),
        meanings=_meanings(evidence) if compared else (),
        verbal_confidence=signals.pop("verbal_confidence"),
        markers=evidence.markers,
        signals=dict(signals),
        spans=_spans(evidence, sentences, grounds, confidence if compared else None),
        fields=dict(evidence.comparison.fields),
    )
    return figures.model_copy(update={"reason": reason_for(figures, outline.form, compared, gaps)})


def _from_samples(evidence: Evidence, signals: Mapping[str, float], sentences: Mapping[Part, float]) -> float | None:
    count, blends = len(evidence.comparison.matches), shipped_blends()
    if evidence.outline.form in {"account", "open"}:
        confidence = from_sentences(evidence.outline, sentences, count)
    else:
        confidence = (blends.sentence if evidence.comparison.wordy else blends.short).confidence(signals, count)
        # The result counts for half; unconfirmed elaboration can lower it, and cannot raise it.
        confidence = min(confidence, fmean([confidence, fmean(sentences.values())])) if sentences else confidence
    return None if confidence is None else despite_disputes(confidence, evidence.sentencewise)


def _from_the_answer_alone(
    evidence: Evidence, signals: Mapping[str, float], grounds: Mapping[Part, Grounded], wanted_samples: bool
) -> float | None:
    """The lowest of its hedges, its token probabilities and its support. No recording has these to fit weights on."""
    support = fmean(ground.support for ground in grounds.values()) if grounds else 0.0
    supported = [support] if support >= _WELL_SUPPORTED else []
    own = [signals["verbal_confidence"]] if evidence.markers else []
    own += [signals["token_probability"]] if "token_probability" in signals else []
    # Advice, or a report of documents, may hedge and choose its words freely without being in doubt.
    if evidence.outline.form == "open" or (grounds and len(evidence.outline.claims) > 1):
        own = []
    ceiling = shipped_blends().short.unanimous(1)
    if wanted_samples and not supported:
        # The answer's own tone can cast doubt on it, and cannot make up for samples that failed.
        own = [reading for reading in own if reading < _WELL_SUPPORTED]
    if not (readings := supported + own):
        return None
    return min(*readings, ceiling if wanted_samples else 1.0)


def _unread(evidence: Evidence) -> list[str]:
    answer, context = evidence.outline.unread_from, evidence.prompt.context_unread_from
    notes = [f"the answer was not checked from character {answer:,} on"] if answer else []
    notes = notes if evidence.sentencewise.claims or evidence.grounding else []
    return notes + (
        [f"the context was not read from character {context:,} on"] if context and evidence.grounding else []
    )


def _spans(
    evidence: Evidence, sentences: Mapping[Part, float], grounds: Mapping[Part, Grounded], whole: float | None
) -> tuple[Span, ...]:
    if not (evidence.sentencewise.claims or evidence.prompt.context):
        return ()
    if not evidence.sentencewise.claims and whole is not None:
        sentences = dict.fromkeys(evidence.outline.claims, whole)
    return tuple(
        Span(
            start=part.start,
            end=part.end,
            confidence=sentences.get(part),
            support=grounds[part].support if part in grounds else None,
        )
        for part in evidence.outline.sentences
    )


def _meanings(evidence: Evidence) -> tuple[Meaning, ...]:
    groups = evidence.comparison.groups
    total = sum(len(group.answers) for group in groups)
    return tuple(Meaning(text=text, count=len(answers), probability=len(answers) / total) for text, answers in groups)
