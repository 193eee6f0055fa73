"""How far other models bear the served answer out."""

from statistics import fmean

from guard.checks.evidence import Evidence
from guard.checks.samples.agreement import agreement_of
from guard.language.passages import covered
from guard.language.words import content_words

_REPORTED = ("agreement", "entailment", "consistency", "overlap", "wording")


def panel(evidence: Evidence) -> dict[str, float]:
    """panel_coverage: how much of what each says is in the served answer. Another model words things its own way."""
    if not evidence.panel_compared:
        return {}
    matches = evidence.by_panel.comparison.matches
    asked, ours = content_words(evidence.prompt.question), content_words(evidence.served.shown[:2_000])
    coverage = fmean(
        max(match.agreement, covered(content_words(match.key) - asked or ours, ours) * match.consistency)
        if isinstance(match.key, str)
        else match.overlap
        for match in matches
    )
    figures = agreement_of(matches)
    return {f"panel_{name}": figures[name] for name in _REPORTED} | {"panel_coverage": coverage}
