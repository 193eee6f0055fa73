"""Telling a name from another word where a capital does not: in German, at a sentence's start, or without case."""

import re
from functools import cache

from guard.language.locales.breaks import HAN, HANGUL, HIRAGANA
from guard.language.locales.current import ENGLISH, language
from guard.language.locales.vocabulary import folded, frequencies, known_stems, stem_in

# A name is nearly as common in English as at home, and a noun is far rarer.
_ABROAD = 1 / 40
_COMMONEST_NAME = 4e-4
_SHORTEST_PART = 3


def is_a_name(written: str) -> bool:
    """For a word with a capital."""
    own, word = frequencies(language()), folded(written)
    if stem_in(language(), word) in _countries(language()):
        return True
    if word in own:
        abroad = frequencies(ENGLISH).get(written.lower(), 0)
        return abroad >= _ABROAD * own[word] and max(abroad, own[word]) < _COMMONEST_NAME
    return bool(own) and (word in frequencies(ENGLISH) or not (_is_known(word) or _is_compound(word)))


def is_unheard_of(word: str) -> bool:
    """For a script without capitals, where that is the best sign of a name."""
    if len(word) < 2 or not word[0].isalpha() or re.search(f"[{HIRAGANA}]", word):
        return False
    if stem_in(language(), word) in _countries(language()):
        return True
    if not frequencies(language()) or _is_known(word):
        return False
    if re.match(f"[{HANGUL}]", word):  # Its verbs have more endings than can be listed.
        return not (word.endswith(("다", "요")) or _is_known(word[:2]) or len(word) < _SHORTEST_PART)
    return len(word) > 2 or not re.match(f"[{HAN}]", word) or language() != "zh"


def is_uncommon(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and bool(frequencies(language())) and not _is_known(word)


@cache
def _countries(tag: str) -> frozenset[str]:
    from babel import Locale, localedata

    names = Locale(tag).territories.items() if localedata.exists(tag) else ()
    return frozenset(stem_in(tag, folded(name)) for code, name in names if code.isalpha())


def _is_known(word: str) -> bool:
    return stem_in(language(), word) in known_stems(language())


def _is_compound(word: str) -> bool:
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART) if len(word) < 40 else ()
    return any(_is_a_noun(word[cut:]) and (_is_known(word[:cut]) or cut > 2 * _SHORTEST_PART) for cut in cuts)


def _is_a_noun(word: str) -> bool:
    return word in frequencies(language()) and not is_a_name(word)
