"""A locale's words for months, units, magnitudes and numbers, from Unicode's CLDR, each with its English notation."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.dates import get_date_format
from babel.numbers import format_compact_decimal, get_currency_name, get_decimal_symbol
from babel.units import format_unit
from unicode_rbnf import RbnfEngine

from guard.language.locales.current import ENGLISH
from guard.language.locales.lexicon import lexicon
from guard.language.locales.vocabulary import folded, own_stop_words
from guard.language.units import UNITS

_MEASURES = {
    "length": "millimeter centimeter meter kilometer inch foot mile",
    "mass": "microgram milligram gram kilogram tonne",
    "volume": "milliliter liter",
    "duration": "second minute hour day week month year",
    "digital": "kilobyte megabyte gigabyte terabyte",
    "temperature": "celsius fahrenheit",
    "concentr": "percent",
}
_CURRENCIES = {"USD": "dollar", "EUR": "euro", "GBP": "gbp", "INR": "rupee"}
# Between them, these take every plural form that a language has.
_COUNTS = (1, 2, 3, 5, 11, 100, 1.5)
_SPELT = (*range(101), *range(200, 1001, 100))


@dataclass(frozen=True)
class Vocabulary:
    """The keys are folded."""

    months: dict[str, str]
    short_months: dict[str, str]
    weekdays: dict[str, str]
    units: dict[str, str]
    magnitudes: dict[str, int]
    """Powers of ten."""
    numbers: dict[str, int]
    has_decimal_comma: bool
    puts_day_first: bool


@cache
def vocabulary(tag: str) -> Vocabulary:
    try:
        locale = Locale(tag)
    except UnknownLocaleError:
        return Vocabulary({}, {}, {}, {}, {}, {}, False, False)
    return Vocabulary(
        _calendar(locale, "months", "wide"),
        _calendar(locale, "months", "abbreviated"),
        _calendar(locale, "days", "wide"),
        _units(locale) | {folded(name): english for name, english in lexicon(tag).units.items()},
        _magnitudes(locale),
        _numbers(tag),
        get_decimal_symbol(locale) == ",",
        get_date_format("short", locale).pattern.startswith("d"),
    )


def _calendar(locale: Locale, field: str, width: str) -> dict[str, str]:
    english = getattr(Locale(ENGLISH), field)["format"]["wide"]
    return {
        folded(name).rstrip("."): english[number].lower()
        for context in ("format", "stand-alone")
        for number, name in getattr(locale, field)[context][width].items()
    }


def _without_number(text: str) -> str:
    return re.sub(r"[\d\s.,\u200e\u200f]+", " ", folded(text)).strip()


def _units(locale: Locale) -> dict[str, str]:
    meanings = defaultdict(set)
    for group, names in _MEASURES.items():
        for name in names.split():
            for length in ("long", "short"):
                for count in _COUNTS:
                    written = format_unit(count, f"{group}-{name}", length=length, locale=locale)
                    # Arabic has a word for "two days", with no number, in two cases.
                    amount = "" if re.search(r"\d", written) or count == 1 else f"{count} "
                    meanings[_without_number(written)].add(amount + name)
                    meanings[re.sub("ان$", "ين", _without_number(written))].add(amount + name)
    for code, english in _CURRENCIES.items():
        for count in _COUNTS:
            name = get_currency_name(code, count, locale)
            # People say "dollars", which is what the names of two dollars have in common.
            other = get_currency_name("CAD", count, locale) if code == "USD" else name
            start, _, size = SequenceMatcher(None, name, other).find_longest_match()
            for own in (name, name[start : start + size].strip(" -")):
                meanings[folded(own)] |= {english} if len(own) > 1 else set()
    # A lone Latin letter is too often a word, and an English unit is read as it is.
    taken = UNITS.keys() | own_stop_words(ENGLISH)
    clear = {name: found for name, found in meanings.items() if len(found) == 1 and name not in taken}
    return {name: min(found) for name, found in clear.items() if len(name) > name.isascii() and "-" not in name[1:2]}


def _magnitudes(locale: Locale) -> dict[str, int]:
    found: dict[str, int] = {}
    for power in range(3, 13):
        for length in ("long", "short"):
            for count in (1, 2, 5):
                written = format_compact_decimal(count * 10**power, format_type=length, locale=locale)
                name = _without_number(written)
                if re.findall(r"\d+", written) == [str(count)] and len(name) > name.isascii():
                    found.setdefault(name, power)
    return found


def _numbers(tag: str) -> dict[str, int]:
    found: dict[str, int] = {}
    with suppress(ValueError):  # CLDR has no rules for the language.
        engine = RbnfEngine.for_language(tag)
        for number in _SPELT:
            for rules, text in engine.format_number(number).text_by_ruleset.items():
                if not re.search("financial|days|verbose", rules):
                    found.setdefault(folded(text).replace("\u00ad", ""), number)
    # "Hundred" and "thousand" alone, where CLDR says "one hundred".
    ones = sorted((name for name, number in found.items() if number == 1), key=len, reverse=True)
    for name, number in [own for own in found.items() if own[1] in {100, 1000}]:
        found.setdefault(next((name[len(one) :].strip() for one in ones if name.startswith(one)), name), number)
    return found
