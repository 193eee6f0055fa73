"""The caller's request, and the model that its samples go to."""

from collections.abc import Mapping
from typing import Any

import litellm
from pydantic import BaseModel

from guard.wire import chat
from guard.wire.data import Json, mapping, without

# These tie a call to the caller's own: its log entry, its routing and its retries. `guardrails` is not among them,
# since one that masks the prompt must mask the samples' too.
_CALLERS_OWN = (
    "caching",
    "complete_response",
    "content_policy_fallbacks",
    "context_window_fallback_dict",
    "context_window_fallbacks",
    "fallbacks",
    "litellm_call_id",
    "litellm_logging_obj",
    "model_info",
    "retry_policy",
    "specific_deployment",
)

_CONNECTION = (
    "api_base",
    "api_key",
    "api_version",
    "base_url",
    "client",
    "custom_llm_provider",
    "extra_headers",
    "headers",
)


class Request:
    def __init__(self, params: Mapping[str, Any], router: Any = None) -> None:
        # LiteLLM writes into the caller's metadata, and the caller may add to its messages while samples are out.
        self.params = {name: _copied(value) for name, value in params.items()}
        self._router = router
        fallbacks = params.get("fallbacks")
        self._fallbacks = list((litellm.model_fallbacks if fallbacks is None else fallbacks) or ())

    @property
    def conversation(self) -> list[Json]:
        """Apps send LiteLLM's own message objects back as history."""
        given = self.params.get("messages")
        turns = given if isinstance(given, list | tuple) else ()
        dumped = [turn.model_dump(warnings=False) if isinstance(turn, BaseModel) else turn for turn in turns]
        added = [{"role": "system", "content": own} for own in [self.params.get("litellm_system_prompt")] if own]
        return chat.conversation({"messages": [*added, *dumped]})

    @property
    def routed(self) -> bool:
        """Which model answers is known only once it has."""
        return self._router is not None or bool(self._fallbacks)

    def answerer(self, served: object) -> Any:
        """The id of the deployment that a response or a chunk came from, or else its fallback's number, if it says."""
        if self._router is not None:
            return _hidden(served).get("model_id")
        return mapping(_hidden(served).get("additional_headers")).get("x-litellm-attempted-fallbacks")

    def params_for(self, served: object) -> Json:
        """The request as the model that answered was sent it. It has no `model` if that cannot be told."""
        params = self._to_fallback(served) if self._router is None else self._to_deployment(served)
        return without(params, *_CALLERS_OWN)

    def _to_fallback(self, served: object) -> Json:
        number = self.answerer(served)
        if not isinstance(number, int) or not 0 < number <= len(self._fallbacks):
            return self.params
        entry = self._fallbacks[number - 1]
        fallback = self.params | ({"model": entry} if isinstance(entry, str) else dict(entry))
        if _provider(fallback["model"]) == _provider(self.params["model"]):
            return fallback
        # One provider's key must not be sent to another.
        return without(fallback, *(name for name in _CONNECTION if name not in mapping(entry)))

    def _to_deployment(self, served: object) -> Json:
        """Samples bypass the router, where their failures would put the deployment into cooldown."""
        own, defaults = _deployment(self._router, self.answerer(served))
        if own is None:
            return without(self.params, "model")
        params = own | {name: value for name, value in (defaults | self.params).items() if value is not None}
        if own.get("tools") and self.params.get("tools"):
            params["tools"] = [*own["tools"], *self.params["tools"]]
        # A wildcard deployment's own name is a pattern.
        model = own["model"] if "*" not in own["model"] else _hidden(served).get("litellm_model_name")
        return params | {"model": model or own["model"].replace("*", getattr(served, "model", ""))}


def _deployment(router: Any, identifier: str | None) -> tuple[Json | None, Json]:
    """A deployment's parameters, and the router's defaults."""
    if hasattr(router, "registry"):
        find, defaults = router.registry().deployment, router.settings().default_litellm_params
    else:  # Before LiteLLM moved these.
        find, defaults = router.get_deployment, router.default_litellm_params
    deployment = find(identifier) if identifier else None
    own = deployment.litellm_params.model_dump(exclude_none=True) if deployment else None
    return own, without(defaults, "metadata")


def _provider(model: str) -> str:
    try:
        return str(model.partition("/")[0] if "/" in model else litellm.get_llm_provider(model)[1])
    except litellm.BadRequestError:  # The name alone does not tell.
        return model


def _hidden(served: object) -> Json:
    return mapping(getattr(served, "_hidden_params", None))


def _copied(value: Any) -> Any:
    return value.copy() if isinstance(value, dict | list) else value
