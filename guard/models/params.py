"""Reading the caller's parameters, and turning them into a sample's."""

from collections.abc import Mapping, Sequence
from typing import Any

# Each of these can make all samples the same, which would read as certainty.
_NARROWING = frozenset({"seed", "random_seed", "top_p", "top_k", "min_p", "typical_p", "topP", "topK", "do_sample"})
_CALLERS_OWN = frozenset({"n", "best_of", "stream", "stream_options", "temperature", "prediction"})
_NESTED = frozenset(
    {"extra_body", "sampling_params", "options", "generation_config", "generationConfig", "model_kwargs"}
)
_TOKEN_LIMITS = frozenset({"max_tokens", "max_completion_tokens", "max_output_tokens"})
# These shape the answer to the caller's own request, or bring its history.
_SHAPING = _TOKEN_LIMITS | frozenset(
    {
        "tools",
        "tool_choice",
        "parallel_tool_calls",
        "functions",
        "function_call",
        "web_search_options",
        "max_tool_calls",
    }
    | {"response_format", "text", "stop", "logit_bias", "logprobs", "top_logprobs", "modalities", "audio"}
    | {"guided_json", "guided_choice", "structured_outputs"}
    | {"thinking", "mcp_servers"}
    | {"instructions", "prompt", "previous_response_id"}
)
_HEADERS = frozenset({"extra_headers", "headers", "default_headers"})


def independent(params: Mapping[str, Any], temperature: float) -> dict[str, Any]:
    """The parameters of a request whose answer owes nothing to any other's."""
    sample = _without_narrowing(params) | {"temperature": temperature}
    return sample | {"store": False} if sample.get("store") else sample


def asking(params: Mapping[str, Any], conversation: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The parameters for putting a question of the guard's own to the caller's model."""
    kept = {name: value for name, value in params.items() if name not in _SHAPING}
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
    kept = _without_provider_tools(params)
    if isinstance(kept.get("extra_body"), Mapping):
        kept["extra_body"] = _without_provider_tools(kept["extra_body"])
    if _turns_key(params) == "messages":
        return kept | {"messages": [*params.get("messages", messages), *turns]}
    given = params.get("input") or []
    return kept | {"input": [*([{"role": "user", "content": given}] if isinstance(given, str) else given), *turns]}


def _turns_key(params: Mapping[str, Any]) -> str:
    """A Responses call with a stored prompt may have no input."""
    return "input" if "input" in params or ("messages" not in params and params.get("prompt")) else "messages"


def _without_provider_tools(params: Mapping[str, Any]) -> dict[str, Any]:
    if not provider_runs_tools(params):
        return dict(params)
    # The app's own tools stay, since some providers refuse a history of calls without their definitions.
    own = [tool for tool in _tools(params) if not provider_runs_tools({"tools": [tool]})]
    dropped = {"tools", "tool_choice", "parallel_tool_calls", "max_tool_calls", "web_search_options", "mcp_servers"}
    return {name: value for name, value in params.items() if name not in dropped} | ({"tools": own} if own else {})


def with_room(params: Mapping[str, Any], tokens: int) -> dict[str, Any]:
    """With the limits that the caller set for a short answer raised to this, and without its stop sequences."""
    raised = {name: max(params[name], tokens) for name in _TOKEN_LIMITS if isinstance(params.get(name), int)}
    return {name: value for name, value in params.items() if name != "stop"} | raised


def continues_stored(params: Mapping[str, Any]) -> bool:
    """The provider holds earlier turns or a prompt. On Chat Completions these keys mean nothing."""
    keys = ("previous_response_id", "prompt", "use_previous_response_id")
    return "messages" not in params and any(map(params.get, keys))


def offered_tools(params: Mapping[str, Any]) -> object:
    return params.get("tools") or params.get("functions")


def _tools(params: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Here and below, what is malformed is left for the provider to object to."""
    tools = params.get("tools")
    return [tool for tool in tools if isinstance(tool, Mapping)] if isinstance(tools, list | tuple) else []


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _without_narrowing(params: Mapping[str, Any]) -> dict[str, Any]:
    kept = {}
    for name, value in params.items():
        if value is None or name in _NARROWING or name in _CALLERS_OWN:
            continue
        if name in _NESTED and isinstance(value, Mapping):
            value = _without_narrowing(value)
        elif name in _HEADERS and isinstance(value, Mapping):
            value = {header: text for header, text in value.items() if "idempotency" not in header.lower()}
        kept[name] = value
    return kept


def provider_runs_tools(params: Mapping[str, Any]) -> bool:
    """The provider itself would search, run code or call a server, so each repeat has effects and a price."""
    params = {**params, **_mapping(params.get("extra_body"))}
    run_by_caller = ("function", "custom", "namespace", "computer", "bash", "text_editor", "local_shell", "apply_patch")
    tools = _tools(params)
    # Gemini's own tools have no type, as in {"googleSearch": {}}; neither have Anthropic's plain functions.
    kinds = [tool.get("type") or ("function" if "name" in tool else next(iter(tool), "function")) for tool in tools]
    return (
        params.get("web_search_options") is not None
        or bool(params.get("mcp_servers"))
        or any(not str(kind).startswith(run_by_caller) for kind in kinds)
    )


def wants_structure(params: Mapping[str, Any]) -> bool:
    """The caller will parse the reply: it asked for a schema, for JSON, or for a tool call."""
    text = params.get("text")
    shape = params.get("response_format") or (text.get("format") if isinstance(text, Mapping) else None)
    if shape and not (isinstance(shape, Mapping) and shape.get("type") == "text"):
        return True
    return forces_a_tool(params)


def forces_a_tool(params: Mapping[str, Any]) -> bool:
    choice = params.get("tool_choice") or params.get("function_call")
    if isinstance(choice, Mapping):
        choice = _mapping(choice.get("allowed_tools", choice)).get("mode") or choice.get("type") or "required"
    return choice not in (None, "auto", "none")
