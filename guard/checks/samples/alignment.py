"""Pairing each part of one JSON value with its counterpart in another. Key order means nothing."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from guard.language.words import word_overlap

MISSING: Any = object()
# Deeper values are compared whole, and longer lists item by item in order, which bounds the work.
_DEEPEST = 32
_WORDS = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+)*|(?:\S+ ){3}.*", re.DOTALL)
_LONGEST_UNORDERED = 60


class Leaf(NamedTuple):
    pointer: str
    value: Any
    other: Any
    """The counterpart, or MISSING."""
    role: Literal["value", "item", "length", "keys"] = "value"
    """An item is a word or phrase in a list, such as a tag. A container's own pointer stands for its length or keys."""


def canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def leaves(value: Any, other: Any, pointer: str = "") -> Iterator[Leaf]:
    """Every value in `value`, by JSON Pointer. The pointers do not depend on `other`."""
    if not isinstance(value, dict | list) or not value or pointer.count("/") >= _DEEPEST:
        yield Leaf(pointer, value, other)
    elif isinstance(value, dict):
        yield Leaf(pointer, value, other, "keys")
        for key, item in value.items():
            counterpart = other.get(key, MISSING) if isinstance(other, dict) else other
            yield from leaves(item, counterpart, f"{pointer}/{key.replace('~', '~0').replace('/', '~1')}")
    else:
        yield Leaf(pointer, len(value), len(other) if isinstance(other, list) else other, "length")
        found = counterparts(value, other) if isinstance(other, list) else [other] * len(value)
        for index, (item, counterpart) in enumerate(zip(value, found, strict=True)):
            # An item that the other list lacks was left out on purpose, unlike an optional key.
            counterpart = None if counterpart is MISSING and other is not MISSING else counterpart
            if isinstance(item, str) and _WORDS.fullmatch(item):
                yield Leaf(f"{pointer}/{index}", item, counterpart, "item")
            else:
                yield from leaves(item, counterpart, f"{pointer}/{index}")


def counterparts(items: Sequence[Any], others: Sequence[Any]) -> list[Any]:
    """For each item the most alike of the others, each used once. Numbers and paths keep their order."""
    if max(len(items), len(others)) > _LONGEST_UNORDERED or any(map(_is_positional, items)):
        return [*others, *[MISSING] * len(items)][: len(items)]
    left, right = ([frozenset(re.findall(r"\w+", canonical(v).casefold())) for v in side] for side in (items, others))
    likeness = [(-word_overlap(a, b), abs(i - j), i, j) for i, a in enumerate(left) for j, b in enumerate(right)]
    chosen: dict[int, int] = {}
    for *_, index, other in sorted(likeness):
        if index not in chosen and other not in chosen.values():
            chosen[index] = other
    return [others[chosen[index]] if index in chosen else MISSING for index in range(len(items))]


def _is_positional(item: Any) -> bool:
    """A coordinate, or a command's argument."""
    return isinstance(item, int | float) or (
        isinstance(item, str) and bool(re.fullmatch(r"-[^ ]*|[^ @:]*[./][^ @]*", item))
    )
