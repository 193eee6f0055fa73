"""Looking for one fact in the whole of one sample, by its words, names and figures."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from guard.core.claim import Fact
from guard.core.lazy import lazy
from guard.language.claims import Part, yes_or_no
from guard.language.facts import with_facts
from guard.language.figures import Figure, at_odds, unmatched
from guard.language.passages import Passages, covered, replacement
from guard.language.statement import Statement
from guard.language.words import MONTHS, NEGATIONS, content_words, specifics

# They are read as figures, so that a year bears out a date in it.
_MONTHS = content_words(" ".join(MONTHS))
# The share of a fact's other words that a passage must have, to be about the same thing.
_SAME_TOPIC = 0.6
_BRIEF_CHARS = 800
_RELATED, _SAME_WORDS = 0.2, 0.75


@dataclass(frozen=True)
class Wanted:
    """What a sample must have, to bear one fact out. Whatever the question supplies is left out."""

    statement: Statement
    words: frozenset[str]
    names: tuple[str, ...]
    figures: tuple[Figure, ...]
    about: frozenset[str]
    """The words of its subject."""
    is_cell: bool
    answer: Statement
    """The whole answer."""

    @classmethod
    def of(cls, fact: Fact, asked: Statement, answer: Statement) -> Self:
        own = Statement(fact.text)
        names = tuple(sorted(name for name in specifics(fact.text) - asked.words - _MONTHS if not name[-1].isdigit()))
        words = own.words - asked.words or own.words
        numbers = tuple(unmatched(own.figures, asked.figures)) if any(map(str.isdigit, fact.text)) else ()
        return cls(own, words, names, numbers, content_words(fact.subject), fact.is_cell, answer)

    @property
    def is_brief(self) -> bool:
        return len(self.answer.text) <= _BRIEF_CHARS

    @property
    def is_specific(self) -> bool:
        return bool(self.names or self.figures)


class FactMatch(NamedTuple):
    anywhere: float
    """The share of the fact's words that the sample has."""
    nearby: float
    """The same, for its closest sentence."""
    names: tuple[bool, ...]
    """Whether it has each of the fact's names and figures."""
    rivals: frozenset[Figure | str]
    """What its closest sentence has, and the answer lacks, of the kind of a name or figure that the sample lacks."""
    replaced: bool
    """One of those stands in the very place, in a sentence that is otherwise the same."""
    refigured: bool
    """That is a figure, and the names are the same: the sample speaks of the same thing."""
    negated: bool
    """One of the two has a negation."""
    flipped: bool
    """It says much the same, but for a negation, a word or two, or their order."""

    @property
    def found(self) -> bool:
        return all(self.names) and not self.replaced and self.anywhere >= (0.5 if self.names else 0.6)


def _statements(part: Part) -> list[str]:
    if part.facts and part.facts[0].is_cell:
        return list(map(str, part.facts))
    subject = part.facts[0].subject if part.facts else ""
    return [str(Fact(part.text, "" if part.text.startswith(subject) else subject))]


class SampleText(Passages):
    """A sample's sentences and cells, each with its subject."""

    def __init__(self, text: str, asked: Statement) -> None:
        self._asked = asked
        parts = [part for part in with_facts(text) if part.text]
        super().__init__(statement for part in parts for statement in _statements(part))
        self.verdict = next(filter(None, (yes_or_no(part.text) for part in parts[:3])), None)
        self.sentences = [" ".join(fact.text for fact in part.facts) for part in parts if part.facts]
        self.subjects = self.words - content_words(" ".join(self.sentences))

    @lazy
    def figures(self) -> list[Figure]:
        return [figure for statement in self.statements for figure in statement.figures]

    def has(self, word: str) -> bool:
        return word in self.words or not self.lacking(frozenset([word]))

    def _has_them_elsewhere(self, fact: Wanted, words: frozenset[str], near: Statement) -> bool:
        """The sample has another figure in the place, and the fact's own only where it speaks of other things."""
        if not (words and at_odds(unmatched(fact.figures, near.figures), near.figures)):
            return False
        holders = (own for own in self.statements if len(unmatched(fact.figures, own.figures)) < len(fact.figures))
        return all(covered(words, own.words) < _RELATED for own in holders)

    def match(self, fact: Wanted) -> FactMatch:
        absent = unmatched(fact.figures, self.figures)
        lacking = self.lacking(fact.words | frozenset(fact.names))
        if fact.figures and not absent:  # The same quantity, written another way.
            lacking = frozenset(word for word in lacking if not word[-1].isdigit())
        unnamed = lacking & frozenset(fact.names)

        # The sentence that is about the same thing, leaving out the very words that may be wrong.
        own = frozenset(word for word in fact.statement.words - unnamed - NEGATIONS if not word[-1].isdigit())
        frame = own | fact.about
        near = self.closest(frame or fact.statement.words, most=1)
        topic = max(covered(frame, near.words), covered(own, near.words) * (len(own) > 1)) if frame else 0.0
        # A table's figures all occur somewhere, so a cell's is looked for in the cell of the same name.
        cell = fact.about - self._asked.words if fact.is_cell else None
        in_cell = bool(cell and cell <= near.words and near.figures)
        in_place = in_cell or (topic >= _SAME_WORDS and not absent and self._has_them_elsewhere(fact, own, near))
        if in_place:
            absent = unmatched(fact.figures, near.figures)

        rivals: set[Figure | str] = set()
        if topic >= _RELATED or in_place:
            kinds = {figure.kind for figure in at_odds(absent, near.figures)}
            known = self._asked.figures + (fact.statement.figures if in_place else fact.answer.figures)
            rivals |= {figure for figure in unmatched(near.figures, known) if figure.kind in kinds}
        replaced = bool(rivals) and (in_place or topic >= _SAME_TOPIC)
        refigured = replaced and near.words.issuperset(fact.names)
        if fact.is_brief:  # A sample's other measure of the kind is a rival wherever it stands.
            kinds = {figure.kind for figure in at_odds(absent, self.figures) if figure.unit}
            known = self._asked.figures + fact.answer.figures
            rivals |= {figure for figure in unmatched(self.figures, known) if figure.kind in kinds} if kinds else set()
        if topic >= _RELATED and unnamed:
            others = {w for w in specifics(near.text) - fact.answer.words - self._asked.words if not w[-1].isdigit()}
            rivals |= others
            replaced |= bool(others and topic >= _SAME_TOPIC and replacement(fact.statement, near, unnamed))
        negated = bool(near.text) and fact.statement.words.isdisjoint(NEGATIONS) != near.words.isdisjoint(NEGATIONS)
        reordered = near.words == fact.statement.words and near.tokens != fact.statement.tokens
        return FactMatch(
            anywhere=1 - len(lacking & fact.words) / max(1, len(fact.words)),
            nearby=covered(fact.words, self.closest(fact.words, most=1).words),
            names=(*(name not in lacking for name in fact.names), *(figure not in absent for figure in fact.figures)),
            rivals=frozenset(rivals),
            replaced=replaced,
            refigured=refigured,
            negated=negated,
            flipped=topic >= _SAME_WORDS and len(own) > 1 and (negated or reordered or bool(lacking)),
        )
