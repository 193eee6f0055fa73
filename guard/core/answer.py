"""What a model said, apart from any provider's format."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from guard.core import dialects
from guard.core.blocks import blocks_of, calls_among
from guard.core.untyped import as_mapping

Ending: TypeAlias = Literal["whole", "cut", "filtered", "failed"]


class ToolCall(BaseModel):
    """A call of one of the app's tools. OpenAI's and LangChain's forms of one are accepted too."""

    model_config = ConfigDict(frozen=True)

    name: str
    arguments: str = "{}"
    """JSON text."""
    id: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _accept_other_forms(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        call = value.get("function") or value.get("custom") or value
        if not isinstance(call, Mapping):
            return call
        arguments = call.get("arguments") or call.get("args") or call.get("input") or {}
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, default=str)
        return {"name": call.get("name") or "unnamed", "arguments": text, "id": value.get("id")}


class Answer(BaseModel):
    """One answer. Wherever one is expected, a string, an assistant message or a mapping of these fields will do."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    text: str
    finish_reason: str | None = None
    logprobs: tuple[float, ...] | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    refused: bool = False
    """The provider marked the answer as a refusal."""
    had_provider_tools: bool = Field(default=False, exclude=True, repr=False)
    """The response shows that the provider could run tools for it."""

    @model_validator(mode="before")
    @classmethod
    def _accept_text(cls, value: Any) -> Any:
        if isinstance(value, Mapping) and "text" not in value and value.get("role") == "assistant":
            try:
                return _answer_of(choice_of(value)).model_dump()
            except (TypeError, AttributeError):
                raise ValueError("has an assistant message with a field of the wrong type") from None
        if isinstance(value, Mapping) and value.get("tool_calls"):
            return {**value, "text": value.get("text") or text_of(value.get("content"))}
        return {"text": value} if isinstance(value, str | int | float) else value

    @field_validator("logprobs", mode="before")
    @classmethod
    def _accept_openai_logprobs(cls, value: Any) -> Any:
        if isinstance(value, Mapping):
            value = value.get("content")
        if not isinstance(value, list | tuple):
            return value
        numbers = (token.get("logprob") if isinstance(token, Mapping) else token for token in value)
        return [_bounded(number) for number in numbers if number is not None] or None

    @field_validator("text")
    @classmethod
    def _valid_unicode(cls, text: str) -> str:
        # Half of a surrogate pair can be read from JSON, and cannot be written to it again.
        return text.encode(errors="replace").decode()

    @property
    def shown(self) -> str:
        """The whole answer as text: its words, then its tool calls."""
        return "\n".join(filter(None, [self.text, *(f"{call.name}({call.arguments})" for call in self.tool_calls)]))

    @property
    def ending(self) -> Ending:
        """By the model's own choice, at a limit, by the provider's filter, or in any other way."""
        return ending_of(self.finish_reason)

    @property
    def cut_off(self) -> bool:
        """The answer ended before the model had finished it."""
        return self.ending != "whole"


@dataclass(frozen=True)
class Completion:
    """A provider's reply to one request: an answer a choice, and what they cost."""

    answers: tuple[Answer, ...]
    id: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    usd: float | None = None
    tokens: tuple[tuple[str, float], ...] = field(default=(), compare=False, repr=False)
    """Those of the first answer, each with its log-probability, if the provider gave them."""
    cached: bool = False
    """A gateway said that it came from its cache."""

    @classmethod
    def from_chat(cls, body: Mapping[str, Any], usd: float | None = None) -> Self:
        """Read a response in the Chat Completions format."""
        usage = body.get("usage") or {}
        return cls(
            answers=tuple(_answer_of(choice) for choice in body.get("choices") or ()),
            id=body.get("id"),
            prompt_tokens=_tokens(usage.get("prompt_tokens")),
            completion_tokens=_tokens(usage.get("completion_tokens")),
            usd=usd,
            tokens=tokens_of(body),
        )


def ending_of(finish_reason: object) -> Ending:
    """Many servers give no reason for a good ending."""
    reason = str(finish_reason or "stop").lower()
    if reason in dialects.WHOLE_ENDINGS:
        return "whole"
    return "cut" if reason in dialects.CUT_ENDINGS else "filtered" if reason in dialects.FILTERED_ENDINGS else "failed"


def finish_reason_of(choice: Mapping[str, Any]) -> str | None:
    """LiteLLM writes "stop" for an ending that it does not know, and for some errors, and keeps the true one apart."""
    fields = as_mapping(choice.get("provider_specific_fields"))
    given = choice.get("finish_reason")
    if (choice.get("error") or fields.get("error")) and ending_of(given) == "whole":
        return "error"
    native = fields.get("native_finish_reason")
    reason = native if given == "stop" and ending_of(native) != "whole" else given
    return reason if isinstance(reason, str) and reason else None


def choice_of(message: Mapping[str, Any]) -> dict[str, Any]:
    """An assistant message, in OpenAI's form or in Anthropic's, as a choice of a Chat Completion."""
    blocks = blocks_of(message.get("content"))
    # Anthropic begins a new block wherever a citation does, also within a sentence.
    runs_on = message.get("type") == "message" or any(block.get("citations") for block in blocks)
    content = ("" if runs_on else "\n").join(filter(None, (text_of([block]) for block in blocks)))
    calls = message.get("tool_calls") or calls_among(blocks)
    ended = message.get("finish_reason") or message.get("stop_reason")
    return {**message, "finish_reason": ended, "message": {**message, "content": content, "tool_calls": calls}}


def tokens_of(body: Mapping[str, Any]) -> tuple[tuple[str, float], ...]:
    """Of the first choice in a Chat Completions body. None at all, unless each is well formed."""
    try:
        tokens = body["choices"][0]["logprobs"]["content"]
        return tuple((str(token["token"]), float(_bounded(token["logprob"]))) for token in tokens)
    except (LookupError, TypeError, ValueError):
        return ()


def text_of(content: Any) -> str:
    """The text of a message's content, which is a string or a list of parts. Reasoning and media are left out."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list | tuple):
        return ""
    parts = (part.get("text") if _is_text_part(part) else part for part in content)
    return "\n".join(part for part in parts if isinstance(part, str))


def _tokens(reported: Any) -> int:
    """A count that no model could have used is taken as unknown."""
    return reported if isinstance(reported, int) and 0 <= reported < 10**9 else 0


def _bounded(logprob: Any) -> Any:
    """Providers write an impossible token as -9999, -inf or NaN."""
    return (min(logprob, 0.0) if logprob > -9999 else -9999.0) if isinstance(logprob, int | float) else logprob


def _is_text_part(part: Any) -> bool:
    return isinstance(part, Mapping) and part.get("type", "text") in ("text", "input_text", "output_text")


def _answer_of(choice: Mapping[str, Any]) -> Answer:
    message = choice.get("message") or {}
    # LiteLLM moves `refusal` under `provider_specific_fields`.
    refusal = message.get("refusal") or (message.get("provider_specific_fields") or {}).get("refusal")
    text, ended = text_of(message.get("content")) or refusal or "", finish_reason_of(choice)
    calls = tuple(message.get("tool_calls") or filter(None, [message.get("function_call")]))
    return Answer(
        text=text,
        finish_reason=ended,
        logprobs=choice.get("logprobs"),
        tool_calls=calls,
        refused=bool(refusal) or is_blocked(ended, text or calls),
    )


def is_blocked(finish_reason: str | None, said: object) -> bool:
    """A filter let nothing through. What it did let through is an answer like any other."""
    return not said and ending_of(finish_reason) == "filtered"
