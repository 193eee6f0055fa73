"""The estimators that a policy's `signals` can ask for, each a pure function of plain values."""

import math
from collections.abc import Collection, Sequence
from functools import cache
from itertools import combinations
from statistics import fmean

from guard.checks.protocol import Evidence
from guard.checks.samples.comparison import Comparison, Match
from guard.checks.samples.entropy import entropy
from guard.checks.samples.prose import ProseComparison
from guard.core.answer import Answer
from guard.language.markup import without_reasoning
from guard.language.words import tokens

# Nikitin et al.'s default.
_LENGTH_SCALE = 0.3
_MOST_CHARS = 4_000
_VOUCHES = 0.5


def estimators(requested: Collection[str], comparison: Comparison, evidence: Evidence) -> dict[str, float]:
    found = {}
    if "lexical_similarity" in requested and evidence.samples:
        found["lexical_similarity"] = lexical_similarity([evidence.answer, *evidence.samples])
    if not (isinstance(comparison, ProseComparison) and comparison.matches):
        return found  # The others need each answer to be one statement.
    if "semantic_density" in requested:
        kernel = [relation.closeness for relation in comparison.relations(served_only=True)[0][1:]]
        found["semantic_density"] = semantic_density(comparison.samples, kernel)
    if "graph_entropy" in requested:
        found["graph_entropy"] = soft_entropy([[r.entailment for r in row] for row in comparison.relations()])
    if "kernel_entropy" in requested:
        # An edge counts each direction: 1 for entailment, and a half for neutral.
        found["kernel_entropy"] = heat_kernel_entropy(
            [[2 * r.closeness for r in row] for row in comparison.relations()]
        )
    return found


def semantic_density(samples: Sequence[Answer], kernel: Sequence[float]) -> float:
    """Σ p K / Σ p over the samples, with K = 1 - P(contradiction) - P(neutral) / 2 (Qiu and Miikkulainen, 2024).

    Samples are drawn in proportion to p, so each counts once. Where all have token probabilities, each distinct one
    is weighted by exp(its mean log-probability) instead.
    """
    if not all(sample.logprobs for sample in samples):
        return fmean(kernel)
    distinct = {sample.text: (fmean(sample.logprobs or ()), k) for sample, k in zip(samples, kernel, strict=True)}
    means, values = zip(*distinct.values(), strict=True)
    return fmean(values, [math.exp(mean - max(means)) for mean in means])


def soft_entropy(similarity: Sequence[Sequence[float]]) -> float:
    """H = -mean_i log(mean_j W_ij). With W of only zeros and ones, it is the semantic entropy."""
    return fmean(math.log(1 / fmean(row)) for row in similarity)


def heat_kernel_entropy(weights: Sequence[Sequence[float]], t: float = _LENGTH_SCALE) -> float:
    """-Tr(K log K), where K = exp(-t L) for the Laplacian L = D - W, scaled to a diagonal of 1/N (Nikitin et al.)."""
    import numpy as np

    graph = np.array(weights)
    values, vectors = np.linalg.eigh(np.diag(graph.sum(axis=1)) - graph)
    heat = (vectors * np.exp(-t * values)) @ vectors.T
    scale = np.sqrt(heat.diagonal())
    return entropy(np.linalg.eigvalsh(heat / np.outer(scale, scale)).clip(0).tolist())


def lexical_similarity(answers: Sequence[Answer]) -> float:
    """The mean ROUGE-L over all pairs."""
    texts, once = [tokens(without_reasoning(answer.shown)[:_MOST_CHARS]) for answer in answers], cache(rouge_l)
    return fmean(once(*pair) for pair in combinations(texts, 2))


def rouge_l(first: Sequence[str], second: Sequence[str]) -> float:
    """F1 = 2 |longest common subsequence| / (|first| + |second|)."""
    places: dict[str, int] = {}
    for index, word in enumerate(first):
        places[word] = places.get(word, 0) | 1 << index
    # One row of the usual table as the bits of an integer: a bit is cleared where the subsequence grows.
    row = full = (1 << len(first)) - 1
    for word in second:
        matched = row & places.get(word, 0)
        row = ((row + matched) | (row - matched)) & full
    return 2 * (len(first) - row.bit_count()) / (len(first) + len(second)) if first or second else 1.0


def grounding(with_image: Sequence[Match], blanked: Sequence[Match], samples_wanted: bool) -> dict[str, float]:
    """How much more often the model gives this answer with the image than with a blank one. A guess gets 0 too."""
    if not blanked:
        return {}
    lift = fmean([match.overlap for match in with_image] or [1.0]) - fmean(match.overlap for match in blanked)
    # When the samples failed this is only the most that it could be, which can cast doubt and cannot vouch.
    return {} if samples_wanted and not with_image and lift >= _VOUCHES else {"grounding": max(0.0, lift)}
