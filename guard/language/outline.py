"""Reading an answer into claims, and telling from its shape and from what was asked how it is to be judged."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

from guard.core.answer import Answer
from guard.core.claim import Claim
from guard.core.limits import MAX_CLAIMS
from guard.language.claims import has_code, labels, yes_or_no
from guard.language.facts import with_facts
from guard.language.fields import calls_of, value_claims
from guard.language.figures import figures
from guard.language.identifiers import identifiers, mentions
from guard.language.kind import partly_declines
from guard.language.locales.breaks import QUESTION_MARKS, word_count
from guard.language.locales.current import ENGLISH, language
from guard.language.locales.lexicon import own_cue
from guard.language.prompt import Prompt
from guard.language.result import is_derivation, result, wants_one_fact, wants_specific
from guard.language.words import NEGATIONS, content_words, specifics, word_overlap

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
# A longer reply is no answer with a few remarks, whatever was asked.
_CHATTY_CLAIMS = 5
_PHRASE_WORDS = 12
_EXPLAINING_WORDS = 40
_SHORT_REQUEST = 80
_ECHOED = 0.5
_ASKS_WHETHER = re.compile(r"(?:is|are|was|were|do|does|did|can|will|has|have) (?!you\b)", re.IGNORECASE)
_ANNOUNCES = re.compile(
    r"(?:^(?:\w+(?: \w+)?[,!.—–-] ?)?(?:(?:now|first|next),? )?"
    r"(?:\w+ing|on it|(?:one|just a|give me a) (?:moment|sec\w*))"
    r"|(?:^(?:\w+(?: \w+)?[,!.—–-] ?)?|[,;] (?:so |and )?)(?:(?:now|first|next),? )?"
    r"(?:I(?:['’]ll| will| need to|['’]m (?:going to|\w+ing)| am \w+ing)|let(?: me|['’]s)))\b(?!.*\bI['’]ve\b).*",
    re.IGNORECASE,
)
_CONVERSES = re.compile(r"(?:^|[a-z,] )I\b|\b(?:[Yy]our?|[Ww]e)\b|^(?:Try|Start|Consider|Use)\b|[!?！？؟]$")


@dataclass(frozen=True)
class Outline:
    form: Form
    claims: tuple[Claim, ...]
    """Of sentences, no more than the limit."""
    sentences: tuple[tuple[int, int], ...] = ()
    """Where each starts and ends, also those that claim nothing."""
    unread_from: int | None = None
    labels: tuple[Claim, ...] = ()
    identifiers: tuple[Claim, ...] = ()
    """Those that the conversation did not supply."""

    @property
    def all_claims(self) -> tuple[Claim, ...]:
        return tuple(sorted((*self.claims, *self.labels, *self.identifiers), key=lambda claim: claim.start))

    @property
    def judged_by_sentence(self) -> bool:
        """Not so for one statement, nor for a derivation, whose steps may differ freely."""
        return len(self.claims) > 1 if self.form == "result" else self.form in BY_SENTENCE

    @classmethod
    def of(cls, answer: Answer, prompt: Prompt) -> Self:
        calls = calls_of(answer)
        if calls and not answer.tool_calls:
            return cls("structure", value_claims(calls))
        sentences = with_facts(answer.text, bool(prompt.sources.documents))
        # Beside a call, what the model is about to do is no claim.
        said = (replace(part, text=_ANNOUNCES.sub("", part.text)) if calls else part for part in sentences)
        claiming = [part for part in said if part.claims and part.text]
        claims = tuple(
            Claim(
                part.text,
                part.start,
                part.end,
                any(prompt.lacks(specifics(fact.text)) for fact in part.facts),
                facts=part.facts,
            )
            for part in claiming[:MAX_CLAIMS]
        )
        unread_from = claiming[MAX_CLAIMS].start if len(claiming) > MAX_CLAIMS else None
        # A heading has no verb for the samples to confirm, and may name what the user's catalogue lacks.
        named = [
            Claim(part.text, part.start, part.end, specific=True, is_label=True)
            for part in (*labels(answer.text), *(part for part in sentences if not part.claims))
            if prompt.lacks(specifics(part.text))
        ]
        spans = tuple((part.start, part.end) for part in sentences)
        if calls:
            return cls("structure", (*value_claims(calls), *claims), spans, unread_from)
        new = tuple(own for own in identifiers(answer.text) if not mentions(prompt.told, own))
        return cls(_form(answer.text, prompt, claims), claims, spans, unread_from, tuple(named[:MAX_CLAIMS]), new)


def main_claim(claims: Sequence[Claim], answer: Answer, prompt: Prompt, form: Form) -> Claim:
    """The one that answers the question."""
    point = content_words(result(answer.text, prompt.question, form == "derivation"))
    return max(claims, key=lambda claim: word_overlap(point, content_words(claim.text)))


def _form(text: str, prompt: Prompt, claims: tuple[Claim, ...]) -> Form:
    specific, words = [claim for claim in claims if claim.specific], word_count(text)
    if prompt.sources.documents and partly_declines(text):
        return "open"  # The documents check what it says beside that, and samples that decline agree with it.
    if has_code(text) and not (prompt.purpose == "fact" and specific):
        return "open"
    if claims and yes_or_no(claims[0].text) and len(claims) <= _CHATTY_CLAIMS:
        return "result"
    # The request may have been misread, so a brief reply is passed over only if it plainly states no single fact.
    states_a_fact = words <= _PHRASE_WORDS and (figures(text) or _asks_whether(prompt.question, text))
    if states_a_fact and not is_derivation(text, prompt.request) and len(prompt.request) <= _SHORT_REQUEST:
        return "result"
    if prompt.purpose == "open" and (words > _PHRASE_WORDS or prompt.is_surely_open):
        return "open"
    # A long estimate from no given figure has many sound routes, and they end in different numbers.
    worked_out = figures(prompt.request[-1000:]) or (prompt.purpose == "fact" and len(claims) <= 2 * _CHATTY_CLAIMS)
    if worked_out and prompt.purpose != "account" and is_derivation(text, prompt.request):
        return "derivation"
    if prompt.purpose in {"open", "unclear"} and not _informs(text, claims):
        return "open"
    if len(claims) > _CHATTY_CLAIMS or (prompt.purpose == "account" and len(claims) > 1):
        return "account"
    if words > _EXPLAINING_WORDS and len(claims) > 1 and not (claims[0].specific or wants_specific(prompt.question)):
        return "account"
    factual = len(specific) >= _FACTUAL_SHARE * len(claims)
    return "account" if factual and len(claims) > 2 and not wants_one_fact(prompt.question, claims) else "result"


def _asks_whether(question: str, reply: str) -> bool:
    """Many languages ask that with no word to show it, and answer by repeating the question's own words."""
    if language() == ENGLISH:
        return _ASKS_WHETHER.match(question) is not None
    echoes = word_overlap(content_words(reply) - NEGATIONS, content_words(question)) >= _ECHOED
    return question.endswith(QUESTION_MARKS) and (echoes or own_cue("asks_whether").search(question) is not None)


def _informs(text: str, claims: tuple[Claim, ...]) -> bool:
    """The reply reads as an answer to a question: a bare phrase, or a new name or number put impersonally."""
    words = word_count(text)
    if words <= _BARE_WORDS or (words <= _PHRASE_WORDS and (text.rstrip()[-1:].isalnum() or language() != ENGLISH)):
        return True
    opening = claims[:2]
    return any(claim.specific for claim in opening) and not any(_CONVERSES.search(claim.text) for claim in opening)
