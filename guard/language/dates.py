"""Dates that differ only in how finely they are given."""

import re
from collections.abc import Sequence

from guard.language.words import MONTHS

_DATE = re.compile(
    rf"(?<!\S)(?:(?:(?P<before>\d\d?) (?:of )?)?(?P<month>{'|'.join(MONTHS)}) (?:(?P<after>\d\d?) |of )?)?"
    r"(?P<year>\d{4})(?!\S)"
)


def to_the_year(words: Sequence[str]) -> str:
    """The tokens as a text, with each date cut down to its year."""
    return _DATE.sub(r"\g<year>", " ".join(words))


def dates_agree(first: Sequence[str], second: Sequence[str]) -> bool:
    """Both have the same dates in the same order, as far as each gives them."""
    ours, theirs = _dates(first), _dates(second)
    return len(ours) == len(theirs) > 0 and all(
        one[: len(other)] == other[: len(one)] for one, other in zip(ours, theirs, strict=True)
    )


def has_finer_date(first: Sequence[str], second: Sequence[str]) -> bool:
    """The first adds a month or a day to a date of the second."""
    theirs = set(_dates(second))
    return any(date[:1] in theirs or date[:2] in theirs for date in _dates(first) if date not in theirs)


def _dates(words: Sequence[str]) -> list[tuple[str, ...]]:
    """Each as its year, month and day, or as many of them as it has."""
    found = ((date["year"], date["month"], date["before"] or date["after"]) for date in _DATE.finditer(" ".join(words)))
    return [tuple(part.lstrip("0") for part in date if part) for date in found]
