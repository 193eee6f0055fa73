"""How often the model declines what it answered this time."""

from guard.checks.evidence import Evidence


def refusals(evidence: Evidence) -> dict[str, float]:
    matches = evidence.comparison.matches
    return {"refusal_rate": sum(match.key is None for match in matches) / len(matches)} if matches else {}
