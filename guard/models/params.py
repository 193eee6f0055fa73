"""Reading the caller's parameters, and turning them into a sample's."""

from collections.abc import Mapping, Sequence
from typing import Any

from guard.core import dialects
from guard.core.answer import text_of
from guard.core.errors import InputError
from guard.core.untyped import as_mapping
from guard.models.headers import repeatable
from guard.models.hosted import without_provider_tools

_CALLERS_OWN = frozenset({"n", "best_of", "stream", "stream_options", "temperature", "prediction"})
_TOKEN_LIMITS = frozenset({"max_tokens", "max_completion_tokens", "max_output_tokens"})
# These shape the answer to the caller's own request, or bring its history.
_SHAPING = _TOKEN_LIMITS | frozenset(
    {
        "tools",
        "tool_choice",
        "parallel_tool_calls",
        "functions",
        "function_call",
        "max_tool_calls",
    }
    | {"response_format", "text", "stop", "logit_bias", "logprobs", "top_logprobs", "modalities", "audio"}
    | {"guided_json", "guided_choice", "structured_outputs"}
    | {"thinking", "system", "stop_sequences", "output_config", "output_format", "container", "context_management"}
    | {"instructions", "prompt", "previous_response_id", "thread"}
)
_HEADERS = frozenset({"extra_headers", "headers", "default_headers"})


def independent(params: Mapping[str, Any], temperature: float, provider: str = "") -> dict[str, Any]:
    """The parameters of a request whose answer owes nothing to any other's, and is not stored. Raises InputError."""
    if continues_a_thread(params):
        raise InputError("A thread can be continued only once. Send the whole conversation, without `thread`.")
    sample = _widened(params, provider) | {"temperature": temperature}
    added = dialects.ADDED_TO_SAMPLES.get(provider, {})
    return {**added, **sample, **({"store": False} if sample.get("store") else {})}


def asking(params: Mapping[str, Any], conversation: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The parameters for putting a question of the guard's own to the caller's model."""
    kept = {name: value for name, value in without_provider_tools(params).items() if name not in _SHAPING}
    if isinstance(kept.get("extra_body"), Mapping):
        kept["extra_body"] = {name: value for name, value in kept["extra_body"].items() if name not in _SHAPING}
    return kept | {_turns_key(params): list(conversation)}


def token_limits(params: Mapping[str, Any]) -> list[str]:
    """The names under which the caller limits its answer."""
    return sorted(name for name in _TOKEN_LIMITS if params.get(name) is not None)


def continued(
    params: Mapping[str, Any], messages: Sequence[Mapping[str, Any]], turns: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """The caller's request with further turns, and without the tools that its provider would run again."""
    kept = without_provider_tools(params)
    if _turns_key(params) == "messages":
        return kept | {"messages": [*params.get("messages", messages), *turns]}
    given = params.get("input") or []
    return kept | {"input": [*([{"role": "user", "content": given}] if isinstance(given, str) else given), *turns]}


def _turns_key(params: Mapping[str, Any]) -> str:
    """A Responses call with a stored prompt may have no input."""
    return "input" if "input" in params or ("messages" not in params and params.get("prompt")) else "messages"


def with_room(params: Mapping[str, Any], tokens: int) -> dict[str, Any]:
    """With the limits that the caller set for a short answer raised to this, and without its stop sequences."""
    raised = {name: max(params[name], tokens) for name in _TOKEN_LIMITS if isinstance(params.get(name), int)}
    return {name: value for name, value in params.items() if name != "stop"} | raised


def continues_stored(params: Mapping[str, Any]) -> bool:
    """The provider holds earlier turns or a prompt. On Chat Completions these keys mean nothing."""
    keys = ("previous_response_id", "prompt", "use_previous_response_id")
    return continues_a_thread(params) or ("messages" not in params and any(map(params.get, keys)))


def continues_a_thread(params: Mapping[str, Any]) -> bool:
    """Anthropic lets one request go on from a stored message, so a sample could take the caller's place."""
    return as_mapping(params.get("thread")).get("type") == "continue"


def asks_for_no_answer(params: Mapping[str, Any]) -> bool:
    """It compacts a conversation, or only fills a prompt cache."""
    return bool(params.get("compaction")) or params.get("max_tokens") == 0


def caches_its_prompt(value: object, depth: int = 6) -> bool:
    """Somewhere in these parameters or messages is a breakpoint of a prompt cache."""
    if isinstance(value, Mapping):
        marked = any(map(value.get, dialects.PROMPT_CACHE_MARKS))
        return marked or caches_its_prompt(list(value.values()), depth - 1)
    return depth > 0 and isinstance(value, list | tuple) and any(caches_its_prompt(own, depth) for own in value)


def offered_tools(params: Mapping[str, Any]) -> object:
    return params.get("tools") or params.get("functions")


def _widened(params: Mapping[str, Any], provider: str) -> dict[str, Any]:
    """Leaving a parameter out is not neutral, so one that the caller gave gets a wide value."""
    dropped = {*dialects.SEEDS, *_CALLERS_OWN, *(dialects.WIDE if provider in dialects.WIDE_BY_DEFAULT else ())}
    kept = {}
    for name, value in params.items():
        if value is None or name in dropped:
            continue
        if name in dialects.WIDE:
            is_wide = isinstance(value, int) and name.lower().endswith("k") and not 0 < value < dialects.WIDE[name]
            value = value if is_wide else dialects.WIDE[name]
        elif name in dialects.NESTED and isinstance(value, Mapping):
            value = _widened(value, provider)
        elif name in _HEADERS and isinstance(value, Mapping):
            value = repeatable(value)
        kept[name] = value
    return kept


def wants_structure(params: Mapping[str, Any]) -> bool:
    """The caller will parse the reply: it asked for a schema, JSON or a tool call, or began the JSON itself."""
    shape = shape_of(params)
    if shape and not (isinstance(shape, Mapping) and shape.get("type") == "text"):
        return True
    turns = params.get("messages")
    last = as_mapping(turns[-1]) if isinstance(turns, list | tuple) and turns else {}
    is_begun = last.get("role") == "assistant" and text_of(last.get("content")).lstrip().startswith(("{", "[", "```"))
    return is_begun or forces_a_tool(params)


def shape_of(params: Mapping[str, Any]) -> object:
    nested = (as_mapping(params.get(name)).get("format") for name in ("text", "output_config"))
    return next(filter(None, (params.get("response_format"), params.get("output_format"), *nested)), None)


def forces_a_tool(params: Mapping[str, Any]) -> bool:
    choice = params.get("tool_choice") or params.get("function_call")
    if isinstance(choice, Mapping):
        choice = as_mapping(choice.get("allowed_tools", choice)).get("mode") or choice.get("type") or "required"
    return choice not in (None, "auto", "none")
