"""How an answer is to be judged, from its own shape and from what was asked."""

import re
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from guard.core.answer import Answer
from guard.core.limits import MAX_CLAIMS
from guard.language.claims import Part, has_code, parts
from guard.language.figures import figures
from guard.language.markup import json_of
from guard.language.prompt import Prompt
from guard.language.result import is_derivation, wants_one_fact
from guard.language.words import specifics

Form: TypeAlias = Literal["structure", "derivation", "result", "account", "open"]
"""
structure   JSON or tool calls, judged value by value
derivation  judged by the number that it ends in
result      judged by the sentence that answers the question
account     several facts, each of which the samples should bear out
open        advice, a rewrite, an explanation: samples differ without being wrong, so only a dispute counts
"""

# Below this share of sentences with a new name or number, an answer explains more than it recounts.
_FACTUAL_SHARE = 0.4
_BARE_WORDS = 3
_PHRASE_WORDS = 12
_CONVERSES = re.compile(r"(?:^|[a-z,] )I\b|\b(?:[Yy]our?|[Ww]e)\b|^(?:Try|Start|Consider|Use)\b|[!?]$")


@dataclass(frozen=True)
class Outline:
    form: Form
    sentences: tuple[Part, ...] = ()
    claims: tuple[Part, ...] = ()
    """The sentences that claim something, as far as the limit."""
    specific: frozenset[Part] = frozenset()
    """The claims that bring a name or a number which the prompt did not."""
    unread_from: int | None = None

    @classmethod
    def of(cls, answer: Answer, prompt: Prompt) -> Self:
        if answer.tool_calls or json_of(answer.text) is not None:
            return cls("structure")
        sentences = tuple(parts(answer.text))
        claims = tuple(part for part in sentences if part.claims)
        unread_from = claims[MAX_CLAIMS].start if len(claims) > MAX_CLAIMS else None
        claims = claims[:MAX_CLAIMS]
        specific = frozenset(claim for claim in claims if prompt.lacks(specifics(claim.text)))
        return cls(_form(answer.text, prompt, claims, specific), sentences, claims, specific, unread_from)


def _form(text: str, prompt: Prompt, claims: tuple[Part, ...], specific: frozenset[Part]) -> Form:
    if has_code(text) and not (prompt.purpose == "fact" and specific):
        return "open"
    if (prompt.purpose == "fact" or figures(prompt.question)) and is_derivation(text, prompt.request):
        return "derivation"
    factual = len(specific) >= _FACTUAL_SHARE * len(claims)
    if prompt.purpose == "task":
        # The request may have been misread, so a bare figure is still judged as one.
        return "result" if len(text.split()) <= _BARE_WORDS and figures(text) else "open"
    if prompt.purpose == "talk" and not _informs(text, claims, specific):
        return "open"
    if prompt.purpose == "account" and len(claims) > 1:
        return "account" if factual else "open"
    return "account" if factual and len(claims) > 2 and not wants_one_fact(prompt.question, claims) else "result"


def _informs(text: str, claims: tuple[Part, ...], specific: frozenset[Part]) -> bool:
    """The reply reads as an answer to a question: a bare phrase, or a new name or number put impersonally."""
    words = len(text.split())
    if words <= _BARE_WORDS or (words <= _PHRASE_WORDS and text.rstrip()[-1:].isalnum()):
        return True
    opening = claims[:2]
    return not specific.isdisjoint(opening) and not any(_CONVERSES.search(claim.text) for claim in opening)
