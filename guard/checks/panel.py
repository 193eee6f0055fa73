"""The panel check: how far other models bear the served answer out."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from guard.checks.protocol import Evidence
from guard.checks.samples.check import SamplesReport, set_against
from guard.checks.samples.comparison import Match
from guard.core.claim import Claim
from guard.language.passages import covered
from guard.language.words import content_words

_REPORTED = ("agreement", "entailment", "consistency", "overlap", "wording")


def panel(claims: Sequence[Claim], evidence: Evidence) -> SamplesReport:
    if not evidence.panel:
        return SamplesReport()
    comparison, report = set_against(evidence.panel, claims, evidence, elaboration=False)
    if not report.count:
        return SamplesReport()
    signals = {f"panel_{name}": report.signals[name] for name in _REPORTED}
    return replace(report, signals=signals | {"panel_coverage": _coverage(comparison.matches, evidence)}, gaps=())


def _coverage(matches: Sequence[Match], evidence: Evidence) -> float:
    """How much of what each says is in the served answer. Another model words things its own way."""
    asked, ours = content_words(evidence.prompt.question), content_words(evidence.answer.shown[:2_000])
    return fmean(
        max(match.agreement, covered(content_words(match.key) - asked or ours, ours) * match.consistency)
        if isinstance(match.key, str)
        else match.overlap
        for match in matches
    )
