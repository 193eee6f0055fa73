"""The pairs that wording and figures settle, among them those that small NLI models get wrong."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from guard.language.claims import yes_or_no
from guard.language.dates import dates_agree, to_the_year
from guard.language.figures import Figure, around_figures, conflict, unmatched
from guard.language.locales.current import ENGLISH, language
from guard.language.locales.lexicon import cue
from guard.language.spelling import romanised
from guard.language.statement import Statement
from guard.language.words import STOP_WORDS, content_words, specifics, stem_of, stemmed

# Exchanging the two sides of these changes nothing.
_SYMMETRIC = frozenset(
    {"and", "or", "nor", "=", "+", "*", "x", "plus", "times", "equals", "vs", "versus"}
    | {"married", "met", "borders", "aka", "known", "called"}
)
_COPULAS = frozenset({"is", "was", "are", "were"})
_DENYING = frozenset({"not", "never", "do", "does", "did", "i", "think", "believe", "it", "that", *_COPULAS})
_LONGEST_SWAP = 24


def same_by_wording(first: Statement, second: Statement, question: Statement) -> bool | None:
    """True or False where the wording leaves no doubt, and None where the judge must read the pair."""
    if first.key == second.key:
        return True
    if first.figures and second.figures:
        if conflict(first.figures, second.figures, question.figures):
            return False
        if _same_but_for_units(first, second) or _same_but_for_finer_dates(first, second, question):
            return True
    ours, theirs = yes_or_no(first.text), yes_or_no(second.text)
    if ours and theirs and cue("asks_whether").search(question.text):
        return ours == theirs
    left, right = _differing(first.tokens, second.tokens)
    if _abbreviates(left, right, first.text) or _abbreviates(right, left, second.text):
        return True
    if set(_telling([*left, *right])) <= _DENYING and ("not" in left or "never" in left) != (
        "not" in right or "never" in right
    ):
        return False
    if _are_names([*left, *right], f"{first.text} {second.text}") and len(left) == len(right):
        if all(romanised(one) == romanised(other) for one, other in zip(left, right, strict=True)):
            return True
        if _are_rival_names(left, right):
            return False
    # Elsewhere, endings and particles may tell who does what.
    if language() == ENGLISH and "," not in first.text + second.text and _swaps_roles(left, right):
        return False
    return None


def _same_but_for_units(first: Statement, second: Statement) -> bool:
    if unmatched(first.figures, second.figures) or unmatched(second.figures, first.figures):
        return False
    # "1500 BC" is not "1500", and in "5 mg a day" the day is no unit of the five.
    kinds = sorted(map(_kind, first.figures))
    if kinds != sorted(map(_kind, second.figures)):
        return False
    # Two figures of a kind have an order, which matters: a score of 3-1 is not 1-3.
    if len(set(kinds)) < len(kinds):
        repeats = any(sum(word[-1].isdigit() for word in one.tokens) > len(kinds) for one in (first, second))
        if repeats or not all(map(Figure.matches, first.figures, second.figures)):
            return False
    return around_figures(first.tokens) == around_figures(second.tokens)


def _kind(figure: Figure) -> tuple[str, bool]:
    return "number" if figure.kind == "year" else figure.kind, figure.span is not None


def _same_but_for_finer_dates(first: Statement, second: Statement, question: Statement) -> bool:
    """ "28 January 1813" and "1813" are one fact, unless the question is about the month or the day."""
    if not dates_agree(first.tokens, second.tokens) or {"month", "day"} & question.words:
        return False
    first, second = Statement(to_the_year(first.tokens)), Statement(to_the_year(second.tokens))
    return bool(unmatched(first.figures, question.figures)) and _same_but_for_units(first, second)


def _differing(first: Sequence[str], second: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """Both without the words that they start and end with in common."""
    shorter = min(len(first), len(second))
    head = next((i for i in range(shorter) if first[i] != second[i]), shorter)
    tail = next((i for i in range(shorter - head) if first[-1 - i] != second[-1 - i]), shorter - head)
    return first[head : len(first) - tail], second[head : len(second) - tail]


def _abbreviates(short: Sequence[str], long: Sequence[str], written: str) -> bool:
    """One side is the other's initials, in capitals. One letter may come from inside a word, as in DNA."""
    short, long = ([word for word in side if word not in {"a", "an", "of", "and", "for"}] for side in (short, long))
    if len(short) != 1 or len(long) < 2 or short[0].upper() not in written.replace(".", ""):
        return False
    if short[0] in STOP_WORDS - {"us", "who", "it"} or short[0] in {"no", "yes", "not"}:
        return False
    initials = "".join(word[0] for word in long)
    return short[0] == initials or any(
        short[0] == initials[: index + 1] + letter + initials[index + 1 :]
        for index, word in enumerate(long)
        for letter in word[1:]
    )


def _telling(words: Sequence[str]) -> Sequence[str]:
    """A negation changes the small words around it, which `_DENYING` lists for English alone."""
    return words if language() == ENGLISH else stemmed(words)


def _are_names(words: Sequence[str], written: str) -> bool:
    capitalised = [word for word in re.findall(r"\w+", written) if word[0].isupper()]
    if language() == ENGLISH:
        return bool(words) and set(words) <= set(map(str.casefold, capitalised)) - STOP_WORDS
    names = specifics(written) | content_words(" ".join(capitalised))
    return bool(words) and all(stem_of(word) in names for word in words)


def _are_rival_names(left: Sequence[str], right: Sequence[str]) -> bool:
    """One name stands for another that only looks like it: Celebrex and Celexa, but not Matt and Matthew."""
    if len(left) != 1 or left[0][:-1] in right[0] or right[0][:-1] in left[0] or stem_of(left[0]) == stem_of(right[0]):
        return False
    return SequenceMatcher(None, left[0][:40], right[0][:40]).ratio() >= 0.6


def _swaps_roles(left: Sequence[str], right: Sequence[str]) -> bool:
    """One reads "X does Y" where the other reads "Y does X"."""
    if len(left) > _LONGEST_SWAP or sorted(left) != sorted(right):
        return False
    links = [
        left[start:end]
        for start in range(1, len(left))
        for end in range(start, len(left))
        if (*left[end:], *left[start:end], *left[:start]) == tuple(right)
    ]
    # An empty link is a phrase that moved; "A is B" and "A and B" read the same both ways.
    return bool(links) and not any(set(link) <= _COPULAS or set(link) & _SYMMETRIC for link in links)
