"""Writing a text's figures as another text writes them, since a small judge reads 73.3% against 73.26% as a dispute."""

import re

from guard.language.dates import dates_agree
from guard.language.figures import ROUGHLY
from guard.language.numerals import MAGNITUDES
from guard.language.statement import Statement
from guard.language.units import UNITS
from guard.language.words import MONTHS

_MONTH = rf"(?:{'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in MONTHS)})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = r"\d\d?(?::\d\d)? ?[ap]\.?m\b|\d\d?:\d\d"
_AMOUNT = (
    rf"[$€£¥₹]?\d{{1,15}}(?:[.,'’]\d{{1,9}}|\s\d{{3}}(?!\d)){{0,9}}(?:\s?(?:{'|'.join(MAGNITUDES)})\b)?"
    rf"(?:\s?°?(?:{'|'.join(map(re.escape, UNITS))})(?!\w))?"
)
_WRITTEN = re.compile(
    rf"(?<![\w.,:/-])(?:(?:(?:{_DAY} (?:of )?)?{_MONTH} (?:{_DAY},? )?)\d{{4}}|{_CLOCK}"
    rf"|(?:(?:{'|'.join(sorted(ROUGHLY))}) ?)?{_AMOUNT}(?:(?: ?[-–] ?| to ){_AMOUNT})?)(?!\w|[.,:/-]\d)",
    re.IGNORECASE,
)
# Bounds a search that is quadratic.
_MOST_FIGURES = 20


def restated(statement: Statement, like: Statement) -> Statement:
    """The statement, with each figure or date that `like` gives in another form put in that form."""
    if not (0 < len(statement.figures) <= _MOST_FIGURES and 0 < len(like.figures) <= _MOST_FIGURES):
        return statement
    forms = [Statement(form) for form in list(dict.fromkeys(_WRITTEN.findall(like.text)))[:_MOST_FIGURES]]

    def twin(match: re.Match[str]) -> str:
        own = Statement(match[0])
        found = [form.text for form in forms if _are_twins(own, form)]
        return found[0] if len(found) == 1 else own.text

    text = _WRITTEN.sub(twin, statement.text)
    return statement if text == statement.text else Statement(text)


def _are_twins(first: Statement, second: Statement) -> bool:
    kinds = {figure.kind for figure in first.figures + second.figures}
    if {"month", "year"} <= kinds:
        return dates_agree(first.tokens, second.tokens)
    if len(kinds) != 1 or len(first.figures) != len(second.figures):
        return False
    return all(one.matches(other) for one, other in zip(first.figures, second.figures, strict=True))
