"""An embedded model, made to look like a server."""

import time
import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from guard import Completion, Deadline, InputError, ModelError, embedded_completion
from guard.wire import encoding, sse
from guard.wire.data import Json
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
        if path == "models":
            model = {"id": self._name, "object": "model", "created": 0, "owned_by": "local"}
            yield Served({}, True, _once(encoding.encode({"object": "list", "data": [model]})))
        elif path == "chat/completions" and body and not body.get("tools"):
            reply = self._reply(await self.complete(body, deadline))
            streams = bool(body.get("stream"))
            yield Served({}, not streams, _once(_streamed(reply) if streams else encoding.encode(reply)))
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

    def _reply(self, completion: Completion) -> Json:
        tokens = {"prompt_tokens": completion.prompt_tokens, "completion_tokens": completion.completion_tokens}
        return {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": self._name,
            "choices": [
                {
                    "index": index,
                    "message": {"role": "assistant", "content": own.text},
                    "finish_reason": own.finish_reason,
                }
                for index, own in enumerate(completion.answers)
            ],
            "usage": {**tokens, "total_tokens": sum(tokens.values())},
        }


def _streamed(reply: Json) -> bytes:
    head = {**reply, "object": "chat.completion.chunk", "usage": None}
    texts = [{"index": own["index"], "delta": own["message"], "finish_reason": None} for own in reply["choices"]]
    ends = [{"index": own["index"], "delta": {}, "finish_reason": own["finish_reason"]} for own in reply["choices"]]
    return b"".join(sse.write({**head, "choices": [part]}) for part in texts + ends) + b"data: [DONE]\n\n"


async def _once(content: bytes) -> AsyncIterator[bytes]:
    yield content
