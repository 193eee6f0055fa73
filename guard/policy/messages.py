"""What the user is told when a rule gives no words of its own."""

from guard.core.findings import Findings
from guard.policy.schema import Rule

MESSAGES = {
    "abstain": "I can't answer that reliably.",
    "clarify": "Could you say a little more about what you mean, so that I can answer reliably?",
}
CAVEAT = "I'm not certain of this, so please check it before you rely on it."


def caveat_for(rule: Rule, findings: Findings) -> str:
    if isinstance(rule.caveat, str):
        return rule.caveat
    if not findings.calibrated or findings.confidence is None:
        return CAVEAT
    # To the nearest 5%, which is as fine as a profile is calibrated, and never "0%" or "100%".
    percent = min(95, max(5, 5 * round(20 * findings.confidence)))
    return f"{CAVEAT} Answers like this one are right about {percent}% of the time."
