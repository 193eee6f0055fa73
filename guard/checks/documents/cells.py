"""Two misreadings of a table or record that a small judge overlooks, since every word of the claim is there."""

import re
from typing import TypeAlias

from guard.checks.documents.library import Entry, root
from guard.checks.documents.queries import Query, follows
from guard.language.statement import Statement

_Row: TypeAlias = dict[str, Statement]

_CELL = re.compile(r"(?:^|; )([^:;]{1,40}): ([^;]{1,200})")
_UNFINISHED = re.compile(
    r"\b(?:status|state|stage): (?:in[ -]?(?:transit|progress|review)|pending|processing|awaiting|waiting|open|queued"
    r"|submitted|requested|scheduled|shipped|dispatched|out for delivery|under review|on hold|draft)\b",
    re.IGNORECASE,
)
_FINISHED = re.compile(
    r"\b(?:(?:has|have|['’]s|['’]ve) (?:already |now )?been|was|were|is now|is already) (?:\w+ly )?"
    r"(delivered|approved|cancell?ed|refunded|completed|resolved|closed|rejected|paid)\b",
    re.IGNORECASE,
)
_SUPPOSES = re.compile(r"\b(?:if|once|when|after|until|unless|before|whether)\b", re.IGNORECASE)


def misreads_a_record(query: Query) -> bool:
    return _is_from_another_row(query) or _is_finished_too_soon(query)


def _is_from_another_row(query: Query) -> bool:
    """Its one figure is a cell of a row that it does not name, and the row that it names has another there."""
    if len(query.own.figures) != 1 or query.own.figures[0].value == 1 or query.worked_out:
        return False
    rows = [cells for entry in query.entries if entry.document and len(cells := _cells(entry)) > 1]
    (figure,), said = query.own.figures, _words(query.hypothesis)
    stating = sum(follows(figure, entry.statement.figures) for entry in query.entries)
    holding = [(row, key) for row in rows for key, cell in row.items() if figure in cell.figures]
    return stating == len(holding) == 1 and any(_outranks(rival, *holding[0], said) for rival in rows)


def _outranks(rival: _Row, row: _Row, key: str, said: frozenset[str]) -> bool:
    theirs, ours = (_words(next(iter(own.values())).text) for own in (rival, row))
    is_named = bool(theirs - ours) and theirs - ours <= said and said.isdisjoint(ours - theirs)
    return is_named and rival.keys() == row.keys() and bool(rival[key].figures)


def _cells(entry: Entry) -> _Row:
    return {key: Statement(value) for key, value in _CELL.findall(entry.passage.text)}


def _words(text: str) -> frozenset[str]:
    return frozenset(root(word) for word in Statement(text).words if word.isalpha())


def _is_finished_too_soon(query: Query) -> bool:
    """It says that a thing is done, where the record's status is still under way and nothing has that word."""
    done, premise = _FINISHED.search(query.own.text), query.premise.text
    if not done or _SUPPOSES.search(query.own.text[: done.start()]) or not _UNFINISHED.search(premise):
        return False
    # Beside other records, the status may be another's.
    return premise.lower().count("status:") <= 1 and done[1][:-2].lower() not in premise.lower()
