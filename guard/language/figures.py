"""Numbers, dates and units, and when those of two answers clearly conflict."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from guard.language.units import CURRENCY_SIGNS, UNITS, Unit
from guard.language.words import MONTHS, tokens

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBER = re.compile(r"-?\d{0,40}\.?\d{1,40}")
_FRACTION = re.compile(r"(-?\d{1,9})/([1-9]\d{0,8})")
_CLOCK = re.compile(r"(\d{1,2})(?::(\d\d))?")
_BEFORE_UNIT = frozenset({"°", "degree", "degrees"})
_IN_FIGURES = frozenset({"of", "on", "in", "at", *_BEFORE_UNIT, *MONTHS, *CURRENCY_SIGNS})
# People round when they convert, as 26.2 miles is 42 km, and by no more than this.
_CONVERSION_TOLERANCE = 0.015


@dataclass(frozen=True)
class Figure:
    kind: str
    """Figures conflict within a kind: `number`, `year`, `month`, `weekday`, `clock`, `label` or a dimension."""
    value: Decimal | str
    unit: Unit | None = None

    def matches(self, other: "Figure") -> bool:
        """The two may be one quantity."""
        if isinstance(self.value, str) or isinstance(other.value, str):
            return self.value == other.value
        if self.unit and other.unit and self.unit != other.unit:
            if self.kind != other.kind:
                return False
            # One of the two must be the other, rounded to the digits that it is written with.
            slack = min(max(self._rounding, other._rounding), _CONVERSION_TOLERANCE * abs(self._base))
            exact = math.log10(self.unit.scale / other.unit.scale).is_integer() if self.kind != "era" else True
            return abs(self._base - other._base) <= max(1e-9, 0 if exact else 0.99 * slack)
        if {self.kind, other.kind} == {"share", "number"} and math.isclose(self._base, other._base):
            return True
        return _rounds_to(self.value, other.value) or _rounds_to(other.value, self.value)

    @property
    def _rounding(self) -> float:
        last_digit = int(Decimal(self.value).as_tuple().exponent)
        return 0.5 * 10.0**last_digit * (self.unit.scale if self.unit else 1)

    @property
    def _base(self) -> float:
        return float(self.value) * self.unit.scale + self.unit.offset if self.unit else float(self.value)


def figures(text: str) -> list[Figure]:
    words = ("", *tokens(text), "", "")
    found = (_figure(*words[index - 1 : index + 3]) for index in range(1, len(words) - 2))
    return list(dict.fromkeys(figure for figure in found if figure))


def conflict(first: list[Figure], second: list[Figure], asked: list[Figure]) -> bool:
    """Each answer gives a figure that the other lacks, and the two are of a kind.

    A figure repeated from the question is no answer to it, unless the question offers both as options.
    """
    left, right = unmatched(first, second), unmatched(second, first)
    new_left, new_right = unmatched(left, asked), unmatched(right, asked)
    if len(first) == len(second) == 1 and left and right:
        return _comparable(left[0], right[0])
    if new_left or new_right:
        left, right = new_left, new_right
    return not {figure.kind for figure in left}.isdisjoint(figure.kind for figure in right)


def unmatched(these: Iterable[Figure], those: list[Figure]) -> list[Figure]:
    exact = set(those)
    # The search for a rounded or converted twin is quadratic, so a table of numbers is matched exactly.
    near = those if len(those) <= 50 else []
    return [figure for figure in these if figure not in exact and not any(map(figure.matches, near))]


def around_figures(words: Sequence[str]) -> list[str]:
    """The tokens without the numbers, their units, months, and the small words that dates are written with."""
    return [
        word
        for before, word in zip(("", *words), words, strict=False)
        if not (word[-1].isdigit() or word in _IN_FIGURES)
        and not ((word in UNITS or word in {"am", "pm"}) and (before[-1:].isdigit() or before in _BEFORE_UNIT))
    ]


def _comparable(first: Figure, second: Figure) -> bool:
    if first.kind == second.kind:
        return True
    if first.unit and second.unit:
        return first.value == second.value  # 5 mg and 5 ml; a weight and a price are two facts.
    return "number" in {first.kind, second.kind} and isinstance(first.value, Decimal) == isinstance(
        second.value, Decimal
    )


def _figure(before: str, word: str, after: str, later: str) -> Figure | None:
    if word in _WEEKDAYS:
        return Figure("weekday", word)
    if word in MONTHS:
        dated = before[-1:].isdigit() or after[:1].isdigit() or before in {"in", "of"} or not (before or after)
        return Figure("month", word) if dated or word not in {"may", "march"} else None
    if not word[-1].isdigit():
        return None
    if (clock := _CLOCK.fullmatch(word)) and (clock[2] or after in {"am", "pm"}):
        hour = int(clock[1]) % 12 + 12 * (after == "pm") if after in {"am", "pm"} else int(clock[1])
        return Figure("clock", f"{hour}:{clock[2] or '00'}")
    if fraction := _FRACTION.fullmatch(word):
        value = Decimal(fraction[1]) / Decimal(fraction[2])
    elif _NUMBER.fullmatch(word):
        value = Decimal(word)
    else:
        return Figure("label", word)
    unit = UNITS.get(before if before in CURRENCY_SIGNS else later if after in _BEFORE_UNIT else after)
    if unit:
        return Figure(unit.dimension, value, unit)
    return Figure("year" if word.isdigit() and 1000 <= value <= 2100 else "number", value)


def _rounds_to(exact: Decimal, rounded: Decimal) -> bool:
    """3.14159 rounds to 3.14. A whole number, or a single decimal, is taken as exact."""
    places = -int(rounded.as_tuple().exponent)
    if exact == rounded or places < 2 or len(rounded.as_tuple().digits) < 2:
        return exact == rounded
    return -int(exact.as_tuple().exponent) > places and abs(exact - rounded) * 2 <= Decimal(10) ** -places
