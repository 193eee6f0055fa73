"""A call against its tool's JSON Schema."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from guard.core.untyped import as_mapping
from guard.language.tools import Tool

_MOST_REFERENCES = 20_000
_PATTERN_S = 0.05
_DEEPEST = 8


class Parameter(NamedTuple):
    schema: Mapping[str, Any]
    is_required: bool | None
    """None where the tool's definition is not known."""


def parameter_at(tool: Tool | None, pointer: str) -> Parameter:
    if tool is None:
        return Parameter({}, None)
    schema, required = _resolved(tool.parameters, tool.parameters), True
    for part in pointer.split("/")[1:]:
        key = part.replace("~1", "/").replace("~0", "~")
        if key.isdigit() and "items" in schema:  # An item is asked for in the words of its list.
            schema = {"description": schema.get("description"), **_resolved(schema["items"], tool.parameters)}
        else:
            names = schema.get("required")
            required = required and isinstance(names, list) and key in names
            schema = _resolved(as_mapping(schema.get("properties")).get(key), tool.parameters)
    # Strict mode lists every key as required, and lets an optional one be null.
    return Parameter(schema, required and "null" not in str(schema.get("type")) and "default" not in schema)


def _resolved(schema: object, root: Mapping[str, Any], depth: int = 0) -> Mapping[str, Any]:
    """With its local reference followed, and the first choice of a union taken."""
    own = as_mapping(schema)
    choices = own.get("anyOf") or own.get("oneOf") or own.get("allOf")
    if depth < _DEEPEST and isinstance(own.get("$ref"), str):
        target: Mapping[str, Any] = root
        for part in own["$ref"].split("/")[1:]:
            target = as_mapping(target.get(part))
        return {**_resolved(target, root, depth + 1), **own}
    if depth < _DEEPEST and isinstance(choices, list):
        nullable = {"type": "null"} if {"type": "null"} in choices else {}
        return {**_resolved(choices[0], root, depth + 1), **own, **nullable}
    return own


def violations(tool: Tool, arguments: Any) -> list[str]:
    """The pointers of the values that break the schema. A schema that cannot be read finds none.

    Frameworks take "5" for 5 and null for a key that is left out, so those pass. No reference is fetched.
    """
    import jsonschema
    import referencing
    import regex

    standard, references = jsonschema.Draft202012Validator, itertools.count()

    def bounded_reference(*given: Any) -> Iterator[Any]:
        if next(references) > _MOST_REFERENCES:
            raise TimeoutError
        yield from standard.VALIDATORS["$ref"](*given)

    def bounded_pattern(_: Any, pattern: str, value: Any, __: Any) -> Iterator[Any]:
        if isinstance(value, str) and not regex.search(pattern, value, timeout=_PATTERN_S):
            yield jsonschema.ValidationError("does not match")

    # The library matches `patternProperties` with no time limit.
    if tool.parameters and "patternProperties" not in repr(tool.parameters):
        with suppress(Exception):
            kind = jsonschema.validators.extend(standard, {"$ref": bounded_reference, "pattern": bounded_pattern})
            errors = kind(
                {key: own for key, own in tool.parameters.items() if key != "$schema"}, registry=referencing.Registry()
            ).iter_errors(arguments)
            return ["".join(f"/{part}" for part in own.absolute_path) for own in errors if not _is_tolerated(own, tool)]
    return []


def _is_tolerated(error: Any, tool: Tool) -> bool:
    if error.instance is None:
        return not parameter_at(tool, "".join(f"/{part}" for part in error.absolute_path)).is_required
    if any(_is_tolerated(own, tool) for own in error.context):
        return True
    if error.validator != "type" or not isinstance(error.instance, str):
        return False
    wanted, text = str(error.validator_value), error.instance.lstrip("-")
    whole, number = text.isdecimal(), text.replace(".", "", 1).isdecimal()
    return (
        ("integer" in wanted and whole)
        or ("number" in wanted and number)
        or ("boolean" in wanted and text in {"true", "false"})
    )
