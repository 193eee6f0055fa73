"""The tools that a request offers, in any provider's form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from guard.core.errors import InputError


@dataclass(frozen=True)
class Tool:
    name: str
    description: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The JSON Schema of its arguments."""


@dataclass(frozen=True)
class Toolbox:
    tools: tuple[Tool, ...] = ()
    given: tuple[Mapping[str, Any], ...] = field(default=(), compare=False)
    """As the caller wrote them."""
    is_complete: bool = False
    """The model has no other tool: none that the provider defines, or loads on demand."""
    is_forced: bool = False
    """The model must call one, as it must when a framework takes its structured answer from a call."""

    def __getitem__(self, name: str | None) -> Tool | None:
        return next((tool for tool in self.tools if tool.name == name), None)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(tool.name for tool in self.tools)

    @classmethod
    def of(cls, definitions: object, is_forced: bool = False) -> "Toolbox":
        """What is malformed is left for the provider to object to."""
        listed = (
            [own for own in definitions if isinstance(own, Mapping)] if isinstance(definitions, list | tuple) else []
        )
        tools = [_tool(own) for own in listed]
        return cls(tuple(filter(None, tools)), tuple(listed), bool(tools) and all(tools), is_forced)


def require_definitions(tools: object) -> None:
    if tools is not None and not (isinstance(tools, Sequence) and all(isinstance(own, Mapping) for own in tools)):
        raise InputError("The tools must be a list of their definitions, as the model was given them.")


def _tool(definition: Mapping[str, Any]) -> Tool | None:
    own = next(
        (own for key in ("function", "custom", "toolSpec") if isinstance(own := definition.get(key), Mapping)),
        definition,
    )
    if not isinstance(own.get("name"), str) or definition.get("type") not in (None, "function", "custom"):
        return None
    schema: Mapping[str, Any] = next(
        (own[key] for key in ("parameters", "input_schema", "inputSchema") if isinstance(own.get(key), Mapping)), {}
    )
    return Tool(own["name"], str(own.get("description") or ""), schema.get("json", schema))
