"""Reading JSON that any server may have written, and adding a verdict to it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from guard.core.verdict import Reply
from guard.wire.field import uncertainty_field

Json: TypeAlias = dict[str, Any]

FIELD = "uncertainty"


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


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


def withholds(reply: Reply) -> bool:
    """The answer, or a sentence of it, is withheld. Any field may quote it, so only the new text goes out."""
    return replaces(reply) or reply.verdict.withheld is not None
