"""From each sentence's readings to its confidence and support, and from those to the answer's confidence."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from guard.checks.samples.sentences import Reading, SentenceComparison
from guard.core.odds import sigmoid
from guard.language.claims import Part
from guard.language.outline import Outline
from guard.scoring.blend import shipped_blends
from guard.scoring.linear import sentence_models, with_passage_means

FITTED_SAMPLES = 10
# Where replies may differ without being wrong, this many of the samples must speak to a sentence to give it a figure.
_ENOUGH_CONFIRM = 0.3
_ENOUGH_DISPUTE = 0.5
_UNMENTIONED = 0.45


class Grounded(NamedTuple):
    support: float
    conflict: float
    """The chance that the context says otherwise, which is more than its not saying so."""


def grounded(in_context: Mapping[Part, Mapping[str, float]]) -> dict[Part, Grounded]:
    found = {}
    for claim, features in zip(in_context, with_passage_means(list(in_context.values())), strict=True):
        conflict = sigmoid(sentence_models().conflicting.log_odds(features))
        support = 1 - max(sigmoid(sentence_models().unsupported.log_odds(features)), conflict)
        # The judge overlooks one odd name in a long sentence, but what the documents never mention cannot follow.
        if features["absent_name"] or features["absent_number"]:
            support = min(support, _UNMENTIONED)
        found[claim] = Grounded(support, conflict)
    return found


def sentence_confidences(outline: Outline, comparison: SentenceComparison) -> dict[Part, float]:
    """Leaves out the sentences of an open answer on which the samples are silent."""
    if not comparison.matches:
        return {}
    if outline.form == "open":
        found = [_if_spoken_to(readings) for readings in comparison.readings]
    else:
        found = list(map(_fitted, with_passage_means(comparison.features), comparison.readings))
    return {claim: value for claim, value in zip(comparison.claims, found, strict=True) if value is not None}


def from_sentences(outline: Outline, confidences: Mapping[Part, float], samples: int) -> float | None:
    """A mean, so that length costs nothing. None when the samples speak to less than half of an open answer."""
    if outline.form == "open" and min(confidences.values(), default=1) > 1 - _ENOUGH_DISPUTE:
        judged = list(confidences.values()) if 2 * len(confidences) >= len(outline.claims) else []
    else:
        judged = [value for claim, value in confidences.items() if outline.form == "open" or claim in outline.specific]
    return min(fmean(judged), shipped_blends().short.unanimous(samples)) if judged else None


def despite_disputes(confidence: float, comparison: SentenceComparison) -> float:
    """A sentence that most samples contradict weighs as much as all the others together."""
    worst = max((_disputed(readings) for readings in comparison.readings if readings), default=0.0)
    return min(confidence, (confidence + 1 - worst) / 2) if worst > _ENOUGH_DISPUTE else confidence


def _fitted(features: Mapping[str, float], readings: Sequence[Reading]) -> float:
    blend = shipped_blends().short
    trust = min(1.0, blend.trust(len(readings)) / blend.trust(FITTED_SAMPLES))
    chance = sigmoid(trust * sentence_models().true.log_odds(features))
    if all(reading.judged.entails > 0.5 for reading in readings):
        return max(chance, blend.unanimous(1))
    # However sound its neighbours, a sentence is no likelier than the samples allow.
    return min(chance, 1 - _disputed(readings) * len(readings) / (len(readings) + 0.5))


def _if_spoken_to(readings: Sequence[Reading]) -> float | None:
    confirming, disputed = sum(reading.confirms for reading in readings), _disputed(readings)
    if disputed < _ENOUGH_DISPUTE and confirming < _ENOUGH_CONFIRM * len(readings):
        return None
    return min(shipped_blends().short.unanimous(confirming), 1 - disputed)


def _disputed(readings: Sequence[Reading]) -> float:
    return fmean(reading.disputes for reading in readings)
