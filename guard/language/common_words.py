"""How common an English word is. `python -m benchmarks.common_words` writes the list."""

import math
from functools import cache
from importlib.resources import files

from guard.language.words import stem


def rarity(word: str) -> float:
    """0 for the commonest words, and 1 for a name or a word that is not among the 12,000 commonest."""
    known, word = ranks(), word.partition("'")[0]
    rank = min(known.get(form, len(known)) for form in (word, word.removesuffix("s"), stem(word), f"{stem(word)}e"))
    return math.sqrt(rank / len(known))


@cache
def ranks() -> dict[str, int]:
    words = (files(__package__) / "common_words.txt").read_text(encoding="utf-8").split()
    return {word: rank for rank, word in enumerate(words)}
