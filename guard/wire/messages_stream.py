"""Streams of Anthropic's Messages API, as lists of events.

No function changes its arguments, and an event that needs no change is returned as the same object.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from guard.core.verdict import Reply
from guard.engine.gate import Carries
from guard.wire import encoding, messages
from guard.wire.data import Json, field_of, integer, mapping, objects, string, without

START, DELTA, STOP = "content_block_start", "content_block_delta", "content_block_stop"
_OPENS, _ENDS, _CLOSES = "message_start", "message_delta", "message_stop"
_BY_TYPE = {"ping": Carries.KEEP_ALIVE, "error": Carries.ERROR, _ENDS: Carries.FINISH, _CLOSES: Carries.END}
_ENDING = ("stop_reason", "stop_sequence", "stop_details")
_FLOWING = (None, "text", "thinking", "redacted_thinking")


def carries(event: Json) -> Carries:
    kind, block, delta = string(event.get("type")), mapping(event.get("content_block")), mapping(event.get("delta"))
    if kind not in (START, DELTA):
        return _BY_TYPE.get(kind, Carries.METADATA)
    # A citation belongs to one block, which text that went out early could not keep to.
    if block.get("type") not in _FLOWING or block.get("citations") is not None or delta.get("citation"):
        return Carries.TOKEN | Carries.WHOLE
    return Carries.TOKEN | (Carries.PREAMBLE if delta.get("thinking") or block.get("thinking") else Carries.METADATA)


def texts(event: Json) -> dict[int, str]:
    text = string(mapping(event.get("delta") or event.get("content_block")).get("text"))
    return {0: text} if text else {}


def assemble(events: Sequence[Json]) -> Json:
    """The body that the same reply would have had without streaming."""
    body: Json = {}
    for event in events:
        if event.get("type") in (_OPENS, _ENDS):
            counts = {key: own for key, own in mapping(event.get("usage")).items() if own is not None}
            body |= mapping(event.get("message") or event.get("delta"))
            body["usage"] = {**mapping(body.get("usage")), **counts}
    blocks = list(map(_block, _by_block(events)))
    return {**body, "content": [*objects(body.get("content")), *blocks]} if body or blocks else {}


def write(body: Json, params: Json) -> list[Json]:
    """The stream in which a server would have sent this body."""
    opening = {"type": _OPENS, "message": {**body, "content": [], "stop_reason": None}}
    return [opening, *told(body["content"], ()), *closing(body, ())]


def annotate(events: Sequence[Json], replies: Sequence[Reply]) -> list[Json]:
    """With the verdict on the event that says how the message ended, and on the last."""
    field = field_of(replies)
    return [{**event, **field} if event.get("type") == _ENDS or event is events[-1] else event for event in events]


def replay(events: Sequence[Json], replies: Sequence[Reply]) -> list[Json]:
    """A held stream as the caller gets it. The first event has the verdict too, as SDKs build their message on it."""
    served, field = assemble(events), field_of(replies)
    if messages.changes(served, replies[0]):
        body = messages.apply(served, replies)
        events = [*opening(events), *told(body["content"], events), *closing(body, events)]
    return [
        {**event, "message": {**mapping(event.get("message")), **field}, **field}
        if event.get("type") == _OPENS
        else event
        for event in annotate(events, replies)
    ]


def redact(events: Sequence[Json]) -> list[Json]:
    """What may go out of a held stream that failed: how it began and how it ended, without the model's words."""
    return [*opening(events), *(event for event in events if event.get("type") == "error")]


def opening(events: Sequence[Json]) -> list[Json]:
    found = [(event, mapping(event.get("message"))) for event in events if event.get("type") == _OPENS]
    return [{**event, "message": {**own, "content": []}} if own.get("content") else event for event, own in found]


def told(blocks: Sequence[Json], served: Sequence[Json], first: int = 0) -> Iterator[Json]:
    """The events of these blocks. One that stays as it was served, such as thinking, keeps its own."""
    known = [(_block(events), events) for events in _by_block(served)]
    for index, block in enumerate(blocks, first):
        events = next((events for own, events in known if own == block), None) or _block_events(block)
        yield from ({**event, "index": index} for event in events)


def closing(body: Json, served: Sequence[Json]) -> list[Json]:
    last = next((own for own in reversed(served) if own.get("type") == _ENDS), {"usage": mapping(body.get("usage"))})
    delta = {**mapping(last.get("delta")), **{key: body.get(key) for key in _ENDING}}
    closes = [event for event in served if event.get("type") == _CLOSES]
    return [{**last, "type": _ENDS, "delta": delta}, *(closes or [{"type": _CLOSES}])]


def deltas(block: Json) -> Iterator[Json]:
    """Those that fill a text block."""
    for citation in objects(block.get("citations")):
        yield {"type": DELTA, "delta": {"type": "citations_delta", "citation": citation}}
    if block.get("text"):
        yield {"type": DELTA, "delta": {"type": "text_delta", "text": block["text"]}}


def _by_block(events: Sequence[Json]) -> list[list[Json]]:
    found = defaultdict(list)
    for event in events:
        if event.get("type") in (START, DELTA, STOP):
            found[integer(event.get("index"))].append(event)
    return [found[index] for index in sorted(found)]


def _block(events: Sequence[Json]) -> Json:
    """As far as it got."""
    block = dict(mapping(events[0].get("content_block")) or {"type": "text"})
    pieces = [mapping(event.get("delta")) for event in events]
    for key in ("text", "thinking", "signature"):
        if written := "".join(string(piece.get(key)) for piece in pieces):
            block[key] = string(block.get(key)) + written
    if cited := [piece["citation"] for piece in pieces if piece.get("citation")]:
        block["citations"] = [*objects(block.get("citations")), *cited]
    if arguments := "".join(string(piece.get("partial_json")) for piece in pieces):
        parsed = encoding.decode(arguments.encode(errors="replace"))
        block["input"] = arguments if parsed is None else parsed
    return block


def _block_events(block: Json) -> list[Json]:
    if messages.is_text(block):
        empty, filling = {**without(block, "citations"), "text": ""}, list(deltas(block))
    elif "input" in block:
        delta = {"type": "input_json_delta", "partial_json": encoding.encode(block["input"]).decode()}
        empty, filling = {**block, "input": {}}, [{"type": DELTA, "delta": delta}]
    else:
        empty, filling = block, []
    return [{"type": START, "content_block": empty}, *filling, {"type": STOP}]
