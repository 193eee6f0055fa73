"""What is known of single English words."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import yaml

from guard.language.common_words import ranks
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
    known = sum(word.partition("'")[0] in STOP_WORDS or word in ranks() or word.isdigit() for word in words)
    return 2 * known >= len(words)


def is_particular(word: str) -> bool:
    word = word.partition("'")[0]
    return len(word) > 1 and word not in STOP_WORDS and stem(word) not in word_list("generic", "offices")
