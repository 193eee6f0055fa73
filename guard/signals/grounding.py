"""Whether an answer about an image rests on that image."""

from statistics import fmean

from guard.signals.evidence import Evidence


def grounding(evidence: Evidence) -> dict[str, float]:
    """How much more often the model gives this answer with the image than with a blank one. A guess gets 0 too."""
    blank = evidence.when_blanked.comparison.matches if evidence.blank else ()
    if not blank:
        return {}
    seeing = fmean([match.overlap for match in evidence.comparison.matches] or [1.0])
    return {"grounding": max(0.0, seeing - fmean(match.overlap for match in blank))}
