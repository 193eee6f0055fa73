"""What is known of single English words."""

import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import yaml

from guard.language.words import STOP_WORDS, stem


@cache
def word_list(*names: str) -> frozenset[str]:
    """In stemmed form."""
    return frozenset(stem(word) for name in names for word in _lists()[name].split())


@cache
def _lists() -> dict[str, str]:
    lists: dict[str, str] = yaml.load((files(__package__) / "words.yaml").read_bytes(), yaml.BaseLoader)
    return lists


def is_english(words: Sequence[str]) -> bool:
    """At least half of the words are common English ones."""
    known = sum(word.partition("'")[0] in STOP_WORDS or word in _ranks() or word.isdigit() for word in words)
    return 2 * known >= len(words)


def is_particular(word: str) -> bool:
    word = word.partition("'")[0]
    return len(word) > 1 and word not in STOP_WORDS and stem(word) not in word_list("generic", "offices")


def rarity(word: str) -> float:
    """0 for the commonest words, and 1 for a name or a word that is not among the 12,000 commonest."""
    ranks, word = _ranks(), word.partition("'")[0]
    rank = min(ranks.get(form, len(ranks)) for form in (word, word.removesuffix("s"), stem(word), f"{stem(word)}e"))
    return math.sqrt(rank / len(ranks))


@cache
def _ranks() -> dict[str, int]:
    words = (files(__package__) / "common_words.txt").read_text(encoding="utf-8").split()
    return {word: rank for rank, word in enumerate(words)}
