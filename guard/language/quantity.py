"""One figure, and when two are the same quantity in another unit, notation or rounding."""

import math
from dataclasses import dataclass
from decimal import Decimal

from guard.language.units import CURRENCIES, DOSES, Unit

# People round when they convert, as 26.2 miles is 42 km, and by no more than this.
_CONVERSION_TOLERANCE = 0.015
# The most that rounding to two digits can move a figure. It keeps 1.5 from passing as "about 2".
_MOST_ROUNDING = Decimal("0.05")
# From here on, four bare digits are a year far more often than a count, so "about 2,000" does not stand for 1987.
_LIKELY_YEAR = 1500


@dataclass(frozen=True)
class Figure:
    kind: str
    """Figures conflict within a kind: `number`, `year`, `month`, `weekday`, `clock`, `label` or a dimension."""
    value: Decimal | str
    unit: Unit | None = None
    step: Decimal = Decimal(0)
    """What it may have been rounded to: 0.1 for 73.3%, and 100 for "about 1,200". 0 if it is exact."""
    other_reading: Decimal | None = None
    """1.200 is 1200 where a point groups digits."""
    span: tuple[Decimal, Decimal] | None = None
    """The range that it is one end of."""

    def matches(self, other: "Figure") -> bool:
        """The two may be one quantity."""
        return self.equals(other) or self.rounds(other) or other.rounds(self) or self._reads_as(other)

    def equals(self, other: "Figure") -> bool:
        """The two are one quantity, with no rounding but that of a conversion."""
        if isinstance(self.value, str) or isinstance(other.value, str):
            return self.value == other.value
        if self.unit and other.unit and self.unit != other.unit:
            if self.kind != other.kind:
                return False
            # One of the two must be the other, rounded to the digits that it is written with.
            slack = min(max(self._rounding, other._rounding), _CONVERSION_TOLERANCE * abs(self._base))
            exact = self.kind == "era" or _decimal_multiples(self.unit, other.unit)
            return abs(self._base - other._base) <= max(1e-9, 0 if exact else 0.99 * slack)
        if {self.kind, other.kind} == {"share", "number"} and math.isclose(self._base, other._base):
            return True
        return self.value == other.value

    def rounds(self, finer: "Figure") -> bool:
        """This figure is the other one, to the precision that it is stated with."""
        if not self.step or isinstance(self.value, str) or (value := self._in_own_unit(finer)) is None:
            return False
        if finer.kind == "year" and value >= _LIKELY_YEAR:
            return False
        # "2.0 years" is not 24.5 months, nor "1.0 g" 1040 mg.
        ours, theirs = self.unit, finer.unit
        if ours and theirs and ours != theirs and (theirs in DOSES or not _decimal_multiples(ours, theirs)):
            return False
        return 0 < abs(value - self.value) <= min(self.step / 2, _MOST_ROUNDING * abs(self.value))

    def spans(self, other: "Figure") -> bool:
        """The other is a single value within the range that this is an end of."""
        if not self.span or other.span or (self.kind == "year") != (other.kind == "year"):
            return False
        value = self._in_own_unit(other)
        return value is not None and self.span[0] <= value <= self.span[1]

    def _reads_as(self, other: "Figure") -> bool:
        if self.unit and other.unit and self.unit != other.unit:
            return False
        return self.other_reading == other.value or other.other_reading == self.value

    def _in_own_unit(self, other: "Figure") -> Decimal | None:
        if isinstance(other.value, str):
            return None
        if not (self.unit and other.unit) or self.unit == other.unit:
            return other.value
        return (
            Decimal(f"{(other._base - self.unit.offset) / self.unit.scale:.12g}") if self.kind == other.kind else None
        )

    @property
    def _rounding(self) -> float:
        last_digit = int(Decimal(self.value).as_tuple().exponent)
        return 0.5 * 10.0**last_digit * (self.unit.scale if self.unit else 1)

    @property
    def _base(self) -> float:
        return float(self.value) * self.unit.scale + self.unit.offset if self.unit else float(self.value)


def rounding_of(value: Decimal, kind: str, unit: Unit | None, rough: bool) -> Decimal:
    """The step that a figure may have been rounded to: its last digit, or after "about" its last that is not zero."""
    if kind in {"year", "era"}:
        return Decimal(0)
    _, digits, exponent = value.as_tuple()
    if rough:
        return Decimal(1).scaleb(int(exponent if int(exponent) < 0 else value.normalize().as_tuple().exponent))
    # A short figure is mostly meant as it stands: a rate of 5%, a price of $15, version 3.1.
    fewest_digits = 2 if (unit and unit not in CURRENCIES.values()) or int(exponent) < -1 else 3
    if unit in DOSES or (len(digits) < fewest_digits and int(exponent) <= 0):
        return Decimal(0)
    return Decimal(1).scaleb(int(exponent))


def _decimal_multiples(first: Unit, second: Unit) -> bool:
    return math.log10(abs(first.scale / second.scale)).is_integer()
