"""Finding the phrases with which an answer says how sure it is."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import yaml

from guard.language.markup import own_words

_WORD = re.compile(r"[\w%]+(?:['’][a-z]+)?|[^\w\s]", re.IGNORECASE)
_CONTRACTIONS = {
    "i'm": "i am",
    "i'd": "i would",
    "it's": "it is",
    "there's": "there is",
    "don't": "do not",
    "can't": "can not",
    "cannot": "can not",
}
# After these a phrase has another sense, or a negated one that the lookup does not list.
_BLOCKERS = frozenset({"not", "never", "no", "hardly", "less", "more", "least", "equally", "as", "how"})
_LONGEST_PHRASE = 8


class Marker(NamedTuple):
    phrase: str
    start: int
    end: int


@dataclass(frozen=True)
class Lookup:
    """The confidence that each phrase conveys."""

    values: Mapping[str, float]
    no_marker: float

    def find(self, text: str, question: str = "") -> list[Marker]:
        """The longest phrases in the text, outside quotations and code, that the question does not use."""
        words = marker_words(own_words(text))
        echoed = f" {' '.join(word.phrase for word in marker_words(question))} "
        found, index = [], 0
        while index < len(words):
            size = self._longest_at(words, index)
            if size:
                phrase = " ".join(word.phrase for word in words[index : index + size])
                marker = Marker(phrase, words[index].start, words[index + size - 1].end)
                following = words[index + size].phrase if index + size < len(words) else ""
                previous = words[index - 1].phrase if index else ""
                if f" {phrase} " not in echoed and _is_meant(marker, text, previous, following):
                    found.append(marker)
            index += size or 1
        return found

    def value(self, phrases: Iterable[str]) -> float:
        """An answer's verbal confidence: the mean over its markers."""
        values = [self.values[phrase] for phrase in phrases]
        return sum(values) / len(values) if values else self.no_marker

    def _longest_at(self, words: list[Marker], index: int) -> int:
        ahead = [word.phrase for word in words[index : index + _LONGEST_PHRASE]]
        return next((size for size in range(len(ahead), 0, -1) if " ".join(ahead[:size]) in self.values), 0)


@cache
def _groups() -> dict[str, dict[str, float]]:
    groups: dict[str, dict[str, float]] = yaml.safe_load((files(__package__) / "markers.yaml").read_bytes())
    groups["no_marker"] = {"": groups["no_marker"]}  # type: ignore[dict-item]
    return groups


@cache
def shipped_lookup() -> Lookup:
    values = {phrase: value for group in _groups().values() for phrase, value in group.items()}
    return Lookup(values, no_marker=values.pop(""))


def without_hedges(text: str, question: str) -> str:
    """The text with each hedge that can go taken out. "About" stays, since it gives a figure's precision."""
    pieces, position = [], 0
    for marker in shipped_lookup().find(text, question):
        if marker.phrase in _groups()["verbs"]:
            pieces += [text[position : marker.start], "is"]
            position = marker.end
        elif marker.phrase in _groups()["asides"]:
            pieces.append(text[position : marker.start])
            tail = re.match(r",?\s*(?:that\b(?! (?:is|was|would)\b|['’]s)\s*)?", text[marker.end : marker.end + 40])
            position = marker.end + (tail.end() if tail else 0)
    return "".join(pieces) + text[position:]


def marker_words(text: str) -> list[Marker]:
    """Each word and sign in the form in which a lookup lists it: in lower case, with contractions written out."""
    found = []
    for match in _WORD.finditer(text):
        word = match[0].lower().replace("’", "'")
        found += [Marker(part, *match.span()) for part in _CONTRACTIONS.get(word, word).split()]
    return found


def _is_meant(marker: Marker, text: str, previous: str, following: str) -> bool:
    if previous in _BLOCKERS or previous.endswith("n't"):
        return False
    if marker.phrase in _groups()["before_number"]:
        return following[:1].isdigit() or following in {"$", "€", "£"}
    if marker.phrase.startswith(("it ", "there ")) and following in {"to", "of", "for"}:
        return False  # "It is possible to pay by card" and "there is a chance of rain" state facts.
    if marker.phrase in {"certainly", "definitely"} and not previous and following in {"!", ","}:
        return False  # "Certainly! Here is…" agrees to help, and says nothing of the answer.
    # Capitals inside a sentence make a title or a name: "Call Me Maybe", "I Believe I Can Fly".
    written = text[marker.start : marker.end].split()
    inner = written if previous[-1:].isalnum() else written[1:]
    return not any(word.istitle() and word[0] != "I" for word in inner)
