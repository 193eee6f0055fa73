"""The SDK's clients, guarded."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import anthropic
from anthropic._utils._json import openapi_dumps

from guard import ProfileLike
from guard.core.lazy import lazy
from guard.sdk.clients import Awaiting, Blocking, Guarded
from guard.sdk.guards import Guards
from guard.sdk.request import Options
from guard.wire.apis import MESSAGES
from guard.wire.data import Json
from guard_anthropic._helpers import keep_verdicts


class _Messages(Guarded):
    _apis = (MESSAGES,)
    _prepares_late = True
    _provider: ClassVar[str]

    def _encoded(self, body: object) -> bytes:
        return openapi_dumps(body)

    def _identity(self) -> tuple[str, Json]:
        return self._provider, {}


class _Direct(_Messages):
    """The SDK looks for profiles and federated credentials only if a client is of its very own class."""

    _stock: ClassVar[type]

    if not TYPE_CHECKING:  # The resources keep the SDK's types.

        @lazy
        def messages(self):
            keep_verdicts(messages := self._sdk.messages)
            return messages

        @lazy
        def beta(self):
            keep_verdicts((beta := self._sdk.beta).messages)
            return beta

    def _whose(self, profile: ProfileLike | None) -> tuple[ProfileLike | None, Json]:
        """The SDK has profiles too, of credentials. Ours are files."""
        is_a_name = isinstance(profile, str) and os.path.basename(profile) == profile and not os.path.isfile(profile)
        return (None, {"profile": profile}) if is_a_name and not str(profile).endswith(".json") else (profile, {})

    def _set_up(self, *args: Any, **kwargs: Any) -> None:
        self._take_over(self._stock(*args, **kwargs))

    def _copied(self, guards: Guards, extra: Mapping[str, Any], **kwargs: Any) -> Any:
        if getattr(self, "credentials", None) is None:
            return super()._copied(guards, extra, **kwargs)
        twin: Any = object.__new__(self._stock)
        vars(twin).update(vars(self))
        copied = object.__new__(type(self))
        copied._guards = guards
        copied._take_over(twin.copy(**kwargs, _extra_kwargs=extra))
        return copied

    def _take_over(self, stock: object) -> None:
        vars(self).update(vars(stock))
        self._middleware_chain = self._sdk._build_middleware_chain()  # It is bound to its client.

    def _identity(self) -> tuple[str, Json]:
        return "anthropic", {"api_base": str(self._sdk.base_url).rstrip("/"), "api_key": getattr(self, "api_key", None)}


class _InACloud(_Messages):
    def _set_up(self, *args: Any, **kwargs: Any) -> None:
        super()._set_up(*args, **kwargs)
        keep_verdicts(vars(self)["messages"])
        keep_verdicts(vars(self)["beta"].messages)


class _Vertex(_InACloud):
    _provider = "vertex_ai"


class _Bedrock(_InACloud):
    _provider = "bedrock"

    def _set_up(self, *args: Any, **kwargs: Any) -> None:
        # A client that has middleware turns AWS's frames into server-sent events.
        super()._set_up(*args, **kwargs | {"middleware": kwargs.get("middleware") or [_PassedOn()]})

    def _prepare_stream_response(self, response: Any, options: Options) -> Any:
        """Every sample is read as a stream of bytes, also one that is not in frames."""
        is_whole = "json" in response.headers.get("content-type", "")
        return response if is_whole else self._sdk._prepare_stream_response(response, options)


class _PassedOn(anthropic.Middleware):
    """The SDK refuses one that does not have its own methods."""

    def handle(self, request: Any, call_next: Any) -> Any:
        return call_next(request)

    async def handle_async(self, request: Any, call_next: Any) -> Any:
        return await call_next(request)


class Anthropic(_Direct, Blocking, anthropic.Anthropic):
    """`anthropic.Anthropic`, with a verdict on each message."""

    _stock = anthropic.Anthropic


class AsyncAnthropic(_Direct, Awaiting, anthropic.AsyncAnthropic):
    """`anthropic.AsyncAnthropic`, with a verdict on each message."""

    _stock = anthropic.AsyncAnthropic


class AnthropicBedrock(_Bedrock, Blocking, anthropic.AnthropicBedrock):
    """`anthropic.AnthropicBedrock`, with a verdict on each message."""


class AsyncAnthropicBedrock(_Bedrock, Awaiting, anthropic.AsyncAnthropicBedrock):
    """`anthropic.AsyncAnthropicBedrock`, with a verdict on each message."""


class AnthropicVertex(_Vertex, Blocking, anthropic.AnthropicVertex):
    """`anthropic.AnthropicVertex`, with a verdict on each message."""


class AsyncAnthropicVertex(_Vertex, Awaiting, anthropic.AsyncAnthropicVertex):
    """`anthropic.AsyncAnthropicVertex`, with a verdict on each message."""
