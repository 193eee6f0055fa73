"""Finding an accepted answer in a sentence, by its words and figures."""

import re
from itertools import pairwise

from guard.language.figures import around_figures, unmatched
from guard.language.statement import Statement
from guard.language.words import STOP_WORDS, stem

_ASIDE = re.compile(r"\s*\([^()]*\)")
_SHORT_RANGE = re.compile(r"\b(\d\d)(\d\d) ?[–-] ?(\d\d)\b(?![-–/]\d)")
_QUALIFIERS = frozenset({"new", "north", "south", "east", "west"})
# Leaves room for two middle names.
_NAME_WORDS = 3


def forms(gold: str) -> list[Statement]:
    """An accepted answer as written, and without its brackets: "(Captain) Peter Townsend"."""
    written = spelt_out(gold.strip())
    return [Statement(text) for text in dict.fromkeys([written, _ASIDE.sub("", written).strip()]) if text]


def spelt_out(text: str) -> str:
    """The range "1632-53" becomes "1632 to 1653"."""
    return _SHORT_RANGE.sub(r"\1\2 to \1\3", text)


def mentions(said: Statement, gold: Statement, question: Statement) -> bool:
    """The sentence has every word and figure that the accepted answer adds to the question."""
    new = gold.words - question.words
    if not new:
        return _picks(said, gold, question)
    if gold.figures:
        if unmatched(gold.figures, said.figures):
            return False
        new = new & {stem(word) for word in around_figures(gold.tokens)}
        if not new and not unmatched(gold.figures, question.figures):
            return False
    if all(_has(said, word) for word in new):
        return not _is_another_name(said, gold, question)
    return _runs_together(said, gold) or _same_person(said, gold, question)


def resemblance(said: Statement, gold: Statement, question: Statement) -> float:
    """The share of what the accepted answer adds to the question that the sentence has."""
    words = gold.words - question.words
    return sum(_has(said, word) for word in words) / len(words) if words else 0.0


def _picks(said: Statement, gold: Statement, question: Statement) -> bool:
    """Naming an option of the question shows nothing, unless it takes the place of "which": "Paris is larger"."""
    subject, rest = said.tokens[: len(gold.tokens)], said.tokens[len(gold.tokens) :]
    restates = bool(rest) and rest[0] in {"is", "was", "are", "were", "has", "had"} and said.words <= question.words
    return bool(gold.words) and subject == gold.tokens and restates


def _is_another_name(said: Statement, gold: Statement, question: Statement) -> bool:
    """West Virginia is not Virginia, and neither of "John Adams and Will Smith" is John Smith."""
    if not gold.text.istitle() or not set(gold.tokens) <= set(said.tokens):
        return False
    if len(gold.tokens) == 1:
        before = {word for word, name in pairwise(("", *said.tokens)) if name == gold.tokens[0]}
        return all(word in _QUALIFIERS - question.words and word.title() in said.text for word in before)
    if len(gold.tokens) > 2 or gold.figures or gold.words & question.words:
        return False
    first, second = ([at for at, word in enumerate(said.tokens) if word == name] for name in gold.tokens)
    return all(abs(one - other) > _NAME_WORDS for one in first[:20] for other in second[:20])


def _has(said: Statement, word: str) -> bool:
    return word in said.words or any(_respells(word, other) for other in said.words)


def _respells(first: str, second: str) -> bool:
    """Mathew and Matthew, or colour and color; not Austria and Australia, nor Iran and Iraq."""
    if min(len(first), len(second)) < 4 or first[0] != second[0] or not (first + second).isalpha():
        return False
    return _skeleton(first) == _skeleton(second)


def _skeleton(word: str) -> str:
    for written, sounded in (("our", "or"), ("ph", "f"), ("z", "s"), ("y", "i"), ("k", "c"), ("ae", "e")):
        word = word.replace(written, sounded)
    return re.sub(r"(.)\1", r"\1", word)


def _runs_together(said: Statement, gold: Statement) -> bool:
    """The two differ in spaces and hyphens alone, as Spider-Man and Spiderman do."""
    whole = "".join(gold.tokens)
    starts = range(len(said.tokens)) if whole.isalpha() and len(whole) > 4 else ()
    return any("".join(said.tokens[start : start + size]) == whole for start in starts for size in (1, 2, 3))


def _same_person(said: Statement, gold: Statement, question: Statement) -> bool:
    """The surname, after a form of the first name: Johnny Crawford is John Ernest Crawford, and Joan is not."""
    names = gold.tokens
    if not 2 <= len(names) <= 4 or gold.figures or not gold.text.istitle() or set(names) & STOP_WORDS - {"s", "a", "i"}:
        return False
    if names[-1] not in said.tokens or stem(names[-1]) in question.words:
        return False
    at = said.tokens.index(names[-1])
    return any(_shortens(word, names[0]) for word in said.tokens[max(0, at - 2) : at])


def _shortens(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return short not in STOP_WORDS - {"s"} and long.startswith(short)
