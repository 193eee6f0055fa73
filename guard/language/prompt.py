"""The request, as the guard reads it."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

from guard.core.answer import text_of
from guard.core.errors import InputError
from guard.core.images import images_in, url_of
from guard.core.lazy import lazy
from guard.core.limits import MAX_CONTEXT_CHARS
from guard.language.documents import documents, readable
from guard.language.purpose import Purpose, purpose_of
from guard.language.sentences import sentences
from guard.language.words import content_words

Messages: TypeAlias = str | Sequence[Mapping[str, Any]]
Context: TypeAlias = str | Sequence[str] | None

# The judge reads the question before both answers. A longer one costs time and drowns their difference.
_QUESTION_CHARS = 240
_END_CHARS = 2_000


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Mapping[str, Any], ...]
    given_context: str | None = None

    @classmethod
    def of(cls, messages: Messages, context: Context = None) -> Self:
        turns = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
        if not isinstance(turns, Sequence) or not all(hasattr(turn, "get") for turn in turns):
            raise InputError("The prompt must be text, or a list of messages that each have a role and content.")
        passages = [context] if isinstance(context, str) else context
        if passages is not None and not (isinstance(passages, Sequence) and all(isinstance(p, str) for p in passages)):
            raise InputError("The context must be text, or a list of texts.")
        return cls(tuple(turns), None if passages is None else "\n".join(map(readable, passages)))

    @lazy
    def request(self) -> str:
        """The user's latest turn, whole. An answer to our question is put into the question that we queried."""
        *earlier, latest = self._said_by("user") or [""]
        brief = max(len(self.last_reply), len(latest)) <= _QUESTION_CHARS and "?" not in latest
        queried = self.follows_our_question and brief and len(sentences(self.last_reply)) == 1
        return f"{earlier[-1].rstrip('?')} ({latest})?" if queried and earlier[-1].endswith("?") else latest

    @lazy
    def last_reply(self) -> str:
        return (self._said_by("assistant") or [""])[-1]

    @lazy
    def follows_our_question(self) -> bool:
        """The assistant met the user's last request with a question, and this is the answer to it."""
        asked = self._said_by("user")[-2:-1]
        return bool(asked) and self.last_reply.endswith(("?", "？", "؟")) and purpose_of(asked[0]) != "small_talk"

    @lazy
    def question(self) -> str:
        """The part of the latest turn that asks, short enough for the judge to read with each answer."""
        if len(self.request) <= _QUESTION_CHARS:
            return self.request
        ends = [*sentences(self.request[:_END_CHARS])[:1], *sentences(self.request[-_END_CHARS:])[-3:]]
        asking = [sentence.text for sentence in ends if sentence.text.endswith("?")]
        if asking:
            return asking[-1][-_QUESTION_CHARS:]
        return re.sub(r"^\S*\s", "", self.request[-_QUESTION_CHARS:])

    @lazy
    def fingerprint(self) -> str:
        """A short hash of the conversation's text and images."""
        texts = [text_of(message.get("content")) for message in self.messages]
        images = map(url_of, images_in(self.messages))
        return hashlib.sha256(ascii([*texts, self.given_context, *images]).encode()).hexdigest()[:12]

    @lazy
    def shows_image(self) -> bool:
        """An image has come since the assistant last answered: from the user, or from a tool."""
        answered = [
            number + 1
            for number, turn in enumerate(self.messages)
            if turn.get("role") == "assistant" and not turn.get("tool_calls")
        ]
        return bool(images_in(self.messages[max(answered, default=0) :]))

    @lazy
    def purpose(self) -> Purpose:
        return purpose_of(self.request)

    @lazy
    def answers_a_question(self) -> bool:
        """The assistant's last turn asked something, so even a bare "ok" may be an instruction."""
        return self.last_reply.endswith("?")

    @lazy
    def context(self) -> str:
        """The documents that the answer should rest on, as far as the limit."""
        return self._whole_context[:MAX_CONTEXT_CHARS].strip()

    @property
    def context_unread_from(self) -> int | None:
        return MAX_CONTEXT_CHARS if len(self._whole_context) > MAX_CONTEXT_CHARS else None

    def lacks(self, words: frozenset[str]) -> bool:
        """Some of these words, in the form of `content_words`, are nowhere in what the model was told."""
        return bool(words) and not words <= self._words

    def _said_by(self, role: str) -> list[str]:
        """Its last two turns."""
        turns = [message.get("content") for message in self.messages if message.get("role") == role]
        return [text_of(content).strip() for content in turns[-2:]]

    @lazy
    def _whole_context(self) -> str:
        return documents(self.messages) if self.given_context is None else self.given_context

    @lazy
    def told(self) -> str:
        """All the text that the model was given, as far back as the limit."""
        texts = [self.given_context or "", *(text_of(message.get("content")) for message in self.messages)]
        return "\n\n".join(texts)[-MAX_CONTEXT_CHARS:]

    @lazy
    def _words(self) -> frozenset[str]:
        told = "\n\n".join(text_of(message.get("content")) for message in self.messages)
        return content_words(told[-MAX_CONTEXT_CHARS:])
