"""Entropy over a soft similarity graph, in which an answer may be close to several meanings."""

import math
from collections.abc import Sequence
from statistics import fmean

from guard.checks.evidence import Evidence


def soft_entropy(similarity: Sequence[Sequence[float]]) -> float:
    """H = -mean_i log(mean_j W_ij). With W of only zeros and ones, it is the semantic entropy."""
    return fmean(math.log(1 / fmean(row)) for row in similarity)


def graph_entropy(evidence: Evidence) -> dict[str, float]:
    """W is the mean probability of entailment, over both directions."""
    rows = [[relation.entailment for relation in row] for row in evidence.relations()]
    return {"graph_entropy": soft_entropy(rows)} if rows else {}
