"""An API's server-sent events, for the stream gate. An event that needs no change keeps its bytes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from guard.core.answer import Completion
from guard.core.verdict import Reply
from guard.engine.gate import Carries
from guard.wire import sse
from guard.wire.apis import Api
from guard.wire.data import Json, Mapped
from guard.wire.sse import Event

# A client fails on this as it would on the served event, which may hold words that nobody has judged.
_MALFORMED = Event.parse(b"data: {\n\n")


@dataclass(frozen=True)
class EventFormat:
    api: Api

    def carries(self, event: Event) -> Carries:
        if event.json is not None:
            return self.api.carries(event.json)
        if event.done or event.partial:
            return Carries.END
        return Carries.ERROR if event.malformed else Carries.KEEP_ALIVE

    def body(self, events: Sequence[Event]) -> Json:
        return self.api.assemble(_data(events))

    def read(self, events: Sequence[Event]) -> Completion:
        found = self.api.read(self.body(events))
        if any(event.done or (event.json and Carries.FINISH in self.carries(event)) for event in reversed(events)):
            return found
        broken_off = (answer.model_copy(update={"finish_reason": "incomplete"}) for answer in found.answers)
        return replace(found, answers=tuple(broken_off))

    def replay(self, events: Sequence[Event], replies: Sequence[Reply]) -> list[Event]:
        return [*self._events(self.api.replay(_data(events), replies), events), *_without_words(events)]

    def annotate(self, sent: Sequence[Event], tail: Sequence[Event], replies: Sequence[Reply]) -> list[Event]:
        closing = [event for event in tail if event.json is None]
        return [*self._events(self.api.annotate(_data(tail), replies), tail), *closing]

    def redact(self, events: Sequence[Event]) -> list[Event]:
        return [*self._events(self.api.redact(_data(events)), events), *_without_words(events)]

    def text(self, event: Event) -> str:
        return "".join(self.api.texts(event.json or {}).values())

    def say(self, served: Sequence[Event], sent: Sequence[Event], text: str) -> list[Event]:
        return list(self._events(self.api.say(_data(served), Mapped(sent, lambda event: event.json or {}), text), ()))

    def conclude(
        self, served: Sequence[Event], held: Sequence[Event], sent: Sequence[Event], added: str, reply: Reply
    ) -> list[Event]:
        ending = self.api.conclude(_data(served), _data(held), _data(sent), added, reply)
        return [*self._events(ending, ()), *_without_words(held)]

    def _events(self, chunks: Sequence[Json], served: Sequence[Event]) -> Iterator[Event]:
        unchanged = {id(event.json): event for event in served}
        for place, chunk in enumerate(chunks):
            origin = served[place] if place < len(served) else None
            if id(chunk) in unchanged:
                yield unchanged[id(chunk)]
            elif origin and origin.json and origin.json.items() <= chunk.items():
                yield Event.parse(origin.carrying(chunk))
            else:
                yield Event.parse(sse.write(chunk, self.api.event_name(chunk)))


def _data(events: Sequence[Event]) -> list[Json]:
    return [event.json for event in events if event.json is not None]


def _without_words(events: Sequence[Event]) -> list[Event]:
    """Those that close a stream. Half an event is not among them, as it may be half a token that nobody has judged."""
    return [_MALFORMED if event.malformed else event for event in events if event.done or event.malformed]
