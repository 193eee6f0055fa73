"""One call of a chat model, and how to make it again for a sample."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import openai
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import BaseMessage, convert_to_messages
from langchain_core.outputs import ChatGenerationChunk

from guard import Assessment, AsyncAssessment, Completion, Deadline, Guard, Source
from guard.core.threads import in_thread
from guard.models.drafts import Draft, current_draft
from guard.models.params import caches_its_prompt
from guard.wire.accounts import account
from guard_langchain._clients import for_one_attempt
from guard_langchain._reading import completion_of, conversation
from guard_langchain._untraced import outside_the_run

_ADDRESSES = ("azure_endpoint", "openai_api_base", "anthropic_api_url", "base_url", "api_base", "endpoint_url")
_NAMES = ("deployment_name", "model_name", "model", "model_id")
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "max_new_tokens", "num_predict")
_RATE_LIMIT_POLL_S = 0.05


class ConversationOnServerError(Exception):
    """A sample would be added to the conversation that the provider keeps, and cannot be drawn without it."""


class Call:
    """A LangChain request is spread over the model's fields, its `model_kwargs` and the call's keywords.

    The guard is shown all three as one mapping, and what it changes there is put back where it came from.
    Samples call `_generate`, which is beneath LangChain's callbacks, tracing and cache.
    """

    def __init__(
        self, model: BaseChatModel, messages: list[BaseMessage], keywords: Mapping[str, Any], *, parsed: bool = False
    ) -> None:
        """`parsed` says that the reply will be parsed, which each provider's parameters say in their own way."""
        self._model, self._messages, self._keywords = model, messages, keywords
        own = type(model).model_fields.keys() - BaseChatModel.model_fields.keys()
        self._fields = {name: getattr(model, name) for name in own}
        self._extra: Mapping[str, Any] = self._fields.pop("model_kwargs", None) or {}
        given = [self._fields, self._extra, keywords]
        self._params = {name: value for layer in given for name, value in layer.items() if value is not None}
        if parsed:
            self._params.setdefault("response_format", {"type": "json_object"})
        if self._params.get("use_responses_api"):
            self._params.setdefault("store", True)  # That API's default, which the guard turns off for samples.
        self._streams = False
        self._copies: dict[object, BaseChatModel] = {}

    def begin(self, guard: Guard, repair: bool = True, streams: bool = False) -> Assessment:
        self._streams = streams
        return guard.begin(conversation(self._messages), self._source(self._send), repair=repair)

    def abegin(self, guard: Guard, streams: bool = False) -> AsyncAssessment:
        self._streams = streams
        return guard.abegin(conversation(self._messages), self._source(self._asend))

    def _source(self, send: Any) -> Source[Any]:
        name = next((value for key in _NAMES if isinstance(value := self._params.get(key), str)), None)
        client = self._fields.get("root_client")
        caches = caches_its_prompt([message.content for message in self._messages])
        source = Source(self._key(), self._params, send, model=name, caches_prompt=caches)
        if name and type(client) is openai.OpenAI:
            connection = {"api_base": str(client.base_url), "api_key": client.api_key}
            return replace(source, model=f"openai/{name}", connection=connection)
        return source

    def _send(self, params: dict[str, Any], deadline: Deadline) -> Completion:
        limiter = self._model.rate_limiter
        while limiter and not limiter.acquire(blocking=False):
            time.sleep(_pause(deadline))
        model, keywords = self._sample(params, deadline)
        with outside_the_run():
            if self._streams and (draft := current_draft.get()):
                draft.restart()
                chunks = model._stream(self._turns(params), **keywords)
                return completion_of(generate_from_stream(_drafted(chunk, draft, deadline) for chunk in chunks))
            return completion_of(model._generate(self._turns(params), **keywords))

    async def _asend(self, params: dict[str, Any], deadline: Deadline) -> Completion:
        limiter = self._model.rate_limiter
        while limiter and not await limiter.aacquire(blocking=False):
            await asyncio.sleep(_pause(deadline))
        model, keywords = self._sample(params, deadline)
        with outside_the_run():
            if self._streams and type(model)._astream is not BaseChatModel._astream and (draft := current_draft.get()):
                draft.restart()
                chunks = [
                    _drafted(own, draft, deadline) async for own in model._astream(self._turns(params), **keywords)
                ]
                return completion_of(generate_from_stream(iter(chunks)))
            if type(model)._agenerate is BaseChatModel._agenerate:  # It would take a thread of the app's executor.
                return completion_of(await in_thread(partial(model._generate, self._turns(params), **keywords)))
            return completion_of(await model._agenerate(self._turns(params), **keywords))

    def _turns(self, params: Mapping[str, Any]) -> list[BaseMessage]:
        """The caller's, unless the guard has a question of its own."""
        return convert_to_messages(params["messages"]) if "messages" in params else list(self._messages)

    def _sample(self, params: dict[str, Any], deadline: Deadline) -> tuple[BaseChatModel, dict[str, Any]]:
        if params.get("conversation") or (params.get("extra_body") or {}).get("conversation"):
            raise ConversationOnServerError
        # The samples of a call share one copy, so that a model that keeps count, as fakes do, still moves on.
        settings = frozenset(params), params.get("temperature"), *(params.get(name) for name in _TOKEN_LIMITS)
        model = self._copies.setdefault(settings, self._configured(self._with_own_limit(params)))
        keywords = {name: params[name] for name in self._keywords if name in params}
        return for_one_attempt(model, deadline), keywords

    def _with_own_limit(self, params: Mapping[str, Any]) -> Mapping[str, Any]:
        """The guard's limit on tokens, under the name that this model has for it."""
        limit = next((params[name] for name in _TOKEN_LIMITS[:2] if name in params and name not in self._params), None)
        name = next((name for name in _TOKEN_LIMITS if name in self._fields), None)
        return {**params, name: limit} if name and limit else params

    def _configured(self, params: Mapping[str, Any]) -> BaseChatModel:
        changes = {}
        for name, value in self._fields.items():
            if name in params and (name == "temperature" or params[name] is not self._params.get(name)):
                changes[name] = params[name]
            elif name not in params and value is not None:
                changes[name] = self._unset(name)
        if self._extra:
            changes["model_kwargs"] = {name: params[name] for name in self._extra if name in params}
        if self._fields.get("streaming"):
            changes["streaming"] = False
        if "max_retries" in self._fields:
            changes["max_retries"] = 0
        return self._model.model_copy(update=changes) if changes else self._model

    def _unset(self, name: str) -> Any:
        field = type(self._model).model_fields[name]
        if field.is_required() or type(None) in get_args(field.annotation):
            return None
        return field.get_default(call_default_factory=True)

    def _key(self) -> str:
        named = (self._params.get(name) for name in (*_ADDRESSES, *_NAMES))
        names = [value for value in named if isinstance(value, str)]
        return " ".join([type(self._model).__name__, *names, account(self._params)])


def _drafted(chunk: ChatGenerationChunk, draft: Draft, deadline: Deadline) -> ChatGenerationChunk:
    if deadline.over:
        raise TimeoutError
    draft.add({0: str(chunk.message.text)})
    return chunk


def _pause(deadline: Deadline) -> float:
    if deadline.over:
        raise TimeoutError
    return _RATE_LIMIT_POLL_S
