"""What an answer puts forward: not what it denies, and not a row of guesses."""

import re
from collections.abc import Callable
from itertools import pairwise

from guard.language.figures import figures
from guard.language.markup import own_words
from guard.language.words import content_words, specifics, tokens

_CLAUSE = re.compile(
    r"(?<=[,;:(])\s*(?=\D)|\s(?=(?:but|although|though|whereas|while|because|rather than|instead of|[–—-]) )"
    r"|\s(?=(?:and|which|who) (?:\w+ )?(?:not|never) )",
    re.IGNORECASE,
)
_NEGATIONS = frozenset({"not", "never", "neither", "nor"})
_REJECTS = re.compile(
    r"^\W*(?:rather than|instead of|unlike)\b|\b(?:is|was|would be) (?:wrong|incorrect|a mistake)\W*$"
    r"|\b(?:mistakenly|wrongly|incorrectly|(?:mistaken|confused) (?:for|with))\b",
    re.IGNORECASE,
)
_ITEM = re.compile(r"[,;/]\s+|\n|\b(?:or|and|maybe|perhaps|possibly)\b|[:?]", re.IGNORECASE)
_GUESSING = re.compile(
    r"\b(?:either|(?:could|might|may) be|maybe|perhaps|possibly|possibilities|guess(?:es)?|one of (?:these|the fol))",
    re.IGNORECASE,
)
_ASKS_FOR_SEVERAL = re.compile(
    r"\b(?:are|were|do|have|list|names|all|some|two|three|four|five|who (?:sang|sings|plays|played)"
    r"|(?:what|which) (?:(?!is|was)\w+ ){0,2}(?!is|was|has|does)[a-z]+[^s\W]s)\b|^(?!is|was|has|does)\w+s\b",
    re.IGNORECASE,
)
_ALIAS = re.compile(r"\b(?:known as|also called|aka)\b", re.IGNORECASE)
_ITEM_WORDS = 4
# "Hollywood, Los Angeles, California, USA" is one place, so a plain list is guessing only past that length.
_RIVALS_IN_A_LIST = 4


def affirmed(sentence: str, quoted: str) -> str:
    """The sentence without its denied clauses. A negation that it repeats from `quoted` denies nothing."""
    repeated = set(pairwise((*tokens(quoted), "")))

    def denies(clause: str) -> bool:
        steps = pairwise((*tokens(own_words(clause)), ""))
        negated = any(a in _NEGATIONS and b not in {"only", "until"} and (a, b) not in repeated for a, b in steps)
        return negated or _REJECTS.search(clause) is not None

    clauses = _CLAUSE.split(sentence)
    kept = [clause for clause in clauses if not denies(clause)]
    return sentence if len(kept) == len(clauses) else " ".join(kept)


def guesses(answer: str, question: str, accepted: Callable[[str], bool]) -> bool:
    """The answer sets an accepted answer in a row with others, and chooses none of them."""
    asked = content_words(question)
    items = [item.strip() for item in _ITEM.split(re.sub(r"(?m)^\s*\d+[.)] |\([^()]*\)", "", answer))]
    items = [item for item in items if content_words(item) - asked]
    brief = [item for item in items if len(content_words(item) - asked) <= _ITEM_WORDS]
    right = [item for item in items if accepted(item)]
    # A whole clause about the accepted answer has chosen it.
    if not right or not set(right) <= set(brief) or _ASKS_FOR_SEVERAL.search(question) or _ALIAS.search(answer):
        return False
    # In "seven: India, China, ..." the names are no rivals of the number.
    alike = [item for item in brief if item not in right and bool(figures(item)) == bool(figures(right[0]))]
    rivals = sum(bool(specifics(item) - asked) or len(item.split()) == 1 for item in alike)
    offers_a_choice = re.search(r"\bor\b", answer) is not None
    if _GUESSING.search(answer):
        return rivals >= (1 if offers_a_choice else 2)
    if offers_a_choice:
        # One "or" in a sentence mostly brings another name for the same thing.
        return rivals >= (1 if len(answer.split()) <= 5 else 2) and len(brief) == len(items)
    return rivals >= _RIVALS_IN_A_LIST and rivals == len(items) - len(right) and len(right[0].split()) <= _ITEM_WORDS
