"""The request, as the guard reads it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

from guard._answer import text_of
from guard._errors import InputError
from guard.text.sentences import sentences

Messages: TypeAlias = str | Sequence[Mapping[str, Any]]

# The judge reads the question before both answers. A longer one costs time and drowns their difference.
_QUESTION_CHARS = 240
_END_CHARS = 2_000


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Mapping[str, Any], ...]

    @classmethod
    def of(cls, messages: Messages) -> Self:
        turns = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
        if not isinstance(turns, Sequence) or not all(hasattr(turn, "get") for turn in turns):
            raise InputError("The prompt must be text, or a list of messages that each have a role and content.")
        return cls(tuple(turns))

    @cached_property
    def request(self) -> str:
        """The user's latest turn, whole."""
        turns = (message.get("content") for message in reversed(self.messages) if message.get("role") == "user")
        return text_of(next(turns, None)).strip()

    @cached_property
    def question(self) -> str:
        """The part of the latest turn that asks, short enough for the judge to read with each answer."""
        if len(self.request) <= _QUESTION_CHARS:
            return self.request
        ends = [*sentences(self.request[:_END_CHARS])[:1], *sentences(self.request[-_END_CHARS:])[-3:]]
        asking = [sentence.text for sentence in ends if sentence.text.endswith("?")]
        if asking:
            return asking[-1][-_QUESTION_CHARS:]
        return re.sub(r"^\S*\s", "", self.request[-_QUESTION_CHARS:])

    @cached_property
    def text(self) -> str:
        """Everything that the model was told."""
        return "\n\n".join(text_of(message.get("content")) for message in self.messages)
