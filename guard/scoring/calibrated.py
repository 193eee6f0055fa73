"""The `profile` step: from the shipped confidence to a probability for one model's traffic."""

from dataclasses import replace

from guard.scoring.estimate import Estimate, around
from guard.scoring.profile import Profile


def calibrated(shipped: Estimate, profile: Profile, samples_wanted: bool, margin: float) -> Estimate:
    weights = profile.weights_for(shipped.count)
    if shipped.count:
        applies = shipped.confidence is not None
    else:
        # Nothing makes up for samples that failed. Only a profile that never had any may do without.
        applies = shipped.form == "facts" and (not samples_wanted or (profile.is_usual(0) and profile.lookup.helps))
    if weights is None or not applies or shipped.form not in profile.forms:
        return shipped.within(margin)
    signals = with_shipped(shipped)
    chance = weights.confidence(signals)
    chances = [chance, *around(chance, margin * weights.spread if weights.spread else 0)]
    if profile.rescaling and profile.is_usual(shipped.count):
        chances = [profile.rescaling.of(shipped.under_ceiling(own)) for own in chances]
    chance, low, high = map(shipped.under_ceiling, chances)
    return replace(shipped.moved("profile", chance), bounds=(low, high), signals=signals, calibrated=True)


def with_shipped(shipped: Estimate) -> dict[str, float]:
    """What a profile reads: the signals, and the confidence that the shipped weights gave."""
    return shipped.signals | ({} if shipped.confidence is None else {"shipped_confidence": shipped.confidence})
