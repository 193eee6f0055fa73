"""From the evidence about a claim to its confidence: by the shipped weights, and then by a profile."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from guard.calibration.blend import shipped_blends
from guard.calibration.profile import Profile
from guard.calibration.spans import Grounded, despite_disputes, from_sentences, grounded, sentence_confidences
from guard.signals import measure
from guard.signals.evidence import Evidence
from guard.text.claims import Part

# Under this, the fitted chance of a conflict is the noise that faithful answers show too.
_NOTABLE_CONFLICT = 0.4
_WELL_SUPPORTED = 0.6


@dataclass(frozen=True)
class Estimate:
    confidence: float | None
    signals: dict[str, float]
    count: int
    """The samples that it rests on. A panel alone counts as one."""
    sentences: Mapping[Part, float]
    grounds: Mapping[Part, Grounded]
    states_facts: bool
    """Prose whose being right can be learned from its wording alone; not advice, JSON or a tool call."""
    calibrated: bool = False


def estimate(evidence: Evidence, requested: Iterable[str] = ()) -> Estimate:
    """By the shipped weights. `requested` names further signals to work out."""
    signals, outline = measure(evidence, requested), evidence.outline
    sentences = sentence_confidences(outline, evidence.sentencewise)
    grounds = grounded(evidence.grounding)
    if grounds and outline.form != "derivation":  # Its numbers are meant to be new.
        signals["context_conflict"] = max(ground.conflict for ground in grounds.values())
    if evidence.compared:
        confidence = _from_samples(evidence, signals, sentences)
    else:
        confidence = _from_the_answer_alone(evidence, signals, grounds)
    if evidence.panel_compared:
        confidence = _with_panel(confidence, evidence, signals)
    count = evidence.compared or min(1, evidence.panel_compared)
    facts = outline.form not in {"open", "structure"}
    return Estimate(_despite_context(confidence, signals), signals, count, sentences, grounds, facts)


def calibrated(shipped: Estimate, profile: Profile, wanted_samples: bool) -> Estimate:
    weights = profile.weights_for(shipped.count)
    if shipped.count:
        applies = shipped.confidence is not None
    else:
        # How often the model is right at all does not make up for samples that failed; its learned markers do.
        applies = shipped.states_facts and (profile.lookup.helps or not wanted_samples)
    if weights is None or not applies:
        return shipped
    signals = with_shipped(shipped)
    confidence = _despite_context(weights.confidence(signals), signals)
    if profile.rescaling and profile.is_usual(shipped.count) and confidence is not None:
        confidence = profile.rescaling.of(confidence)
    return replace(shipped, confidence=confidence, signals=signals, calibrated=True)


def with_shipped(shipped: Estimate) -> dict[str, float]:
    """What a profile reads: the signals, and the confidence that the shipped weights gave."""
    return shipped.signals | ({} if shipped.confidence is None else {"shipped_confidence": shipped.confidence})


def _despite_context(confidence: float | None, signals: Mapping[str, float]) -> float | None:
    """The context overrules the samples only where it contradicts the answer. Its silence is no evidence."""
    if signals.get("context_conflict", 0) <= _NOTABLE_CONFLICT:
        return confidence
    return min(1 - signals["context_conflict"], 1.0 if confidence is None else confidence)


def _from_samples(evidence: Evidence, signals: Mapping[str, float], sentences: Mapping[Part, float]) -> float | None:
    count, blends = evidence.compared, shipped_blends()
    if evidence.outline.form in {"account", "open"}:
        confidence = from_sentences(evidence.outline, sentences, count)
    else:
        confidence = (blends.sentence if evidence.comparison.wordy else blends.short).confidence(signals, count)
        # The result counts for half; unconfirmed elaboration can lower it, and cannot raise it.
        confidence = min(confidence, fmean([confidence, fmean(sentences.values())])) if sentences else confidence
    return None if confidence is None else despite_disputes(confidence, evidence.sentencewise)


def _with_panel(alone: float | None, evidence: Evidence, signals: Mapping[str, float]) -> float | None:
    panel, blends = evidence.by_panel, shipped_blends()
    if evidence.outline.form in {"account", "open"}:
        # The panel's weights were fitted on short answers. Here it is read as the samples are, and counts for half.
        theirs = _from_samples(panel, signals, sentence_confidences(panel.outline, panel.sentencewise))
        readings = [reading for reading in (alone, theirs) if reading is not None]
        return fmean(readings) if readings else None
    return blends.panel.confidence(0.5 if alone is None else alone, signals, panel.compared)


def _from_the_answer_alone(
    evidence: Evidence, signals: Mapping[str, float], grounds: Mapping[Part, Grounded]
) -> float | None:
    """The lowest of its hedges, its token probabilities and its support. No recording has these to fit weights on."""
    support = fmean(ground.support for ground in grounds.values()) if grounds else 0.0
    supported = [support] if support >= _WELL_SUPPORTED else []
    own = [evidence.heard] if evidence.heard is not None else []
    own += [signals["token_probability"]] if "token_probability" in signals else []
    # Advice, or a report of documents, may hedge and choose its words freely without being in doubt.
    if evidence.outline.form == "open" or (grounds and len(evidence.outline.claims) > 1):
        own = []
    if evidence.wanted_samples and not supported:
        # The answer's own tone can cast doubt on it, and cannot make up for samples that failed.
        own = [reading for reading in own if reading < _WELL_SUPPORTED]
    if not (readings := supported + own):
        return None
    return min(*readings, shipped_blends().short.unanimous(1) if evidence.wanted_samples else 1.0)
