"""Whether a date or a time of day follows from the conversation."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise

from guard.checks.agents.origins import Origins
from guard.checks.agents.words import listed
from guard.language.words import MONTHS, tokens

_MONTH = rf"(?P<month>{'|'.join(MONTHS)})"
_WRITTEN = (
    re.compile(
        rf"\b{_MONTH} (?:the )?(?P<day>\d\d?)\b(?: (?:to|through|and) (?P<last>\d\d?)\b)?(?: (?P<year>\d{{4}}))?"
    ),
    re.compile(rf"(?:\b(?P<last>\d\d?) (?:to|and) )?(?:the )?\b(?P<day>\d\d?) (?:of )?{_MONTH}(?: (?P<year>\d{{4}}))?"),
)
_ISO = re.compile(r"(?<!\d)(\d{4})[-/](\d\d)[-/](\d\d)(?!\d)")
_NUMERIC = re.compile(r"(?<![\d./-])(\d\d?)([/.-])(\d\d?)(?:\2(\d{4}|\d\d))?(?![\d/-])")
_TIME = re.compile(r"(?<![\d:+-])(\d\d?)(?::(\d\d)(?::\d\d)?(?: ?([ap])\.?m\b)?| ?([ap])\.?m\b)", re.IGNORECASE)
_NEARBY_DAYS = {
    "today": (0,),
    "tonight": (0, 1),
    "now": (0,),
    "tomorrow": (1, 2),
    "tmrw": (1, 2),
    "yesterday": (-1, -2),
}
_COUNTS_ON = re.compile(
    r"\b(?:next|last|this|past|coming|in|ago|from|since|until|after|before|end|start|for|by|q\d)\b", re.I
)
# Stands for a year that was not given. It is a leap year, so that any day exists in it.
_ANY_YEAR = 4


def is_moment(value: str) -> bool:
    words = [word for word in tokens(_TIME.sub(" ", value)) if word.isalpha() and len(word) > 3]
    has_date = _ISO.match(value) or (_NUMERIC.fullmatch(value) and len(value) > 7) or not set(words).isdisjoint(MONTHS)
    return bool(has_date or _TIME.fullmatch(value)) and len(words) <= 2 and bool(re.search(r"\d", value))


@lru_cache(maxsize=4)
def _known(text: str) -> tuple[frozenset[date], frozenset[int]]:
    """The dates, and the times in minutes, that a text has."""
    return frozenset(_dates(text)), frozenset(map(_minutes, _TIME.finditer(text.replace("T", " "))))


def has_moment(value: str, origins: Origins) -> bool:
    days, time = set(_dates(value)), _TIME.search(value)
    return (not days or any(_has_day(day, origins) for day in days)) and (not time or _has_time(time, origins))


def _has_day(day: date, origins: Origins) -> bool:
    known = _known(origins.text)[0]
    if (
        day in known
        or day.replace(year=_ANY_YEAR) in known
        or (day.year == _ANY_YEAR and day in {own.replace(year=_ANY_YEAR) for own in known})
    ):
        return True
    said = set(tokens(origins.asked))
    # "Next month" or "three nights" lead to a date, from today or from one that is given.
    spans = origins.asked_stems & listed("spans_of_days")
    near = [own for own in known if own.year == _ANY_YEAR or abs((day - own).days) <= 800]
    if (spans and (near or not known) and _COUNTS_ON.search(origins.asked)) or (
        MONTHS[day.month - 1] in said and not _known(origins.asked)[0]
    ):
        return True
    if str(day.year) in said and (day.month, day.day) in {(1, 1), (12, 31)}:
        return True
    # "Tomorrow" is checked against any date that could be today's. With none, the model may know it all the same.
    anchors = [own for own in known if own.year != _ANY_YEAR]
    steps = {
        step
        for word in said & _NEARBY_DAYS.keys()
        for step in _NEARBY_DAYS[word][: 1 + (word == "tonight" or bool(said & {"after", "before"}))]
    }
    weekday = calendar.day_name[day.weekday()].lower()
    names_a_day = not said.isdisjoint(name.lower() for name in calendar.day_name)
    if not anchors:
        return bool(steps) or names_a_day or str(day.day) in said
    by_weekday = not said.isdisjoint({weekday, weekday[:3]}) and any(abs((day - own).days) <= 14 for own in anchors)
    by_number = re.search(rf"\b{day.day}(?:st|nd|rd|th)\b", origins.asked) is not None
    # A range that is open at its end stops at midnight of the next day.
    ends = day - timedelta(days=1) in _known(origins.asked)[0]
    return by_weekday or by_number or ends or any((day - own).days in steps for own in anchors)


def _has_time(time: re.Match[str], origins: Origins) -> bool:
    minutes = _minutes(time)
    if minutes in {0, 23 * 60 + 59} or origins.asked_stems & listed("spans_of_hours"):
        return True
    known = set(_known(origins.text)[1])
    said = tokens(origins.asked.replace("noon", "at 12"))
    known |= {
        60 * int(word)
        for before, word in pairwise(said)
        if word.isdigit() and before in {"at", "by", "to", "around", "until", "from"}
    }
    if re.search(r"(?i)o'?clock|quarter|half past|\d\.\d\d ?[ap]m", origins.asked):
        return any(
            word.split(".")[0] in {str(own % 12 or 12) for own in (minutes // 60, minutes // 60 + 1)} for word in said
        )
    known |= {60 * int(word) for word, after in pairwise(said) if word.isdigit() and after == "to"}
    # An hour is often given without am or pm, an event gets a usual length, and a time is moved to another zone.
    return any(
        (minutes - own) % 720 in {0, 30, 60} or (time.string.endswith("Z") and (minutes - own) % 30 == 0)
        for own in known
    )


def _minutes(time: re.Match[str]) -> int:
    half = (time[3] or time[4] or "").lower()
    return 60 * (int(time[1]) % 12 + 12 * (half == "p") if half else int(time[1])) + int(time[2] or 0)


def _dates(text: str) -> Iterator[date]:
    """Digits alone are read both ways round."""
    found = [(year, month, day) for year, month, day in _ISO.findall(text)]
    for first, mark, second, year in _NUMERIC.findall(text):
        year = f"20{year}" if len(year) == 2 else year
        found += [(year, first, second), (year, second, first)] if year or mark == "/" else []
    spelt = " ".join(tokens(re.sub(r"(?<=\d) ?[-–] ?(?=\d\d?\b)", " to ", _ISO.sub(" ", text))))
    spelt = re.sub(
        r"(?<=\d )(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b",
        lambda own: next(m for m in MONTHS if m.startswith(own[1])),
        spelt,
    )
    for written in (own for pattern in _WRITTEN for own in pattern.finditer(spelt)):
        month = MONTHS.index(written["month"]) + 1
        found += [(written["year"], month, day) for day in (written["day"], written["last"]) if day]
    for year, month, day in found:
        with suppress(ValueError):
            yield date(int(year or _ANY_YEAR), int(month), int(day))
