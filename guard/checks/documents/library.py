"""Finding the passages that a claim draws on."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from guard.checks.documents.crossing import MOST_PASSAGES, Meanings, foreign_documents
from guard.core.lazy import lazy
from guard.core.source import SourcePassage
from guard.judges.metered import MeteredJudge
from guard.language.locales.breaks import FULL_STOPS, HAN, word_count
from guard.language.locales.current import ENGLISH, language
from guard.language.passages import is_a_word, opening_of
from guard.language.prompt import Prompt
from guard.language.sources.document import Document, Passage
from guard.language.sources.finding import Sources
from guard.language.statement import Statement

# Words that start alike for this many letters are taken as forms of one: "refund" and "refundable".
_ROOT = 5
# What a word is still worth once a chosen passage has it. More than nothing, so that a rival passage is read too.
_REPEATED = 0.3
_HINT = 0.3
_LEAST_GAIN = 0.08
_CANDIDATES = 24
_MOST_REMARKS = 2
_REACH = 12
_A_SHARED, _MOST_SHARED, _NEARLY_AS_NEAR = 0.08, 0.5, 0.7
_COMPOUND = re.compile(r"(?=\b([A-Za-z]+)-([A-Za-z]+)|\b([A-Z][a-z]+) ([A-Z][a-z]+))")
_IDEOGRAPH = re.compile(f"[{HAN}]")
_DAYS = {day: day[:3] for day in ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")}


@dataclass(frozen=True, eq=False)
class Entry:
    place: int
    passage: Passage
    document: Document | None
    """None for a remark of the user or the system prompt."""
    is_foreign: bool = False
    """It is in another language than the answer."""

    @lazy
    def statement(self) -> Statement:
        return Statement(self.passage.text)

    @lazy
    def terms(self) -> frozenset[str]:
        heading = Statement(self.passage.heading if self.document else "")
        return terms_of(self.statement) | terms_of(heading)

    @property
    def source(self) -> SourcePassage | None:
        if not (document := self.document):
            return None
        place = {"start": self.passage.start, "end": self.passage.end}
        return SourcePassage(document=document.index, message=document.message, name=document.name, **place)

    @lazy
    def size(self) -> int:
        """In words. A figure or a sign costs the judge as much as one does."""
        return max(word_count(self.passage.text), len(self.passage.text) // 7, len(self.statement.tokens))


def terms_of(statement: Statement) -> frozenset[str]:
    """Its words by their roots, and the kinds of its figures: a wrong price is to find the right one."""
    figures = statement.figures if any(word[-1].isdigit() for word in statement.words) else []
    kinds = {f"<{figure.kind}>" for figure in figures if figure.kind not in {"number", "label"}}
    clocks = {str(figure.value) for figure in figures if figure.kind == "clock"}
    # "Wi-Fi" is "WiFi", and the key "Take Out" is "takeout".
    joined = {"".join(parts).lower()[:_ROOT] for parts in _COMPOUND.findall(statement.text)}
    # Two texts may break Chinese or Japanese into different words, of the same characters.
    characters = () if language() == ENGLISH else _IDEOGRAPH.findall(statement.text)
    return frozenset(map(root, statement.words)).union(kinds, clocks, joined, characters)


def root(word: str) -> str:
    return _DAYS.get(word) or (opening_of(word, _ROOT) if is_a_word(word) else word)


class Library:
    def __init__(self, sources: Sources, foreign: Collection[int] = (), judge: MeteredJudge | None = None) -> None:
        """`foreign` has the `id` of each document in another language, for which the judge's embeddings are used."""
        found: list[tuple[Passage, Document | None]] = [(p, own) for own in sources.documents for p in own.passages]
        found += [(remark, None) for remark in sources.remarks]
        self.entries = [Entry(place, *own, id(own[1]) in foreign) for place, own in enumerate(found)]
        self._postings: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            for term in entry.terms:
                self._postings[term].append(entry)
        crossing = [entry for entry in self.entries if entry.document] if foreign else []
        self._embedded = crossing[:MOST_PASSAGES]
        texts = [f"{entry.passage.heading} {entry.passage.text}".strip() for entry in self._embedded]
        self._meanings = Meanings(texts, judge) if texts and judge else None
        self.has_foreign = bool(foreign)
        self.is_searched_whole = not crossing or (bool(self._meanings) and len(crossing) <= MOST_PASSAGES)

    def closeness(self, text: str) -> dict[Entry, float]:
        """In meaning, from about 0 to 1. Empty unless some document is in another language."""
        return dict(zip(self._embedded, self._meanings.closeness(text), strict=True)) if self._meanings else {}

    def weight(self, term: str) -> float:
        """Rare words count for more."""
        return 1 + math.log(len(self.entries) / len(self._postings[term])) / 2 if term in self._postings else 0.0

    def passages_for(
        self, claim: Statement, hints: frozenset[str], words: int, within: Collection[Document] | None = None
    ) -> list[Entry]:
        """As many as fit in so many words, the most telling first. `hints` are terms of what the claim is about."""
        weights = {term: _HINT * self.weight(term) for term in hints} | {t: self.weight(t) for t in terms_of(claim)}
        weights = {term: weights[term] for term in sorted(weights) if weights[term]}
        totals: dict[Entry, float] = defaultdict(float)
        for term, weight in weights.items():
            for entry in self._postings[term]:
                totals[entry] += weight
        if closeness := self.closeness(claim.text):
            return _nearest(closeness, totals, words, within)
        allowed = (
            entry for entry in totals if entry.document and (not within or any(entry.document is own for own in within))
        )
        candidates = heapq.nlargest(_CANDIDATES, allowed, key=lambda own: (totals[own] / _cost(own), -own.place))
        chosen: list[Entry] = []
        covered, first = Counter[str](), 0.0

        def gain(entry: Entry) -> float:
            worth = sum(weight * _REPEATED ** covered[term] for term, weight in weights.items() if term in entry.terms)
            adjoins = any(abs(entry.place - own.place) == 1 for own in chosen)
            return worth * (1.2 if adjoins else 1) / _cost(entry)

        while candidates:
            best = max(candidates, key=gain)
            if gain(best) < _LEAST_GAIN * (first := first or gain(best)):
                break
            chosen.append(best)
            covered.update(best.terms)
            words -= best.size
            texts = {own.passage.text for own in chosen}
            candidates = [own for own in candidates if own.size <= words and own.passage.text not in texts]
        for entry in self._beside(chosen, within):
            if entry not in chosen and entry.size <= words:
                chosen.append(entry)
                words -= entry.size
        return chosen

    def remarks_for(self, claim: Statement, chosen: Sequence[Entry]) -> list[Entry]:
        """What the user or the system prompt says of the claim, where the chosen passages do not."""
        wanted, found = terms_of(claim).difference(*(entry.terms for entry in chosen)), list[Entry]()
        for _ in range(_MOST_REMARKS):
            hits = Counter[Entry]()
            for term in sorted(wanted):
                telling = term[-1].isdigit() or term in map(root, claim.names)
                hits.update({entry: 1 + telling for entry in self._postings.get(term, ()) if not entry.document})
            best = max(hits, key=lambda entry: (hits[entry], entry.place), default=None)
            if best and hits[best] > 1:
                found.append(best)
                wanted -= best.terms
        return found

    def around(self, chosen: Sequence[Entry]) -> list[Entry]:
        """These, the passages near them, and the remarks."""
        places = {place for entry in chosen for place in range(entry.place - _REACH, entry.place + _REACH + 1)}
        return [entry for entry in self.entries if entry.place in places or not entry.document]

    def _beside(self, chosen: Sequence[Entry], within: Collection[Document] | None) -> Iterator[Entry]:
        """What shares no word with a claim may still say it, or say whom a pronoun stands for."""
        centres = chosen[:2]
        if not centres:
            centres = [own for own in self.entries if own.document and (not within or own.document in within)][:1]
            yield from centres
        for step in (-1, 1, 2, -2):
            for centre in centres:
                near = self.entries[centre.place + step] if 0 <= centre.place + step < len(self.entries) else None
                if near and near.document is centre.document:
                    yield near


def library_of(prompt: Prompt, language: str | None = None, judge: MeteredJudge | None = None) -> Library:
    """It is built once a request. The documents check, which comes first, gives the answer's language."""
    if "library" not in prompt.memo:
        foreign = foreign_documents(prompt.sources.documents, language) if language else ()
        prompt.memo["library"] = Library(prompt.sources, foreign, judge)
    library: Library = prompt.memo["library"]
    return library


def _nearest(
    closeness: Mapping[Entry, float], shared: Mapping[Entry, float], words: int, within: Collection[Document] | None
) -> list[Entry]:
    """By meaning, and a little by the names and figures that are the same in both languages."""
    worth = {
        own: closeness.get(own, 0) + min(_MOST_SHARED, _A_SHARED * shared.get(own, 0)) for own in {*closeness, *shared}
    }
    allowed = [own for own in worth if own.document and (not within or any(own.document is d for d in within))]
    chosen: list[Entry] = []
    for entry in heapq.nlargest(_CANDIDATES, allowed, key=lambda own: (worth[own], -own.place)):
        if not chosen or (entry.size <= words and worth[entry] >= worth[chosen[0]] - _NEARLY_AS_NEAR):
            chosen.append(entry)
            words -= entry.size
    return chosen


def _cost(entry: Entry) -> float:
    return float((entry.size + 15) ** 0.4)


def as_premise(entries: Sequence[Entry]) -> str:
    """In the documents' order, with each heading once."""
    pieces: list[str] = []
    for heading, run in groupby(sorted(entries, key=lambda entry: entry.place), lambda entry: entry.passage.heading):
        texts = (entry.passage.text for entry in run)
        if heading and pieces and pieces[-1].rstrip(":.") == heading:
            pieces.pop()
        pieces += [f"{heading}:"] * bool(heading) + [
            text if text.endswith((*FULL_STOPS, ":", '"')) else f"{text}." for text in texts
        ]
    return " ".join(pieces)
