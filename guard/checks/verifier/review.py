"""What a verifier said of an answer's claims, and reading that from its reply."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from guard.core.answer import Answer, Completion
from guard.core.claim import Claim
from guard.language.markup import without_reasoning

# Without documents it is asked for "true" or "false": one token each, whose probability is P(True).
_SPELLINGS = {"true": "confirmed", "false": "disputed", "unknown": "unconfirmed"}
_TRUE_OR_FALSE = re.compile(r'"standing"\s*:\s*"?(\w+)')
_MOST_QUOTES = 3


def _standing(given: Any) -> str:
    word = str(given).strip().lower().replace(" ", "_")
    return _SPELLINGS.get(word, word)


_Standing: TypeAlias = Annotated[
    Literal["confirmed", "disputed", "unconfirmed", "no_claim"], BeforeValidator(_standing)
]


class _Said(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    standing: _Standing
    probability: Annotated[float, Field(ge=0, le=1)]
    quotes: Annotated[tuple[str, ...], BeforeValidator(lambda own: [own] if isinstance(own, str) else own or ())] = ()

    @property
    def chance(self) -> float:
        """That the claim is true. A model may give how sure it is of its own verdict, as in "false, 0.95"."""
        if self.standing == "disputed":
            return min(self.probability, 1 - self.probability)
        return min(self.probability, 0.5) if self.standing == "unconfirmed" else self.probability


class Opinion(_Said):
    claim: str
    """Its text, and not its number, so that a record outlasts a change in how answers are split."""


class Review(BaseModel):
    """A record keeps one under `verifier`."""

    model_config = ConfigDict(frozen=True)

    model: str
    claims: tuple[Opinion, ...]
    answers_request: bool = True

    def opinion_of(self, claim: Claim, answer: Answer) -> Opinion | None:
        text = as_shown(claim, answer)
        return next((opinion for opinion in self.claims if opinion.claim == text), None)


class _Numbered(_Said):
    id: int


class _Reply(BaseModel):
    claims: list[_Numbered]
    answers_request: bool | None = None


def as_shown(claim: Claim, answer: Answer) -> str:
    return answer.text[claim.start : claim.end] if claim.pointer is None else f"{claim.pointer} {claim.text}"


def review_in(reply: Completion, model: str, claims: Sequence[Claim], answer: Answer) -> Review | None:
    """None unless the reply is whole, and speaks once to each claim."""
    text = without_reasoning(reply.answers[0].text) if reply.answers and not reply.answers[0].cut_off else ""
    try:
        given = _Reply.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        return None
    if sorted(own.id for own in given.claims) != list(range(1, len(claims) + 1)):
        return None
    by_token = _token_chances(reply.tokens)
    chances = by_token if len(by_token) == len(claims) else [None] * len(claims)
    opinions = (
        Opinion(
            claim=as_shown(claims[own.id - 1], answer),
            standing=own.standing,
            probability=own.probability if chance is None else chance,
            quotes=own.quotes[:_MOST_QUOTES],
        )
        for own, chance in zip(given.claims, chances, strict=True)
    )
    return Review(model=model, claims=tuple(opinions), answers_request=given.answers_request is not False)


def _token_chances(tokens: Sequence[tuple[str, float]]) -> list[float | None]:
    """For each standing in the reply, P(True) by the token that begins it; None where it is neither true nor false."""
    ends, found = list(accumulate(len(token) for token, _ in tokens)), list[float | None]()
    for standing in _TRUE_OR_FALSE.finditer("".join(token for token, _ in tokens)):
        chance = next(math.exp(own) for (_, own), end in zip(tokens, ends, strict=True) if end > standing.start(1))
        found.append({"true": chance, "false": min(chance, 1 - chance)}.get(standing[1].lower()))
    return found
