"""Which language a text is in. English is told by its words, so that an English app never loads the identifier."""

import math
import re
import threading
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any

import regex

from guard.core.native import native_call
from guard.language.common_words import rarity
from guard.language.locales.breaks import UNSPACED
from guard.language.locales.current import ENGLISH
from guard.language.locales.lexicon import SHIPPED
from guard.language.locales.vocabulary import folded, frequencies, own_stop_words
from guard.language.markdown import blanked
from guard.language.markup import answer_start
from guard.language.units import UNITS

# The identifier also knows dialects and dead languages, which it prefers on short texts.
IDENTIFIED = frozenset(
    """af am ar az be bg bn ca cs cy da de el en es et eu fa fi fr ga gl gu he hi hr hu hy id is it ja ka kk km kn ko lo
    lt lv mk ml mn mr ms my ne nl no pa pl ps pt ro ru si sk sl sq sr sv sw ta te th tl tr uk ur uz vi
    zh""".split()  # noqa: SIM905
)
_READ_CHARS = 1_200
# Quotations, brackets, code, links, tags, formulas and identifiers say nothing of the language around them.
_ASIDE = re.compile(
    r"""`[^`\n]+`|"[^"\n]{1,300}"|“[^”\n]{1,300}”|«[^»\n]{1,300}»|(?<![\w*])\*[^*\n]{1,300}\*(?!\*)|^>.*"""
    r"|(?<!\w)'[^'\n]{1,300}'(?!\w)|\([^()]{1,600}\)"
    r"|<[^<>\n]{1,200}>|\\[a-z]+|(?<![!-~])[!-~]{0,80}\w[_/=@.]\w[!-~]{0,200}",
    re.MULTILINE,
)
_TITLE = regex.compile(r"(?:The )?\p{Lu}\w+(?: (?:of the|of|for|and|de|la|von|van) \p{Lu}\w+){1,4}")
_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}|[^\W\d_{UNSPACED}]+(?:['’][a-z]{{1,2}}\b)?")
_LATIN = regex.compile(r"\p{Latin}")
_SURE, _CANDIDATES, _FAVOUR = 0.9, 6, 20
_UNSEEN = 1e-7
# In nats a word, over English, whose technical words occur in every language.
_LEAD = 1.5
_SENTENCE = 5
_IN_LATIN_LETTERS = ("de", "es", "fr", "it", "pt")
# English small words that are common in some other language too.
_ALSO_FOREIGN = frozenset(
    """a all also am an are as at be by do for had has he her i in is me most my name of on once or over s same so to us
    was we will""".split()  # noqa: SIM905
)

_loading = threading.Lock()


def language_of(text: str, likely: Collection[str] = (), however_short: bool = False) -> str | None:
    """None if the text does not tell. A few words may be a name or a borrowed phrase, so they count only if asked.

    The `likely` languages win a close call.
    """
    start = answer_start(text)
    return _language_of(text[start : start + _READ_CHARS], tuple(likely), however_short)


def by_script(text: str, likely: Collection[str] = ()) -> str | None:
    """A guess for a word or two, if they cannot be English."""
    words = _WORD.findall(text[:_READ_CHARS])
    foreign = words and not any(map(_LATIN.match, words)) and len("".join(words)) > 1
    return _ranked(" ".join(words), words, tuple(likely))[0] if foreign else None


@lru_cache(maxsize=1024)
def _language_of(text: str, likely: tuple[str, ...], however_short: bool) -> str | None:
    prose = _TITLE.sub("Name", _ASIDE.sub(" ", blanked(text, "code")))
    words, english = _telling_words(prose), own_stop_words(ENGLISH)
    small = [own for word in words if (own := word.partition("'")[0]) in english]
    is_a_sentence = len(words) >= _SENTENCE or (len(words) > 2 and len(_WORD.findall(prose)) >= _SENTENCE and not small)
    if not (is_a_sentence or however_short):
        return None
    unknown = [word for word in words if not (word.isascii() and rarity(word) < 1)]
    # A name in its own script does not outweigh the English sentence around it.
    foreign = sum(1 if _LATIN.match(word) else 0.5 for word in words if not word.isascii() or word in _foreign_words())
    has_other_script = not all(map(_LATIN.match, words))
    is_telling = set(small) - _ALSO_FOREIGN or (has_other_script and len(small) > 1)
    if is_telling and len(small) >= max(foreign, len(unknown) / 4):
        return ENGLISH
    if foreign <= max(len(small) / 2, len(words) / 10) and len(unknown) - len(small) / 2 <= max(1, len(words) / 2):
        return ENGLISH if len(words) - len(unknown) > 2 else None
    tag, is_sure = _ranked(prose, words, likely) if len(words) > 1 else (None, False)
    return tag if is_sure else None


@cache
def _foreign_words() -> frozenset[str]:
    return frozenset[str]().union(*map(own_stop_words, _IN_LATIN_LETTERS)) - own_stop_words(ENGLISH)


def _telling_words(text: str) -> list[str]:
    """In lower case. A word with a capital may be a name, unless it opens a sentence and is small or stands alone."""
    found, telling = list(_WORD.finditer(text)), []
    capitals = [*(word[0][0].isupper() for word in found), True]
    for word, own, after in zip(found, capitals, capitals[1:], strict=False):
        lower = word[0].lower().replace("’", "'")
        opens = text[max(0, word.start() - 3) : word.start()].strip(" *¿¡-")[-1:] in ".!?:\n"
        if not own or (opens and (not after or lower in own_stop_words(ENGLISH) or lower in _foreign_words())):
            telling.append(lower)
    return [word for word in telling if word not in UNITS or len(word) > 3]


def _ranked(text: str, words: list[str], likely: tuple[str, ...]) -> tuple[str, bool]:
    """The likeliest language, and whether to trust that. The frequencies of the words settle a close call."""
    chances = dict(identifier().rank(text.encode(errors="replace").decode()))
    best = max(chances, key=chances.__getitem__)
    if chances[best] >= _SURE and (len(words) > 8 or best in (*SHIPPED, *likely)) and len(words) > 3:
        return best, True
    plain = [folded(word.partition("'")[0]) for word in words]

    def fit(tag: str) -> float:
        favour = _FAVOUR ** ((tag in likely) + (tag in SHIPPED) / 2)
        return math.log(favour * max(chances[tag], 1e-4)) + sum(
            math.log(frequencies(tag).get(word, _UNSEEN)) for word in plain
        )

    candidates = {*sorted(chances, key=chances.__getitem__)[-_CANDIDATES:], *chances.keys() & likely, ENGLISH}
    # A language that has no list of words cannot be set beside those that do.
    tag = max(sorted(candidates), key=fit) if frequencies(best) or chances[best] < _SURE else best
    known = sum(word in frequencies(tag) for word in plain)
    if tag != ENGLISH and known and fit(tag) - fit(ENGLISH) < _LEAD * len(plain):
        return tag, False
    return tag, known > len(plain) / 2 or chances[tag] >= _SURE or (len(words) > 2 and not _LATIN.search(text))


def identifier() -> Any:
    with native_call(), _loading:
        return _identifier()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(sorted(IDENTIFIED))
    return identifier
