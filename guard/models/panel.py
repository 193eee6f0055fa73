"""The other models of a panel, and what they are sent."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from guard.core.images import in_chat_form
from guard.language.tools import Toolbox
from guard.models.params import shape_of
from guard.models.providers import provider_of
from guard.models.source import Source
from guard.policy.schema import Panelist

# What shapes an answer and means the same to every provider. Keys, headers and routing are the caller's model's own.
_PORTABLE = ("max_tokens", "max_completion_tokens", "stop", "response_format", "tools", "tool_choice")


def panel_params(panelist: Panelist, source: Source[Any], messages: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """LiteLLM's arguments for putting the caller's request to a panelist."""
    params: dict[str, Any] = {"messages": list(map(in_chat_form, messages))}
    if "messages" in source.params and provider_of(panelist.model) != "local" and not source.runs_provider_tools:
        portable = {**source.params, **_from_anthropics_form(source.params)}
        params |= {name: portable[name] for name in _PORTABLE if portable.get(name) is not None}
    return params | connection_to(panelist, source)


def _from_anthropics_form(params: Mapping[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {"stop": params["stop_sequences"]} if params.get("stop_sequences") else {}
    box = Toolbox.of(params.get("tools"))
    if any("input_schema" in tool for tool in box.given):
        found["tools"] = [{"type": "function", "function": asdict(tool)} for tool in box.tools]
        if isinstance(choice := params.get("tool_choice"), Mapping) and choice.get("type") != "function":
            named = {"type": "function", "function": {"name": choice.get("name")}}
            found["tool_choice"] = {"any": "required", "tool": named}.get(str(choice.get("type")), choice.get("type"))
    if not params.get("response_format") and isinstance(shape := shape_of(params), Mapping) and "schema" in shape:
        found["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": shape["schema"]}}
    return found


def connection_to(panelist: Panelist, source: Source[Any] | None) -> dict[str, Any]:
    """Where another model is reached, and with which key. `source` is the caller's own model, if there is one."""
    if panelist.api_base or panelist.api_key_env:
        # Left to itself, LiteLLM would send the provider's usual key, which is meant for another server.
        key = os.environ.get(panelist.api_key_env or "") or "unset"
        return {"api_key": key} | ({"api_base": panelist.api_base} if panelist.api_base else {})
    if source is None:
        return {}
    ours = source.params.get("custom_llm_provider") or provider_of(source.model or "")
    if ours != provider_of(panelist.model):
        return {}
    # A second model behind the same server. The caller's key never goes anywhere else.
    return dict(source.connection)
