"""Chat Completions streams, as lists of chunks. `replies` are one a choice, in the order of `assemble(chunks)`.

No function changes its arguments, and a chunk that needs no change is returned as the same object.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from guard.core.answer import finish_reason_of
from guard.core.verdict import Reply
from guard.engine.gate import Carries
from guard.wire import chat
from guard.wire.data import Json, field_of, integer, mapping, objects, string, withholds, without

_JUDGED_WHOLE = frozenset({"tool_calls", "function_call", "refusal", "audio"})
_REASONING = frozenset({"reasoning", "reasoning_content", "reasoning_details", "thinking_blocks"})


def carries(chunk: Json) -> Carries:
    filled = {key for part in _parts(chunk) for key, value in mapping(part.get("delta")).items() if value} - {"role"}
    found = {
        Carries.TOKEN: filled,
        Carries.FINISH: finishes(chunk),
        Carries.ERROR: fails(chunk),
        Carries.WHOLE: filled & _JUDGED_WHOLE or any(map(_index, _parts(chunk))),
        Carries.THOUGHT: filled and filled <= _REASONING and not finishes(chunk),
    }
    return reduce(or_, (flag for flag, holds in found.items() if holds), Carries.METADATA)


def texts(chunk: Json) -> dict[int, str]:
    """What it adds to each choice's text."""
    return {_index(part): text for part in _parts(chunk) if (text := _text(mapping(part.get("delta")).get("content")))}


def finishes(chunk: Json) -> bool:
    """The chunk ends a choice."""
    return any(part.get("finish_reason") for part in _parts(chunk))


def fails(chunk: Json) -> bool:
    return bool(chunk.get("error"))


def redact(chunks: Sequence[Json]) -> list[Json]:
    """What may go out of a held stream that failed: the error and the usage, without the model's words."""
    return [
        {**chunk, "choices": []} if _parts(chunk) else chunk for chunk in chunks if fails(chunk) or not _parts(chunk)
    ]


def assemble(chunks: Sequence[Json]) -> Json:
    """The body that the same reply would have had without streaming: all that `chat.read` needs of it."""
    body: Json = {}
    parts = defaultdict(list)
    for chunk in chunks:
        body |= {key: value for key, value in chunk.items() if value}
        for part in _parts(chunk):
            parts[_index(part)].append(part)
    return {**body, "object": "chat.completion", "choices": [_choice(index, parts[index]) for index in sorted(parts)]}


def write(body: Json, params: Json) -> list[Json]:
    """The stream in which a server would have sent this body, for a request with these parameters."""
    parts = []
    for choice in body["choices"]:
        delta = {key: value for key, value in choice["message"].items() if value is not None}
        if calls := delta.get("tool_calls"):
            delta["tool_calls"] = [{"index": index, **call} for index, call in enumerate(calls)]
        parts.append({"index": choice["index"], "delta": delta, "finish_reason": None})
    parts += [{**without(choice, "message"), "delta": {}} for choice in body["choices"]]
    head = {**body, "object": "chat.completion.chunk"}
    usage = [{**head, "choices": []}] if mapping(params.get("stream_options")).get("include_usage") else []
    return [*({**head, "choices": [part], "usage": None} for part in parts), *usage]


def annotate(chunks: Sequence[Json], replies: Sequence[Reply]) -> list[Json]:
    """For a stream that is not held: its last chunks, with the verdicts on each that finishes a choice."""
    field = field_of(replies)
    finishing = {place for place, chunk in enumerate(chunks) if finishes(chunk)} or {len(chunks) - 1}
    return [{**chunk, **field} if place in finishing else chunk for place, chunk in enumerate(chunks)]


def replay(chunks: Sequence[Json], replies: Sequence[Reply]) -> list[Json]:
    """A held stream as the caller gets it, with the verdicts on the first chunk and on the finishing ones."""
    played = annotate(list(_rewritten(chunks, replies)), replies)
    # The SDK builds its final completion on the first true chunk. Azure's opening one, of filter results, is not.
    for place, chunk in enumerate(played):
        if chunk.get("object") == "chat.completion.chunk" or _parts(chunk):
            played[place] = {**chunk, **field_of(replies)}
            break
    return played


class _Rewrite:
    """One choice whose reply differs from what was served."""

    def __init__(self, choice: Json, served: str, reply: Reply) -> None:
        self._choice, self._reply, self._opened = choice, reply, False
        self._field = chat.text_field(choice["message"])
        self._appends = reply.text.startswith(served)
        self._added = reply.text.removeprefix(served)

    def kept(self, part: Json) -> Json | None:
        """What may go out of one served part. The choice ends later, after the new text."""
        opened, self._opened = self._opened, True
        if withholds(self._reply):
            return None if opened else self._part({"role": "assistant"})
        if not self._appends:
            delta = without(mapping(part.get("delta")), self._field, "annotations", "audio")
            part = self._part(delta)
        return {**part, "finish_reason": None} if part.get("delta") or part.get("logprobs") or not opened else None

    def ending(self) -> list[Json]:
        delta = chat.stand_in(self._reply) if withholds(self._reply) else {self._field: self._added}
        return [self._part(delta), self._part({}, chat.finish_reason(self._choice, self._reply))]

    def _part(self, delta: Json, finish_reason: str | None = None) -> Json:
        return {"index": self._choice["index"], "delta": delta, "finish_reason": finish_reason, "logprobs": None}


def _rewritten(chunks: Sequence[Json], replies: Sequence[Reply]) -> Iterator[Json]:
    body = assemble(chunks)
    rewrites = {
        choice["index"]: _Rewrite(choice, answer.text, reply)
        for choice, answer, reply in zip(body["choices"], chat.read(body).answers, replies, strict=True)
        if chat.changes(answer, reply)
    }
    if not rewrites:
        yield from chunks
        return
    # Azure follows a choice's end with filter results, in chunks that have no id to give the new ones.
    ends = {
        _index(part): place
        for wanted in (lambda part: True, lambda part: part.get("delta") or part.get("finish_reason"))
        for place, chunk in enumerate(chunks)
        for part in _parts(chunk)
        if wanted(part)
    }
    for place, chunk in enumerate(chunks):
        head = chat.envelope(chunk, replies)
        parts = [rewrites[_index(part)].kept(part) if _index(part) in rewrites else part for part in _parts(chunk)]
        kept = [part for part in parts if part is not None]
        endings = [[part] for index in rewrites if ends[index] == place for part in rewrites[index].ending()]
        groups = [kept, *endings] if kept else endings
        if not groups and (chunk.get("usage") or not parts):
            groups = [[]]
        for group in groups:
            # Callers add up the usage of all chunks, so only one of those made from this chunk may have it.
            yield {**(head if group is groups[-1] else without(head, "usage")), "choices": group}


def _parts(chunk: Json) -> list[Json]:
    return objects(chunk.get("choices"))


def _index(part: Json) -> int:
    return integer(part.get("index"))


def _choice(index: int, parts: Sequence[Json]) -> Json:
    deltas = [mapping(part.get("delta")) for part in parts]
    message: Json = {"role": "assistant", "content": "".join(_text(delta.get("content")) for delta in deltas) or None}
    if refusal := _joined(deltas, "refusal"):
        message["refusal"] = refusal
    if calls := _tool_calls(deltas):
        message["tool_calls"] = calls
    if call := _called([mapping(delta.get("function_call")) for delta in deltas], "arguments"):
        message["function_call"] = call
    if transcript := _joined([mapping(delta.get("audio")) for delta in deltas], "transcript"):
        message["audio"] = {"transcript": transcript}
    tokens = [token for part in parts for token in objects(mapping(part.get("logprobs")).get("content"))]
    return {
        "index": index,
        "message": message,
        "finish_reason": next(filter(None, map(finish_reason_of, reversed(parts))), None),
        "logprobs": {"content": tokens} if tokens else None,
    }


def _text(content: object) -> str:
    """Some servers stream a list of parts, with their reasoning among them."""
    return string(content) or _joined([part for part in objects(content) if part.get("type") == "text"], "text")


def _joined(pieces: Sequence[Json], key: str) -> str:
    return "".join(string(piece.get(key)) for piece in pieces)


def _tool_calls(deltas: Sequence[Json]) -> list[Json]:
    calls: list[list[Json]] = []
    open_calls: dict[int, list[Json]] = {}
    for piece in (piece for delta in deltas for piece in objects(delta.get("tool_calls"))):
        call = open_calls.get(_index(piece))
        named = mapping(piece.get("function")).get("name")
        # Some servers give every call the same index, or none, so that only a new id marks the next one.
        if call is None or (named and piece.get("id") and piece["id"] != call[0].get("id")):
            call = open_calls[_index(piece)] = []
            calls.append(call)
        call.append(piece)
    return [_tool_call(pieces) for pieces in calls]


def _tool_call(pieces: Sequence[Json]) -> Json:
    kind, key = ("custom", "input") if pieces[0].get("custom") else ("function", "arguments")
    called = _called([mapping(piece.get(kind)) for piece in pieces], key)
    return {"id": pieces[0].get("id"), "type": kind, kind: called}


def _called(pieces: Sequence[Json], key: str) -> Json:
    # A name comes once, in pieces, or whole with every piece of the arguments.
    names = [name for piece in pieces if (name := string(piece.get("name")))]
    name = names[0] if len(set(names)) == 1 else "".join(names)
    return {"name": name, key: _joined(pieces, key)} if any(pieces) else {}
