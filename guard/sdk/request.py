"""The caller's request as the guard reads it, and the requests of its samples."""

from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias, TypeVar

from guard.core.answer import Completion
from guard.core.meter import Deadline
from guard.models.headers import for_a_sample
from guard.models.source import Source
from guard.sdk.http import is_omitted
from guard.wire import encoding, headers, references, responses
from guard.wire.accounts import account
from guard.wire.apis import MESSAGES, RESPONSES, Api
from guard.wire.data import Json
from guard.wire.sample import sample_body
from guard.wire.threads import Turn

Options: TypeAlias = Any
"""Either SDK's `FinalRequestOptions`."""
_Result = TypeVar("_Result", Completion, Awaitable[Completion])

SAMPLE_MARK = "x-guard-sample"
"""Tells the client, when it has merged all headers, that the request is a sample's. It is not sent."""

_QUEUED = "The response is written in the background, where the guard does not see it."
# By these the SDK tells itself what to return.
_SDKS_OWN = ("x-stainless-raw-response", "____stainless_override_cast_to")


class HistoryUnavailableError(Exception):
    """The stored conversation could not be read, and a sample without it would answer another question."""


@dataclass(frozen=True)
class Request:
    api: Api
    options: Options
    params: Json
    lacks_history: bool = False
    turn: Turn | None = None

    @classmethod
    def of(cls, api: Api, options: Options, encode: Callable[[object], bytes]) -> Self | None:
        """None if the body cannot be read."""
        if not (params := _body_of(options, encode)):
            return None
        whole = references.written_out(params)
        return cls(api, options if whole is params else _with_body(options, whole), whole)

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
        """The call's own."""
        return {name: own for name, own in (self.options.headers or {}).items() if name.lower() not in _SDKS_OWN}

    @property
    def conversation_id(self) -> str | None:
        return responses.conversation_id(self.params) if self.api is RESPONSES else None

    def after(self, history: list[Json] | None) -> Self:
        """This request with its stored conversation, or knowing that it could not be had."""
        if history is None:
            return replace(self, lacks_history=True)
        return replace(self, params=responses.after(history, self.params))

    def in_its_thread(self, client: Any) -> Self:
        if not (turn := Turn.of(self._account(client), self.params) if self.api is MESSAGES else None):
            return self
        options = self.options if turn.outgoing is self.params else _with_body(self.options, turn.outgoing)
        return replace(self, options=options, params=turn.whole, turn=turn)

    def _account(self, client: Any) -> str:
        settings = vars(client).copy()  # Another thread may add to them.
        return f"{client.base_url} {account(settings, self.headers)}"

    def source(
        self, client: Any, send: Callable[[Json, Deadline], _Result], provider: str, connection: Json
    ) -> Source[_Result]:
        return Source(
            key=f"{self._account(client)} {self.api.path} {self.params.get('model')}",
            params=self.api.sample_params(self.params),
            send=send,
            optional=self.api.usage_request if self.streams else {},
            skipped=_QUEUED if self.queued else None,
            model=f"{provider}/{self.params.get('model')}",
            connection=connection,
        )

    def sample(self, params: Mapping[str, Any], deadline: Deadline) -> Options:
        if self.lacks_history:
            raise HistoryUnavailableError
        changes = {
            "headers": {**self.headers, SAMPLE_MARK: "true"},
            "idempotency_key": None,
            "post_parser": type(self.options).model_fields["post_parser"].default,
            "max_retries": 0,
            "timeout": deadline.remaining(),
        }
        return _with_body(self.options, sample_body(self.api, params, self.streams)).model_copy(update=changes)


def _with_body(options: Options, body: Json) -> Options:
    return options.model_copy(update={"json_data": body, "extra_json": None, "content": None})


def _body_of(options: Options, encode: Callable[[object], bytes]) -> Json | None:
    """The JSON that will be sent. It is a copy, since apps append to their messages while late samples read them."""
    body = options.json_data if options.content is None else options.content
    if isinstance(body, bytes | bytearray):
        return encoding.decode(bytes(body))
    if options.content is not None:  # A file or an iterator can be read only once.
        return None
    if body is None or isinstance(body, Mapping):
        merged = {**(body or {}), **(options.extra_json or {})}
        body = {key: value for key, value in merged.items() if not is_omitted(value)}
    return encoding.decode(encode(body))


def prepare(outgoing: MutableMapping[str, str]) -> None:
    """Put the last touches to any request's headers. Only here can those of the user's HTTP client be seen too."""
    outgoing.pop(headers.POLICY, None)
    if outgoing.pop(SAMPLE_MARK, None):
        wanted = for_a_sample(outgoing)
        for name in outgoing.keys() - wanted.keys():
            del outgoing[name]
        outgoing.update(wanted)
