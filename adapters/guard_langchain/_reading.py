"""LangChain's messages, in the guard's terms."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult

from guard import Answer, Completion, Verdict, verdict_of
from guard.core.answer import is_blocked
from guard.wire.data import FIELD

_ROLES = {"human": "user", "ai": "assistant"}
# OpenAI and Gemini, Anthropic, Bedrock, Ollama.
FINISH_KEYS = {"finish_reason": "stop", "stop_reason": "end_turn", "stopReason": "end_turn", "done_reason": "stop"}
"""Each with its word for a good ending."""


def conversation(messages: Sequence[BaseMessage]) -> list[dict[str, Any]]:
    """The messages in the Chat Completions format."""
    return [turn for message in messages for turn in _turns(message)]


def completion_of(result: ChatResult) -> Completion:
    # Every generation of one request repeats the request's usage.
    usage = next((getattr(each.message, "usage_metadata", None) for each in result.generations), None) or {}
    return Completion(
        answers=tuple(map(answer_of, result.generations)),
        id=response_id(result),
        prompt_tokens=usage.get("input_tokens", 0),
        completion_tokens=usage.get("output_tokens", 0),
    )


def answer_of(generation: ChatGeneration) -> Answer:
    message, metadata = generation.message, metadata_of(generation)
    refusals = (block.get("refusal") for block in message.content if isinstance(block, dict))
    refusal = message.additional_kwargs.get("refusal") or "".join(filter(None, refusals))
    finish_reason = _finish_reason(metadata)
    calls = (*getattr(message, "tool_calls", ()), *getattr(message, "invalid_tool_calls", ()))
    return Answer(
        text=str(message.text) or refusal,
        finish_reason=finish_reason,
        logprobs=_logprobs(metadata.get("logprobs")),
        tool_calls=calls,
        refused=bool(refusal) or is_blocked(finish_reason, message.text or calls),
        had_provider_tools=any(block.get("type") == "server_tool_call" for block in message.content_blocks),
    )


def metadata_of(generation: ChatGeneration) -> dict[str, Any]:
    return {**(generation.generation_info or {}), **generation.message.response_metadata}


def response_id(result: ChatResult) -> str | None:
    """The provider's id. A message's own `id` is often one that LangChain made up."""
    holders = [result.llm_output or {}, *map(metadata_of, result.generations)]
    return next((str(holder["id"]) for holder in holders if holder.get("id")), None)


def withholding(message: object) -> Verdict | None:
    """The verdict, if this message stands in for a withheld one."""
    field = getattr(message, "response_metadata", {}).get(FIELD)
    return verdict_of(message) if isinstance(field, Mapping) and field.get("action") != "forward" else None


def structured_withholding(message: BaseMessage) -> Verdict | None:
    """The same, if the withheld message was to be parsed."""
    return withholding(message) if message.additional_kwargs.get("refusal") else None


def _turns(message: BaseMessage) -> list[dict[str, Any]]:
    # A provider's own kind of block is no reason to fail a call that the provider accepts, or to lose its other blocks.
    blocks = message.content if isinstance(message.content, list) else []
    return (
        _converted(message)
        or _converted(_with(message, [block for block in blocks if _converted(_with(message, [block]))]))
        or [{"role": _ROLES.get(message.type, message.type), "content": str(message.text)}]
    )


def _with(message: BaseMessage, blocks: list[Any]) -> BaseMessage:
    return message.model_copy(update={"content": blocks or message.text})


def _converted(message: BaseMessage) -> list[dict[str, Any]] | None:
    try:
        return convert_to_openai_messages([message])
    except (ValueError, KeyError, TypeError):
        return None


def _finish_reason(metadata: Mapping[str, Any]) -> str | None:
    if isinstance(details := metadata.get("incomplete_details"), Mapping) and details.get("reason"):
        return str(details["reason"])
    # LangChain joins the chunks' metadata, so a server that ends twice gives "stopstop".
    return next(
        (re.sub(r"^(\w{3,40}?)\1+$", r"\1", str(metadata[key])) for key in FINISH_KEYS if metadata.get(key)), None
    )


def _logprobs(found: object) -> tuple[float, ...] | None:
    tokens = found.get("content") if isinstance(found, Mapping) else found
    if not isinstance(tokens, list):
        return None
    values = [token.get("logprob") if isinstance(token, Mapping) else None for token in tokens]
    finite = tuple(value for value in values if isinstance(value, int | float) and math.isfinite(value))
    return finite if finite and len(finite) == len(values) else None
