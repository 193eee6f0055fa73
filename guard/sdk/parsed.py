"""Keeping the whole verdict on the objects that the SDK builds, of which JSON holds only the part that may be shown."""

from typing import TypeVar

from guard.wire.data import FIELD, Json, mapping

_T = TypeVar("_T")


def restore(data: object, field: Json | None) -> None:
    """In a body, chunk or event that was just decoded, put the field itself in the place of its copy."""
    if field is not None:
        for holder in (mapping(data), *(mapping(mapping(data).get(key)) for key in ("response", "message"))):
            if FIELD in holder:
                holder[FIELD] = field


def carry(source: object, target: _T) -> _T:
    """Give `target` the verdict that `source` has."""
    field, extra = getattr(source, FIELD, None), getattr(target, "model_extra", None)
    if field is not None and extra is not None:
        extra[FIELD] = field
    return target
