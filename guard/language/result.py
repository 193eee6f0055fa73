"""The answer within an answer: the result of a derivation, or the sentence of a chatty reply that gives the fact."""

import re
from collections.abc import Sequence

from guard.core.claim import Claim
from guard.language.claims import Part, parts, yes_or_no
from guard.language.figures import figures, unmatched
from guard.language.gist import gist
from guard.language.locales.current import cached_by_language
from guard.language.locales.lexicon import cue, own_cue
from guard.language.markup import without_markup, without_reasoning
from guard.language.units import UNITS
from guard.language.words import content_words, specifics

_STATED = re.compile(
    r"\\boxed\{((?:[^{}]|\{[^{}]*\}){1,200})\}|^#### *(-?[$\d].{0,40})$"
    r"|\b(?:final answer(?: is)?|the answer is|answer(?=\W{0,3}:))[\s:*]+((?:[^.\n]|\.(?=\S)){1,120})",
    re.IGNORECASE | re.MULTILINE,
)
_ARITHMETIC = re.compile(r"\d[^\n=]{0,40}=[ $\\*(]*-?\d|\d ?(?:[+×*÷]|plus|minus|times|divided by) ?\$?\d")
_AMOUNT = re.compile(r"(?<![\w.])(-?[$€£]?-?\d+(?:[,.:/]\d+)*(?: (?:million|billion|thousand))?%?)(?: ?([a-zA-Z]+))?")
_CONCLUDES = re.compile(r"(?:so|therefore|thus|hence|in (?:short|conclusion|summary)|(?:this|that) means)\b,? ", re.I)
_CHECKS = re.compile(r"\W*(?:check|verif|to (?:check|verify)|we can (?:check|verify))|.*✓", re.IGNORECASE)


def is_derivation(answer: str, request: str) -> bool:
    """The answer works its way to a number."""
    body = without_reasoning(answer)
    if _ARITHMETIC.search(without_markup(body)) or "\\boxed" in body:
        return len(figures(body)) > 1
    given = figures(request[-1000:])
    asks = re.search(r"\bhow (?:m|long|old|far)", request.lower()) or own_cue("wants_figure").search(request[-1000:])
    sums = sum(figure.kind != "year" for figure in given) > 1 and asks
    return bool(sums) and len(figures(body)) > 1


def wants_figure(question: str) -> bool:
    return cue("wants_figure").search(question) is not None


def wants_specific(question: str) -> bool:
    """A figure or a name."""
    return wants_figure(question) or cue("wants_name").search(question) is not None


def wants_one_fact(question: str, claims: Sequence[Claim]) -> bool:
    """The question has one answer, such as a figure, a name, or a yes or no, so the rest of a reply is elaboration."""
    asks = wants_specific(question) or re.search(r"\bwhat\b(?! (?:are|were)\b)", question.lower())
    return bool(asks or yes_or_no(claims[0].text) or _STATED.search(claims[-1].text))


@cached_by_language
def result(answer: str, question: str, derived: bool) -> str:
    """`derived` says that the served answer is a derivation, so that each sample too is read for its number."""
    body = without_reasoning(answer)
    claims = [part for part in parts(body) if part.claims]
    stated = [next(filter(None, match.groups())) for match in _STATED.finditer(body)]
    if derived and (number := _number_in(gist(stated[-1], question) if stated else _outcome(claims), body, question)):
        return number
    if len(claims) < 2 and not (stated and "\\boxed" in body):
        alone = claims and len(claims[0].text) < len(body) / 2 and "```" not in body
        return gist(claims[0].text if alone else body, question)
    return gist(stated[-1] if stated else _answering(claims, question), question)


def _outcome(claims: list[Part]) -> str:
    """The part of a derivation that gives its result: the last number in bold, the conclusion, or the last number."""
    numbered = [claim for claim in claims if _AMOUNT.search(claim.text) and not _CHECKS.match(claim.text)]
    stressed = [re.sub(r"(?i)step \d+", "", claim.stressed) for claim in numbered]
    concluding = [claim.text for claim in numbered if _CONCLUDES.match(claim.text)]
    return ([text for text in stressed if _AMOUNT.search(text)] or concluding or [c.text for c in numbered] or [""])[-1]


def _number_in(text: str, body: str, question: str) -> str | None:
    text = re.sub(r"(?<=\d) (?:out )?of (?:the |her |his |their )?\$?\d[\d,.]*", "", text)  # "16 of the 28" is 16.
    amounts = list(_AMOUNT.finditer(text.rpartition("=")[2])) or list(_AMOUNT.finditer(text))
    if not amounts:
        return None
    worked_out = {match[1] for piece in body.split("=")[1:][-1:] if (match := _AMOUNT.search(piece))}
    given = figures(question)
    # Of several numbers, the result is the one that the last equation gave, or else the last that is new.
    best = max(reversed(amounts), key=lambda match: (match[1] in worked_out, bool(unmatched(figures(match[1]), given))))
    return best[0] if (best[2] or "").lower() in UNITS else best[1]


def _answering(claims: list[Part], question: str) -> str:
    asked = content_words(question)
    if verdicts := [claim.text for claim in claims[:3] if yes_or_no(claim.text)]:
        return verdicts[0]
    found = [claim for claim in claims if claim.words - asked] or claims
    if wants_figure(question):
        found = [claim for claim in found if unmatched(figures(claim.text), figures(question))] or found
    elif cue("wants_name").search(question):
        found = [claim for claim in found if specifics(claim.text) - asked] or found
    found = [claim for claim in found if content_words(claim.stressed) - asked] or found
    concluded = _CONCLUDES.match(found[-1].text)
    return found[-1].text[concluded.end() :] if concluded else found[0].text
