"""The caller's request as the guard reads it, and the requests of its samples."""

from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import openai
from openai._constants import OVERRIDE_CAST_TO_HEADER, RAW_RESPONSE_HEADER
from openai._models import FinalRequestOptions
from openai._utils._json import openapi_dumps

from guard import Completion, Deadline, Source
from guard.wire import encoding, headers, responses
from guard.wire.accounts import account
from guard.wire.apis import RESPONSES, Api, api_at
from guard.wire.data import Json, without
from guard.wire.sample import sample_body

_Result = TypeVar("_Result", Completion, Awaitable[Completion])

SAMPLE_MARK = "x-guard-sample"
"""Tells the client, when it has merged all headers, that the request is a sample's. It is not sent."""

_QUEUED = "The response is written in the background, where the guard does not see it."


class HistoryUnavailableError(Exception):
    """The stored conversation could not be read, and a sample without it would answer another question."""


@dataclass(frozen=True)
class Request:
    api: Api
    options: FinalRequestOptions
    params: Json
    lacks_history: bool = False

    @classmethod
    def of(cls, options: FinalRequestOptions) -> Self | None:
        """None for a request that is not for an answer."""
        api = api_at(options.url) if options.method.lower() == "post" else None
        params = _body_of(options) if api else None
        return cls(api, options, params) if api and params else None

    @property
    def streams(self) -> bool:
        return bool(self.params.get("stream"))

    @property
    def queued(self) -> bool:
        """The reply will be a receipt, and the answer is fetched later."""
        return self.api is RESPONSES and bool(self.params.get("background")) and not self.streams

    @property
    def messages(self) -> list[Json]:
        return self.api.conversation(self.params)

    @property
    def headers(self) -> dict[str, Any]:
        """The call's own headers, without those by which the SDK tells itself what to return."""
        return without(self.options.headers or {}, RAW_RESPONSE_HEADER, OVERRIDE_CAST_TO_HEADER)

    @property
    def conversation_id(self) -> str | None:
        return responses.conversation_id(self.params) if self.api is RESPONSES else None

    def after(self, history: list[Json] | None) -> Self:
        """This request with its stored conversation, or knowing that it could not be had."""
        if history is None:
            return replace(self, lacks_history=True)
        return replace(self, params=responses.after(history, self.params))

    def source(self, client: Any, send: Callable[[Json, Deadline], _Result]) -> Source[_Result]:
        settings = vars(client).copy()  # Another thread may add to them.
        azure = isinstance(client, openai.AzureOpenAI | openai.AsyncAzureOpenAI)
        return Source(
            key=f"{client.base_url} {self.api.path} {self.params.get('model')} {account(settings, self.headers)}",
            params=self.api.sample_params(self.params),
            send=send,
            optional=self.api.usage_request if self.streams else {},
            skipped=_QUEUED if self.queued else None,
            model=f"{'azure' if azure else 'openai'}/{self.params.get('model')}",
            connection={} if azure else {"api_base": str(client.base_url), "api_key": client.api_key},
        )

    def sample(self, params: Mapping[str, Any], deadline: Deadline) -> FinalRequestOptions:
        if self.lacks_history:
            raise HistoryUnavailableError
        changes = {
            "json_data": sample_body(params, self.streams),
            "extra_json": None,
            "content": None,
            "headers": {**self.headers, SAMPLE_MARK: "true"},
            "idempotency_key": None,
            "post_parser": openai.not_given,
            "max_retries": 0,
            "timeout": deadline.remaining(),
        }
        return self.options.model_copy(update=changes)


def _body_of(options: FinalRequestOptions) -> Json | None:
    """The JSON that will be sent. It is a copy, since apps append to their messages while late samples read them."""
    body = options.json_data if options.content is None else options.content
    if isinstance(body, bytes | bytearray):
        return encoding.decode(bytes(body))
    if options.content is not None:  # A file or an iterator can be read only once.
        return None
    if body is None or isinstance(body, Mapping):
        merged = {**(body or {}), **(options.extra_json or {})}
        body = {key: value for key, value in merged.items() if not isinstance(value, openai.Omit)}
    return encoding.decode(openapi_dumps(body))


def prepare(outgoing: MutableMapping[str, str]) -> None:
    """Put the last touches to any request's headers. Only here can those of the user's HTTP client be seen too."""
    outgoing.pop(headers.POLICY, None)
    if outgoing.pop(SAMPLE_MARK, None):
        for name in headers.idempotency(outgoing):
            del outgoing[name]
        outgoing.update(headers.NO_CACHE)
