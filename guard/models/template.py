"""Putting a conversation through an embedded model's chat template, which may refuse some turns."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from guard.core.errors import InputError, first_line

Chat: TypeAlias = list[dict[str, Any]]
"""The content of every turn is text, or that of every turn is a list of parts."""


def templated(apply: Callable[[Chat], Any], chat: Chat, model: str) -> Any:
    """What `apply` gives for the chat. If the template refuses system turns, as Gemma 2's does, the user says them."""
    # A template is a program, and may raise anything.
    if any(turn["role"] == "system" for turn in chat):
        with suppress(Exception):
            return apply(chat)
        chat = _without_system_turns(chat)
    try:
        return apply(chat)
    except Exception as error:
        raise InputError(
            f"The chat template of {model!r} cannot take these messages: {first_line(error)}. "
            "Change their roles or their order, or name another model."
        ) from error


def _without_system_turns(chat: Chat) -> Chat:
    """Their content opens the first user turn, or makes one."""
    said = [turn["content"] for turn in chat if turn["role"] == "system"]
    rest = [turn for turn in chat if turn["role"] != "system"]
    first = next((number for number, turn in enumerate(rest) if turn["role"] == "user"), None)
    if first is None:
        return [{"role": "user", "content": _joined(said)}, *rest]
    rest[first] = {"role": "user", "content": _joined([*said, rest[first]["content"]])}
    return rest


def _joined(contents: list[Any]) -> Any:
    if isinstance(contents[0], str):
        return "\n\n".join(filter(None, contents))
    parts = [part for content in contents for part in content]
    text = _joined([part["text"] for part in parts if "text" in part])
    return [*(part for part in parts if "text" not in part), {"type": "text", "text": text}]
