"""A sample's text while it is still being written."""

from collections.abc import Mapping
from contextvars import ContextVar

from guard.core.answer import Answer, Completion
from guard.language.locales.breaks import FULL_STOPS
from guard.language.sentences import whole_sentences


class Draft:
    """Of one request, which may bring several samples."""

    def __init__(self) -> None:
        self._texts: dict[int, str] = {}
        self._id: str | None = None
        self.progress = 0
        """Goes up whenever a sentence may have ended."""

    def add(self, pieces: Mapping[int, str], response_id: str | None = None) -> None:
        """By choice."""
        self._texts = self._texts | {choice: self._texts.get(choice, "") + piece for choice, piece in pieces.items()}
        self._id = response_id or self._id
        self.progress += any(sign in piece for piece in pieces.values() for sign in FULL_STOPS)

    def restart(self) -> None:
        self._texts, self._id = {}, None

    def so_far(self) -> Completion:
        texts = (whole_sentences(text) for text in self._texts.values())
        return Completion(tuple(Answer(text=text) for text in texts if text), self._id)


current_draft: ContextVar[Draft | None] = ContextVar("draft", default=None)
"""Set around a sample's request if its text is wanted early. Whatever reads that reply as a stream adds to it."""
