"""Whether a figure can be worked out from given ones, and how."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations
from typing import NamedTuple

from guard.language.figures import Figure
from guard.language.units import UNITS, Unit

# The search is cubic, and among many figures some sum always fits.
_MOST_GIVEN, _MOST_NAMED, _MOST_TERMS = 10, 6, 6
_PERCENT = UNITS["%"]
_TOTALS = re.compile(r"\b(?:total|sum|altogether|together|combined|in all|average|other|rest|remaining)\b|=", re.I)
_LOWERS = re.compile(
    r"\b(?:off|discount|deduct|minus|less|refund|credit|left|remain|sav[ei]|short|differ|more|cheaper|than|away|over"
    r"|up|down|back|chang|increas|decreas|gr[eo]w|r[io]se|f[ae]ll|drop|balance|extra|exceed)|\d ?[-−–] ?\W?\d",
    re.IGNORECASE,
)
_DISCOUNTS = re.compile(r"\b(?:off|discount)", re.IGNORECASE)
_RAISES = re.compile(r"\b(?:tax|vat|tip|fee|surcharge|increas|interest|plus|mark)", re.IGNORECASE)
_BY_THE_YEAR = re.compile(r"(?=.*month)(?=.*(?:year|annual))", re.IGNORECASE | re.DOTALL)


class Working(NamedTuple):
    value: Decimal
    unit: Unit | None
    written: str
    operands: frozenset[Figure]

    def __str__(self) -> str:
        return self.written


def working_for(
    figure: Figure, given: Sequence[Figure], named: Collection[Figure], wording: str = ""
) -> Working | None:
    """The simplest sum, difference, product, ratio or percentage of `given` that the figure is.

    `named` are figures that the user or the answer itself brings up. Any few figures of a document add up to some round
    number by chance, so the plainer the result, the more of its operands must be named. `wording` is the text around
    them, which says whether a total is meant, and whether anything is taken off.
    """
    if not isinstance(figure.value, Decimal):
        return None
    ours = _terms(named)[-_MOST_NAMED:]
    terms = [*ours, *(own for own in _terms(given) if own not in ours)][:_MOST_GIVEN]
    known = frozenset[Figure]().union(*(own.operands for own in ours))
    room = len(figure.value.normalize().as_tuple().digits) - 1 + 2 * bool(_TOTALS.search(wording))
    for working in _workings(terms, known, room, wording):
        free = len(working.operands - known)
        if free <= room + (free < len(working.operands) == 2) and _is_result(figure, figure.value, working):
            return working
    return None


def _terms(figures: Collection[Figure]) -> list[Working]:
    return [
        Working(own.value, own.unit, f"{own.value:,f}{'%' * (own.unit == _PERCENT)}", frozenset([own]))
        for own in dict.fromkeys(figures)
        if isinstance(own.value, Decimal) and own.value
    ]


def _is_result(figure: Figure, value: Decimal, working: Working) -> bool:
    units = {figure.unit, working.unit}
    if len(units) > 1 and (None not in units or _PERCENT in units):
        return False
    step = max(figure.step, Decimal(1).scaleb(min(0, int(value.as_tuple().exponent))))
    miss = abs(abs(working.value) - abs(value))
    if miss > min(step / 2, abs(value) / 25):
        return False
    return not miss or bool(figure.step) or working.value != round(working.value, 2)


def _workings(terms: Sequence[Working], known: frozenset[Figure], room: int, wording: str) -> Iterator[Working]:
    lowers = not wording or bool(_LOWERS.search(wording))
    raises = not _DISCOUNTS.search(wording) or bool(_RAISES.search(wording))
    simple = [own for first, second in permutations(terms, 2) for own in _of_two(first, second, lowers, raises)]
    yield from simple
    yield from (working for own in terms for working in _of_one(own, wording))
    for size in range(2, _MOST_TERMS + 1):
        for some in combinations(terms, size):
            if len({own.unit for own in some}) == 1:
                total = _joined(
                    sum((own.value for own in some), Decimal(0)), some[0].unit, " + ".join(["{}"] * size), *some
                )
                yield total
                yield from [_joined(total.value / size, total.unit, f"{{}} / {size}", total)] * (
                    "average" in wording.lower()
                )
    steps = [
        own
        for own in simple
        if own.unit != _PERCENT and "/" not in own.written and len(own.operands - known) <= (room > 1)
    ]
    for step in steps:
        products = [own for own in steps if "×" in own.written and "×" in step.written and own.unit == step.unit]
        for last in (*terms, *products):
            if last.operands.isdisjoint(step.operands) and len((last.operands | step.operands) - known) < max(1, room):
                yield from (own for own in _of_two(step, last, lowers, raises) if "/" not in own.written)


def _of_one(term: Working, wording: str) -> Iterator[Working]:
    if term.unit == _PERCENT:
        yield from [_joined(100 - term.value, _PERCENT, "100% - {}", term)] * bool(_TOTALS.search(wording))
    elif term.unit and term.unit.dimension != "time" and _BY_THE_YEAR.match(wording):
        # The operand counts as named, since the wording asks for just this.
        yield Working(term.value * 12, term.unit, f"{term} × 12", frozenset())
        yield Working(term.value / 12, term.unit, f"{term} / 12", frozenset())
    elif _TOTALS.search(wording):
        yield _joined(2 * term.value, term.unit, "{} + {}", term, term)


def _of_two(first: Working, second: Working, lowers: bool, raises: bool) -> Iterator[Working]:
    a, b, unit = first.value, second.value, first.unit
    if not b:
        return
    if unit == second.unit:
        yield _joined(a + b, unit, "{} + {}", first, second)
        if a > b and lowers:
            yield _joined(a - b, unit, "{} - {}", first, second)
        if unit != _PERCENT:
            yield _joined(100 * a / b, _PERCENT, "{} / {}", first, second)
            yield _joined(100 * (a - b) / b, _PERCENT, "({} - {}) / {}", first, second, second)
            yield _joined(a / b, None, "{} / {}", first, second)
    if second.unit == _PERCENT != unit:
        yield _joined(a * b / 100, unit, "{} × {}", first, second)
        yield from [_joined(a * (100 + b) / 100, unit, "{} + {}", first, second)] * raises
        yield from [_joined(a * (100 - b) / 100, unit, "{} - {}", first, second)] * lowers
    elif unit != _PERCENT and (second.unit is None or (unit and unit.dimension != second.unit.dimension)):
        yield _joined(a * b, unit, "{} × {}", first, second)
        yield _joined(a / b, unit, "{} / {}", first, second)


def _joined(value: Decimal, unit: Unit | None, pattern: str, *terms: Working) -> Working:
    written = pattern.format(*(f"({own})" if " " in own.written else own for own in terms))
    return Working(value, unit, written, frozenset[Figure]().union(*(own.operands for own in terms)))
