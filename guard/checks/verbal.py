"""How sure the answer says it is."""

from guard.checks.evidence import Evidence
from guard.core.odds import logit
from guard.language.markers import shipped_lookup


def verbal(evidence: Evidence) -> dict[str, float]:
    """verbal_confidence is by the profile's lookup, if there is one. hedging is always as people read it."""
    heard = evidence.heard
    return {
        "verbal_confidence": evidence.lookup.value(evidence.markers),
        "hedging": 0.0 if heard is None else hedging(heard),
    }


def hedging(verbal_confidence: float) -> float:
    """How far, in log-odds, the answer sounds less sure than one with no marker. A confident tone adds nothing."""
    return max(0.0, logit(shipped_lookup().no_marker) - logit(verbal_confidence))
