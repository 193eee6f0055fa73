"""LangChain's stream chunks, for the stream gate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk, ChatResult

from guard import Completion, Reply
from guard.engine.gate import Carries
from guard.wire.data import field_of, withholds
from guard_langchain._reading import answer_of, completion_of
from guard_langchain._writing import as_chunk, generation


@dataclass(frozen=True)
class ChunkFormat:
    """Only the last chunk has the verdict, as LangChain merges the metadata of a stream's chunks."""

    model: BaseChatModel
    worded: Callable[[Reply], Reply]

    def carries(self, chunk: ChatGenerationChunk) -> Carries:
        return Carries.TOKEN

    def read(self, chunks: Sequence[ChatGenerationChunk]) -> Completion:
        # Recent releases raise when a stream broke off. A replaced reply must not hide that.
        if check := getattr(self.model, "_raise_if_stream_incomplete", None):
            check(chunks)
        return completion_of(_assembled(chunks))

    def replay(self, chunks: Sequence[ChatGenerationChunk], replies: Sequence[Reply]) -> list[ChatGenerationChunk]:
        """The stream's own chunks, or one chunk if the reply differs from them."""
        served, reply = _assembled(chunks).generations[0], self.worded(replies[0])
        if not withholds(reply) and reply.text == answer_of(served).text:
            return self.annotate((), chunks, replies)
        return [as_chunk(generation(served, reply).message)]

    def annotate(
        self, sent: Sequence[ChatGenerationChunk], tail: Sequence[ChatGenerationChunk], replies: Sequence[Reply]
    ) -> list[ChatGenerationChunk]:
        closing = AIMessageChunk(content="", response_metadata=field_of(replies), chunk_position="last")
        return [*map(not_last, tail), ChatGenerationChunk(message=closing)]

    def redact(self, chunks: Sequence[ChatGenerationChunk]) -> list[ChatGenerationChunk]:
        return []


def not_last(chunk: ChatGenerationChunk) -> ChatGenerationChunk:
    """A served chunk is never the last, since the verdict follows."""
    message = chunk.message.model_copy(update={"chunk_position": None})
    return ChatGenerationChunk(message=message, generation_info=chunk.generation_info)


def _assembled(chunks: Sequence[ChatGenerationChunk]) -> ChatResult:
    return generate_from_stream(iter(chunks))
