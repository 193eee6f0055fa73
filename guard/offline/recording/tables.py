"""The rows of a CSV file, as spreadsheets and people write one."""

import csv
import io
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from guard.core.errors import InputError
from guard.core.limits import MAX_RECORD_BYTES

_SEPARATORS = ",;\t|"
# A list with one column has no separator, so the commas in its questions need no quotes.
_NO_SEPARATOR = "\x1f"
_TITLE_LINES = 50


def key_of(name: str) -> str:
    """A column's name, or a JSON key, as the record spells it."""
    key = name.strip().strip("\"'#*:\ufeff\u200b ").lower()
    return {"questions": "question", "answers": "answer"}.get(key, key)


def rows(text: str, known: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the header that is not empty, with its line. An InputError's message starts with the line."""
    csv.field_size_limit(MAX_RECORD_BYTES)
    lines = io.StringIO(text, newline=None).readlines()
    start, separator, header = _header(lines, known)
    if twice := next((name for name in header if name in known and header.count(name) > 1), None):
        raise InputError(f"line {start}: two columns are called {twice!r}. Rename or remove one.")
    width = max(place for place, name in enumerate(header, 1) if name)
    reader = csv.reader(_unpadded(lines[start:], separator), delimiter=separator, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[width:]):
                raise InputError(
                    f"line {number}: more cells than the header names. Put a text that contains {separator!r} "
                    "in double quotes, or name every column."
                )
            # Files that were joined repeat their header.
            if any(cell.strip() for cell in cells) and [key_of(cell) for cell in cells] != header:
                yield number, {name: cell.strip() for name, cell in zip(header, cells, strict=False) if name}
            number = start + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'line {number}: a quote is left open, or text follows its end. Put the whole cell in quotes, and write "" '
            "for each quote inside it."
        ) from None


def _header(lines: list[str], known: Collection[str]) -> tuple[int, str, list[str]]:
    """The line and the separator that give the most known names; the first such, so a title is passed over."""
    found = []
    for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
        for separator in _NO_SEPARATOR + _SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                names = [key_of(cell) for cell in cells]
                if "question" in names or "messages" in names:
                    found.append((number, separator, names))
    if not found:
        raise InputError(
            "line 1: no column is called 'question' or 'messages'. Add a header such as question,gold, with commas, "
            "semicolons or tabs between the columns, and save the file as UTF-8."
        )
    return max(found, key=lambda header: (len({*header[2]} & {*known}), len(header[2]) > 1))


def _unpadded(lines: list[str], separator: str) -> Iterator[str]:
    """Without the blanks that an editor leaves at the end of a line, which may not follow a closing quote."""
    blanks = " \t\n".replace(separator, "")
    return (line.rstrip(blanks) + "\n" for line in lines)
