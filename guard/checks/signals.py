"""The names of the figures in a verdict's `signals`."""

from typing import get_args

from guard.policy.schema import Estimator

ON_REQUEST: tuple[str, ...] = get_args(Estimator)

DOUBTS = frozenset(
    {"semantic_entropy", "likelihood_entropy", "graph_entropy", "kernel_entropy", "perplexity", "context_conflict"}
    | {"dissent", "refusal_rate", "misfit", "denial", "hedging", "figure", "question_length", "answer_length"}
    | {"underspecified", "readings_differ"}
)
"""The figures that are higher for wrong answers. All others are higher for right ones."""
