"""Rewriting a language's numbers, dates, units and negations in English notation, so that one reader serves all."""

import calendar
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache
from itertools import groupby

import regex

from guard.language.locales.breaks import HAN, HANGUL, UNSPACED, words_of
from guard.language.locales.cldr import vocabulary
from guard.language.locales.lexicon import lexicon, own_cue
from guard.language.locales.vocabulary import folded, own_stop_words
from guard.language.numerals import YEARS, ungrouped
from guard.language.units import UNITS

_MONTHS = [name.lower() for name in calendar.month_name]
_MONTH = "|".join(_MONTHS[1:])
# In these scripts a particle or the next word follows with no space.
_JOINED = f"{UNSPACED}{HANGUL}"
_START, _END = (
    rf"(?:(?<![\p{{L}}\p{{M}}])|(?=[{UNSPACED}])|(?<=[{UNSPACED}]))",
    rf"(?:(?<=[{_JOINED}])|(?![\p{{L}}\p{{M}}]))",
)
# A longer word may have a case ending that CLDR does not list: "Tagen".
_ENDING = rf"(?:(?<=[^\W\d{_JOINED}]{{3}})[^\W\d{_JOINED}]{{1,2}})?"
_NUMBER = r"\d{1,15}(?:\.\d{1,9})?"
_RUN = re.compile(f"[{UNSPACED}]{{1,500}}")
_ONE_HAN = re.compile(f"[{HAN}]")
_LONGEST_NAME = 6
_SWAPPED = str.maketrans(".,", ",.")


class Notation:
    def __init__(self, tag: str) -> None:
        self._words, self._small = vocabulary(tag), own_stop_words(tag)
        words, rough = self._words, map(folded, lexicon(tag).hedges.get("before_number", ()))
        unit, magnitude = (f"{_any(names)}{_ENDING}{_END}" for names in (words.units, words.magnitudes))
        self._counted = regex.compile(rf" ?(?:{unit}|{magnitude}|{_any(UNITS)}{_END})")
        self._spelt = regex.compile(
            rf"{_START}(?<!\d ?(?:p\w\w\w? )?)(?:(?P<word>{_any(words.numbers)})[ -]?){{1,6}}(?<![ -]){_END}"
        )
        self._scaled = regex.compile(
            rf"(?<![\d.])(?:(?P<amount>{_NUMBER}) ?(?P<name>{_any(words.magnitudes)}){_ENDING}{_END}"
            rf"(?:\.? {{1,2}}(?={_NUMBER} ?{_any(words.magnitudes)}))?){{1,3}}"
            rf"(?:(?<=[{_JOINED}]) ?(?P<rest>\d{{3,4}})(?!\d))?"
        )
        # "3千5百" is 3500, and "3千克" is 3 kg.
        self._mixed = regex.compile(rf"(?:(?P<digit>\d)(?!{_any(words.units)})(?P<power>[千百천백])){{1,2}}")
        self._unit = regex.compile(rf"(?<=\d) {{0,2}}({_any(words.units)}){_ENDING}{_END}")
        self._dual = regex.compile(rf"{_START}({_any(n for n, own in words.units.items() if ' ' in own)}){_END}")
        self._calendar = regex.compile(
            rf"{_START}(?<!\d(?=\d))(?:({_any({**words.months, **words.weekdays})}){_END}"
            rf"|(?<=\d\.? )({_any(words.short_months)})(?:\.|{_END}(?= \d)))"
        )
        self._rough = regex.compile(rf"{_START}{_any(rough)}\.? ?(?=[$€£¥₹]?\d)")

    def __call__(self, text: str) -> str:
        """The result is folded, and has spaces between its words."""
        text = folded(own_cue("negations").sub(" not ", text)).replace("、", ", ").replace("〜", "~")
        text = self._with_dates(re.sub(f"(?<=[a-z])(?=[{HANGUL}])", " ", text))
        if self._words.has_decimal_comma:
            text = re.sub(
                r"(?<![\d.,])([1-9]\d{0,2}[.,]\d{3})(?![.,]?\d)", lambda own: own[1].translate(_SWAPPED), text
            )
        text = self._spelt.sub(self._in_digits, ungrouped(text, ()))
        text = self._scaled.sub(self._with_exponent, self._mixed.sub(_in_full, text))
        text = self._dual.sub(lambda found: f" {self._words.units[found[1]]} ", text)
        text = self._unit.sub(lambda found: f" {self._words.units[found[1]].split()[-1]} ", text)
        text = re.sub(r"(?<![\d.E])(\d{4}) year ", lambda own: f"{own[1]} " if int(own[1]) in YEARS else own[0], text)
        text = re.sub(r"(?<=[\d$€£%]) minus ", " less ", text)  # With no currency sign before it, 6.95 would be -6.95.
        text = own_cue("to", r"(?<=\d(?: \w{1,10})?) ?(?:(?<!\p{Ll}){}|~) ?(?=[$€£¥₹]?\d)").sub(" to ", text)
        text = _RUN.sub(lambda run: f" {' '.join(self._broken(run[0]))} ", self._rough.sub(" about ", text))
        return " ".join(text.split())

    def _with_dates(self, text: str) -> str:
        """As "14 march 2026"."""
        names = {**self._words.short_months, **self._words.months, **self._words.weekdays}
        text = self._calendar.sub(lambda found: f" {names[found[1] or found[2]]} ", text)
        if self._words.puts_day_first:
            text = re.sub(
                r"(?<![\d./])([0-3]?\d)[./](0?[1-9]|1[0-2])[./](\d{4})\b",
                lambda found: f"{int(found[1])} {_MONTHS[int(found[2])]} {found[3]}",
                text,
            )
        text = re.sub(rf"(?:(\d{{4}}) ?[年년] +)?({_MONTH}) +(\d\d?) ?[日号일]", r" \3 \2 \1 ", text)
        text = re.sub(rf"(\d{{4}}) ?[年년] +({_MONTH})", r" \2 \1 ", text)
        text = re.sub(rf"(?<!\d)(\d\d?)(?:\.|er|o)? +(?:de +)?({_MONTH})", r"\1 \2", text)
        return re.sub(rf"({_MONTH}) +(?:del? )?(?=\d{{4}})", r"\1 ", text)

    def _in_digits(self, found: regex.Match) -> str:
        """Most words for a number have another sense too, so a lone one may need a unit after it."""
        words = found.captures("word")
        value, written = _composed([self._words.numbers[word] for word in words]), str(found[0])
        is_plain = value > 1 and written not in self._small and not re.match(f"[{_JOINED}]", written)
        is_plain |= value > 10 and len(written) > 1 and bool(_ONE_HAN.match(written))
        is_all = found.start() == 0 and not any(map(str.isalnum, found.string[found.end() : found.end() + 3]))
        counted = self._counted.match(found.string, found.end())
        # Korean has too many words that begin as a small number and a unit do.
        is_counted = counted and not (re.fullmatch(f"[{HANGUL}]", written) and counted[0][0] != " ")
        values = [self._words.numbers[word] for word in words]
        if is_counted and len(values) == 2 and values[0] + 1 == values[1] < 10:  # "两三天" is two or three days.
            return f" {values[0]} to {values[1]}"
        return f" {value}" if is_plain or is_counted or is_all else written

    def _with_exponent(self, found: regex.Match) -> str:
        powers = [self._words.magnitudes[name] for name in found.captures("name")]
        amounts = found.captures("amount")
        if len(amounts) == 1 and not found["rest"]:
            return f"{amounts[0]}E{powers[0]} "
        total = sum(Decimal(amount).scaleb(power) for amount, power in zip(amounts, powers, strict=True))
        return f"{total + int(found['rest'] or 0):f} "

    def _broken(self, run: str) -> Iterator[str]:
        """What the dictionary lacks, such as a name, comes out as single characters, which are one word again."""
        words = words_of(run)
        for is_loose, group in groupby(words, lambda word: bool(_ONE_HAN.fullmatch(word)) and word not in self._small):
            own = list(group)
            yield from ["".join(own)] if is_loose and 2 < len(own) <= _LONGEST_NAME else own


@cache
def notation(tag: str) -> Notation:
    return Notation(tag)


def _any(names: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(regex.escape, sorted(names, key=lambda name: (-len(name), name)))) or '(?!)'})"


def _in_full(found: regex.Match) -> str:
    powers = (1000 if power in "千천" else 100 for power in found.captures("power"))
    return str(sum(int(digit) * power for digit, power in zip(found.captures("digit"), powers, strict=True)))


def _composed(values: list[int]) -> int:
    """3, 100, 65 is 365. Digits alone are read in a row, as Chinese spells a year."""
    if len(values) > 2 and max(values) < 10:
        return int("".join(map(str, values)))
    total = part = 0
    for value in values:
        if value == 1000 and 0 < total + part < 1000:
            total, part = (total + part) * 1000, 0
        elif value in {10, 100, 1000} and 0 < part < value:
            total, part = total + part * value, 0
        elif value >= 100:
            total += value
        else:
            part += value
    return total + part
