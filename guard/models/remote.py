"""Any model that LiteLLM knows."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from guard.core.answer import Completion
from guard.core.meter import Deadline
from guard.core.native import in_forked_child, native_call
from guard.core.threads import in_thread
from guard.models.headers import for_a_sample, is_cache_hit
from guard.models.links import refuse_downloads


@cache
def _litellm() -> Any:
    with native_call():
        import litellm

    # A child that used its parent's pooled connections would read the parent's replies.
    in_forked_child(lambda: litellm.in_memory_llm_clients_cache.flush_cache())
    # Otherwise each failed sample prints a help banner on the app's standard output.
    litellm.suppress_debug_info = True
    return litellm


class RemoteModel:
    takes_n = False

    def __init__(self, name: str) -> None:
        self.name = name

    def load(self) -> None:
        _litellm()

    def complete(self, params: Mapping[str, Any], deadline: Deadline | None = None) -> Completion:
        """With a deadline the call is the guard's own. Without, it is the caller's, and goes out as given."""
        return _read(_litellm().completion(**self._prepared(params, deadline)))

    async def acomplete(self, params: Mapping[str, Any], deadline: Deadline | None = None) -> Completion:
        litellm = await in_thread(_litellm)  # Its import would stall the event loop for seconds.
        return _read(await litellm.acompletion(**self._prepared(params, deadline)))

    def _prepared(self, params: Mapping[str, Any], deadline: Deadline | None) -> dict[str, Any]:
        named = {**params, "model": self.name}
        if deadline is not None:
            return litellm_attempt(named, deadline)
        refuse_downloads(named)
        return named


def litellm_attempt(params: Mapping[str, Any], deadline: Deadline) -> dict[str, Any]:
    """For adapters: LiteLLM's arguments for one try at a sample, with no retry, fallback or cache.

    Raises InputError if LiteLLM would have to download an image for it.
    """
    refuse_downloads(params)
    given = {**(params.get("extra_headers") or {}), **(params.get("headers") or {})}
    own_timeout = params.get("timeout")
    timeout = min(deadline.remaining(), own_timeout if isinstance(own_timeout, int | float) else float("inf"))
    return {
        **params,
        # tenacity owns the retries; LiteLLM's and the SDK's would multiply them.
        "num_retries": 0,
        "max_retries": 0,
        # An answer of another model is no sample of this one. None would mean `litellm.model_fallbacks`.
        "fallbacks": [],
        "cache": {"no-cache": True, "no-store": True},
        # LiteLLM reads only one of these, by provider, and its global headers only for a call that has none.
        **dict.fromkeys(
            ["extra_headers", *{"headers"} & params.keys()], for_a_sample(given or _litellm().headers or {})
        ),
        "timeout": timeout,
    }


def _read(response: Any) -> Completion:
    return with_litellms_notes(Completion.from_chat(response.model_dump(warnings=False)), response)


def with_litellms_notes(completion: Completion, response: Any) -> Completion:
    notes = response._hidden_params
    return replace(
        completion, usd=notes.get("response_cost"), cached=is_cache_hit(notes.get("additional_headers") or {})
    )
