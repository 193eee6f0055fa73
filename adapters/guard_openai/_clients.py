"""The SDK's clients, guarded."""

from typing import TYPE_CHECKING, Any

import openai
from openai._utils._json import openapi_dumps

from guard.core.lazy import lazy
from guard.sdk.clients import Awaiting, Blocking, Guarded
from guard.sdk.request import Request
from guard.wire.apis import CHAT, RESPONSES
from guard.wire.data import Json
from guard_openai._helpers import keep_verdicts

_PAGE = 100  # The most items that the Conversations API lists at once.


class _OpenAI(Guarded):
    _apis = (CHAT, RESPONSES)

    if not TYPE_CHECKING:  # The resources keep the SDK's types.

        @lazy
        def chat(self):
            chat = self._sdk.chat
            keep_verdicts(chat.completions)
            return chat

        @lazy
        def responses(self):
            responses = self._sdk.responses
            keep_verdicts(responses)
            return responses

    def _encoded(self, body: object) -> bytes:
        return openapi_dumps(body)

    def _identity(self) -> tuple[str, Json]:
        if isinstance(self, openai.AzureOpenAI | openai.AsyncAzureOpenAI):
            return "azure", {}
        return "openai", {"api_base": str(self._sdk.base_url), "api_key": getattr(self, "api_key", None)}

    def _listing(self, request: Request) -> Any:
        return self._sdk.conversations.items.list(
            request.conversation_id,
            order="asc",
            limit=_PAGE,
            extra_headers=request.headers,
            timeout=request.options.timeout,
        )


class OpenAI(_OpenAI, Blocking, openai.OpenAI):
    """`openai.OpenAI`, with a verdict on each Chat Completion and Response."""

    def _history(self, request: Request) -> list[Json] | None:
        try:
            return [item.to_dict(mode="json", warnings=False) for item in self._listing(request)]
        except openai.APIError:
            return None


class AsyncOpenAI(_OpenAI, Awaiting, openai.AsyncOpenAI):
    """`openai.AsyncOpenAI`, with a verdict on each Chat Completion and Response."""

    async def _history(self, request: Request) -> list[Json] | None:
        try:
            return [item.to_dict(mode="json", warnings=False) async for item in self._listing(request)]
        except openai.APIError:
            return None


class AzureOpenAI(OpenAI, openai.AzureOpenAI):
    """`openai.AzureOpenAI`, with a verdict on each Chat Completion and Response."""


class AsyncAzureOpenAI(AsyncOpenAI, openai.AsyncAzureOpenAI):
    """`openai.AsyncAzureOpenAI`, with a verdict on each Chat Completion and Response."""
