"""Reading JSON that any server may have written, and adding a verdict to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

from guard.core.answer import ending_of
from guard.core.verdict import Reply
from guard.wire.field import uncertainty_field

Json: TypeAlias = dict[str, Any]
_Item = TypeVar("_Item")

FIELD = "uncertainty"


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


class Mapped(Sequence[Json], Generic[_Item]):
    """The data of each item, read only when asked for, since a long stream is consulted for each of its tokens."""

    def __init__(self, items: Sequence[_Item], read: Callable[[_Item], Json]) -> None:
        self._items, self._read = items, read

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        return Mapped(self._items[index], self._read) if isinstance(index, slice) else self._read(self._items[index])


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def integer(value: object) -> int:
    return value if isinstance(value, int) else 0


def without(data: Mapping[str, Any], *keys: str) -> Json:
    return {key: value for key, value in data.items() if key not in keys}


def field_of(replies: Sequence[Reply]) -> Json:
    """The top-level entry that carries the verdicts."""
    return {FIELD: uncertainty_field([reply.verdict for reply in replies])}


def replaces(reply: Reply) -> bool:
    """An abstention, a question or a repaired answer takes the answer's place."""
    return reply.verdict.action != "forward" or reply.verdict.repaired is not None


def has_its_own_ending(reply: Reply, finish_reason: object) -> bool:
    """What takes an answer's place is whole. But the app must still learn of a filter or a failure."""
    return reply.verdict.repaired is not None or (replaces(reply) and ending_of(finish_reason) in ("whole", "cut"))


def withholds(reply: Reply) -> bool:
    """The answer, or a sentence of it, is withheld. Any field may quote it, so only the new text goes out."""
    return replaces(reply) or reply.verdict.withheld is not None
