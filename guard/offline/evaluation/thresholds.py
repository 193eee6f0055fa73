"""Which threshold to choose.

A threshold decides when sampling stops, and so moves the confidence itself. So each is replayed as a policy of
its own, which is also the policy that the user is given.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import yaml
from pydantic import BaseModel
from scipy.stats import binomtest

from guard.core.verdict import Verdict
from guard.policy.schema import Policy, Rule, When

_CANDIDATES = (0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)


class ThresholdScore(BaseModel):
    """The counts are of labelled answers that state something."""

    threshold: float
    claims: int
    forwarded: int
    wrong: int
    """Of those forwarded."""
    error_interval: tuple[float, float] | None
    """Clopper and Pearson's, at 95%."""
    right: int
    right_lost: int
    mean_samples: float

    @property
    def error(self) -> float | None:
        return self.wrong / self.forwarded if self.forwarded else None

    @property
    def wrong_withheld(self) -> int:
        return self.claims - self.right - self.wrong


class Recommendation(BaseModel):
    threshold: float
    why: str
    policy: str
    """YAML to paste."""


def threshold_of(policy: Policy) -> float:
    """The confidence below which its rules withhold every claim."""
    return max((_limit(rule) or 0.0 for rule in policy.rules if rule.then == "abstain"), default=0.0)


def variants(policy: Policy) -> dict[float, Policy]:
    own = threshold_of(policy)
    return {
        threshold: policy if threshold == own else policy.model_copy(update={"rules": _rules(policy, threshold)})
        for threshold in sorted({*_CANDIDATES, own})
    }


def score(threshold: float, judged: Sequence[tuple[Verdict, bool]]) -> ThresholdScore:
    claims = [((own.would or own.action) == "forward", right) for own, right in judged if own.kind == "claim"]
    forwarded, wrong = sum(passes for passes, _ in claims), claims.count((True, False))
    return ThresholdScore(
        threshold=threshold,
        claims=len(claims),
        forwarded=forwarded,
        wrong=wrong,
        error_interval=tuple(binomtest(wrong, forwarded).proportion_ci()) if forwarded else None,
        right=sum(right for _, right in claims),
        right_lost=claims.count((False, True)),
        mean_samples=sum(verdict.samples_used for verdict, _ in judged) / len(judged),
    )


def recommend(
    scores: Sequence[ThresholdScore], policy: Policy, base: Mapping[str, Any], max_error: float | None
) -> Recommendation | None:
    """`base` names the policy that the new one extends."""
    usable, own = [row for row in scores if row.error_interval], threshold_of(policy)
    if not usable:
        return None
    safe = [
        row for row in usable if max_error is not None and row.error_interval and row.error_interval[1] <= max_error
    ]
    if safe:
        best = max(safe, key=lambda row: (row.forwarded, -abs(row.threshold - own)))
        why = f"It forwards the most of those whose whole interval is within {100 * (max_error or 0):g}%."
    else:
        best = max(usable, key=lambda row: (row.wrong_withheld - row.right_lost, -abs(row.threshold - own)))
        why = "It does best if a wrong answer costs as much as a lost right one."
        if max_error is None:
            why += " To aim at an error rate instead, give --max-error."
        else:
            why = f"No threshold is shown to keep the error within {100 * max_error:g}% on these labels. {why}"
    rules = [rule.model_dump(mode="json", exclude_defaults=True) for rule in variants(policy)[best.threshold].rules]
    enforcing: dict[str, Any] = (
        {"mode": "enforce"} if policy.mode == "observe" and base["extends"] != "balanced" else {}
    )
    # A recorded request draws every sample, which is not what the rows count.
    enforcing |= {"records": False} if policy.records else {}
    data = {**base, **enforcing, **({"background": False} if policy.background else {}), "rules": rules}
    written = yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return Recommendation(threshold=best.threshold, why=why, policy=written)


def _limit(rule: Rule) -> float | None:
    """Of a rule that reads the confidence and nothing else."""
    return rule.when.confidence_below if rule.when == When(confidence_below=rule.when.confidence_below) else None


def _rules(policy: Policy, threshold: float) -> tuple[Rule, ...]:
    """The rule that withholds keeps its place and its message. Any that it would hide go."""
    own = next((rule for rule in policy.rules if rule.then == "abstain" and _limit(rule) is not None), None)
    moved = (own or Rule(name="disputed", then="abstain")).model_copy(update={"when": When(confidence_below=threshold)})
    place = next(
        (at for at, rule in enumerate(policy.rules) if rule is own or (not own and rule.then == "forward")),
        len(policy.rules),
    )
    later = [
        rule
        for rule in policy.rules[place:]
        if (limit := _limit(rule)) is None or (limit > threshold and rule.then != "abstain")
    ]
    return (*policy.rules[:place], *([moved] if threshold else []), *later)
