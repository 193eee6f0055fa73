"""The other models of a panel, and what they are sent."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from guard.policy.schema import Panelist
from guard.sampling.params import provider_runs_tools
from guard.sampling.source import Source

# What shapes an answer and means the same to every provider. Keys, headers and routing are the caller's model's own.
_PORTABLE = ("max_tokens", "max_completion_tokens", "stop", "response_format", "tools", "tool_choice")


def panel_params(panelist: Panelist, source: Source[Any], messages: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """LiteLLM's arguments for putting the caller's request to a panelist."""
    params: dict[str, Any] = {"messages": list(messages)}
    if provider_of(panelist.model) == "local":
        return params
    if "messages" in source.params and not provider_runs_tools(source.params):
        params |= {name: source.params[name] for name in _PORTABLE if source.params.get(name) is not None}
    if panelist.api_base:
        params["api_base"] = panelist.api_base
    elif source.model and provider_of(source.model) == provider_of(panelist.model) and not panelist.api_key_env:
        # A second model behind the same server. The caller's key never goes anywhere else.
        params |= {name: value for name, value in source.connection.items() if value}
    if panelist.api_key_env:
        # An unset variable must not fall back on the provider's usual key, which is meant for another server.
        params["api_key"] = os.environ.get(panelist.api_key_env) or "unset"
    return params


def provider_of(model: str) -> str:
    """The part of a LiteLLM name before the slash. OpenAI's models may go without one."""
    return model.partition("/")[0] if "/" in model else "openai" if model.startswith(("gpt", "o")) else model
