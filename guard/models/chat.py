"""From a model's name to the model."""

import hashlib
from collections.abc import Mapping
from typing import Any, Protocol

from guard.core.answer import Completion
from guard.core.errors import InputError
from guard.core.images import images_in
from guard.core.meter import Deadline
from guard.models.local import VISION_MODEL, LocalModel
from guard.models.remote import RemoteModel
from guard.models.source import Source

DEFAULT_MODEL = "local/HuggingFaceTB/SmolLM2-360M-Instruct"

_embedded: dict[str, LocalModel] = {}


class ChatModel(Protocol):
    name: str
    takes_n: bool

    def load(self) -> object: ...

    def complete(self, params: Mapping[str, Any], deadline: Deadline | None = None) -> Completion: ...

    async def acomplete(self, params: Mapping[str, Any], deadline: Deadline | None = None) -> Completion: ...


def default_model(messages: object) -> str:
    return VISION_MODEL if images_in(messages) else DEFAULT_MODEL


def chat_model(name: str) -> ChatModel:
    if not name.startswith("local/"):
        return RemoteModel(name)
    return _embedded.setdefault(name, LocalModel(name.removeprefix("local/")))


def endpoint_key(model: ChatModel, params: Mapping[str, Any]) -> str:
    # Each key has a rate limit of its own.
    account = hashlib.sha256(str(params.get("api_key")).encode()).hexdigest()[:12]
    return f"{params.get('api_base') or params.get('base_url')} {model.name} {account}"


def source_of(model: ChatModel, params: Mapping[str, Any], send: Any) -> Source[Any]:
    """`send` is the model's `complete` or `acomplete`."""
    name = f"local/{model.name}" if isinstance(model, LocalModel) else model.name
    return Source(endpoint_key(model, params), params, send, model.takes_n, model=name, connection=params)


async def embedded_completion(model: str, params: Mapping[str, Any], deadline: Deadline | None = None) -> Completion:
    """For adapters: the unguarded reply of `local/<hub id or folder>` to Chat Completions parameters."""
    if not model.startswith("local/"):
        raise InputError(f"{model!r} is not an embedded model. Write it as local/<hub id or folder>.")
    return await chat_model(model).acomplete(params, deadline)
