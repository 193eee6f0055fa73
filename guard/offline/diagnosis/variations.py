"""The same conversation with its question put in another way."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from guard.core.answer import text_of
from guard.core.errors import InputError
from guard.language.prompt import Prompt
from guard.language.purpose import purpose_of
from guard.language.sentences import Sentence, sentences
from guard.offline.diagnosis import steps

_WRAPPED = re.compile(r"(?<![.!?:\s])\n(?=[a-z])")
_LONGEST_QUESTION = 1_000


@dataclass(frozen=True)
class Question:
    """The sentence that asks, and its place in the user's latest turn."""

    prompt: Prompt
    sentence: Sentence
    turn: int
    part: int

    @classmethod
    def of(cls, prompt: Prompt) -> Self:
        turn = max((n for n, message in enumerate(prompt.messages) if message.get("role") == "user"), default=None)
        texts = [] if turn is None else [text_of([part]) for part in _parts(prompt.messages[turn])]
        found = [(own, part) for part, text in enumerate(texts) for own in sentences(_WRAPPED.sub(" ", text))]
        if turn is None or not found:
            raise InputError("There is no question to explain. End the messages with a user's turn that has text.")
        # A question comes before its documents or after them, and they may hold questions of their own.
        sentence, part = max([*reversed(found[-3:]), *found[:2]], key=lambda place: _asks(place[0].text))
        if len(sentence.text) > _LONGEST_QUESTION:
            raise InputError(f"The question is past the limit of {_LONGEST_QUESTION:,} characters in one sentence.")
        return cls(prompt, sentence, turn, part)

    @property
    def text(self) -> str:
        return self.sentence.text

    def reworded(self, text: str) -> list[Mapping[str, Any]]:
        """Its other sentences, its images and the earlier turns stay."""
        return self._with(self._whole[: self.sentence.start] + text + self._whole[self.sentence.end :])

    def step_by_step(self, embedded: bool) -> list[Mapping[str, Any]]:
        messages = self._with(f"{self._whole}\n\n{steps.REQUEST}")
        # With no system prompt, an embedded model would be told to answer in one sentence.
        instructed = not embedded or any(message.get("role") in ("system", "developer") for message in messages)
        return messages if instructed else [{"role": "system", "content": "Reason before you answer."}, *messages]

    @property
    def _whole(self) -> str:
        return text_of([_parts(self.prompt.messages[self.turn])[self.part]])

    def _with(self, text: str) -> list[Mapping[str, Any]]:
        messages = list(self.prompt.messages)
        content = _parts(messages[self.turn])
        old = content[self.part]
        content[self.part] = {**old, "text": text} if isinstance(old, Mapping) else text
        in_parts = not isinstance(messages[self.turn].get("content"), str)
        messages[self.turn] = {**messages[self.turn], "content": content if in_parts else text}
        return messages


def _asks(sentence: str) -> tuple[bool, bool]:
    return sentence.endswith(("?", "？", "؟")), purpose_of(sentence) == "fact"


def _parts(message: Mapping[str, Any]) -> list[Any]:
    content = message.get("content")
    return list(content) if isinstance(content, list | tuple) else [content]
