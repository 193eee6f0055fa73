"""Whether an answer about an image rests on that image."""

from statistics import fmean

from guard.signals.evidence import Evidence


def grounding(evidence: Evidence) -> dict[str, float]:
    """1 when the model says something else once the image is blanked, and 0 when it says the same."""
    matches = evidence.when_blanked.comparison.matches if evidence.blank else ()
    return {"grounding": 1 - fmean(match.overlap for match in matches)} if matches else {}
