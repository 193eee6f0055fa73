"""Numbers, dates and units, and when those of two answers clearly conflict."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from guard.language.numerals import YEARS
from guard.language.quantity import Figure as Figure
from guard.language.quantity import rounding_of
from guard.language.units import CURRENCIES, UNITS
from guard.language.words import MONTHS, STOP_WORDS, tokens_as_stated

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBER = re.compile(r"-?\d{0,40}\.?\d{1,40}(?:E\d\d?)?")
_AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}(?:E\d+)?")
_FRACTION = re.compile(r"(-?\d{1,9})/([1-9]\d{0,8})")
_CLOCK = re.compile(r"(\d{1,2})(?::(\d\d))?")
_BEFORE_UNIT = frozenset({"°", "degree", "degrees"})
_IN_FIGURES = frozenset({"of", "on", "in", "at", *_BEFORE_UNIT, *MONTHS, *CURRENCIES})
ROUGHLY = frozenset({"about", "around", "approximately", "approx", "roughly", "nearly", "almost", "circa", "~", "≈"})
# The search for a rounded or converted twin is quadratic, so a table of numbers is matched exactly.
_MOST_SEARCHED = 50
# The most tokens that a figure looks at on either side.
_PADDING = ("",) * 3


def figures(text: str) -> list[Figure]:
    """Each figure once, in order. A range gives its two ends."""
    words = (*_PADDING, *tokens_as_stated(text), *_PADDING)
    found = {at: figure for at in range(len(_PADDING), len(words) - len(_PADDING)) if (figure := _figure(words, at))}
    for first, second in pairwise(list(found)):
        if _links_a_range(words, first, second):
            found[first], found[second] = _as_range(found[first], found[second])
    distinct: dict[object, Figure] = {}
    for figure in found.values():
        distinct.setdefault((figure.value, figure.unit), figure)
    return list(distinct.values())


def conflict(first: list[Figure], second: list[Figure], asked: list[Figure]) -> bool:
    """Each answer gives a figure that the other lacks, and the two are of a kind.

    A figure repeated from the question is no answer to it, unless the question offers both as options.
    """
    left, right = at_odds(first, second), at_odds(second, first)
    new_left, new_right = unmatched(left, asked), unmatched(right, asked)
    if len(first) == len(second) == 1 and left and right:
        return _comparable(left[0], right[0])
    if new_left or new_right:
        left, right = new_left, new_right
    return not {figure.kind for figure in left}.isdisjoint(figure.kind for figure in right)


def unmatched(these: Iterable[Figure], those: list[Figure]) -> list[Figure]:
    """The figures that none of `those` states, in any unit, notation or rounding."""
    exact = {(figure.value, figure.unit) for figure in those}
    near = those if len(those) <= _MOST_SEARCHED else []
    return [own for own in these if (own.value, own.unit) not in exact and not any(map(own.matches, near))]


def at_odds(these: Iterable[Figure], those: list[Figure]) -> list[Figure]:
    """The unmatched figures that `those` leave no room for. "10 to 15" does not state 12, but allows it."""
    near = those if len(those) <= _MOST_SEARCHED else []
    return [own for own in unmatched(these, those) if not any(own.spans(other) or other.spans(own) for other in near)]


def around_figures(words: Sequence[str]) -> list[str]:
    """The tokens without the numbers, their units, months, and the small words of dates, ranges and estimates."""
    # "From 1990" says more than the year does, unless it opens a range.
    pairs = (pair for pair in (("from", "to"), ("between", "and")) if set(pair) <= set(words))
    leading = ROUGHLY.union({"to"}, *pairs)
    return [
        word
        for before, word, after in zip(("", *words), words, (*words[1:], ""), strict=False)
        if not (word[-1].isdigit() or word in _IN_FIGURES)
        and not ((word in UNITS or word in {"am", "pm"}) and (before[-1:].isdigit() or before in _BEFORE_UNIT))
        and not (word in leading and _leads_in(before, word, after))
    ]


def _leads_in(before: str, word: str, after: str) -> bool:
    follows_a_figure = before[-1:].isdigit() or before in UNITS
    return (after[-1:].isdigit() or after in CURRENCIES) and (follows_a_figure or word not in {"to", "and"})


def _comparable(first: Figure, second: Figure) -> bool:
    if first.kind == second.kind:
        return True
    if first.unit and second.unit:
        return first.value == second.value  # 5 mg and 5 ml; a weight and a price are two facts.
    return "number" in {first.kind, second.kind} and isinstance(first.value, Decimal) == isinstance(
        second.value, Decimal
    )


def _figure(words: Sequence[str], at: int) -> Figure | None:
    before, word, after, later = words[at - 1 : at + 3]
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
    unit = CURRENCIES.get(before) or UNITS.get(later if after in _BEFORE_UNIT else after)
    rough = _opener(words, at) in ROUGHLY
    # "Around 1900" is a year, and "about 1900 people" a count.
    counts = rough and before not in {"around", "circa"} and after.isalpha() and after not in STOP_WORDS
    is_year = word.isdigit() and int(word) in YEARS and not counts
    kind = unit.dimension if unit else "year" if is_year else "number"
    other_reading = value * 1000 if _AMBIGUOUS.fullmatch(word) else None
    return Figure(kind, value, unit, Decimal(0) if fraction else rounding_of(value, kind, unit, rough), other_reading)


def _opener(words: Sequence[str], at: int) -> str:
    """The word before a number and its currency."""
    return words[at - 2] if words[at - 1] in CURRENCIES else words[at - 1]


def _links_a_range(words: Sequence[str], first: int, second: int) -> bool:
    opener = _opener(words, first)
    # "It rose in 2019 to 5000 km" goes from a year to an amount.
    if opener in {"in", "by", "since"} and len(words[first]) == 4 and words[second + 1] in UNITS:
        return False
    link = [word for word in words[first + 1 : second] if not (word in UNITS or word in _BEFORE_UNIT)]
    return link in (["to"], ["through"]) or (link == ["and"] and opener == "between")


def _as_range(low: Figure, high: Figure) -> tuple[Figure, Figure]:
    """Each end with the unit that either gives, and the span of both. Unchanged if they are no range."""
    if isinstance(low.value, str) or isinstance(high.value, str) or low.value >= high.value:
        return low, high
    if low.unit and high.unit and low.unit != high.unit:
        return low, high
    unit, span = low.unit or high.unit, (low.value, high.value)
    kind = unit.dimension if unit else low.kind if low.kind == high.kind else "number"
    return replace(low, kind=kind, unit=unit, span=span), replace(high, kind=kind, unit=unit, span=span)
