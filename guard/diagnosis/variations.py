"""The same conversation with its question put in another way."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from guard._answer import Answer, text_of
from guard._errors import InputError
from guard._prompt import Prompt
from guard.text.claims import parts
from guard.text.markup import without_markup, without_reasoning

_STEPS = 'Think step by step. Then end with a line that reads "Final answer:" and gives the answer alone.'
_FINAL = re.compile(r"\b(?:final answer(?: is\b|\s*:)|the answer is\b)[\s:]*(?=(.+))", re.IGNORECASE)
# A longer turn brings material of its own, which must stay as it is.
_WHOLE_TURN_CHARS = 600


@dataclass(frozen=True)
class Question:
    """The text that asks, and its place in the user's latest turn."""

    prompt: Prompt
    text: str
    turn: int
    part: int

    @classmethod
    def of(cls, prompt: Prompt) -> Self:
        turn = max((n for n, message in enumerate(prompt.messages) if message.get("role") == "user"), default=None)
        texts = [] if turn is None else [text_of([part]).strip() for part in _parts(prompt.messages[turn])]
        if turn is None or not any(texts):
            raise InputError("There is no question to explain. End the messages with a user's turn that has text.")
        part = max(range(len(texts)), key=lambda n: ("?" in texts[n], bool(texts[n]), n))
        whole = len(texts[part]) <= _WHOLE_TURN_CHARS
        return cls(prompt, texts[part] if whole else Prompt.of(texts[part]).question, turn, part)

    def reworded(self, text: str) -> list[Mapping[str, Any]]:
        """Its documents, images and earlier turns stay."""
        before, _, after = self._whole.rpartition(self.text)
        return self._with(before + text + after)

    def step_by_step(self) -> list[Mapping[str, Any]]:
        messages = self._with(f"{self._whole}\n\n{_STEPS}")
        # With no system prompt, an embedded model would be told to answer in one sentence.
        instructed = any(message.get("role") in ("system", "developer") for message in messages)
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


def conclusion(worked: Answer) -> Answer:
    """What a reply that reasons step by step ends in."""
    text = without_markup(without_reasoning(worked.text))
    last = [part.text for part in parts(text) if part.claims][-1:]
    return worked.model_copy(update={"text": (_FINAL.findall(text) or last or [text])[-1]})


def _parts(message: Mapping[str, Any]) -> list[Any]:
    content = message.get("content")
    return list(content) if isinstance(content, list | tuple) else [content]
