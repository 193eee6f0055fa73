"""Reading an answer into claims, and telling from its shape and from what was asked how it is to be judged."""

import re
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from guard.core.answer import Answer
from guard.core.claim import Claim
from guard.core.limits import MAX_CLAIMS
from guard.language.claims import has_code, labels, parts
from guard.language.fields import calls_of, value_claims
from guard.language.figures import figures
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

BY_SENTENCE = frozenset({"account", "open"})

# Below this share of sentences with a new name or number, an answer explains more than it recounts.
_FACTUAL_SHARE = 0.4
_BARE_WORDS = 3
_PHRASE_WORDS = 12
_CONVERSES = re.compile(r"(?:^|[a-z,] )I\b|\b(?:[Yy]our?|[Ww]e)\b|^(?:Try|Start|Consider|Use)\b|[!?]$")


@dataclass(frozen=True)
class Outline:
    form: Form
    claims: tuple[Claim, ...]
    """Of sentences, no more than the limit."""
    sentences: tuple[tuple[int, int], ...] = ()
    """Where each starts and ends, also those that claim nothing."""
    unread_from: int | None = None
    labels: tuple[Claim, ...] = ()

    @property
    def with_labels(self) -> tuple[Claim, ...]:
        return tuple(sorted((*self.claims, *self.labels), key=lambda claim: claim.start))

    @property
    def judged_by_sentence(self) -> bool:
        """Not so for one statement, nor for a derivation, whose steps may differ freely."""
        return len(self.claims) > (1 if self.form == "result" else 0) and self.form in {"result", *BY_SENTENCE}

    @classmethod
    def of(cls, answer: Answer, prompt: Prompt) -> Self:
        if calls := calls_of(answer):
            return cls("structure", value_claims(calls))
        sentences = parts(answer.text)
        claiming = [part for part in sentences if part.claims]
        claims = tuple(
            Claim(part.text, part.start, part.end, prompt.lacks(specifics(part.text))) for part in claiming[:MAX_CLAIMS]
        )
        unread_from = claiming[MAX_CLAIMS].start if len(claiming) > MAX_CLAIMS else None
        # A heading has no verb for the samples to confirm, and may name what the user's catalogue lacks.
        named = [
            Claim(part.text, part.start, part.end, specific=True, is_label=True)
            for part in (*labels(answer.text), *(part for part in sentences if not part.claims))
            if prompt.lacks(specifics(part.text))
        ]
        spans = tuple((part.start, part.end) for part in sentences)
        return cls(_form(answer.text, prompt, claims), claims, spans, unread_from, tuple(named[:MAX_CLAIMS]))


def _form(text: str, prompt: Prompt, claims: tuple[Claim, ...]) -> Form:
    specific = [claim for claim in claims if claim.specific]
    if has_code(text) and not (prompt.purpose == "fact" and specific):
        return "open"
    if (prompt.purpose == "fact" or figures(prompt.question)) and is_derivation(text, prompt.request):
        return "derivation"
    factual = len(specific) >= _FACTUAL_SHARE * len(claims)
    if prompt.purpose == "task":
        # The request may have been misread, so a bare figure is still judged as one.
        return "result" if len(text.split()) <= _BARE_WORDS and figures(text) else "open"
    if prompt.purpose == "talk" and not _informs(text, claims):
        return "open"
    if prompt.purpose == "account" and len(claims) > 1:
        return "account" if factual else "open"
    return "account" if factual and len(claims) > 2 and not wants_one_fact(prompt.question, claims) else "result"


def _informs(text: str, claims: tuple[Claim, ...]) -> bool:
    """The reply reads as an answer to a question: a bare phrase, or a new name or number put impersonally."""
    words = len(text.split())
    if words <= _BARE_WORDS or (words <= _PHRASE_WORDS and text.rstrip()[-1:].isalnum()):
        return True
    opening = claims[:2]
    return any(claim.specific for claim in opening) and not any(_CONVERSES.search(claim.text) for claim in opening)
