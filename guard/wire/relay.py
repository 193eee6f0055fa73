"""A served stream on its way to the caller: bytes in, bytes out."""

from collections.abc import Iterable, Sequence

from guard.core.answer import Completion
from guard.core.verdict import Reply
from guard.wire import sse
from guard.wire.apis import Api
from guard.wire.data import Json, string

# A client fails on this as it would on the served event, which may hold words that nobody has judged.
_MALFORMED = b"data: {\n\n"


class Relay:
    """Call `feed` with each piece and `end` after the last. Whenever `due` is set, judge it and call `release`.

    Each of the three returns the bytes that may go out now.
    """

    def __init__(self, api: Api, holds: bool) -> None:
        self.started = False
        """A token has arrived."""
        self.due: Completion | None = None
        """The whole served reply, while it waits for its verdicts."""
        self._api = api
        self._holds = holds
        self._decoder = sse.Decoder()
        self._chunks: list[Json] = []
        self._held: list[sse.Event] = []
        self._late: list[sse.Event] = []
        self._over = False

    @property
    def settled(self) -> bool:
        """The stream has been judged, or has failed, so its samples are of no more use."""
        return self._over and self.due is None

    def feed(self, piece: bytes) -> bytes:
        return b"".join(map(self._take, self._decoder.feed(piece)))

    def end(self) -> bytes:
        rest = self._decoder.rest()
        # Half an event may be half a token of an answer that nobody has judged.
        return (b"" if self._over else self._conclude()) + (b"" if self._holds or self.due else rest)

    def abort(self) -> bytes:
        """The stream has failed. If it is held, its answer can never be judged, and so is never shown."""
        self._over = True
        return self._flush(self._api.aborted(self._held_chunks()) if self._holds else self._held_chunks())

    def release(self, replies: Sequence[Reply]) -> bytes:
        """`replies` has one for each answer of `due`."""
        self.due = None
        play = self._api.replay if self._holds else self._api.annotate
        played = self._flush(play(self._held_chunks(), replies))
        late, self._late = self._late, []
        return played + b"".join(map(self._take, late))

    def _take(self, event: sse.Event) -> bytes:
        if self.due:
            self._late.append(event)
            return b""
        if event.json is None:
            if not self._over and (event.done or event.malformed):
                return (self._conclude() if event.done else self.abort()) + self._take(event)
            return _MALFORMED if self._holds and event.malformed else event.raw
        if not self._over:
            return self._take_chunk(event, event.json)
        if not self._holds:
            return event.raw
        # What follows the end has not been judged.
        late = [] if self._api.finishes(event.json) else self._api.aborted([event.json])
        return b"".join(self._written(late, [event]))

    def _take_chunk(self, event: sse.Event, chunk: Json) -> bytes:
        api = self._api
        self._chunks.append(chunk)
        self.started |= api.has_token(chunk)
        # A stream that is not held keeps back only what may be its end, since the verdict goes there.
        passed = self._flush(self._held_chunks()) if not self._holds and api.has_token(chunk) else b""
        if not (self._holds or self._held or api.finishes(chunk) or api.fails(chunk)):
            return passed + event.raw
        self._held.append(event)
        if api.fails(chunk):
            return passed + self.abort()
        return passed + (self._conclude() if api.ends_when_finished and api.finishes(chunk) else b"")

    def _conclude(self) -> bytes:
        self._over = True
        served = self._api.read(self._api.assemble(self._chunks))
        if not served.answers:
            return self.abort()
        self.due = served
        return b""

    def _held_chunks(self) -> list[Json]:
        return [event.json for event in self._held if event.json is not None]

    def _flush(self, chunks: Sequence[Json]) -> bytes:
        held, self._held = self._held, []
        return b"".join(self._written(chunks, held))

    def _written(self, chunks: Sequence[Json], held: Sequence[sse.Event]) -> Iterable[bytes]:
        served = {id(event.json): event for event in held}
        for place, chunk in enumerate(chunks):
            origin = held[place] if place < len(held) else None
            if id(chunk) in served:
                yield served[id(chunk)].raw
            elif origin and origin.json and origin.json.items() <= chunk.items():
                yield origin.carrying(chunk)
            else:
                yield sse.write(chunk, string(chunk.get("type")) if self._api.names_events else "")
