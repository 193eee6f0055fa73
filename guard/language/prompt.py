"""The request, as the guard reads it."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

from guard.core.answer import text_of
from guard.core.blocks import as_chat_turns
from guard.core.errors import InputError
from guard.core.images import images_in, url_of
from guard.core.lazy import lazy
from guard.core.limits import MAX_CONTEXT_CHARS
from guard.language.locales.breaks import QUESTION_MARKS
from guard.language.purpose import Guess, Purpose, is_surely_open, purpose_of
from guard.language.sentences import sentences
from guard.language.sources.finding import Sources, sources_of
from guard.language.tools import Toolbox, require_definitions
from guard.language.words import content_words

Messages: TypeAlias = str | Sequence[Mapping[str, Any]]
Context: TypeAlias = str | Sequence[str] | None

# The judge reads the question before both answers. A longer one costs time and drowns their difference.
_QUESTION_CHARS = 240
_END_CHARS = 2_000
_MEDIA = re.compile(r"image|file|audio|video|document|tool_result")
_EXTRACTS = re.compile(
    r"\b(?:extract|parse (?:this|these|the following|(?:it |the \w+ )?into)|pull out|transcribe)", re.IGNORECASE
)


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Mapping[str, Any], ...]
    given_context: tuple[str, ...] | None = None
    tools: Toolbox = field(default_factory=Toolbox)
    continues_stored: bool = False
    """The provider holds earlier turns or a prompt, which may supply whatever the request lacks."""
    guessed_purpose: Guess | None = None
    """For a request that is not in English."""

    @classmethod
    def of(cls, messages: Messages, context: Context = None, tools: Sequence[Mapping[str, Any]] | None = None) -> Self:
        require_definitions(tools)
        turns = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
        if not isinstance(turns, Sequence) or not all(hasattr(turn, "get") for turn in turns):
            raise InputError("The prompt must be text, or a list of messages that each have a role and content.")
        passages = [context] if isinstance(context, str) else context
        if passages is not None and not (isinstance(passages, Sequence) and all(isinstance(p, str) for p in passages)):
            raise InputError("The context must be text, or a list of texts.")
        return cls(tuple(as_chat_turns(turns)), None if passages is None else tuple(passages), Toolbox.of(tools))

    @lazy
    def request(self) -> str:
        """The user's latest turn, whole. An answer to our question is put into the question that we queried."""
        *earlier, latest = self.said_by("user") or [""]
        brief = max(len(self.last_reply), len(latest)) <= _QUESTION_CHARS and set(QUESTION_MARKS).isdisjoint(latest)
        queried = self.follows_our_question and brief and len(sentences(self.last_reply)) == 1
        if not (queried and earlier[-1].endswith(QUESTION_MARKS)):
            return latest
        return f"{earlier[-1].rstrip(''.join(QUESTION_MARKS))} ({latest}){earlier[-1][-1]}"

    @lazy
    def last_reply(self) -> str:
        return (self.said_by("assistant") or [""])[-1]

    @lazy
    def follows_our_question(self) -> bool:
        """The assistant met the user's last request with a question, and this is the answer to it."""
        asked = self.said_by("user")[-2:-1]
        return bool(asked) and self.last_reply.endswith(QUESTION_MARKS) and purpose_of(asked[0]) != "small_talk"

    @lazy
    def question(self) -> str:
        """The part of the latest turn that asks, short enough for the judge to read with each answer."""
        if len(self.request) <= _QUESTION_CHARS:
            return self.request
        ends = [*sentences(self.request[:_END_CHARS])[:1], *sentences(self.request[-_END_CHARS:])[-3:]]
        asking = [sentence.text for sentence in ends if sentence.text.endswith(QUESTION_MARKS)]
        if asking:
            return asking[-1][-_QUESTION_CHARS:]
        return re.sub(r"^\S{0,40}\s", "", self.request[-_QUESTION_CHARS:])

    @lazy
    def fingerprint(self) -> str:
        """A short hash of the conversation's text and images."""
        texts = [text_of(message.get("content")) for message in self.messages]
        images = map(url_of, images_in(self.messages))
        context = None if self.given_context is None else "\n".join(self.given_context)
        return hashlib.sha256(ascii([*texts, context, *images]).encode()).hexdigest()[:12]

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
    def is_partial(self) -> bool:
        """The model was given more than the text that is here: stored turns, or an image, a file or a recording."""
        parts = (part for own in self.messages if isinstance(content := own.get("content"), list) for part in content)
        media = (part for part in parts if isinstance(part, Mapping) and _MEDIA.search(str(part.get("type"))))
        return self.continues_stored or any(media)

    @lazy
    def asks_to_extract(self) -> bool:
        """The instructions say to take values from a text."""
        told = [text_of(own.get("content")) for own in self.messages if own.get("role") in ("system", "developer")]
        return any(_EXTRACTS.search(text[:_END_CHARS] + text[-_END_CHARS:]) for text in (*told, self.request))

    @lazy
    def purpose(self) -> Purpose:
        return purpose_of(self.request, self.guessed_purpose)

    @property
    def is_surely_open(self) -> bool:
        return is_surely_open(self.request, self.guessed_purpose)

    @lazy
    def answers_a_question(self) -> bool:
        """The assistant's last turn asked something, so even a bare "ok" may be an instruction."""
        return self.last_reply.endswith(QUESTION_MARKS)

    @lazy
    def sources(self) -> Sources:
        return sources_of(self.messages, self.given_context)

    @lazy
    def memo(self) -> dict[str, Any]:
        """For what a check works out from the request alone, and needs in each round or for each sentence."""
        return {}

    @lazy
    def context(self) -> str:
        """The documents that the answer should rest on, one statement a line, as far as the limit."""
        return "\n".join(passage.text for document in self.sources.documents for passage in document.passages)

    def lacks(self, words: frozenset[str]) -> bool:
        """Some of these words, in the form of `content_words`, are nowhere in what the model was told."""
        return bool(words) and not words <= self._words

    def said_by(self, role: str) -> list[str]:
        """Its last two turns."""
        turns = [message.get("content") for message in self.messages if message.get("role") == role]
        return [text_of(content).strip() for content in turns[-2:]]

    @lazy
    def told(self) -> str:
        """All the text that the model was given, as far back as the limit."""
        texts = [*(self.given_context or ()), *(text_of(message.get("content")) for message in self.messages)]
        return "\n\n".join(texts)[-MAX_CONTEXT_CHARS:]

    @lazy
    def _words(self) -> frozenset[str]:
        told = "\n\n".join(text_of(message.get("content")) for message in self.messages)
        return content_words(told[-MAX_CONTEXT_CHARS:])
