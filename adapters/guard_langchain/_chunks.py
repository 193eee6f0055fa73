"""LangChain's stream chunks, for the stream gate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk, ChatResult

from guard import Completion, Reply
from guard.engine.gate import Carries
from guard.wire.data import field_of, mapping, objects, withholds
from guard_langchain._reading import answer_of, completion_of
from guard_langchain._writing import as_chunk, generation

_REASONING = ("reasoning", "thinking", "redacted_thinking", "reasoning_content")


@dataclass(frozen=True)
class ChunkFormat:
    """Only the last chunk has the verdict, as LangChain merges the metadata of a stream's chunks."""

    model: BaseChatModel
    worded: Callable[[Reply], Reply]

    def carries(self, chunk: ChatGenerationChunk) -> Carries:
        message, blocks = chunk.message, _other_blocks(chunk)
        extras = message.additional_kwargs
        if getattr(message, "tool_call_chunks", None) or extras.get("refusal") or extras.get("function_call"):
            return Carries.TOKEN | Carries.WHOLE
        # Reasoning in a block has to stay in front of the text, and may quote a sentence that is to be withheld.
        worded = any(map(_has_words, blocks))
        thinks = (blocks or extras.get("reasoning_content")) and not message.text
        is_other = any(block.get("type") not in _REASONING for block in blocks)
        whole = Carries.WHOLE if worded or is_other else Carries.METADATA
        return Carries.TOKEN | whole | (Carries.THOUGHT if thinks and not is_other else Carries.METADATA)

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

    def text(self, chunk: ChatGenerationChunk) -> str:
        return str(chunk.message.text)

    def say(
        self, served: Sequence[ChatGenerationChunk], sent: Sequence[ChatGenerationChunk], text: str
    ) -> list[ChatGenerationChunk]:
        first = next(number for number, chunk in enumerate(served) if chunk.message.text)
        like = served[first].message
        content: Any = text
        if not isinstance(like.content, str):
            block = next((mapping(own) for own in like.content if mapping(own).get("type") == "text"), {})
            before = [] if sent else [own for chunk in served[:first] for own in _other_blocks(chunk)]
            content = [
                *before,
                {"type": "text", "text": text, **({"index": block["index"]} if "index" in block else {})},
            ]
        return [ChatGenerationChunk(message=AIMessageChunk(content=content, id=like.id))]

    def conclude(
        self,
        served: Sequence[ChatGenerationChunk],
        held: Sequence[ChatGenerationChunk],
        sent: Sequence[ChatGenerationChunk],
        added: str,
        reply: Reply,
    ) -> list[ChatGenerationChunk]:
        if (worded := self.worded(reply)).verdict.action != reply.verdict.action:  # A person is to approve its calls.
            reply, added = worded, worded.text[sum(len(self.text(chunk)) for chunk in sent) :]
        said = self.say(served, sent, added) if added else []
        if withholds(reply):
            message = generation(_assembled(served).generations[0], reply).message
            return [*said, as_chunk(message.model_copy(update={"content": "", "id": None}))]
        first = next(number for number, chunk in enumerate(held) if chunk.message.text)
        rest = [_without_text(chunk, keeps_blocks=number >= first) for number, chunk in enumerate(held)]
        return [*said, *self.annotate((), rest, [reply])]


def not_last(chunk: ChatGenerationChunk) -> ChatGenerationChunk:
    """A served chunk is never the last, since the verdict follows."""
    message = chunk.message.model_copy(update={"chunk_position": None})
    return ChatGenerationChunk(message=message, generation_info=chunk.generation_info)


def _other_blocks(chunk: ChatGenerationChunk) -> list[dict[str, Any]]:
    return [block for block in objects(chunk.message.content) if block.get("type") != "text"]


def _has_words(block: dict[str, Any]) -> bool:
    return any(block.get(key) for key in ("thinking", "reasoning", "summary", "text", "reasoning_content"))


def _without_text(chunk: ChatGenerationChunk, keeps_blocks: bool) -> ChatGenerationChunk:
    """A text block stays for its id and annotations, which LangChain merges by its index."""
    blocks = [
        {**block, "text": ""} if block.get("type") == "text" else block
        for block in objects(chunk.message.content)
        if keeps_blocks or block.get("type") == "text"
    ]
    message = chunk.message.model_copy(update={"content": blocks or ""})
    return ChatGenerationChunk(message=message, generation_info=chunk.generation_info)


def _assembled(chunks: Sequence[ChatGenerationChunk]) -> ChatResult:
    return generate_from_stream(iter(chunks))
