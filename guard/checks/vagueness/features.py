"""A request as the figures that the fitted models read."""

import math
import re
from itertools import pairwise

from guard.checks.vagueness.gaps import gaps
from guard.checks.vagueness.request import Request
from guard.checks.vagueness.vocabulary import is_particular, word_list
from guard.language.common_words import rarity
from guard.language.words import STOP_WORDS, stem

# What makes a search question likely to have several readings, though nothing in it dangles.
_SHAPES = {
    "when": r"^when\b",
    "who": r"^who\b",
    "where": r"^where\b",
    "what": r"^(?:what|which)\b",
    "how_many": r"^how (?:many|much|long)\b",
    "performer": r"\b(?:sings?|sang|plays|played|voices?d?|wrote)\b",
    "release": r"\b(?:come|came|coming) out|\b(?:released?|aired|start|begin|made|built)\b",
    "moving": r"\b(?:last|latest|new|next|current\w*|now|most)\b",
    "first": r"\b(?:first|original\w*)\b",
    "year": r"\b(?:1\d|20)\d\d\b",
    "kind": r"^(?:what|which) (?:type|kind|part)\b|\b(?:called|term|function|name|meaning)\b",
}


def features(request: Request) -> dict[str, float]:
    text, words = request.text, request.words
    holes = gaps(request)
    cues = {gap.cue for gap in holes}
    # A name or a number further on often fills a gap, as in "the war in Crimea".
    last = max((word.start() for word in request.names + request.numbers), default=-1)
    unfilled = {gap.cue for gap in holes if gap.end > last} if not request.gives_data else set()
    particulars = len(request.particulars)
    rarest = max((rarity(word[0]) for word in request.particulars), default=0.0)
    unanchored = not (request.names or request.gives_data)
    found = {
        "names": math.log1p(len(request.names)),
        "named": bool(request.names),
        "numbers": math.log1p(min(4, len(request.numbers))),
        "data": request.gives_data,
        "length": math.log1p(len(words)),
        "particulars": math.log1p(particulars),
        "no_particular": not particulars,
        "rarest": rarest,
        "rare_words": math.log1p(sum(rarity(word[0]) > 0.8 for word in request.particulars)),
        "rare_ending": rarity(words[-1]) if request.particulars and is_particular(words[-1]) else 0,
        "bare": unanchored * (1 - rarest) * (not request.numbers),
        "indefinite": any(word in {"a", "an"} for word in words),
        "ends_in_complement": re.search(r"\b(?:in|of|for|than|from|on|to|at|or|by) (?:an? |the )?[\w' -]+\W*$", text)
        is not None
        and (is_particular(words[-1]) or words[-1][0].isdigit()),
        "mine": re.search(r"\b(?:my|our)\b", text) is not None,
        "fragment": STOP_WORDS.isdisjoint(words) and len(words) < 3,
        "generic_how": re.search(r"^(?:why|how (?:do|does|can|to))\b", text) is not None,
        "unique": any(stem(word) in word_list("unique") for word in words),
        "no_cue": not cues,
        "cues": math.log1p(len(holes)),
        "the": "the" in words and unanchored,
        "ends_open": re.search(r"\b(?:the|my|this|that|these|those) \w+(?: \w+)?\W*$", text) is not None and unanchored,
        "own_case": re.search(r"\b(?:can|do|am|should|must) i\b", text) is not None and unanchored,
        "strong_cue, unanchored": unanchored
        and not cues.isdisjoint({"person", "thing", "pointing", "common_noun", "office"}),
        **_of_a_problem(request),
        **dict.fromkeys(cues, True),
        **{f"{cue}, unfilled": True for cue in unfilled},
        "unfilled": bool(unfilled),
        "unfilled, at the end": any(gap.cue in unfilled and gap.word and gap.end > len(text) - 3 for gap in holes),
        "unfilled, in a long request": bool(unfilled) and len(words) > 22,
        "addresses_us": re.search(r"\b(?:you|your)\b", text) is not None,
        "has_year": re.search(r"\b(?:1\d|20)\d\d\b", text) is not None,
        "cue, unanchored": bool(cues) * unanchored * (1 - rarest),
        **{f"shape: {name}": re.search(pattern, text) is not None for name, pattern in _SHAPES.items()},
    }
    return {name: float(value) for name, value in found.items() if value}


def word_features(request: Request) -> dict[str, float]:
    """Each word and pair of words, scaled down so that a fit leans on them less."""
    pairs = map(" ".join, pairwise(request.words))
    return {f"word: {phrase}": 0.6 for phrase in (*request.words, *pairs)}


def _of_a_problem(request: Request) -> dict[str, bool]:
    """A word problem may ask about something that its premises never mention, or break off."""
    *premises, question = re.split(r"(?<=[.,])\s*(?=\D)", request.text.rstrip(". "))
    if not (premises and request.numbers and len(request.words) > 15):
        return {}
    told = {stem(word) for word in re.findall(r"\w+", " ".join(premises))}
    counted = re.search(r"how many (?:more )?(\w+)", question)
    return {
        "problem": True,
        "problem, new noun": bool(counted and stem(counted[1]) not in told),
        "problem, breaks off": len(question.split()) < 4,
        "problem, one number": len(request.numbers) < 2,
        "problem, impossible number": re.search(r"(?<![\w.,:])(?:-\d|0\b(?![.,]\d))", request.text) is not None,
    }
