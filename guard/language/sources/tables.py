"""Tables in Markdown, HTML or CSV, as one statement a row that keeps each cell with its column."""

import csv
import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guard.language.markdown import cells
from guard.language.sources.document import Passage
from guard.language.sources.records import Field, in_words, plainly, statements

_HTML_TABLE = re.compile(r"<table\b.*?(?:</table>|\Z)", re.IGNORECASE | re.DOTALL)
_HTML_ROW = re.compile(r"<tr\b.*?(?:</tr>|(?=<tr\b)|\Z)", re.IGNORECASE | re.DOTALL)
_HTML_CELL = re.compile(r"<t[dh]\b([^<>]*)>(.*?)(?=<t[dh]\b|\Z)", re.IGNORECASE | re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_RULE = re.compile(r"[-:|+= \t]*-[-:|+= \t]*")
_SIGNS = dict.fromkeys("✅✓✔☑", "yes") | dict.fromkeys("❌✗✘✕", "no")
_HEADER_WORDS = 6
_LONGEST_LINE = 20_000
_WIDEST, _WIDEST_SPAN = 100, 20


class Row(NamedTuple):
    cells: tuple[str, ...]
    start: int
    end: int


class Table(NamedTuple):
    rows: list[Row]
    has_header: bool

    @property
    def start(self) -> int:
        return self.rows[0].start

    @property
    def end(self) -> int:
        return self.rows[-1].end


def tables_within(text: str) -> list[Table]:
    found = [
        Table(rows, "<th" in table[0].lower() or len(rows[0].cells) > 2)
        for table in _HTML_TABLE.finditer(text)
        if (rows := _html_rows(text, table))
    ]
    lines = [line for line in re.finditer(r"\S(?:[^\r\n]*\S)?", text) if len(line[0]) <= _LONGEST_LINE]
    return found + [table for separator in "|\t;," if separator in text for table in _separated(lines, separator)]


def table_passages(table: Table, offset: int, heading: str) -> Iterator[Passage]:
    header, rows = (table.rows[0].cells, table.rows[1:]) if table.has_header and table.rows[1:] else ((), table.rows)
    columns = [*map(in_words, header), *[""] * max(len(row.cells) for row in rows)]
    for row in rows:
        fields = [
            Field(column, cell_value(cell), offset + row.start, offset + row.end)
            for column, cell in zip(columns, row.cells, strict=False)
            if cell
        ]
        if not header and len(fields) == 2:
            fields = [fields[1]._replace(key=fields[0].value.rstrip(":"))]
        yield from statements(fields, heading, fields[0] if fields else None)


def cell_value(cell: str) -> str:
    return _SIGNS.get(cell.strip("\ufe0f "), None) or plainly(cell)


def _separated(lines: Sequence[re.Match[str]], separator: str) -> Iterator[Table]:
    """Runs of lines with as many cells each, under a line of brief names. Empty rows and rules do not end a run."""
    runs: list[list[Row]] = [[]]
    ruled: set[Row] = set()
    for line in lines:
        if _RULE.fullmatch(line[0]):
            if runs[-1] and separator in line[0] and runs[-1][-1].end + 3 > line.start():
                ruled.add(header := runs[-1].pop())  # The row above a rule starts a table.
                runs.append([header])
        elif line[0].strip(f'{separator}" '):
            row, run = Row(_cells(line[0], separator), *line.span()), runs[-1]
            width = len(run[0].cells) if run else 0
            # A row may have lost a cell, or have an unquoted separator in one.
            ragged = (
                len(row.cells) > 1
                and width > 1
                and (separator == "|" or (len(run) > 1 and row.start < run[-1].end + 3))
            )
            if len(row.cells) == width or ragged:
                run.append(row)
            else:
                runs.append([row])
    for found in runs:
        # A spreadsheet pads a title with separators.
        while found and found[0] not in ruled and sum(map(bool, found[0].cells)) < 2 - (len(found[0].cells) == 2):
            found.pop(0)
        if len(found) > 1 and len(found[0].cells) > 1 and (separator == "|" or _is_a_header(found, separator)):
            # Two cells a row, with no header marked, may be keys and values.
            first = found[0].cells
            is_keyed = (
                len(first) == 2 and found[0] not in ruled and (separator == "|" or bool(re.search(r"\d", first[1])))
            )
            yield Table(found, has_header=not is_keyed)


def _is_a_header(rows: Sequence[Row], separator: str) -> bool:
    """Lines of prose may each have one comma too."""
    names = rows[0].cells
    brief = all(len(name.split()) <= _HEADER_WORDS for name in names) and not names[-1].endswith(tuple(".!?:"))
    listed = names[0].startswith(("- ", "* ", "• ")) or ": " in names[0]
    return brief and not listed and (separator == "\t" or len(rows) + len(names) > 4)


def _cells(line: str, separator: str) -> tuple[str, ...]:
    if separator not in line:
        return (line,)
    if separator == "|":
        return tuple(cells(line))
    return tuple(cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True)))


def _html_rows(text: str, table: re.Match[str]) -> list[Row]:
    """A cell that spans rows or columns is repeated in each."""
    rows: list[Row] = []
    spanning: dict[tuple[int, int], str] = {}
    for number, row in enumerate(_HTML_ROW.finditer(text, *table.span())):
        found: list[str] = []
        for attributes, content in [*_HTML_CELL.findall(row[0])[:_WIDEST], ('colspan="0"', "")]:
            while (number, len(found)) in spanning:
                found.append(spanning.pop((number, len(found))))
            cell, first = " ".join(html.unescape(_TAG.sub(" ", content)).split()), len(found)
            found += [cell] * min(_span("col", attributes), _WIDEST - first)
            below = range(number + 1, number + _span("row", attributes))
            spanning |= {(later, column): cell for later in below for column in range(first, len(found))}
        rows += [Row(tuple(found), *row.span())] if any(found) and (len(set(found)) > 1 or len(found) == 1) else []
    return rows


def _span(direction: str, attributes: str) -> int:
    found = re.search(rf"{direction}span\W{{1,3}}(\d{{1,3}})", attributes, re.IGNORECASE)
    return min(int(found[1]), _WIDEST_SPAN) if found else 1
