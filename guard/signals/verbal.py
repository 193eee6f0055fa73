"""How sure the answer says it is."""

from guard.signals.evidence import Evidence


def verbal(evidence: Evidence) -> dict[str, float]:
    return {"verbal_confidence": evidence.lookup.value(evidence.markers)}
