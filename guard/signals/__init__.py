"""Figures about a served answer. A signal is one file, and one line here."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from guard.signals.agreement import agreement
from guard.signals.entropy import entropies
from guard.signals.evidence import Evidence
from guard.signals.fit_to_question import fit_to_question
from guard.signals.perplexity import token_probabilities
from guard.signals.refusals import refusals
from guard.signals.verbal import verbal

Signal: TypeAlias = Callable[[Evidence], Mapping[str, float]]
"""Returns its figures by name, and none where it has no evidence."""

SIGNALS: tuple[Signal, ...] = (
    agreement,
    entropies,
    fit_to_question,
    refusals,
    token_probabilities,
    verbal,
)


def measure(evidence: Evidence, signals: tuple[Signal, ...] = SIGNALS) -> dict[str, float]:
    return {name: value for signal in signals for name, value in signal(evidence).items()}
