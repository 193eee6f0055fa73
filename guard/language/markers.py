"""Finding the phrases with which an answer says how sure it is."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import regex

from guard.language.locales.breaks import UNSPACED
from guard.language.locales.current import ENGLISH, cached_by_language, language
from guard.language.locales.lexicon import Hedge, cue, lexicon
from guard.language.locales.vocabulary import folded
from guard.language.markup import own_words

_WORD = regex.compile(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]|%)+(?:['’][a-z]+)?|[^\w\s]", regex.IGNORECASE)
_NO_SPACE = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
_OPTIONALLY_MARKED = regex.compile(r"[\p{Arabic}\p{Devanagari}\p{Cyrillic}]")
_NO_MARKER = 0.8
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
_LONGEST_PHRASE = 12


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
                spaced = " ".join(word.phrase for word in words[index : index + size])
                marker = Marker(as_listed(spaced), words[index].start, words[index + size - 1].end)
                following = words[index + size].phrase if index + size < len(words) else ""
                previous = words[index - 1].phrase if index else ""
                if f" {spaced} " not in echoed and _is_meant(marker, text, previous, following):
                    found.append(marker)
            index += size or 1
        return found

    def value(self, phrases: Iterable[str]) -> float:
        """An answer's verbal confidence: the mean over its markers."""
        values = [self.values[phrase] for phrase in phrases]
        return sum(values) / len(values) if values else self.no_marker

    def _longest_at(self, words: list[Marker], index: int) -> int:
        phrase, longest = "", 0
        for size, word in enumerate(words[index : index + _LONGEST_PHRASE], 1):
            phrase = as_listed(f"{phrase} {word.phrase}") if phrase else word.phrase
            longest = size if phrase in self.values else longest
        return longest


def as_listed(spaced: str) -> str:
    """Each character of Chinese or Japanese is matched as a word, and listed with no space after it."""
    return spaced if spaced.isascii() else _NO_SPACE.sub("", spaced)


@cached_by_language
def _groups() -> dict[Hedge, dict[str, float]]:
    found: dict[Hedge, dict[str, float]] = {}
    for tag in dict.fromkeys((ENGLISH, language())):
        for group, values in lexicon(tag).hedges.items():
            listed = {as_listed(" ".join(word.phrase for word in marker_words(own))): v for own, v in values.items()}
            found[group] = found.get(group, {}) | listed
    return found


@cached_by_language
def shipped_lookup() -> Lookup:
    """Of English, and of the language that is being read."""
    return Lookup({phrase: value for group in _groups().values() for phrase, value in group.items()}, _NO_MARKER)


def without_hedges(text: str, question: str) -> str:
    """The text with each hedge that can go taken out. "About" stays, since it gives a figure's precision."""
    pieces, position = [], 0
    for marker in shipped_lookup().find(text, question):
        if marker.phrase in _groups()["verbs"]:
            pieces += [text[position : marker.start], "is"]
            position = marker.end
        elif marker.phrase in _groups()["asides"]:
            pieces.append(text[position : marker.start])
            tail = re.match(
                r"[,，、،]?\s*(?:that\b(?! (?:is|was|would)\b|['’]s)\s*)?", text[marker.end : marker.end + 40]
            )
            position = marker.end + (tail.end() if tail else 0)
    return "".join(pieces) + text[position:]


def marker_words(text: str) -> list[Marker]:
    """Each word and sign in the form in which a lookup lists it: in lower case, with contractions written out."""
    found = []
    for match in _WORD.finditer(text):
        word = match[0].lower().replace("’", "'")
        word = folded(word) if _OPTIONALLY_MARKED.match(word) else word
        found += [Marker(part, *match.span()) for part in _CONTRACTIONS.get(word, word).split()]
    return found


def _is_meant(marker: Marker, text: str, previous: str, following: str) -> bool:
    if previous in _BLOCKERS or previous.endswith("n't"):
        return False
    if language() != ENGLISH and cue("negations").fullmatch(previous):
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
    if lexicon(language()).capitalises_nouns:
        return True
    return not any(word.istitle() and word[0] != "I" for word in inner)
