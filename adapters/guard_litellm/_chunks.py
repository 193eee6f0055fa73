"""LiteLLM's stream chunks, for the stream gate."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from litellm.types.utils import ModelResponseStream

from guard import Completion, Reply
from guard.engine.gate import Carries
from guard.wire import chat, chat_flow, chat_stream
from guard.wire.data import FIELD, Json, Mapped, without
from guard_litellm._objects import data_of, hidden_params, with_verdicts


class Chunk(NamedTuple):
    native: Any
    data: Json

    @classmethod
    def of(cls, native: Any) -> Self:
        return cls(native, data_of(native))


class ChunkFormat:
    def carries(self, chunk: Chunk) -> Carries:
        return chat_stream.carries(chunk.data)

    def read(self, chunks: Sequence[Chunk]) -> Completion:
        return chat.read(chat_stream.assemble(_data(chunks)))

    def replay(self, chunks: Sequence[Chunk], replies: Sequence[Reply]) -> list[Chunk]:
        return _as_chunks(chat_stream.replay(_data(chunks), replies), chunks, replies)

    def annotate(self, sent: Sequence[Chunk], tail: Sequence[Chunk], replies: Sequence[Reply]) -> list[Chunk]:
        ending = _data(tail) or [without(sent[-1].data, "usage") | {"choices": [{"index": 0, "delta": {}}]}]
        return _as_chunks(chat_stream.annotate(ending, replies), tail or sent[-1:], replies)

    def redact(self, chunks: Sequence[Chunk]) -> list[Chunk]:
        return [chunk for chunk in chunks if not chunk.data["choices"]]

    def text(self, chunk: Chunk) -> str:
        return "".join(chat_stream.texts(chunk.data).values())

    def say(self, served: Sequence[Chunk], sent: Sequence[Chunk], text: str) -> list[Chunk]:
        return _as_chunks(chat_flow.say(_data(served), Mapped(sent, lambda chunk: chunk.data), text), served[-1:], ())

    def conclude(
        self, served: Sequence[Chunk], held: Sequence[Chunk], sent: Sequence[Chunk], added: str, reply: Reply
    ) -> list[Chunk]:
        return _as_chunks(chat_flow.conclude(_data(served), _data(held), _data(sent), added, reply), served, [reply])


def _data(chunks: Sequence[Chunk]) -> list[Json]:
    return [chunk.data for chunk in chunks]


def _as_chunks(played: Sequence[Json], served: Sequence[Chunk], replies: Sequence[Reply]) -> list[Chunk]:
    def built(data: Json) -> Any:
        native = ModelResponseStream(**without(data, FIELD))
        native._hidden_params = hidden_params(served[-1].native, replies)
        return native

    # The wire code keeps a chunk's list of choices unless it rewrites the chunk.
    unchanged = {id(chunk.data["choices"]): chunk.native for chunk in served}
    return [Chunk(with_verdicts(unchanged.get(id(data["choices"])) or built(data), data), data) for data in played]
