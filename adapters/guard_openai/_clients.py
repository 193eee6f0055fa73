"""The SDK's clients, guarded.

Every resource method ends in `request`, which wraps the SDK's retries, so one assessment is opened there. The one
response that survives the retries is handed to `_process_response`, and is judged there: beyond the SDK's handling of
transport errors, and before any parsing. The HTTP client is left as it is.
"""

from collections.abc import Mapping, Sequence
from contextlib import aclosing, closing
from functools import partial
from typing import TYPE_CHECKING, Any, Self, cast

import httpx2
import openai
from openai._models import FinalRequestOptions

from guard import Check, Completion, Deadline, Guard, Judge, PolicyLike, ProfileLike
from guard._settings import OnVerdict, Settings
from guard.core.lazy import lazy
from guard.engine.script import current_script
from guard.wire.data import Json
from guard.wire.headers import POLICY
from guard.wire.sample import SampleReader
from guard.wire.synthetic import scripted_reply
from guard_openai import _http, _parsed
from guard_openai._calls import AsyncCall, Call
from guard_openai._guards import Guards
from guard_openai._helpers import keep_verdicts
from guard_openai._request import Request, prepare

_PAGE = 100  # The most items that the Conversations API lists at once.


class _Guarded:
    """What the blocking and the asyncio clients have in common."""

    def __init__(
        self,
        *,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = None,
        checks: Sequence[Check] = (),
        judge: Judge | None = None,
        _guards: Guards | None = None,
        **kwargs: Any,
    ) -> None:
        """Takes the SDK's arguments, and those of `guard.Guard`. With `policy="off"`, nothing is guarded."""
        self._guards = _guards or Guards(Settings(policy, profile, on_verdict, checks, judge))
        super().__init__(**kwargs)

    def copy(
        self,
        *,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | openai.NotGiven | None = openai.not_given,
        checks: Sequence[Check] | openai.NotGiven = openai.not_given,
        judge: Judge | openai.NotGiven | None = openai.not_given,
        _extra_kwargs: Mapping[str, Any] = {},
        **kwargs: Any,
    ) -> Self:
        """A client that shares this one's connections, and its settings apart from those given."""
        own, others = self._guards.settings, {"on_verdict": on_verdict, "checks": checks, "judge": judge}
        given = {name: value for name, value in others.items() if not isinstance(value, openai.NotGiven)}
        settings = own.changed(policy, profile, **given)
        guards = self._guards if settings is own else Guards(settings)
        copied: Self = self._sdk.copy(**kwargs, _extra_kwargs={**_extra_kwargs, "_guards": guards})
        return copied

    with_options = copy

    @property
    def _sdk(self) -> Any:
        """The SDK's own methods, which neither sample nor judge."""
        return super()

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

    def _process_response_data(self, *, data: object, cast_to: Any, response: httpx2.Response) -> Any:
        _parsed.restore(data, _http.recorded(response))
        return self._sdk._process_response_data(data=data, cast_to=cast_to, response=response)

    def _guarded(self, options: FinalRequestOptions) -> tuple[Guard, Request] | None:
        request = Request.of(options)
        if request is None:
            return None
        given = [*self._sdk.default_headers.items(), *request.headers.items()]
        named = {name.lower(): value for name, value in given}.get(POLICY)
        guard = self._guards.named(named if isinstance(named, str) else None)
        return (guard, request) if guard else None

    def _serve(self, request: Request, cast_to: Any, options: FinalRequestOptions, **kwargs: Any) -> Any:
        """The caller's own call. A scripted one bypasses the SDK's sending, where it might fetch a token."""
        if not (scripted := scripted_reply(request.api, request.params)):
            return self._sdk.request(cast_to, options, **kwargs)
        cast_to = self._sdk._maybe_override_cast_to(cast_to, options)
        response = _http.synthetic(self._sdk._prepare_url(options.url), options.headers or {}, scripted)
        returning = {"cast_to": cast_to, "stream": False, "stream_cls": None} | kwargs
        return cast(Any, self)._process_response(options=options, response=response, **returning)

    def _listing(self, request: Request) -> Any:
        return self._sdk.conversations.items.list(
            request.conversation_id,
            order="asc",
            limit=_PAGE,
            extra_headers=request.headers,
            timeout=request.options.timeout,
        )


class OpenAI(_Guarded, openai.OpenAI):
    """`openai.OpenAI`, with a verdict on each Chat Completion and Response."""

    def request(self, cast_to: Any, options: FinalRequestOptions, **kwargs: Any) -> Any:
        if not (guarded := self._guarded(options)):
            return self._sdk.request(cast_to, options, **kwargs)
        guard, request = guarded
        if request.conversation_id and not current_script():
            request = request.after(self._history(request))
        source = request.source(self, partial(self._sample, request))
        call = Call(request, guard.begin(request.messages, source).__enter__())
        try:
            result = self._serve(request, cast_to, call.options, **kwargs)
        except BaseException as error:
            call.assessment.close(error)
            raise
        if not call.streaming:
            call.assessment.close()
        return result

    def _prepare_request(self, request: httpx2.Request) -> None:
        prepare(request.headers)
        self._sdk._prepare_request(request)

    def _process_response(self, *, options: FinalRequestOptions, response: httpx2.Response, **kwargs: Any) -> Any:
        if isinstance(options.post_parser, Call):
            response = options.post_parser.guard(response)
        return self._sdk._process_response(options=options, response=response, **kwargs)

    def _history(self, request: Request) -> list[Json] | None:
        """Read before the caller's call goes out, since that adds to it."""
        try:
            return [item.to_dict(mode="json", warnings=False) for item in self._listing(request)]
        except openai.APIError:
            return None

    def _sample(self, request: Request, params: Json, deadline: Deadline) -> Completion:
        response = self._sdk.request(httpx2.Response, request.sample(params, deadline), stream=True)
        with SampleReader(request.api) as reader, closing(response):
            for piece in response.iter_bytes():
                if deadline.over:
                    raise TimeoutError
                reader.feed(piece)
        return reader.completion()


class AsyncOpenAI(_Guarded, openai.AsyncOpenAI):
    """`openai.AsyncOpenAI`, with a verdict on each Chat Completion and Response."""

    async def request(self, cast_to: Any, options: FinalRequestOptions, **kwargs: Any) -> Any:
        if not (guarded := self._guarded(options)):
            return await self._sdk.request(cast_to, options, **kwargs)
        guard, request = guarded
        if request.conversation_id and not current_script():
            request = request.after(await self._history(request))
        source = request.source(self, partial(self._sample, request))
        call = AsyncCall(request, await guard.abegin(request.messages, source).__aenter__())
        try:
            result = await self._serve(request, cast_to, call.options, **kwargs)
        except BaseException as error:
            await call.assessment.aclose(error)
            raise
        if not call.streaming:
            await call.assessment.aclose()
        return result

    async def _prepare_request(self, request: httpx2.Request) -> None:
        prepare(request.headers)
        await self._sdk._prepare_request(request)

    async def _process_response(self, *, options: FinalRequestOptions, response: httpx2.Response, **kwargs: Any) -> Any:
        if isinstance(options.post_parser, AsyncCall):
            response = await options.post_parser.guard(response)
        return await self._sdk._process_response(options=options, response=response, **kwargs)

    async def _history(self, request: Request) -> list[Json] | None:
        try:
            return [item.to_dict(mode="json", warnings=False) async for item in self._listing(request)]
        except openai.APIError:
            return None

    async def _sample(self, request: Request, params: Json, deadline: Deadline) -> Completion:
        response = await self._sdk.request(httpx2.Response, request.sample(params, deadline), stream=True)
        with SampleReader(request.api) as reader:
            async with aclosing(response), aclosing(response.aiter_bytes()) as pieces:
                async for piece in pieces:
                    reader.feed(piece)
        return reader.completion()


class AzureOpenAI(OpenAI, openai.AzureOpenAI):
    """`openai.AzureOpenAI`, with a verdict on each Chat Completion and Response."""


class AsyncAzureOpenAI(AsyncOpenAI, openai.AsyncAzureOpenAI):
    """`openai.AsyncAzureOpenAI`, with a verdict on each Chat Completion and Response."""
