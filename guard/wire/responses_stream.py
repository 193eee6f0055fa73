"""Responses API streams, as lists of events.

No function changes its arguments, and an event that needs no change is returned as the same object.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from guard.core.verdict import Reply
from guard.engine.gate import Carries
from guard.wire import responses
from guard.wire.data import Json, field_of, integer, mapping, objects, replaces, string

OPENING = ("response.created", "response.queued", "response.in_progress")
_CLOSING = ("response.completed", "response.incomplete")
ADDED, DONE = "response.output_item.added", "response.output_item.done"
_TEXT_KEYS = {"output_text": "text", "refusal": "refusal"}


def carries(event: Json) -> Carries:
    return (
        (Carries.TOKEN if _has_token(event) else Carries.METADATA)
        | (Carries.FINISH | Carries.END if finishes(event) else Carries.METADATA)
        | (Carries.ERROR if fails(event) else Carries.METADATA)
        | (Carries.WHOLE if _ends_the_prose(event) else Carries.METADATA)
    )


def texts(event: Json) -> dict[int, str]:
    text = string(event.get("delta")) if event.get("type") == "response.output_text.delta" else ""
    return {0: text} if text else {}


def _ends_the_prose(event: Json) -> bool:
    """Only the first part of the first message is shown early, and not commentary on the way to it."""
    item = mapping(event.get("item"))
    other = item.get("phase") == "commentary" or responses.is_call(item)
    return other or event.get("type") in ("response.output_text.done", "response.refusal.delta")


def _has_token(event: Json) -> bool:
    return "output_index" in event or "delta" in event


def finishes(event: Json) -> bool:
    return event.get("type") in _CLOSING


def fails(event: Json) -> bool:
    return event.get("type") in ("error", "response.failed") or bool(event.get("error"))


def assemble(events: Sequence[Json]) -> Json:
    """The body that the same reply would have had without streaming."""
    body = next((mapping(event["response"]) for event in reversed(events) if "response" in event), {})
    if body.get("output") and any(map(finishes, events)):
        return body
    # The stream was cut short, or its server does not repeat the output at the end.
    by_item = defaultdict(list)
    for event in filter(_has_token, events):
        by_item[integer(event.get("output_index"))].append(event)
    output = [_item(by_item[index]) for index in sorted(by_item)]
    return {**body, "output": output}


def write(body: Json, params: Json) -> list[Json]:
    """The stream in which a server would have sent this body."""
    opening = {"type": "response.created", "response": {**body, "status": "in_progress"}}
    return _numbered(_rewritten([opening, {"type": f"response.{body['status']}"}], body, replaced=False))


def annotate(events: Sequence[Json], replies: Sequence[Reply]) -> list[Json]:
    """For a stream that is not held: its last events, with the verdict on the last and on the response in it."""
    field = field_of(replies)
    return [*events[:-1], *(_with(field, event) for event in events[-1:])]


def replay(events: Sequence[Json], replies: Sequence[Reply]) -> list[Json]:
    """A held stream as the caller gets it, with the verdict on the first event and on the last."""
    served = assemble(events)
    if responses.changes(served, replies[0]):
        events = _numbered(_rewritten(events, responses.apply(served, replies), replaces(replies[0])))
    played = annotate(events, replies)
    return [_with(field_of(replies), played[0]), *played[1:]]


def redact(events: Sequence[Json]) -> list[Json]:
    """What may go out of a held stream that failed: how it began and how it ended, without the model's words."""
    return [_emptied(event) for event in events if event.get("type") in (*OPENING, *_CLOSING) or fails(event)]


def _with(field: Json, event: Json) -> Json:
    response = {"response": {**event["response"], **field}} if mapping(event.get("response")) else {}
    return {**event, **response, **field}


def _emptied(event: Json) -> Json:
    served = mapping(event.get("response"))
    response = responses.emptied(served)
    return responses.emptied(event) if response is served else {**event, "response": response}


def _item(events: Sequence[Json]) -> Json:
    """An output item, as far as it got."""
    latest = next((event for event in reversed(events) if mapping(event.get("item"))), {})
    item = latest.get("item") or {"type": "message", "role": "assistant"}
    if latest.get("type") == DONE:
        return item

    def written(*kinds: str) -> str:
        names = [f"response.{kind}.delta" for kind in kinds]
        return "".join(string(event.get("delta")) for event in events if event.get("type") in names)

    if item.get("type") == "message":
        parts = [{"type": kind, key: text} for kind, key in _TEXT_KEYS.items() if (text := written(kind))]
        return {**item, "content": parts or item.get("content")}
    arguments = written("function_call_arguments", "custom_tool_call_input")
    return {**item, "arguments": arguments} if arguments else item


def _rewritten(events: Sequence[Json], body: Json, replaced: bool) -> Iterator[Json]:
    yield from (_emptied(event) for event in events if event.get("type") in OPENING)
    for index, item in enumerate(body["output"]):
        told = _message_events(item) if item.get("type") == "message" else served_events(item, events)
        yield from ({**event, "output_index": index} for event in told)
    if replaced:
        yield {"type": closing_type(body), "response": body}
    else:
        yield from ({**event, "response": body} for event in events if finishes(event))


def closing_type(body: Json) -> str:
    return "response.incomplete" if body.get("status") == "incomplete" else "response.completed"


def served_events(item: Json, events: Sequence[Json]) -> list[Json]:
    """An item that stays as it is, such as reasoning or a search, keeps its own events."""
    own = [
        event for event in events if (event.get("item_id") or mapping(event.get("item")).get("id")) == item.get("id")
    ]
    return own if own and item.get("id") else [{"type": ADDED, "item": item}, {"type": DONE, "item": item}]


def _message_events(message: Json) -> Iterator[Json]:
    yield {"type": ADDED, "item": {**message, "status": "in_progress", "content": []}}
    for index, part in enumerate(objects(message.get("content"))):
        yield from ({**event, "item_id": message.get("id"), "content_index": index} for event in _part_events(part))
    yield {"type": DONE, "item": message}


def _part_events(part: Json) -> Iterator[Json]:
    kind = "refusal" if part.get("type") == "refusal" else "output_text"
    key = _TEXT_KEYS[kind]
    logprobs = {} if kind == "refusal" else {"logprobs": part.get("logprobs") or []}
    blank: Json = {} if kind == "refusal" else {"annotations": [], "logprobs": []}
    yield {"type": "response.content_part.added", "part": {"type": kind, key: "", **blank}}
    yield {"type": f"response.{kind}.delta", "delta": string(part.get(key)), **logprobs}
    for index, annotation in enumerate(objects(part.get("annotations"))):
        yield {"type": "response.output_text.annotation.added", "annotation_index": index, "annotation": annotation}
    yield {"type": f"response.{kind}.done", key: string(part.get(key)), **logprobs}
    yield {"type": "response.content_part.done", "part": part}


def _numbered(events: Iterator[Json]) -> list[Json]:
    return [{**event, "sequence_number": number} for number, event in enumerate(events)]
