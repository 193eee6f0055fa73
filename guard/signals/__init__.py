"""Figures about a served answer. A signal is one file, and one line here."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from guard.signals.agreement import agreement
from guard.signals.density import semantic_density
from guard.signals.evidence import Evidence
from guard.signals.fit_to_question import fit_to_question
from guard.signals.graph import graph_entropy
from guard.signals.grounding import grounding
from guard.signals.kernel import kernel_entropy
from guard.signals.lexical import lexical_similarity
from guard.signals.panel import panel
from guard.signals.perplexity import token_probabilities
from guard.signals.refusals import refusals
from guard.signals.traits import traits
from guard.signals.verbal import verbal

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
