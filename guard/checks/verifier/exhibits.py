"""The passages that a verifier is shown, and finding its quotations in them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Self

from guard.checks.documents.library import Entry, as_premise, library_of, terms_of
from guard.core.claim import Claim
from guard.core.lazy import lazy
from guard.language.prompt import Prompt
from guard.language.statement import Statement

MOST_WORDS = 6_000
"""Longer documents are not shown whole, only the passages that bear on the claims."""
_ELLIPSIS = re.compile(r"\.{3}|…")
_LEFT_OUT = r"(?: \S+){0,8}?"


@dataclass(frozen=True)
class Exhibits:
    entries: Sequence[Entry]

    @classmethod
    def of(cls, claims: Sequence[Claim], prompt: Prompt) -> Self:
        library = library_of(prompt)
        if sum(entry.size for entry in library.entries) <= MOST_WORDS:
            return cls(library.entries)
        hints, chosen = terms_of(Statement(prompt.question)), set[Entry]()
        for claim in map(Statement, (claim.text for claim in claims)):
            own = library.passages_for(claim, hints, MOST_WORDS // len(claims))
            chosen.update(own, library.remarks_for(claim, own))
        return cls(sorted(chosen, key=lambda entry: entry.place))

    def by_source(self) -> list[dict[str, str]]:
        runs = (list(run) for _, run in groupby(self.entries, lambda entry: id(entry.document)))
        return [{"source": _name(run[0]), "text": as_premise(run)} for run in runs]

    def quoted(self, quotes: Sequence[str], claim: Claim) -> Entry | None:
        """Where the first that shares a word with the claim begins. None if any is not there word for word."""
        places, terms = [self._place(quote) for quote in quotes], terms_of(Statement(claim.text))
        if None in places:
            return None
        found = (
            (self.entries[bisect_right(self._ends, (at or 0) + 1)], own) for at, own in zip(places, quotes, strict=True)
        )
        return next((entry for entry, quote in found if entry.is_foreign or terms & terms_of(Statement(quote))), None)

    def _place(self, quote: str) -> int | None:
        """It may leave out a few words, where it says so."""
        pieces = [re.escape(words.rstrip()) for piece in _ELLIPSIS.split(quote) if (words := _words(piece)).strip()]
        found = re.search(f"{_LEFT_OUT.join(pieces)} ", self._text) if 0 < len(pieces) <= 3 else None
        return found.start() if found else None

    @lazy
    def _pieces(self) -> list[str]:
        """A heading goes before the first passage under it, as the verifier saw it."""
        runs = (list(run) for _, run in groupby(self.entries, lambda entry: entry.passage.heading))
        texts = (f"{own.passage.heading * (own is run[0])} {own.passage.text}" for run in runs for own in run)
        return [_words(text).rstrip() for text in texts]

    @lazy
    def _text(self) -> str:
        return "".join(self._pieces) + " "

    @lazy
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self._pieces)))


def _name(entry: Entry) -> str:
    if entry.document is None:
        return "the conversation"
    return " ".join(filter(None, ["document", entry.document.name, entry.document.title]))


def _words(text: str) -> str:
    """A model that quotes may change case, spacing and punctuation."""
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "
