"""A Messages stream whose text goes out before its verdict. That text goes into its first text block."""

from collections.abc import Sequence

from guard.core.verdict import Reply
from guard.wire import messages, messages_stream
from guard.wire.data import Json, integer, objects, string
from guard.wire.messages_stream import START, STOP


def say(served: Sequence[Json], sent: Sequence[Json], text: str) -> list[Json]:
    """Some text. The first comes after the blocks before it, whole, since the API takes back no other thinking."""
    index, block = _place(served), messages.text_block(text)
    events = [{**event, "index": index} for event in messages_stream.deltas(block)]
    if sent:
        return events
    earlier = [event for event in served if "index" in event and integer(event["index"]) < index]
    start = {"type": START, "index": index, "content_block": messages.text_block("")}
    return [*messages_stream.opening(served), *earlier, start, *events]


def conclude(
    served: Sequence[Json], held: Sequence[Json], sent: Sequence[Json], added: str, reply: Reply
) -> list[Json]:
    """The rest of the text, the blocks after it unless something is withheld, and the ending."""
    body, index = messages.apply(messages_stream.assemble(served), [reply]), _place(served)
    blocks = objects(body["content"])
    first = next(place for place, block in enumerate(blocks) if messages.is_text(block) and block.get("text"))
    own, *later = _after(len(reply.text) - len(added), blocks[first:])
    events = [
        *({**event, "index": index} for event in (*messages_stream.deltas(own), {"type": STOP})),
        # The API refuses an empty text block when it is sent back.
        *messages_stream.told([own for own in later if own.get("text") != ""], served, index + 1),
        *messages_stream.closing(body, served),
    ]
    return messages_stream.annotate(events, [reply])


def _place(served: Sequence[Json]) -> int:
    return next(integer(event.get("index")) for event in served if messages_stream.texts(event))


def _after(shown: int, blocks: Sequence[Json]) -> list[Json]:
    """The blocks without the first characters of their text."""
    rest = []
    for block in blocks:
        text = string(block.get("text"))
        rest.append({**block, "text": text[shown:]} if shown and messages.is_text(block) else block)
        shown = max(0, shown - len(text))
    return rest
