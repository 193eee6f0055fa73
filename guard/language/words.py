"""Normalised wording: the form in which two spellings of one answer are equal."""

import calendar
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

import regex
from text_to_num import alpha2digit

from guard.language.locales.breaks import HIRAGANA
from guard.language.locales.current import ENGLISH, cached_by_language, language
from guard.language.locales.lexicon import lexicon
from guard.language.locales.names import is_a_name, is_unheard_of
from guard.language.locales.vocabulary import is_plainly_english, own_stop_words, stem_in
from guard.language.numerals import in_full, ungrouped, with_exponents, with_ranges_spelt, with_suffixes_spelt
from guard.language.units import UNITS

STOP_WORDS = own_stop_words(ENGLISH)
MONTHS = tuple(
    "january february march april may june july august september october november december".split()  # noqa: SIM905
)
_MONTH_ABBREVIATION = re.compile(r"\b(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?(?= \d)")
_ISO_DATE = re.compile(r"\b(\d{4})[-/](0[1-9]|1[0-2])[-/]([0-3]\d)\b")
_DIGIT = re.compile(r"\d")
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_SCIENTIFIC = re.compile(r"(?<![\d.])([1-9](?:\.\d{1,9})?) ?[×x*] ?10 ?\^ ?\{?([1-9]\d?)\b\}?")
_DOTTED = re.compile(r"\b(?:[a-z]\.)+[a-z]\b\.?")
_IDEOGRAPH = r"\u3040-\u30ff\u3400-\u9fff"
# Combining marks are letters in Indic and Thai scripts; `\w` leaves them out.
_LETTER = rf"(?:[^\W\d_{_IDEOGRAPH}]|[\u0300-\u036f\u0900-\u0963\u0970-\u0eff\u3099\u309a])"
_TOKEN = re.compile(
    rf"""(?:(?<![\w)%])-)?(?:\d+(?:[.:/]\d+)*(?:E\d\d?)?|(?<![\w.])\.\d+)  # a number with its sign
    | {_LETTER}+(?:\+{{1,2}}(?!\w)|\#|-(?![\w\s-])|-$)?  # a word, C++, C#, or a grade such as B-
    | [{_IDEOGRAPH}]
    | !=|(?<=\s)[*/](?=\s)|(?<=\w)[*](?=\w)|(?<=\w\s)-(?=\s\d)  # operators
    | (?<=\b[a-z])[-/](?=\d|[a-z]\b)|(?<=[a-z])/(?=[a-z]{{1,3}}\b)|(?<=\d)['"](?!\w)  # x-1, a/b, mg/kg, 5'
    | [^\w\s.,;:!?'"“”‘’«»()\[\]{{}}*/\\|_…。、–—-]  # a currency, a relation, an emoji
    """,
    re.VERBOSE,
)
# Once `Notation` has put spaces between them, words are whole in any script.
_SPACED_TOKEN = regex.compile(
    _TOKEN.pattern.replace(_LETTER, r"[\p{L}\p{M}]").replace("。、", "。、।॥،؛؟¿¡„「」『』《》〈〉・·【】"),
    regex.VERBOSE,
)
_GRAMMAR = re.compile(f"[{HIRAGANA}]{{1,4}}")
_CAPITALISED = regex.compile(r"(?<![\p{Lu}\p{Ll}])\p{Lu}[\p{Lu}\p{Ll}\p{M}]*")
# "Henry VIII", "World War II". A single letter is too often something else.
_ROMAN = {
    "x" * tens + ones: str(10 * tens + value)
    for tens in range(4)
    for value, ones in enumerate(("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"))
    if tens + len(ones) > 1
}
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|e|(?<!s)s)$")
_NAME = re.compile(r"\b[^\W\d_]\w*")
_SUBJECT = re.compile(r"\W*\w+(?<!ing) (?:was|won|wrote|had|became|did|made|sang|led|built|\w+[^e\W]ed|is the)\b")
_NOT_NAMES = frozenset({"i", "ai", "ok", *(day.lower() for day in calendar.day_name)})


def tokens(text: str) -> tuple[str, ...]:
    """Lower-case words, symbols and numbers in digits, without accents or punctuation."""
    return _read(text)[0]


def tokens_as_stated(text: str) -> tuple[str, ...]:
    """The same, but a number with a magnitude shows its precision: `1.20E9`."""
    return _read(text)[1]


def _read(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return _cached_tokens(text) if len(text) < 500 else _tokens(text)


def _tokens(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if _DIGIT.search(text):
        text = with_suffixes_spelt(text)
    if not text.isascii():
        # Decomposing would turn 10² into 102, and 1½ into 11/2.
        text = re.sub(r"[⁰¹²³⁴-⁹⁻]+", r"^\g<0>", re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text))
        text = text.encode(errors="replace").decode()
    is_english = language() == ENGLISH or is_plainly_english(text, language())
    if not is_english:
        from guard.language.locales.notation import notation  # An English app does without its libraries.

        text = notation(language())(text.replace("’", "'"))
    else:
        text = text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    text = re.sub(r"(?<![\w)%°])[-–]([$€£¥₹]?)(?=\d)", r"\1-", text)
    text = text.replace("’", "'").replace("−", "-").replace("⁄", "/").replace("&", " and ")
    text = text.replace("can't", "can not").replace("cannot", "can not").replace("won't", "will not")
    text = _DOTTED.sub(lambda match: match[0].replace(".", "") + " ", text.replace("n't", " not"))
    if _DIGIT.search(text):
        text = _MONTH_ABBREVIATION.sub(lambda match: next(m for m in MONTHS if m.startswith(match[1])), text)
        text = ungrouped(text, MONTHS)
        text = _ISO_DATE.sub(lambda match: f"{MONTHS[int(match[2]) - 1]} {int(match[3])} {match[1]}", text)
    # "second" is a unit after a number, and "one" is often a pronoun.
    if " second" in text:
        text = re.sub(r"(?<=\d|e) second\b(?<!the second)", " sec", text)
    if " one" in text:
        text = re.sub(r"\b(no|the|this|that|which|any) one\b", r"\1 ones", text)
    spoken = "illion" in text or "thousand" in text or "hundred" in text
    if spoken:
        # After a hyphen, `alpha2digit` would take "million-10" for one word.
        text = re.sub(r"(?<=illion|ousand)-(?=[$€£¥₹]?\d)", "–", text)
    text = alpha2digit(text, "en", 0) if is_english or spoken else text
    if _DIGIT.search(text):
        text = re.sub(r"\b(?:minus|negative) (?=\d)", "-", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text))
        text = with_ranges_spelt(_SCIENTIFIC.sub(r"\1E\2", with_exponents(text, spoken)))
    stated = tuple(_ROMAN.get(word, word) for word in (_TOKEN if is_english else _SPACED_TOKEN).findall(text))
    return tuple(in_full(word) if "E" in word else word for word in stated) if "E" in text else stated, stated


_cached_tokens = cached_by_language(_tokens, 4096)


def normalise(text: str) -> str:
    """Equal for two answers only when they differ in spelling alone."""
    # In Vietnamese, a word's marks tell it from several others.
    words = tuple(re.findall(r"\w+", text.casefold())) if language() == "vi" else tokens(text)
    # "A" stays where it may be an option or a name: alone, or after another word.
    if (
        len(words) > 1
        and words[0] in {"a", "an", "the"}
        and not re.match(r"\W*A(?:[.):,]| (?:posi|nega|m[ai][jn]or))", text)
    ):
        words = words[1:]
    return " ".join(words) or text.strip()


def content_words(text: str) -> frozenset[str]:
    """The words that carry meaning, crudely stemmed."""
    return frozenset(stemmed(tokens(text)))


def stemmed(words: Iterable[str]) -> list[str]:
    """The stems of the tokens that carry meaning, in order."""
    if (tag := language()) == ENGLISH:
        return [stem(word) for word in words if word not in STOP_WORDS]
    small = _stop_words(tag)
    return [stem_of(word) for word in words if word not in small and not _GRAMMAR.fullmatch(word)]


def stem_of(word: str) -> str:
    """In the language that is being read."""
    return stem(word) if language() == ENGLISH or word in _NOTATION else stem_in(language(), word)


@cache
def _stop_words(tag: str) -> frozenset[str]:
    return STOP_WORDS | own_stop_words(tag)


def word_overlap(first: frozenset[str], second: frozenset[str], asked: frozenset[str] = frozenset()) -> float:
    """Dice's coefficient of the words that the question does not supply, or of all if it supplies all."""
    if first - asked or second - asked:
        first, second = first - asked, second - asked
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 0.0


def specifics(text: str) -> frozenset[str]:
    """The names and numbers of one sentence, in the form of `content_words`.

    A name is a capitalised word. The first word counts only if it is the whole sentence, or reads as its subject.
    """
    found = _english_names(text) if language() == ENGLISH else _names(text)
    names = content_words(" ".join(word for word in found if word.lower() not in _NOT_NAMES))
    return names | {word for word in tokens(text) if word[-1].isdigit() and re.search(r"\d", text)}


def _english_names(text: str) -> list[str]:
    words = _NAME.findall(text)
    first = 0 if len(words) == 1 or _SUBJECT.match(text) else 1
    return [word for word in words[first:] if word[0].isupper()]


def _names(text: str) -> list[str]:
    all_doubtful = lexicon(language()).capitalises_nouns
    capitalised = [
        found[0]
        for found in _CAPITALISED.finditer(text)
        if not (all_doubtful or _opens(text, found.start())) or is_a_name(found[0])
    ]
    return capitalised + [word for word in tokens(text) if word.upper() == word and is_unheard_of(word)]


def _opens(text: str, start: int) -> bool:
    before = text[max(0, start - 20) : start]
    return not any(map(str.isalnum, before)) or before.rstrip(" ¿¡").endswith((".", "!", "?", ":", "\n"))


def stem(word: str) -> str:
    """Of an English word."""
    return _ENDING.sub("", word)


NEGATIONS = frozenset(map(stem, lexicon(ENGLISH).patterns["negations"]))
# What `Notation` writes is English, and has the same stem in every language.
_NOTATION = frozenset({*MONTHS, *UNITS, *_NOT_NAMES, *lexicon(ENGLISH).patterns["negations"]})
