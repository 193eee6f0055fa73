"""Tools that the provider runs itself. Each repeat of such a request has effects and a price."""

import re
from collections.abc import Mapping
from typing import Any

from guard.core import dialects
from guard.core.untyped import as_mapping

_TOOL_PARAMETERS = frozenset({"tools", "tool_choice", "parallel_tool_calls", "max_tool_calls"})


def provider_runs_tools(params: Mapping[str, Any], model: str | None = None) -> bool:
    params = {**params, **as_mapping(params.get("extra_body"))}
    return (
        any(_searches(name, params[name]) for name in dialects.SEARCH_PARAMETERS & params.keys())
        or any(re.search(dialects.SEARCH_MODELS, str(name or "")[-200:]) for name in (model, params.get("model")))
        or not all(map(is_the_apps, _listed(params.get("tools"))))
    )


def may_hide_tools(params: Mapping[str, Any]) -> bool:
    """A stored prompt can carry tools, which only the response shows."""
    return "messages" not in params and isinstance(params.get("prompt"), Mapping)


def is_the_apps(tool: Mapping[str, Any]) -> bool:
    """By a tool's definition."""
    # Gemini's own tools have no type, as in {"googleSearch": {}}; neither have Anthropic's plain functions.
    kind = str(tool.get("type") or ("function" if "name" in tool else next(iter(tool), "function")))
    if kind not in dialects.EITHERS_TOOLS:
        return kind.startswith(dialects.APP_TOOLS)
    key, apps, usual = dialects.EITHERS_TOOLS[kind]
    return bool((as_mapping(tool.get(key)).get("type") or tool.get(key) or usual) == apps)


def without_provider_tools(params: Mapping[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in params.items() if name not in dialects.SEARCH_PARAMETERS}
    if isinstance(kept.get("extra_body"), Mapping):
        kept["extra_body"] = without_provider_tools(kept["extra_body"])
    for name in ("model", "model_name"):
        if isinstance(kept.get(name), str):
            kept[name] = kept[name].replace(dialects.ONLINE_SUFFIX, "")
    # The app's own tools stay, since some providers refuse a history of calls without their definitions.
    own = list(filter(is_the_apps, tools := _listed(params.get("tools"))))
    if own == tools:
        return kept
    kept = {name: value for name, value in kept.items() if name not in _TOOL_PARAMETERS}
    return kept | ({"tools": own} if own else {})


def _searches(name: str, value: object) -> bool:
    if name == "plugins":
        return any(
            own.get("enabled", True) and str(own.get("id")) not in dialects.HARMLESS_PLUGINS for own in _listed(value)
        )
    return value.get("mode") != "off" if isinstance(value, Mapping) else bool(value)


def _listed(value: object) -> list[Mapping[str, Any]]:
    """What is malformed is left for the provider to object to."""
    return [own for own in value if isinstance(own, Mapping)] if isinstance(value, list | tuple) else []
