"""A document, and the statements that it is read into."""

from dataclasses import dataclass
from typing import NamedTuple, Self


class Stretch(NamedTuple):
    """A part of a message's text, or of one text of `context`."""

    whole: str
    start: int
    end: int

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(text, 0, len(text))

    @property
    def text(self) -> str:
        return self.whole[self.start : self.end]

    def part(self, start: int, end: int | None = None) -> "Stretch":
        """By offsets into this stretch."""
        return Stretch(self.whole, self.start + start, self.end if end is None else self.start + end)


class Passage(NamedTuple):
    """A sentence; or a table's row or a JSON object, written out with its columns or keys."""

    text: str
    start: int
    end: int
    """In the message, or the text of `context`, that holds it."""
    heading: str = ""
    """What it stands under."""


@dataclass(frozen=True)
class Document:
    passages: tuple[Passage, ...]
    name: str | None = None
    """The number or id that the request gives it, and that an answer would cite."""
    title: str = ""
    index: int = 0
    """Its place in `context`, or else among the documents that the messages hold."""
    message: int | None = None
    """The index of the message that holds it. None for a text of `context`."""
