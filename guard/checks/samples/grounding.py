"""Whether an answer about an image rests on that image."""

from statistics import fmean

from guard.checks.evidence import Evidence

_VOUCHES = 0.5


def grounding(evidence: Evidence) -> dict[str, float]:
    """How much more often the model gives this answer with the image than with a blank one. A guess gets 0 too."""
    blank = evidence.when_blanked.comparison.matches if evidence.blank else ()
    if not blank:
        return {}
    seeing = evidence.comparison.matches
    lift = max(0.0, fmean([match.overlap for match in seeing] or [1.0]) - fmean(match.overlap for match in blank))
    # When the samples failed this is only the most that it could be, which can cast doubt and cannot vouch.
    return {} if evidence.wanted_samples and not seeing and lift >= _VOUCHES else {"grounding": lift}
