"""A Responses stream whose text goes out before its verdict. That text is the first part of its first message."""

from collections.abc import Iterator, Sequence

from guard.core.verdict import Reply
from guard.wire import responses, responses_stream
from guard.wire.data import Json, integer, mapping, objects, replaces, withholds, without
from guard.wire.responses_stream import ADDED, DONE, OPENING

_PLACE = ("item_id", "output_index", "content_index")


def say(served: Sequence[Json], sent: Sequence[Json], text: str) -> list[Json]:
    """Some text. A client counts items, so the first comes after the empty shell of each item before it."""
    first = _first_text(served)
    place = {key: served[first][key] for key in _PLACE if key in served[first]}
    events = [] if sent else [own for event in served[:first] for own in _opening(event)]
    events.append({"type": "response.output_text.delta", **place, "delta": text, "logprobs": []})
    return _numbered(events, len(sent))


def conclude(
    served: Sequence[Json], held: Sequence[Json], sent: Sequence[Json], added: str, reply: Reply
) -> list[Json]:
    """The rest of the text, the events of the other items unless something is withheld, and the whole response."""
    original = responses_stream.assemble(served)
    body, first = responses.apply(original, [reply]), served[_first_text(served)]
    index, place = integer(first.get("output_index")), {key: first[key] for key in _PLACE if key in first}
    message = next(item for item in objects(body["output"]) if item.get("type") == "message")
    part = {**mapping(next(iter(objects(message.get("content"))), {})), "type": "output_text", "text": reply.text}
    kept = [] if withholds(reply) else [event for event in served if "output_index" in event]
    shells = {
        integer(event.get("output_index")): mapping(event.get("item")) for event in sent if event["type"] == ADDED
    }
    shells.setdefault(index, message)
    emptied = [{"type": DONE, "output_index": at, "item": own} for at, own in shells.items() if at < index and not kept]
    later = [item for item in objects(original.get("output"))[index + 1 :] if item.get("type") != "message"]
    events = [
        *emptied,
        *(event for event in kept if integer(event["output_index"]) < index and event.get("type") != ADDED),
        *(say(served, sent, added) if added else ()),
        *(
            {"type": "response.output_text.annotation.added", **place, "annotation_index": number, "annotation": own}
            for number, own in enumerate(objects(part.get("annotations")))
        ),
        {"type": "response.output_text.done", **place, "text": reply.text, "logprobs": part.get("logprobs") or []},
        {"type": "response.content_part.done", **place, "part": part},
        {"type": DONE, "output_index": index, "item": {**shells[index], "status": "completed", "content": [part]}},
        *(
            {**event, "output_index": number}
            for number, item in enumerate(later if kept else (), index + 1)
            for event in responses_stream.served_events(item, kept)
        ),
        {"type": responses_stream.closing_type(body) if replaces(reply) else _closing(served), "response": body},
    ]
    return responses_stream.annotate(_numbered(events, len(sent)), [reply])


def _first_text(served: Sequence[Json]) -> int:
    return next(number for number, event in enumerate(served) if responses_stream.texts(event))


def _opening(event: Json) -> Iterator[Json]:
    if event.get("type") in OPENING:
        yield from responses_stream.redact([event])
    elif event.get("type") == ADDED:
        item = mapping(event.get("item"))
        yield {**event, "item": item | {key: [] for key in ("summary", "content") if item.get(key)}}
    elif event.get("type") == "response.content_part.added" and event.get("part", {}).get("type") == "output_text":
        yield {**event, "part": {**event["part"], "text": ""}}


def _closing(served: Sequence[Json]) -> str:
    return str(next((event["type"] for event in served if responses_stream.finishes(event)), "response.incomplete"))


def _numbered(events: Sequence[Json], first: int) -> list[Json]:
    return [{**without(event, "obfuscation"), "sequence_number": number} for number, event in enumerate(events, first)]
