"""Kernel language entropy (Nikitin et al., 2024), which needs no clusters."""

from collections.abc import Sequence

from guard.checks.evidence import Evidence
from guard.checks.samples.entropy import entropy

_LENGTH_SCALE = 0.3


def heat_kernel_entropy(weights: Sequence[Sequence[float]], t: float = _LENGTH_SCALE) -> float:
    """-Tr(K log K), where K = exp(-t L) for the graph's Laplacian L = D - W, scaled to a diagonal of 1/N."""
    import numpy as np

    graph = np.array(weights)
    values, vectors = np.linalg.eigh(np.diag(graph.sum(axis=1)) - graph)
    heat = (vectors * np.exp(-t * values)) @ vectors.T
    scale = np.sqrt(heat.diagonal())
    return entropy(np.linalg.eigvalsh(heat / np.outer(scale, scale)).clip(0).tolist())


def kernel_entropy(evidence: Evidence) -> dict[str, float]:
    """An edge counts each direction: 1 for entailment, and a half for neutral."""
    rows = [[2 * relation.closeness for relation in row] for row in evidence.relations()]
    return {"kernel_entropy": heat_kernel_entropy(rows)} if rows else {}
