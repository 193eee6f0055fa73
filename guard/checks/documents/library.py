"""Finding the passages that a claim draws on."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from guard.core.lazy import lazy
from guard.core.source import SourcePassage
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
_COMPOUND = re.compile(r"(?=\b([A-Za-z]+)-([A-Za-z]+)|\b([A-Z][a-z]+) ([A-Z][a-z]+))")
_DAYS = {day: day[:3] for day in ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")}


@dataclass(frozen=True, eq=False)
class Entry:
    place: int
    passage: Passage
    document: Document | None
    """None for a remark of the user or the system prompt."""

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
        return max(len(self.passage.text.split()), len(self.passage.text) // 7, len(self.statement.tokens))


def terms_of(statement: Statement) -> frozenset[str]:
    """Its words by their roots, and the kinds of its figures: a wrong price is to find the right one."""
    figures = statement.figures if any(word[-1].isdigit() for word in statement.words) else []
    kinds = {f"<{figure.kind}>" for figure in figures if figure.kind not in {"number", "label"}}
    clocks = {str(figure.value) for figure in figures if figure.kind == "clock"}
    # "Wi-Fi" is "WiFi", and the key "Take Out" is "takeout".
    joined = {"".join(parts).lower()[:_ROOT] for parts in _COMPOUND.findall(statement.text)}
    return frozenset(map(root, statement.words)) | kinds | clocks | joined


def root(word: str) -> str:
    return _DAYS.get(word) or (word[:_ROOT] if word.isalpha() else word)


class Library:
    def __init__(self, sources: Sources) -> None:
        found: list[tuple[Passage, Document | None]] = [(p, own) for own in sources.documents for p in own.passages]
        found += [(remark, None) for remark in sources.remarks]
        self.entries = [Entry(place, *own) for place, own in enumerate(found)]
        self._postings: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            for term in entry.terms:
                self._postings[term].append(entry)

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


def _cost(entry: Entry) -> float:
    return float((entry.size + 15) ** 0.4)


def as_premise(entries: Sequence[Entry]) -> str:
    """In the documents' order, with each heading once."""
    pieces: list[str] = []
    for heading, run in groupby(sorted(entries, key=lambda entry: entry.place), lambda entry: entry.passage.heading):
        texts = [entry.passage.text for entry in run]
        if heading and pieces and pieces[-1].rstrip(":.") == heading:
            pieces.pop()
        pieces += [f"{heading}:"] * bool(heading) + [text if text[-1:] in '.!?:"' else f"{text}." for text in texts]
    return " ".join(pieces)
