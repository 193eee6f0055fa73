"""Answers that the caller already has, in the form in which the loop is sent drawn ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from pydantic import ValidationError

from guard.checks.vagueness.probe import ProbeResult
from guard.checks.verifier.review import Review
from guard.core.answer import Answer, Completion
from guard.core.errors import InputError
from guard.core.limits import MAX_ANSWER_CHARS, MAX_SAMPLES
from guard.language.prompt import Prompt
from guard.models.draws import Drawn
from guard.models.usable import answers_and_copies
from guard.policy.schema import Sampling
from guard.scoring.profile import Setup

AnswerLike: TypeAlias = str | Answer | Mapping[str, Any]
Panel: TypeAlias = Mapping[str, Sequence[AnswerLike]]


@dataclass(frozen=True)
class Recording:
    prompt: Prompt
    served: Answer
    samples: Sequence[AnswerLike]
    panel: Panel
    model: str | None = None
    temperature: float | None = None
    blank: Sequence[AnswerLike] = ()
    review: Review | None = None
    probed: ProbeResult | None = None

    def drawn(self, live: Sampling | None) -> tuple[Drawn, Setup]:
        """All the answers, or no more than a live call could draw; and the settings that this amounts to."""
        if not isinstance(self.panel, Mapping):
            raise InputError("The panel must map each model's name to a list of its answers.")
        own = _drawn(self.samples, "samples")
        theirs = [_drawn(answers, f"answers of {name}") for name, answers in self.panel.items()]
        if sum(drawn.asked for drawn in theirs) > MAX_SAMPLES:
            raise InputError(f"The panel has more than the limit of {MAX_SAMPLES} answers. Keep fewer.")
        if live:
            own, theirs = first(own, live.max_samples), [first(drawn, live.panel_samples) for drawn in theirs]
        setup = Setup(
            temperature=self.temperature,
            max_samples=own.asked,
            early_stop=bool(live and live.early_stop),
            max_rounds=live.max_rounds if live else None,
            panel=tuple(self.panel),
            panel_samples=max((drawn.asked for drawn in theirs), default=None),
        )
        return replace(own, parts=tuple(theirs), blank=_drawn(self.blank, "blank answers")), setup


def first(drawn: Drawn, count: int) -> Drawn:
    """Recorded samples, as if no more than this many had been drawn."""
    return replace(
        drawn, completions=drawn.completions[:count], asked=min(count, drawn.asked), final=count >= drawn.asked
    )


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


def independent_answers(drawn: Drawn, served: Completion) -> list[Answer | None]:
    """A record keeps no response ids, so a cached copy must become a null now, or it would count as agreement."""
    found = answers_and_copies(drawn, served)
    samples = [None if cached or len(answer.shown) > MAX_ANSWER_CHARS else answer for answer, cached in found]
    return [*samples, *[None] * drawn.asked][: drawn.asked]


def written(answer: Answer | None) -> dict[str, Any] | str | None:
    """As a record holds it."""
    if answer is None:
        return None
    known = answer.model_dump(mode="json", exclude_defaults=True)
    return known if len(known) > 1 else answer.text
