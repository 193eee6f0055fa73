"""Which variations of a question are put to the model, and how the budget of answers is shared among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from guard.core.errors import InputError
from guard.core.images import blanked
from guard.offline.diagnosis.explanation import Variation
from guard.offline.diagnosis.paraphrases import reframings
from guard.offline.diagnosis.variations import Question

DEFAULT_ANSWERS = 60
FEWEST_ANSWERS, MOST_ANSWERS = 40, 400
FEWEST_A_TRIAL = 3
MOST_PARAPHRASES = 4
_MOST_GIVEN = 8
# Paraphrases and readings are tested together with their like. The others must each stand alone.
_WEIGHTS: dict[Variation, int] = {"original": 8, "paraphrase": 5, "reframing": 5, "reading": 6, "steps": 12, "blank": 8}


@dataclass(frozen=True)
class Scope:
    max_answers: int = DEFAULT_ANSWERS
    paraphrases: Sequence[str] = ()
    readings: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.max_answers, int) or not FEWEST_ANSWERS <= self.max_answers <= MOST_ANSWERS:
            raise InputError(f"The most answers to draw must be from {FEWEST_ANSWERS} to {MOST_ANSWERS}.")
        for name, texts in (("paraphrases", self.paraphrases), ("readings", self.readings)):
            if isinstance(texts, str) or not all(isinstance(text, str) and text.strip() for text in texts):
                raise InputError(f"The {name} must be a list of questions, none of them empty.")
            if len(texts) > _MOST_GIVEN:
                raise InputError(f"{len(texts)} {name} are more than the limit of {_MOST_GIVEN}. Keep fewer.")
        if len(set(self.readings)) == 1:
            raise InputError("One reading cannot be compared with anything. Give two or more, or none.")
        # Three are for the served answer and the two lists; and the question, its steps and its blank are trials too.
        trials = 3 + (len(self.paraphrases) or MOST_PARAPHRASES) + (len(self.readings) or 3)
        if (needed := 3 + FEWEST_A_TRIAL * trials) > self.max_answers:
            raise InputError(f"So many paraphrases and readings need at least {needed} answers. Allow more.")


@dataclass(frozen=True)
class Planned:
    variation: Variation
    question: str
    messages: Sequence[Mapping[str, Any]]


def trials(
    question: Question, paraphrases: Sequence[str], readings: Sequence[str], reframe: bool, embedded: bool
) -> list[Planned]:
    messages = question.prompt.messages
    framed = reframings(question.text)[: MOST_PARAPHRASES - len(paraphrases)] if reframe else []
    return [
        Planned("original", question.text, messages),
        *(Planned("paraphrase", text, question.reworded(text)) for text in paraphrases),
        *(Planned("reframing", text, question.reworded(text)) for text in framed),
        *(Planned("reading", text, question.reworded(text)) for text in readings if len(readings) > 1),
        *([Planned("blank", question.text, blanked(messages))] if question.prompt.shows_image else []),
        # The slowest comes last, so that a deadline costs only this one.
        Planned("steps", question.text, question.step_by_step(embedded)),
    ]


def shares(planned: Sequence[Planned], answers: int) -> list[int]:
    """In proportion to the weights, and never more than `answers` in all."""
    weights = [_WEIGHTS[trial.variation] - FEWEST_A_TRIAL for trial in planned]
    spare = answers - FEWEST_A_TRIAL * len(planned)
    counts = [FEWEST_A_TRIAL + spare * weight // sum(weights) for weight in weights]
    return [counts[0] + answers - sum(counts), *counts[1:]]
