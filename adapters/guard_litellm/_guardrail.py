"""The guard as a guardrail of LiteLLM's proxy."""

import pkgutil
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from litellm import ModelResponse, ModelResponseStream
from litellm.constants import OPENAI_CHAT_COMPLETION_PARAMS
from litellm.integrations.custom_guardrail import CustomGuardrail
from litellm.types.guardrails import GuardrailEventHooks
from litellm.types.utils import CallTypes, all_litellm_params

from guard import Check, Judge, PolicyLike, ProfileLike
from guard._settings import OnVerdict, Settings
from guard.wire.data import mapping
from guard_litellm._assessor import AsyncAssessor
from guard_litellm._calls import aguarded
from guard_litellm._request import Request
from guard_litellm._scripted import mock_params
from guard_litellm._streams import arelayed

# These say how to reach the model, or what to send it. The proxy may set them for the client's key or team.
_FOR_THE_MODEL = frozenset(
    {"api_base", "api_key", "api_version", "base_url", "custom_llm_provider", "drop_params", "extra_body", "headers"}
    | {"litellm_system_prompt", "additional_drop_params", "allowed_openai_params", "supports_system_message"}
    | {
        "ensure_alternating_roles",
        "user_continue_message",
        "assistant_continue_message",
        "prompt_id",
        "prompt_variables",
    }
)
# The proxy keeps its books in these. A sample that had them would be counted as the end of the client's request.
_THE_PROXYS = frozenset({*all_litellm_params, "deployment", "metadata", "secret_fields"}) - _FOR_THE_MODEL


class UncertaintyGuardrail(CustomGuardrail):  # type: ignore[misc]
    """Guards the proxy's chat completions. Name it in the config as `guard_litellm.UncertaintyGuardrail`."""

    def __init__(
        self,
        *,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | str | None = None,
        checks: Sequence[Check] | None = (),
        guard_checks: Sequence[str] | str = (),
        judge: Judge | str | None = None,
        **kwargs: Any,
    ) -> None:
        """In a config file, `on_verdict`, the judge and the checks are given by name, as in `myapp.metrics.record`.

        There the checks go under `guard_checks`, since LiteLLM reads `checks` as a setting of its own.
        """
        names = [guard_checks] if isinstance(guard_checks, str) else guard_checks
        every_check = [*(checks or ()), *map(_named, names)]
        self._guard = Settings(policy, profile, _named(on_verdict), every_check, _named(judge)).guard
        defaults = {"event_hook": GuardrailEventHooks.post_call}
        super().__init__(**defaults | kwargs | {"supported_event_hooks": [GuardrailEventHooks.post_call]})

    async def async_pre_call_deployment_hook(self, kwargs: dict[str, Any], call_type: Any) -> Any:
        kwargs = await super().async_pre_call_deployment_hook(kwargs, call_type) or kwargs
        mocked = mock_params(kwargs) if self._guard and call_type == CallTypes.acompletion else {}
        return (
            kwargs | mocked if mocked and self.should_run_guardrail(kwargs, GuardrailEventHooks.post_call) else kwargs
        )

    async def async_post_call_success_hook(self, data: dict[str, Any], user_api_key_dict: Any, response: Any) -> Any:
        async def served(**_: Any) -> Any:
            return response

        return await aguarded(self._guard, _request(data), served) if isinstance(response, ModelResponse) else response

    async def async_post_call_streaming_iterator_hook(
        self, user_api_key_dict: Any, response: AsyncIterable[Any], request_data: dict[str, Any]
    ) -> AsyncGenerator[Any, None]:
        rest = aiter(response)
        if (first := await anext(rest, None)) is None:
            return
        chunks = _starting_with(first, rest)
        if self._guard and isinstance(first, ModelResponseStream):
            chunks = arelayed(chunks, AsyncAssessor(self._guard, _request(request_data)))
        async with aclosing(chunks):
            async for chunk in chunks:
                yield chunk

    async def async_post_call_success_deployment_hook(self, *args: Any, **kwargs: Any) -> None:
        """Leave the response to the hooks above, which the proxy calls for a deployment's guardrails too.

        LiteLLM would judge it here a second time, and then put the rewritten reply into its cache.
        """


def _named(given: object) -> Any:
    return pkgutil.resolve_name(given) if isinstance(given, str) else given


def _request(data: Mapping[str, Any]) -> Request:
    # The proxy replaces its router when its config changes, and importing it needs the proxy's own dependencies.
    from litellm.proxy import proxy_server

    # The proxy adds its own objects to the data, keys among them, and LiteLLM sends any that it does not know to the
    # provider. The values are the data's and not the body's, because another guardrail may have masked them.
    sent = mapping(mapping(data.get("proxy_server_request")).get("body"))
    names = {*sent, *OPENAI_CHAT_COMPLETION_PARAMS, *_FOR_THE_MODEL, "model", "messages"} - _THE_PROXYS
    return Request({name: value for name, value in data.items() if name in names}, proxy_server.llm_router)


async def _starting_with(first: Any, rest: AsyncIterator[Any]) -> AsyncGenerator[Any, None]:
    yield first
    async for chunk in rest:
        yield chunk
