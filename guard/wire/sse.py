"""Server-sent events. Each keeps its bytes, so that one that is not changed goes out as it came."""

import json
import re
from dataclasses import dataclass
from typing import Self

from guard.wire import encoding
from guard.wire.data import Json

# Two line ends in a row. The groups are atomic so that one CRLF is never taken for a CR and an LF.
_BLANK_LINE = re.compile(rb"(?>\r\n|\r|\n)(?>\r\n|\r|\n)")
_LONGEST_BLANK_LINE = len(b"\r\n\r\n")


@dataclass(frozen=True)
class Event:
    raw: bytes
    data: bytes | None
    """None for a comment, which servers send to keep the connection open."""
    json: Json | None
    """The data, if it is a JSON object."""
    partial: bool = False
    """The stream ended before this event did. Clients ignore it."""

    @classmethod
    def parse(cls, raw: bytes) -> Self:
        lines = [line[5:].removeprefix(b" ") for line in raw.splitlines() if line.startswith(b"data:")]
        data = b"\n".join(lines) if lines else None
        return cls(raw, data, encoding.decode(data) if data else None)

    @property
    def done(self) -> bool:
        return self.data is not None and self.data.startswith(b"[DONE]")

    @property
    def malformed(self) -> bool:
        """A client fails on this event."""
        if not self.data or self.json is not None or self.done:
            return False
        try:
            json.loads(self.data)
        except (ValueError, RecursionError):
            return True
        return False

    def carrying(self, data: Json) -> bytes:
        """This event with other data."""
        others = [line for line in self.raw.splitlines() if line and not line.startswith(b"data:")]
        lines = encoding.encode_like(self.data or b"", self.json or {}, data).split(b"\n")
        return b"\n".join([*others, *(b"data: " + line for line in lines)]) + b"\n\n"


def write(data: Json, name: str = "") -> bytes:
    naming = f"event: {name}\n".encode() if name and name.isprintable() else b""
    return naming + b"data: " + encoding.encode(data) + b"\n\n"


class Decoder:
    """Bytes in, split anywhere; whole events out."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, piece: bytes) -> list[Event]:
        searched = max(0, len(self._buffer) - _LONGEST_BLANK_LINE)
        self._buffer += piece
        events, start = [], 0
        while blank := _BLANK_LINE.search(self._buffer, max(start, searched)):
            events.append(Event.parse(bytes(self._buffer[start : blank.end()])))
            start = blank.end()
        del self._buffer[:start]
        return events

    def end(self) -> list[Event]:
        """What follows the last whole event, if anything does."""
        rest, self._buffer = bytes(self._buffer), bytearray()
        return [Event(rest, None, None, partial=True)] if rest else []
