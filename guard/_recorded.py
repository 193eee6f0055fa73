"""Answers that the caller already has, in the form in which the loop is sent drawn ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from pydantic import ValidationError

from guard._answer import Answer, Completion
from guard._errors import InputError
from guard._limits import MAX_ANSWER_CHARS, MAX_SAMPLES
from guard.sampling.pools import Drawn

AnswerLike: TypeAlias = str | Answer | Mapping[str, Any]
Panel: TypeAlias = Mapping[str, Sequence[AnswerLike]]


def recorded(samples: Sequence[AnswerLike], panel: Panel | None = None) -> Drawn:
    if not isinstance(panel, Mapping | None):
        raise InputError("The panel must map each model's name to a list of its answers.")
    theirs = tuple(_drawn(answers, f"answers of {name}") for name, answers in (panel or {}).items())
    if sum(drawn.asked for drawn in theirs) > MAX_SAMPLES:
        raise InputError(f"The panel has more than the limit of {MAX_SAMPLES} answers. Keep fewer.")
    return replace(_drawn(samples, "samples"), panel=theirs)


def first(drawn: Drawn, count: int) -> Drawn:
    """Recorded samples, as if no more than this many had been drawn."""
    return replace(drawn, completions=drawn.completions[:count], asked=min(count, drawn.asked))


def _drawn(answers: Sequence[AnswerLike], called: str) -> Drawn:
    if isinstance(answers, str | Mapping):
        raise InputError(f"The {called} must be a list of answers.")
    if len(answers) > MAX_SAMPLES:
        raise InputError(f"{len(answers):,} {called} are more than the limit of {MAX_SAMPLES}. Keep fewer.")
    return Drawn(tuple(Completion((as_answer(answer),)) for answer in answers), asked=len(answers))


def as_answer(given: AnswerLike) -> Answer:
    try:
        answer = Answer.model_validate(given)
    except ValidationError as error:
        raise InputError(
            f"An answer must be text, or a mapping with 'text' and, if known, 'finish_reason' and 'logprobs' "
            f"({error.errors()[0]['msg']})."
        ) from None
    if len(answer.shown) > MAX_ANSWER_CHARS:
        raise InputError(f"An answer of {len(answer.shown):,} characters is past the limit of {MAX_ANSWER_CHARS:,}.")
    return answer
