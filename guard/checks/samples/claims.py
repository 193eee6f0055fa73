"""From what each sample says to each sentence, to the sentences' scores and their mean."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from guard.checks.samples.sentences import Reading, SentenceComparison
from guard.checks.samples.weights import sentence_model, shipped_blends
from guard.core.claim import ClaimScore, Standing
from guard.core.linear import with_passage_means
from guard.core.odds import sigmoid
from guard.language.outline import Form

FITTED_SAMPLES = 10
MOST = 0.5
"""The share of the samples that it takes to confirm or dispute a claim."""
# Where replies may differ without being wrong, this many of the samples must confirm a sentence to give it a figure.
_ENOUGH_CONFIRM = 0.3


def standing_of(confirming: float, disputing: float) -> Standing:
    """From the shares of the samples that do each."""
    return "disputed" if disputing >= MOST else "confirmed" if confirming >= MOST else "unconfirmed"


def sentence_scores(comparison: SentenceComparison, form: Form) -> list[ClaimScore]:
    """A sentence of an open answer on which the samples are silent has no confidence."""
    if form == "open":
        found = [_if_spoken_to(readings) for readings in comparison.readings]
    else:
        found = list(map(_fitted, with_passage_means(comparison.features()), comparison.readings))
    return [
        ClaimScore(claim, standing_of(fmean(reading.confirms for reading in readings), _disputed(readings)), value)
        for claim, readings, value in zip(comparison.claims, comparison.readings, found, strict=True)
    ]


def mean_confidence(scores: Sequence[ClaimScore], form: Form, samples: int) -> float | None:
    """A mean, so that length costs nothing. None when the samples speak to less than half of an open answer."""
    known = {score.claim: score.confidence for score in scores if score.confidence is not None}
    if form == "open" and min(known.values(), default=1) > 1 - MOST:
        judged = list(known.values()) if 2 * len(known) >= len(scores) else []
    else:
        judged = [value for claim, value in known.items() if form == "open" or claim.specific]
    return fmean(judged) if judged else None


def most_disputed(comparison: SentenceComparison) -> float:
    return max((_disputed(readings) for readings in comparison.readings if readings), default=0.0)


def _fitted(features: Mapping[str, float], readings: Sequence[Reading]) -> float:
    blend = shipped_blends().short
    trust = min(1.0, blend.trust(len(readings)) / blend.trust(FITTED_SAMPLES))
    chance = sigmoid(trust * sentence_model().log_odds(features))
    return under_disputes(chance, readings)


def under_disputes(chance: float, readings: Sequence[Reading]) -> float:
    """However sound its neighbours, a sentence is no likelier than the samples allow."""
    return min(chance, 1 - _disputed(readings) * len(readings) / (len(readings) + 0.5))


def _if_spoken_to(readings: Sequence[Reading]) -> float | None:
    confirming, disputed = sum(reading.confirms for reading in readings), _disputed(readings)
    if disputed < MOST and confirming < _ENOUGH_CONFIRM * len(readings):
        return None
    return min(shipped_blends().short.unanimous(confirming), 1 - disputed)


def _disputed(readings: Sequence[Reading]) -> float:
    return fmean(reading.disputes for reading in readings)
