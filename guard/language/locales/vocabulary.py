"""What is known of single words in a language: which are small, which are common, and their stems."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache, lru_cache

from guard.language.locales.current import ENGLISH
from guard.language.locales.lexicon import lexicon, name_of

# Marks that people leave out: Latin accents, the dots of ё, Arabic vowels and hamza, and Hindi's nukta.
_OPTIONAL_MARKS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+|(?<=\u0435)\u0308|[\u064b-\u065f\u0640\u093c]")
# Where a language has no file, its commonest words stand for the small ones.
_COMMONEST = 50
_READ_CHARS = 1_000


def folded(text: str) -> str:
    """In lower case, with one form for each character."""
    return unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold()))


@cache
def own_stop_words(tag: str) -> frozenset[str]:
    listed = lexicon(tag).stop_words.split() or filter(str.isalpha, list(frequencies(tag))[:_COMMONEST])
    return frozenset(map(folded, listed))


@cache
def frequencies(tag: str) -> Mapping[str, float]:
    """Of the words that occur once in a million or more, the commonest first. Empty if wordfreq lacks the language."""
    import wordfreq

    name = {"no": "nb", "tl": "fil", "hr": "sh", "bs": "sh"}.get(tag, tag)
    if name not in wordfreq.available_languages("small"):
        return {}
    found: dict[str, float] = {}
    for word, frequency in wordfreq.get_frequency_dict(name, "small").items():
        found.setdefault(folded(word), frequency)
    return found


@lru_cache(maxsize=50_000)
def stem_in(tag: str, word: str) -> str:
    return _stemmer(tag)(word) or word


@cache
def known_stems(tag: str) -> frozenset[str]:
    return frozenset(map(_stemmer(tag), frequencies(tag)))


@cache
def _stemmer(tag: str) -> Callable[[str], str]:
    import Stemmer

    if endings := sorted(lexicon(tag).endings, key=len, reverse=True):
        # A word of one syllable keeps all but the longer endings, which cannot be part of it.
        ending = re.compile(f"(?:(?<=..)|(?<=.)(?=..))(?:{'|'.join(endings)}){{1,2}}$")
        return lambda word: ending.sub("", word)
    name = name_of(tag).lower()
    # A stemmer cannot be shared between threads, and is cheap to make.
    return (lambda word: str(Stemmer.Stemmer(name, 0).stemWord(word))) if name in Stemmer.algorithms() else str


@cache
def dots_its_ordinals(tag: str) -> bool:
    """As in "im 13. Jahrhundert". Its long dates show that."""
    from babel import dates, localedata

    return bool(localedata.exists(tag)) and "d. " in dates.get_date_format("long", tag).pattern


def is_plainly_english(text: str, rather_than: str) -> bool:
    """By its small words."""
    ours, theirs = own_stop_words(ENGLISH), own_stop_words(rather_than)
    words = set(re.findall(r"\w+", text[:_READ_CHARS].lower()))
    english, own = len(words & ours - theirs), len(words & theirs - ours)
    return text[:_READ_CHARS].isascii() and english > 2 * own + (english < len(words) / 4)
