"""Figures about a served answer. A signal is one file, and one line here."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from guard.checks.evidence import Evidence
from guard.checks.perplexity import token_probabilities
from guard.checks.samples.agreement import agreement
from guard.checks.samples.density import semantic_density
from guard.checks.samples.fit_to_question import fit_to_question
from guard.checks.samples.graph import graph_entropy
from guard.checks.samples.grounding import grounding
from guard.checks.samples.kernel import kernel_entropy
from guard.checks.samples.lexical import lexical_similarity
from guard.checks.samples.panel import panel
from guard.checks.samples.refusals import refusals
from guard.checks.samples.traits import traits
from guard.checks.verbal import verbal

Signal: TypeAlias = Callable[[Evidence], Mapping[str, float]]
"""Returns its figures by name, and none where it has no evidence."""

SIGNALS: tuple[Signal, ...] = (agreement, fit_to_question, panel, refusals, token_probabilities, traits, verbal)
"""What confidence is worked out from."""

ON_REQUEST: dict[str, Signal] = {
    signal.__name__: signal
    for signal in (graph_entropy, grounding, kernel_entropy, lexical_similarity, semantic_density)
}

DOUBTS = frozenset(
    {"semantic_entropy", "likelihood_entropy", "graph_entropy", "kernel_entropy", "perplexity", "context_conflict"}
    | {"dissent", "refusal_rate", "misfit", "denial", "hedging", "figure", "question_length", "answer_length"}
    | {"underspecified", "readings_differ"}
)
"""The figures that are higher for wrong answers. All others are higher for right ones."""


def measure(evidence: Evidence, requested: Iterable[str] = ()) -> dict[str, float]:
    signals = (*SIGNALS, *(ON_REQUEST[name] for name in requested))
    return {name: value for signal in signals for name, value in signal(evidence).items()}
