"""The answer within an answer: the result of a derivation, or the sentence of a chatty reply that gives the fact."""

import re
from collections.abc import Sequence

from guard.text.claims import Part, parts
from guard.text.figures import figures, unmatched
from guard.text.gist import gist
from guard.text.markup import without_reasoning
from guard.text.units import UNITS
from guard.text.words import content_words, specifics

_STATED = re.compile(
    r"\\boxed\{((?:[^{}]|\{[^{}]*\}){1,200})\}|^#### *(-?[$\d].{0,40})$"
    r"|\b(?:final answer(?: is)?|the answer is|answer(?=\W{0,3}:))[\s:*]+((?:[^.\n]|\.(?=\S)){1,120})",
    re.IGNORECASE | re.MULTILINE,
)
_ARITHMETIC = re.compile(r"\d[^\n=]{0,40}=[ $\\*(]*-?\d|\d ?(?:[+×*÷]|plus|minus|times|divided by) ?\$?\d")
_AMOUNT = re.compile(r"(?<![\w.])(-?[$€£]?-?\d+(?:[,.:/]\d+)*(?: (?:million|billion|thousand))?%?)(?: ?([a-zA-Z]+))?")
_CONCLUDES = re.compile(r"(?:so|therefore|thus|hence|in (?:short|conclusion|summary)|(?:this|that) means)\b,? ", re.I)
_WANTS_FIGURE = re.compile(
    r"^\W*when\b|\b(?:wh(?:at|ich) (?:year|date|day)|how (?:many|much|long|old|far|tall|high))\b"
)
_YES_OR_NO = re.compile(r"(?:yes|no)\b", re.IGNORECASE)
_WANTS_NAME = re.compile(r"\b(?:who|whom|where|which|name|capital|called)\b")


def is_derivation(answer: str, request: str) -> bool:
    """The answer works its way to a number."""
    body = without_reasoning(answer)
    if _ARITHMETIC.search(body) or "\\boxed" in body:
        return len(figures(body)) > 1
    given = figures(request[-1000:])
    sums = sum(figure.kind != "year" for figure in given) > 1 and re.search(
        r"\bhow (?:m|long|old|far)", request.lower()
    )
    return bool(sums) and len(figures(body)) > 1


def wants_one_fact(question: str, claims: Sequence[Part]) -> bool:
    """The question has one answer, such as a figure, a name, or a yes or no, so the rest of a reply is elaboration."""
    lower = question.lower()
    asks = _WANTS_FIGURE.search(lower) or _WANTS_NAME.search(lower) or re.search(r"\bwhat\b(?! (?:are|were)\b)", lower)
    return bool(asks or _YES_OR_NO.match(claims[0].text) or _STATED.search(claims[-1].text))


def result(answer: str, question: str, derived: bool) -> str:
    """`derived` says that the served answer is a derivation, so that each sample too is read for its number."""
    body = without_reasoning(answer)
    claims = [part.text for part in parts(body) if part.claims]
    stated = [next(filter(None, match.groups())) for match in _STATED.finditer(body)]
    if derived and (number := _final_number([gist(stated[-1], question)] if stated else claims, body, question)):
        return number
    if len(claims) < 2 and not (stated and "\\boxed" in body):
        return gist(body, question)
    return gist(stated[-1] if stated else _answering(claims, question), question)


def _final_number(claims: list[str], body: str, question: str) -> str | None:
    numbered = [text for text in claims if _AMOUNT.search(text)]
    if not numbered:
        return None
    last = next((text for text in reversed(numbered) if _CONCLUDES.match(text)), numbered[-1])
    last = re.sub(r"(?<=\d) (?:out )?of (?:the |her |his |their )?\$?\d[\d,.]*", "", last)  # "16 of the 28" is 16.
    amounts = list(_AMOUNT.finditer(last.rpartition("=")[2])) or list(_AMOUNT.finditer(last))
    worked_out = {match[1] for piece in body.split("=")[1:][-1:] if (match := _AMOUNT.search(piece))}
    given = figures(question)
    # Of several numbers, the result is the one that the last equation gave, or else the last that is new.
    best = max(reversed(amounts), key=lambda match: (match[1] in worked_out, bool(unmatched(figures(match[1]), given))))
    return best[0] if (best[2] or "").lower() in UNITS else best[1]


def _answering(claims: list[str], question: str) -> str:
    asked, lower = content_words(question), question.lower()
    if _YES_OR_NO.match(claims[0]):
        return claims[0]
    candidates = [text for text in claims if content_words(text) - asked] or claims
    if _WANTS_FIGURE.search(lower):
        candidates = [text for text in candidates if unmatched(figures(text), figures(question))] or candidates
    elif _WANTS_NAME.search(lower):
        candidates = [text for text in candidates if specifics(text) - asked] or candidates
    concluded = _CONCLUDES.match(candidates[-1])
    return candidates[-1][concluded.end() :] if concluded else candidates[0]
