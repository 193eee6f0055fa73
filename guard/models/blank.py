"""Putting a request to its model again with the images blanked."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from guard.core.images import blanked
from guard.language.prompt import Prompt

_ANSWERS = 3


def blank_count(signals: Collection[str], prompt: Prompt) -> int:
    """A later turn may have left the image behind, and then the same answer without it would be no fault."""
    return _ANSWERS if "grounding" in signals and prompt.shows_image else 0


def blank_params(params: Mapping[str, Any], messages: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """`messages` stand in where an adapter keeps the caller's own out of the parameters."""
    name = "input" if "input" in params else "messages"
    return {**params, name: blanked(params.get(name) or messages)}
