"""Semantic entropy: how far the answers' meanings scatter."""

import math
from collections.abc import Sequence
from statistics import fmean

from guard.checks.samples.comparison import Group
from guard.core.verdict import Meaning


def entropy(weights: Sequence[float]) -> float:
    """H = -Σ p log p in nats, where p is each weight's share of the whole."""
    total = math.fsum(weights)
    return math.fsum(weight / total * math.log(total / weight) for weight in weights if weight / total > 1e-300)


def likelihood_entropy(clusters: Sequence[Sequence[Sequence[float]]]) -> float:
    """Entropy with p(C) ∝ Σ over C's answers of exp(mean token log-probability)."""
    means = [[fmean(logprobs) for logprobs in answers] for answers in clusters]
    # Shifting by the largest keeps the sum from underflowing, and cancels in the shares.
    largest = max(mean for answers in means for mean in answers)
    return entropy([math.fsum(math.exp(mean - largest) for mean in answers) for answers in means])


def entropies(clusters: Sequence[Group]) -> dict[str, float]:
    if not clusters:
        return {}
    groups = [group.answers for group in clusters]
    figures = {"semantic_entropy": entropy([len(answers) for answers in groups])}
    if all(answer.logprobs for answers in groups for answer in answers):
        figures["likelihood_entropy"] = likelihood_entropy([[a.logprobs or () for a in answers] for answers in groups])
    return figures


def meanings_of(clusters: Sequence[Group]) -> tuple[Meaning, ...]:
    total = sum(len(group.answers) for group in clusters)
    return tuple(Meaning(text=text, count=len(answers), probability=len(answers) / total) for text, answers in clusters)
