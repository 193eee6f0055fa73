"""How far the samples bear the served answer out."""

import math
from collections.abc import Sequence
from statistics import fmean

from guard.checks.samples.comparison import Match


def agreement_of(matches: Sequence[Match]) -> dict[str, float]:
    """Means over the samples. One that means the same scores 1 on each figure, and one that declines scores 0."""
    if not matches:
        return {}
    means = {name: fmean(getattr(match, name) for match in matches) for name in Match._fields[1:]}
    rivals = {match.key: 1 - match.overlap for match in matches}
    return means | {
        # Five different rivals show more doubt than one rival five times.
        "dissent": math.fsum(rivals.values()) / len(matches),
        # The first sample to differ says more than the fifth, which a mean alone cannot show.
        "consensus": means["overlap"] ** 4,
        "refusal_rate": fmean(match.key is None for match in matches),
    }
