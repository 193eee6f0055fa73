"""The values of JSON and of tool calls, each paired with its counterpart in another answer. Key order is ignored."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from guard.core.answer import Answer
from guard.core.claim import Claim
from guard.language.markup import json_of
from guard.language.words import word_overlap

Calls: TypeAlias = list[tuple[str, Any]]
"""Each tool's name and arguments. A JSON answer is one call without a name."""

MISSING: Any = object()
# Deeper values are compared whole, and longer lists item by item in order, which bounds the work.
_DEEPEST = 32
_WORDS = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+)*|(?:\S+ ){3}.*", re.DOTALL)
_LONGEST_UNORDERED = 60
_JUDGEMENT = re.compile(
    r"(?<!credit )(?<!home )(?<!away )\b(?:scores?|confidence|probability|likelihood|ratings?|sentiment|polarity"
    r"|relevance|similarity|priority|urgency|severity|rank|risk|quality|grade|stars)(?: level| value|/\w+)?$",
    re.IGNORECASE,
)


class Leaf(NamedTuple):
    pointer: str
    value: Any
    other: Any
    """The counterpart, or MISSING."""
    role: Literal["value", "item", "length", "keys"] = "value"
    """An item is a word or phrase in a list, such as a tag. A container's own pointer stands for its length or keys."""


def calls_of(answer: Answer) -> Calls:
    """Empty for an answer in prose."""
    if answer.tool_calls:
        parsed = [(call, json_of(call.arguments.strip() or "{}")) for call in answer.tool_calls]
        return [(call.name, call.arguments if value is None else value) for call, value in parsed]
    value = json_of(answer.text)
    return [] if value is None else [("", value)]


def value_claims(calls: Calls) -> tuple[Claim, ...]:
    """One for each value that holds no others. A call without arguments is one claim, with the empty pointer."""
    found = ((tool, leaf) for tool, value in calls for leaf in leaves(value, MISSING) if leaf.role in {"value", "item"})
    return tuple(
        Claim(_stated(leaf.pointer[1:] or tool, leaf.value), pointer=leaf.pointer, value=leaf.value, tool=tool or None)
        for tool, leaf in found
    )


def is_judgement(pointer: str) -> bool:
    """By its key, the value is the model's own assessment, and no fact that it was given or recalls."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", re.sub(r"/\d+", "", pointer))
    return _JUDGEMENT.search(words) is not None


def with_parents(pointer: str) -> list[str]:
    """The pointers of a value and of the containers that hold it, the whole answer aside."""
    parts = pointer.split("/")
    return ["/".join(parts[:size]) for size in range(2, len(parts) + 1)]


def _stated(key: str, value: Any) -> str:
    return f"{key}: {value if isinstance(value, str) else canonical(value)}"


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
