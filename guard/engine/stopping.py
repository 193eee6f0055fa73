"""Early stopping: whether further samples could change what a policy does."""

import math
from dataclasses import replace

from guard.checks.samples.claims import SUSPECT
from guard.core.findings import Findings
from guard.policy.conditions import holds
from guard.policy.decision import is_below
from guard.policy.schema import Policy
from guard.scoring.estimate import around
from guard.scoring.reports import Reports

# Nats of entropy that a margin of one stands for: about what two dissenters in ten add.
_ENTROPY_A_MARGIN = 0.7


def has_open_claims(reports: Reports, findings: Findings) -> bool:
    """A name, figure or identifier is unconfirmed, and one more sample could have it.

    That is so for an answer that holds together. One with many right alternatives, or that is failing as a whole, would
    spend every sample and be none the wiser.
    """
    scores = (*reports.identifiers.scores, *(() if reports.outline.form == "open" else reports.samples.scores))
    supported = {score.claim for score in reports.documents.scores if score.standing == "confirmed"}
    unconfirmed = {score.claim for score in scores if score.standing == "unconfirmed" and score.claim.specific}
    by_claim = reports.outline.judged_by_sentence or reports.identifiers.scores or reports.unconfirmed_detail
    return bool(by_claim and unconfirmed - supported) and not is_below(findings.confidence, SUSPECT)


def is_settled(
    policy: Policy, findings: Findings, bounds: tuple[float, float] | None, margin: float, floor: float | None
) -> bool:
    """The action is the same if the findings turn out as badly, or as well, as they plausibly can.

    `bounds` are the confidence's, and `margin` is for the other figures.
    """
    if math.isinf(margin):  # No sample could be used yet.
        return False
    outcomes = [findings, *(_moved(policy, findings, bounds, margin, side) for side in (0, 1))]
    rules = [next((rule for rule in policy.rules if holds(rule.when, own)), None) for own in outcomes]
    # Which sentences are marked or removed rests on every sample, unless none of them differs.
    if any(rule and rule.sentences for rule in rules) and (findings.signals.get("agreement") != 1 or _doubts(findings)):
        return False
    actions = {
        rule.then if rule and rule.then != "forward" else "abstain" if is_below(own.confidence, floor) else "forward"
        for rule, own in zip(rules, outcomes, strict=True)
    }
    return len(actions) == 1


def _doubts(findings: Findings) -> bool:
    return any(span.standing in {"disputed", "unconfirmed"} for span in findings.spans)


def _moved(policy: Policy, found: Findings, bounds: tuple[float, float] | None, margin: float, side: int) -> Findings:
    """Side 0 is the worse."""
    entropy = found.semantic_entropy
    if entropy is not None:
        # Answers that all differ have the entropy log(count), which grows with the count.
        growth = math.log(policy.sampling.max_samples + 1) / math.log(sum(m.count for m in found.meanings))
        entropy = entropy - _ENTROPY_A_MARGIN * margin if side else entropy * growth + _ENTROPY_A_MARGIN * margin
    fields = {pointer: around(value, 1.5 * margin)[side] for pointer, value in found.fields.items()}
    return replace(found, confidence=bounds[side] if bounds else None, semantic_entropy=entropy, fields=fields)
