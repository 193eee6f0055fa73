"""How far other models bear the served answer out."""

from guard.signals.agreement import agreement_of
from guard.signals.evidence import Evidence

_REPORTED = ("agreement", "entailment", "consistency", "overlap", "wording")


def panel(evidence: Evidence) -> dict[str, float]:
    figures = agreement_of(evidence.by_panel.comparison.matches) if evidence.panel else {}
    return {f"panel_{name}": figures[name] for name in _REPORTED if name in figures}
