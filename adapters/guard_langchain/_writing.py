"""The guard's replies, as LangChain's messages. Nothing changes in place: the model's cache may hold the original."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult

from guard import Reply
from guard.language.markup import json_of
from guard.wire.data import field_of, has_its_own_ending, mapping, withholds, without
from guard_langchain._reading import FINISH_KEYS, answer_of, metadata_of

# Providers add metadata that quotes the answer, so only these go with a withheld one. The response's `id` is left out
# so that `use_previous_response_id` does not continue from a reply that the app never saw.
_HARMLESS = frozenset(
    {"model", "model_name", "model_provider", "service_tier", "system_fingerprint", "token_usage", "usage"}
)
_ENDINGS = frozenset({*FINISH_KEYS, "status", "incomplete_details", "stop_details"})


def replied(result: ChatResult, replies: Sequence[Reply]) -> ChatResult:
    """The result that the caller gets, given one reply a generation."""
    generations = [generation(served, reply) for served, reply in zip(result.generations, replies, strict=True)]
    withheld = any(map(withholds, replies))
    return ChatResult(
        generations=generations, llm_output=_only(result.llm_output or {}, _HARMLESS) if withheld else result.llm_output
    )


def as_chunk(message: BaseMessage) -> ChatGenerationChunk:
    """A whole message, as the only chunk of a stream."""
    return ChatGenerationChunk(message=AIMessageChunk(**without(dict(message), "type"), chunk_position="last"))


def generation(served: ChatGeneration, reply: Reply) -> ChatGeneration:
    if withholds(reply):
        return _stand_in(served, reply)
    message, info, text = served.message, served.generation_info, answer_of(served).text
    content, metadata, extras = message.content, message.response_metadata, message.additional_kwargs
    if not reply.text.startswith(text):
        content = _with_text(content, reply.text)
        # These spell out, or point into, text that is no longer there.
        metadata, info = without(metadata, "logprobs"), without(info or {}, "logprobs")
        extras = without(extras, "annotations", "audio", "parsed")
    elif added := reply.text.removeprefix(text):
        content = content + added if isinstance(content, str) else [*content, {"type": "text", "text": added}]
    update = {"content": content, "response_metadata": metadata | field_of([reply]), "additional_kwargs": dict(extras)}
    return ChatGeneration(message=message.model_copy(update=update), generation_info=info)


def _stand_in(served: ChatGeneration, reply: Reply) -> ChatGeneration:
    metadata = metadata_of(served)
    # An answer that was cut off still is when it has lost a sentence.
    ends_anew = has_its_own_ending(reply, answer_of(served).finish_reason)
    ended = _only(FINISH_KEYS, {"finish_reason", *metadata}) if ends_anew else _only(metadata, _ENDINGS)
    extras: dict[str, Any] = {} if reply.refusal is None else {"refusal": reply.refusal}
    if reply.verdict.repaired and served.message.additional_kwargs.get("parsed") is not None:
        extras["parsed"] = json_of(reply.text)  # What langchain-openai's parser reads, in place of the content.
    message = AIMessage(
        content=reply.text,
        id=served.message.id,
        additional_kwargs=extras,
        response_metadata=_only(metadata, _HARMLESS) | ended | field_of([reply]),
        usage_metadata=getattr(served.message, "usage_metadata", None),
    )
    return ChatGeneration(message=message, generation_info=ended)


def _with_text(content: str | list[Any], text: str) -> str | list[Any]:
    """The new text takes the place of the first text block, and the other text blocks go."""
    if isinstance(content, str):
        return text
    texts = [place for place, block in enumerate(content) if isinstance(block, str) or block.get("type") == "text"]
    blocks = [block for place, block in enumerate(content) if place not in texts]
    # In a later request, OpenAI accepts a reasoning block only before the message whose id it came with.
    names = _only(mapping(content[texts[0]]), {"id"}) if texts else {}
    blocks.insert(texts[0] if texts else len(blocks), {**names, "type": "text", "text": text})
    return blocks


def _only(data: Mapping[str, Any], keys: Container[str]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key in keys}
