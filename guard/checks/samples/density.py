"""Semantic density (Qiu and Miikkulainen, 2024): how crowded the space of meanings is around the served answer."""

import math
from statistics import fmean

from guard.checks.evidence import Evidence


def semantic_density(evidence: Evidence) -> dict[str, float]:
    """Σ p K / Σ p over the samples, with the kernel K = 1 - P(contradiction) - P(neutral) / 2.

    Samples are drawn in proportion to p, so each counts once. Where all have token probabilities, each distinct one
    is weighted by exp(its mean log-probability) instead.
    """
    rows = evidence.relations(served_only=True)
    if not rows:
        return {}
    samples = [sample for sample in evidence.samples if not sample.tool_calls]
    kernel = [relation.closeness for relation in rows[0][1:]]
    if not all(sample.logprobs for sample in samples):
        return {"semantic_density": fmean(kernel)}
    distinct = {sample.text: (fmean(sample.logprobs or ()), k) for sample, k in zip(samples, kernel, strict=True)}
    means, values = zip(*distinct.values(), strict=True)
    return {"semantic_density": fmean(values, [math.exp(mean - max(means)) for mean in means])}
