"""Whether further samples could change what a policy does."""

import math

from guard.core.verdict import Verdict
from guard.engine.stopping import around
from guard.policy.conditions import holds
from guard.policy.schema import Policy

# Nats of entropy that a margin of one stands for: about what two dissenters in ten add.
_ENTROPY_REACH = 0.7


def is_settled(
    policy: Policy, figures: Verdict, bounds: tuple[float, float] | None, reach: float, floor: float | None
) -> bool:
    """The action is the same if the figures turn out as badly, or as well, as they plausibly can.

    `bounds` are the confidence's, and `reach` is the margin for the other figures.
    """
    if math.isinf(reach):  # No sample could be used yet.
        return False
    outlooks = [figures, *(_moved(policy, figures, bounds, reach, side) for side in (0, 1))]
    rules = [next((rule for rule in policy.rules if holds(rule.when, own)), None) for own in outlooks]
    # Which sentences are marked or removed rests on every sample, unless none of them differs.
    if any(rule and rule.sentences for rule in rules) and figures.signals.get("agreement") != 1:
        return False
    actions = {
        rule.then if rule and rule.then != "forward" else "abstain" if is_below(own.confidence, floor) else "forward"
        for rule, own in zip(rules, outlooks, strict=True)
    }
    return len(actions) == 1


def is_below(confidence: float | None, floor: float | None) -> bool:
    return confidence is not None and floor is not None and confidence < floor


def _moved(policy: Policy, figures: Verdict, bounds: tuple[float, float] | None, reach: float, side: int) -> Verdict:
    """Side 0 is the worse."""
    entropy = figures.semantic_entropy
    if entropy is not None:
        # Answers that all differ have the entropy log(count), which grows with the count.
        growth = math.log(policy.sampling.max_samples + 1) / math.log(sum(m.count for m in figures.meanings))
        entropy = entropy - _ENTROPY_REACH * reach if side else entropy * growth + _ENTROPY_REACH * reach
    return figures.model_copy(
        update={
            "confidence": bounds[side] if bounds else None,
            "semantic_entropy": entropy,
            "fields": {pointer: around(value, 1.5 * reach)[side] for pointer, value in figures.fields.items()},
        }
    )
