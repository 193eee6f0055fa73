"""Finding the part of a text that speaks to a sentence, and what the wording alone says about the two."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from guard.core.lazy import lazy
from guard.language.locales.breaks import HAN, HANGUL
from guard.language.locales.current import ENGLISH, language
from guard.language.statement import Statement
from guard.language.words import specifics, stemmed

# A run-on line, or a table without full stops, is cut so that no passage overflows the judge.
_LONGEST_WORDS = 70
_OVERLAP_WORDS = 15
# Words that start alike for this many letters are taken as forms of one: "Arizona" and "Arizonans".
_ROOT = 6
_SHORT_CLAIM = 6
_IDEOGRAPHS, _SYLLABLES = re.compile(f"[{HAN}]+"), re.compile(f"[{HANGUL}]{{2}}")


class Passages:
    """A text's sentences, indexed by their words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.statements = [Statement(piece) for text in dict.fromkeys(texts) for piece in _pieces(text)]
        self._postings: dict[str, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.statements):
            for word in statement.words:
                self._postings[word].append(index)
        self.words = frozenset(self._postings)

    @lazy
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pair for statement in self.statements for pair in word_pairs(statement))

    def lacking(self, words: frozenset[str]) -> frozenset[str]:
        """The words that the text has in no form: not with another ending, nor spelt out from their initials."""
        return frozenset(word for word in words - self.words if not self._has_a_form_of(word))

    def _has_a_form_of(self, word: str) -> bool:
        if language() != ENGLISH and _IDEOGRAPHS.fullmatch(word):  # Two texts may break a word differently.
            return self._characters.issuperset(word)
        return is_a_word(word) and opening_of(word, _ROOT) in self._roots

    @lazy
    def _characters(self) -> frozenset[str]:
        return frozenset("".join(self.words))

    @lazy
    def _roots(self) -> frozenset[str]:
        spelt_out = (initials(statement.text) for statement in self.statements)
        return frozenset(opening_of(word, _ROOT) for word in self.words).union(*spelt_out)

    def closest(self, words: frozenset[str], most: int) -> Statement:
        """Up to `most` sentences that together hold the most of these words, rare ones first. Empty if none does."""
        return Statement(" ".join(self.statements[index].text for index in sorted(self._best(words, most))))

    def _best(self, words: frozenset[str], most: int) -> list[int]:
        chosen: list[int] = []
        wanted = words & self.words
        for _ in range(most):
            gain: dict[int, float] = defaultdict(float)
            for word in sorted(wanted):
                for index in self._postings[word]:
                    gain[index] += 1 + math.log(len(self.statements) / len(self._postings[word])) / 4
            if not gain:
                break
            best = max(gain, key=lambda index: (round(gain[index], 6), -len(self.statements[index].words), -index))
            # One stray word is no reason to add a far sentence; it may be the very name that was put in wrongly.
            adjoins = len(words) <= _SHORT_CLAIM and any(abs(best - index) == 1 for index in chosen)
            if chosen and len(wanted & self.statements[best].words) < 2 and not adjoins:
                break
            chosen.append(best)
            wanted -= self.statements[best].words
        return chosen


def is_a_word(token: str) -> bool:
    """Not a number or a sign. In Indic scripts a vowel is no letter to Python."""
    return token.isalpha() or (token[0].isalpha() and not token.isascii())


def opening_of(word: str, letters: int) -> str:
    """A Korean character is a whole syllable."""
    return word[:letters] if word.isascii() or not _SYLLABLES.match(word) else word[:2]


def initials(text: str) -> dict[str, str]:
    """Each run of capitalised words, and each stretch of one, by its initials: "ny" and "nyc" for New York City."""
    runs = [run.split()[:8] for run in re.findall(r"[A-Z][a-z]+(?: (?:of |for |and )?[A-Z][a-z]+)+", text)]
    names = [[word for word in run if word[0].isupper()] for run in runs]
    stretches = [name[a:b] for name in names for a in range(len(name)) for b in range(a + 2, len(name) + 1)]
    return {"".join(word[0] for word in words).lower(): " ".join(words) for words in stretches}


def covered(words: frozenset[str] | frozenset[tuple[str, str]], by: frozenset[object]) -> float:
    """The share of the words that `by` holds; 1 if there are none."""
    return len(words & by) / len(words) if words else 1.0


def word_pairs(statement: Statement) -> frozenset[tuple[str, str]]:
    words = _in_order(statement)
    return frozenset(pairwise(words))


def replacement(claim: Statement, passage: Statement, suspects: frozenset[str]) -> float:
    """How plainly the passage has another number or name just where the claim has one of these suspects.

    1 when the words on both sides of it match, 0.5 when those on one side do, and otherwise 0.
    """
    ours, theirs = _slots(claim, suspects), _slots(passage, specifics(passage.text) - claim.words)
    sides = [(a.before == b.before, a.after == b.after, a) for a in ours for b in theirs if a.number == b.number]
    return max((1.0 if x and y else 0.5 * bool((x and a.before) or (y and a.after)) for x, y, a in sides), default=0.0)


class _Slot(NamedTuple):
    number: bool
    before: str
    after: str


def _slots(statement: Statement, fillers: frozenset[str]) -> list[_Slot]:
    """Each run of fillers, such as a first and last name, with the words around it."""
    runs = [(inside, list(run)) for inside, run in groupby(_in_order(statement), fillers.__contains__)]
    runs = [(False, [""]), *runs, (False, [""])]
    return [
        _Slot(run[0][-1].isdigit(), runs[index - 1][1][-1], runs[index + 1][1][0])
        for index, (inside, run) in enumerate(runs)
        if inside
    ]


def _in_order(statement: Statement) -> Sequence[str]:
    return stemmed(statement.tokens)


def _pieces(text: str) -> Iterator[str]:
    words = text.split()
    for start in range(0, max(1, len(words) - _OVERLAP_WORDS), _LONGEST_WORDS - _OVERLAP_WORDS):
        yield " ".join(words[start : start + _LONGEST_WORDS])
