"""From the evidence about a claim to its confidence: by the shipped weights, and then by a profile."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from guard.checks.evidence import Evidence
from guard.checks.signals import measure
from guard.engine.stopping import around
from guard.language.claims import Part
from guard.scoring.blend import shipped_blends
from guard.scoring.profile import Profile
from guard.scoring.spans import Grounded, despite_disputes, from_sentences, grounded, sentence_confidences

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
    form: Literal["facts", "open", "structure"]
    calibrated: bool = False
    bounds: tuple[float, float] | None = None
    """Where the samples that are left could plausibly take the confidence."""


def estimate(evidence: Evidence, requested: Iterable[str] = ()) -> Estimate:
    """By the shipped weights. `requested` names further signals to work out."""
    signals, outline = measure(evidence, requested), evidence.outline
    sentences = sentence_confidences(outline, evidence.sentencewise)
    grounds = grounded(evidence.in_context)
    if grounds and outline.form != "derivation":  # Its numbers are meant to be new.
        signals["context_conflict"] = max(ground.conflict for ground in grounds.values())
    if evidence.compared:
        confidence = _from_samples(evidence, signals, sentences)
    else:
        confidence = _from_the_answer_alone(evidence, signals, grounds)
    if evidence.panel_compared:
        confidence = _with_panel(confidence, evidence, signals)
    count = evidence.compared or min(1, evidence.panel_compared)
    form: Literal["facts", "open", "structure"] = "facts"
    if outline.form == "open" or outline.form == "structure":
        form = outline.form
    if (ceiling := _ceiling(signals)) < 1:
        confidence = min(ceiling, 1.0 if confidence is None else confidence)
    return Estimate(confidence, signals, count, sentences, grounds, form)


def bounded(shipped: Estimate, reach: float) -> Estimate:
    if shipped.confidence is None:
        return shipped
    low, high = around(shipped.confidence, reach)
    return replace(shipped, bounds=(low, min(high, _ceiling(shipped.signals))))


def calibrated(shipped: Estimate, profile: Profile, wanted_samples: bool, reach: float) -> Estimate:
    """`reach` is the margin for its bounds."""
    weights = profile.weights_for(shipped.count)
    if shipped.count:
        applies = shipped.confidence is not None
    else:
        # Nothing makes up for samples that failed. Only a profile that never had any may do without.
        applies = shipped.form == "facts" and (not wanted_samples or (profile.is_usual(0) and profile.lookup.helps))
    if weights is None or not applies or shipped.form not in profile.forms:
        return bounded(shipped, reach)
    signals = with_shipped(shipped)
    ceiling, chance = _ceiling(signals), weights.confidence(signals)
    chances = [min(own, ceiling) for own in (chance, *around(chance, reach * weights.spread if weights.spread else 0))]
    if profile.rescaling and profile.is_usual(shipped.count):
        chances = [min(profile.rescaling.of(own), ceiling) for own in chances]
    return replace(shipped, confidence=chances[0], bounds=(chances[1], chances[2]), signals=signals, calibrated=True)


def with_shipped(shipped: Estimate) -> dict[str, float]:
    """What a profile reads: the signals, and the confidence that the shipped weights gave."""
    return shipped.signals | ({} if shipped.confidence is None else {"shipped_confidence": shipped.confidence})


def _ceiling(signals: Mapping[str, float]) -> float:
    """The context overrules the samples only where it contradicts the answer. Its silence is no evidence."""
    conflict = signals.get("context_conflict", 0)
    return 1 - conflict if conflict > _NOTABLE_CONFLICT else 1.0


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
