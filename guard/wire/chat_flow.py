"""A Chat Completions stream whose text goes out before its verdict. It has one choice."""

from collections.abc import Iterator, Sequence

from guard.core.verdict import Reply
from guard.wire import chat, chat_stream
from guard.wire.data import Json, mapping, objects, withholds, without


def say(served: Sequence[Json], sent: Sequence[Json], text: str) -> list[Json]:
    """Some text, in a chunk that has nothing else of the model's."""
    like = next(chunk for chunk in served if chat_stream.texts(chunk))
    has_role = any(mapping(part.get("delta")).get("role") for own in sent for part in objects(own.get("choices")))
    delta = {"content": text} if has_role else {"role": "assistant", "content": text}
    head = without(chat.bare_envelope(like), "usage")
    return [{**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}]


def conclude(
    served: Sequence[Json], held: Sequence[Json], sent: Sequence[Json], added: str, reply: Reply
) -> list[Json]:
    """The rest of the text, and then all else that was held: tool calls, reasoning, logprobs, the finish and usage."""
    body = chat_stream.assemble(served)
    ended, is_whole = chat.finish_reason(body["choices"][0], reply), reply.text.startswith(reply.original)
    rest = [own for chunk in held for own in _without_text(chunk, ended, is_whole, reply)]
    if not any(map(chat_stream.finishes, rest)):
        (last,) = say(served, sent, "")
        rest.insert(0, {**last, "choices": [{"index": 0, "delta": {}, "finish_reason": ended}]})
    return chat_stream.annotate([*(say(served, sent, added) if added else ()), *rest], [reply])


def _without_text(chunk: Json, ended: object, is_whole: bool, reply: Reply) -> Iterator[Json]:
    parts = []
    for part in objects(chunk.get("choices")):
        delta = without(mapping(part.get("delta")), "role", "content", *(() if is_whole else ("annotations", "audio")))
        kept: Json = {**part, "delta": delta} if is_whole else {"index": 0, "delta": delta}
        kept = {"index": 0, "delta": {}} if withholds(reply) else kept
        kept["finish_reason"] = ended if part.get("finish_reason") else None
        if any(kept["delta"].values()) or any(without(kept, "index", "delta").values()):
            parts.append(kept)
    if parts or chunk.get("usage"):
        yield {**chat.envelope(chunk, [reply]), "choices": parts}
