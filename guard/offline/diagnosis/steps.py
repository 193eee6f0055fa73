"""Asking for steps before the answer, and reading what they end in."""

import re

from guard.core.answer import Answer
from guard.language.claims import parts
from guard.language.markup import without_markup, without_reasoning

REQUEST = 'Think step by step. Then end with a line that reads "Final answer:" and gives the answer alone.'
TOKENS = 1024

# The likeliest first. Each may overlap the next of its kind, and the last one counts.
_MARKS = tuple(
    re.compile(rf"{mark}[\s:,]*(?=(.+))", re.IGNORECASE | re.MULTILINE)
    for mark in (r"\bfinal answer(?: is\b|\s*:)", r"(?:^|[.,] |\bso |\btherefore )(?:the answer is\b|answer:)")
)
_THEREFORE = re.compile(r"(?:so|therefore|thus|hence)\b,? ", re.IGNORECASE)


def conclusion(worked: Answer) -> Answer:
    return worked.model_copy(update={"text": _read(worked)[0]})


def states_conclusion(worked: Answer) -> bool:
    """Otherwise its last claim is taken for it, which may be an aside."""
    return _read(worked)[1]


def _read(worked: Answer) -> tuple[str, bool]:
    text = without_markup(without_reasoning(worked.text))
    for mark in _MARKS:
        if found := mark.findall(text):
            return found[-1], True
    claims = [part.text for part in parts(text) if part.claims] or [text]
    inferred = [claim[opening.end() :] for claim in claims if (opening := _THEREFORE.match(claim))]
    return (inferred or claims)[-1], bool(inferred) or len(claims) == 1
