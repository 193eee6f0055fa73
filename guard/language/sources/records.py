"""JSON as statements in words, which keep each value with its key and its object."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

from guard.language.sentences import sentences
from guard.language.sources.document import Passage, Stretch
from guard.language.words import MONTHS

NOTHING_FOUND = "Nothing was found. There are no results."
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[^\s,:\[\]{}()]+""")
_OPENS = re.compile(r"""\{\s*["']|\[\s*\{""")
_HUMP = re.compile(r"(?<=[A-Za-z][a-z]{2})(?=[A-Z])|(?<=\b[a-z]{2})(?=[A-Z])|_")
_CONSTANT = re.compile(r"[A-Za-z]+(?:_[A-Za-z]+)+")
_ISO_TIME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)[\d:.]*(?:Z|[+-][\d:]+)?)?")
_HOURS = re.compile(r"(\d\d?):(\d\d?) ?- ?(\d\d?):(\d\d?)")
_IDENTIFYING = re.compile(r"(?:^| )(?:name|title|id|label|number|sku)$", re.IGNORECASE)
# A longer text is read as sentences of its own, and a longer record in several statements.
_VALUE_WORDS, _STATEMENT_WORDS = 14, 30
_DEEPEST = 32
_LONGEST_LITERAL = 100_000


class Field(NamedTuple):
    key: str
    value: str
    start: int
    end: int


class Node(NamedTuple):
    """A JSON value with its place. That of an object or list is a list of its keys and nodes."""

    value: Any
    start: int
    end: int
    is_list: bool = False


def parsed(stretch: Stretch) -> Node | None:
    """If it is one object or list, as JSON or as Python prints it."""
    text = stretch.text.strip()
    if not text.startswith(("{", "[")):
        return None
    for parse in (json.loads, ast.literal_eval)[: 1 + (len(text) <= _LONGEST_LITERAL)]:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(value := parse(text), dict | list):
                places = (token.span() for token in _TOKEN.finditer(stretch.whole, stretch.start, stretch.end))
                return _placed(value, places, (stretch.start, stretch.end), 0)
    return None


def json_within(text: str) -> Iterator[tuple[int, int]]:
    """Where JSON stands amid other text."""
    position, decoder = 0, json.JSONDecoder()
    while opening := _OPENS.search(text, position):
        try:
            position = decoder.raw_decode(text, opening.start())[1]
            yield opening.start(), position
        except json.JSONDecodeError as error:
            position = max(error.pos, opening.end())
        except (ValueError, RecursionError):
            return


def _placed(value: Any, places: Iterator[tuple[int, int]], whole: tuple[int, int], depth: int) -> Node:
    """Keys and plain values come in the text in the order of this walk, so each takes the next token's place."""
    if not isinstance(value, dict | list | tuple) or depth > _DEEPEST:
        place = next(places, whole)
        # JSON inside a string has no places of its own.
        inner = parsed(Stretch.of(value)) if isinstance(value, str) and depth <= _DEEPEST else None
        return _moved(inner, place) if inner else Node(str(value) if depth > _DEEPEST else value, *place)
    children = []
    for key, item in value.items() if isinstance(value, dict) else ((None, own) for own in value):
        named = None if key is None else next(places, whole)
        node = _placed(item, places, whole, depth + 1)
        if named:
            node = node._replace(start=named[0], end=named[1] if node.value == [] else node.end)
        children.append(("" if key is None else str(key), node))
    start, end = (children[0][1].start, children[-1][1].end) if children else whole
    return Node(children, start, max(start, end), not isinstance(value, dict))


def _moved(node: Node, place: tuple[int, int]) -> Node:
    value = [(key, _moved(own, place)) for key, own in node.value] if isinstance(node.value, list) else node.value
    return Node(value, *place, node.is_list)


def record_passages(node: Node, heading: str = "", is_one_of_many: bool = False) -> Iterator[Passage]:
    if not node.value:
        yield Passage(NOTHING_FOUND, node.start, node.end, heading)
        return
    fields, nested = [], []
    for key, own in node.value:
        if (written := _written(key, own)) is None or len(written.split()) > _VALUE_WORDS + own.is_list * 100:
            nested.append((in_words(key), own))
        else:
            fields.append(Field(re.sub(r"(?i) cents$", "", in_words(key)), written, own.start, own.end))
    identity = next((field for field in fields if _IDENTIFYING.search(field.key)), None)
    yield from statements(fields, heading, identity)
    for key, own in nested:
        # Where there are several records, what lies within one says which.
        above = identity.value if identity and is_one_of_many else heading
        under = " ".join(dict.fromkeys(f"{above} {key}".split()[-6:]))
        if isinstance(own.value, list):
            yield from record_passages(own, under, node.is_list and len(node.value) > 1)
        else:
            yield from (Passage(sentence.text, own.start, own.end, under) for sentence in sentences(str(own.value)))


def statements(fields: Sequence[Field], heading: str, identity: Field | None) -> Iterator[Passage]:
    """One record's fields, in as few statements as fit. Each names the record."""
    merged = []
    for value, run in groupby(fields, lambda field: field.value):
        first, *rest = run
        if len(rest) > 1 and value.lower() not in {"yes", "no"}:  # The same hours on five days are said once.
            merged.append(Field(", ".join(own.key for own in (first, *rest)), value, first.start, rest[-1].end))
        else:
            merged += [first, *rest]
    groups: list[list[Field]] = []
    size = _STATEMENT_WORDS
    for field in merged:
        if (size := size + (words := len(f"{field.key} {field.value}".split()))) > _STATEMENT_WORDS:
            groups.append([])
            size = words
        groups[-1].append(field)
    for group in groups:
        shown = [identity, *group] if identity and identity not in group else group
        text = "; ".join(f"{field.key}: {field.value}" if field.key else field.value for field in shown)
        yield Passage(text, group[0].start, group[-1].end, heading)


def in_words(key: str) -> str:
    return " ".join(_HUMP.sub(" ", key).split())


def _written(key: str, node: Node) -> str | None:
    """None for a value that holds records."""
    value = node.value
    if isinstance(value, list):
        plain = node.is_list and all(
            not isinstance(own.value, list) and len(str(own.value).split()) <= _VALUE_WORDS for _, own in value
        )
        return ", ".join(plainly(own.value) for _, own in value) or "none" if plain or not value else None
    if type(value) is int and abs(value) < 10**15 and in_words(key).lower().endswith(" cents"):
        return f"{value / 100:.2f}"
    return plainly(value)


def plainly(value: Any) -> str:
    """A value as an answer would word it."""
    if value is None or isinstance(value, bool):
        return "unknown" if value is None else "yes" if value else "no"
    text = str(value).strip()
    if moment := _ISO_TIME.fullmatch(text):
        with suppress(ValueError):
            day = date.fromisoformat(moment[1])
            return f"{MONTHS[day.month - 1].title()} {day.day}, {day.year}{f' at {moment[2]}' if moment[2] else ''}"
    if hours := _HOURS.fullmatch(text):
        return f"{hours[1]}:{hours[2]:0>2} to {hours[3]}:{hours[4]:0>2}"
    return text.replace("_", " ").lower() if _CONSTANT.fullmatch(text) else text
