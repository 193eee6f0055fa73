"""An embedded model, made to look like a server."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from guard import Completion, Deadline, InputError, ModelError, embedded_completion
from guard.wire import encoding
from guard.wire.apis import CHAT
from guard.wire.data import Json
from guard.wire.synthetic import SyntheticReply, synthetic_reply
from guard_proxy._errors import HttpError, bad_request
from guard_proxy._upstream import Served

_TAKEN = ("messages", "n", "temperature", "top_p", "max_tokens", "max_completion_tokens", "seed")


class EmbeddedUpstream:
    def __init__(self, name: str) -> None:
        self._name = name

    @asynccontextmanager
    async def open(
        self, path: str, body: Json | None, headers: Mapping[str, str], deadline: Deadline | None = None
    ) -> AsyncIterator[Served]:
        path = path.partition("?")[0]
        if path == "models":
            model = {"id": self._name, "object": "model", "created": 0, "owned_by": "local"}
            listing = encoding.encode({"object": "list", "data": [model]})
            yield Served.of(SyntheticReply(listing, "application/json"))
        elif path == "chat/completions" and body and not body.get("tools"):
            yield Served.of(synthetic_reply(CHAT, {**body, "model": self._name}, await self.complete(body, deadline)))
        else:
            raise bad_request("An embedded model serves only /v1/models, and Chat Completions without tools.")

    async def complete(self, body: Json, deadline: Deadline | None = None) -> Completion:
        try:
            return await embedded_completion(self._name, {key: body[key] for key in _TAKEN if key in body}, deadline)
        except InputError as error:
            raise bad_request(str(error)) from None
        except ModelError:
            raise HttpError(503, "model_not_loaded", "The embedded model could not be loaded.") from None

    async def aclose(self) -> None:
        pass
