"""How often the model declines what it answered this time."""

from guard.signals.evidence import Evidence


def refusals(evidence: Evidence) -> dict[str, float]:
    if not evidence.samples:
        return {}
    return {"refusal_rate": sum(statement is None for statement in evidence.statements) / len(evidence.samples)}
