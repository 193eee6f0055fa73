"""The part of a guarded client that goes before the SDK's own class.

Every resource method ends in `request`, which wraps the SDK's retries, so one assessment is opened there. The one
response that survives the retries is handed to `_process_response`, and is judged there: beyond the SDK's handling of
transport errors, and before any parsing. The HTTP client is left as it is.
"""

from collections.abc import Mapping, Sequence
from contextlib import aclosing, closing
from functools import partial
from typing import Any, ClassVar, Self, cast

import httpx2

from guard._guard import Guard
from guard._settings import OnVerdict, Settings
from guard.checks.protocol import Check
from guard.core.answer import Completion
from guard.core.meter import Deadline
from guard.engine.script import current_script
from guard.judges.protocol import Judge
from guard.policy.loading import PolicyLike
from guard.scoring.profile import ProfileLike
from guard.sdk import http, parsed
from guard.sdk.calls import AsyncCall, Call
from guard.sdk.guards import Guards
from guard.sdk.request import Options, Request, prepare
from guard.wire.apis import Api, api_at
from guard.wire.data import Json
from guard.wire.headers import POLICY
from guard.wire.sample import SampleReader
from guard.wire.synthetic import scripted_reply

_UNCHANGED: Any = object()


class Guarded:
    """What the blocking and the asyncio clients have in common."""

    _apis: ClassVar[tuple[Api, ...]]
    _prepares_late: ClassVar[bool] = False
    """The body that `request` is given may still hold files, and iterators that can be read only once."""

    def __init__(
        self,
        *args: Any,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = None,
        checks: Sequence[Check] = (),
        judge: Judge | None = None,
        _guards: Guards | None = None,
        **kwargs: Any,
    ) -> None:
        """Takes the SDK's arguments, and those of `guard.Guard`. With `policy="off"`, nothing is guarded."""
        profile, sdks = self._whose(profile)
        self._guards = _guards or Guards(Settings(policy, profile, on_verdict, checks, judge))
        self._set_up(*args, **kwargs, **sdks)

    def copy(
        self,
        *,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = _UNCHANGED,
        checks: Sequence[Check] = _UNCHANGED,
        judge: Judge | None = _UNCHANGED,
        _extra_kwargs: Mapping[str, Any] = {},
        **kwargs: Any,
    ) -> Self:
        """A client that shares this one's connections, and its settings apart from those given."""
        own, others = self._guards.settings, {"on_verdict": on_verdict, "checks": checks, "judge": judge}
        given = {
            name: value for name, value in others.items() if value is not _UNCHANGED and not http.is_omitted(value)
        }
        profile, sdks = self._whose(profile)
        settings = own.changed(policy, profile, **given)
        copied: Self = self._copied(
            self._guards if settings is own else Guards(settings), _extra_kwargs, **kwargs, **sdks
        )
        return copied

    with_options = copy

    @property
    def _sdk(self) -> Any:
        """The SDK's own methods, which neither sample nor judge."""
        return super()

    def _whose(self, profile: ProfileLike | None) -> tuple[ProfileLike | None, Json]:
        """The guard's profile; or else the SDK's argument of that name."""
        return profile, {}

    def _set_up(self, *args: Any, **kwargs: Any) -> None:
        self._sdk.__init__(*args, **kwargs)

    def _copied(self, guards: Guards, extra: Mapping[str, Any], **kwargs: Any) -> Any:
        return self._sdk.copy(**kwargs, _extra_kwargs={**extra, "_guards": guards})

    def _api_of(self, options: Options) -> Api | None:
        return api_at(options.url, self._apis) if options.method.lower() == "post" else None

    def _encoded(self, body: object) -> bytes:
        raise NotImplementedError

    def _identity(self) -> tuple[str, Json]:
        """LiteLLM's name for the provider, and its arguments for reaching this server."""
        raise NotImplementedError

    def _history(self, request: Request) -> Any:
        """The items of the stored conversation, or None. It is read before the caller's call adds to it."""
        raise NotImplementedError

    def _process_response_data(self, *, data: object, cast_to: Any, response: httpx2.Response) -> Any:
        parsed.restore(data, http.recorded(response))
        return self._sdk._process_response_data(data=data, cast_to=cast_to, response=response)

    def _guard_for(self, request: Request) -> Guard | None:
        given = [*self._sdk.default_headers.items(), *request.headers.items()]
        named = {name.lower(): value for name, value in given}.get(POLICY)
        return self._guards.named(named if isinstance(named, str) else None)

    def _serve(self, request: Request, cast_to: Any, options: Options, **kwargs: Any) -> Any:
        """The caller's own call. A scripted one bypasses the SDK's sending, where it might fetch a token."""
        if not (scripted := scripted_reply(request.api, request.params)):
            return self._sdk.request(cast_to, options, **kwargs)
        cast_to = self._sdk._maybe_override_cast_to(cast_to, options)
        response = http.synthetic(self._sdk._prepare_url(options.url), options.headers or {}, scripted)
        returning = {"cast_to": cast_to, "stream": False, "stream_cls": None} | kwargs
        return cast(Any, self)._process_response(options=options, response=response, **returning)


class Blocking(Guarded):
    def request(self, cast_to: Any, options: Options, **kwargs: Any) -> Any:
        if (api := self._api_of(options)) and self._prepares_late:
            options = self._sdk._copy_and_prepare(options)
        request = api and Request.of(api, options, self._encoded)
        if not (request and (guard := self._guard_for(request))):
            return self._sdk.request(cast_to, request.options if request else options, **kwargs)
        if request.conversation_id and not current_script():
            request = request.after(self._history(request))
        request = request.in_its_thread(self)
        source = request.source(self, partial(self._sample, request), *self._identity())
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

    def _process_response(self, *, options: Options, response: httpx2.Response, **kwargs: Any) -> Any:
        # Under middleware, an error passes through here too.
        if isinstance(options.post_parser, Call) and response.is_success:
            response = options.post_parser.guard(response)
        return self._sdk._process_response(options=options, response=response, **kwargs)

    def _sample(self, request: Request, params: Json, deadline: Deadline) -> Completion:
        response = self._sdk.request(httpx2.Response, request.sample(params, deadline), stream=True)
        with SampleReader(request.api, response.headers) as reader, closing(response):
            for piece in response.iter_bytes():
                if deadline.over:
                    raise TimeoutError
                reader.feed(piece)
        return reader.completion()


class Awaiting(Guarded):
    async def request(self, cast_to: Any, options: Options, **kwargs: Any) -> Any:
        if (api := self._api_of(options)) and self._prepares_late:
            options = await self._sdk._copy_and_prepare(options)
        request = api and Request.of(api, options, self._encoded)
        if not (request and (guard := self._guard_for(request))):
            return await self._sdk.request(cast_to, request.options if request else options, **kwargs)
        if request.conversation_id and not current_script():
            request = request.after(await self._history(request))
        request = request.in_its_thread(self)
        source = request.source(self, partial(self._sample, request), *self._identity())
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

    async def _process_response(self, *, options: Options, response: httpx2.Response, **kwargs: Any) -> Any:
        if isinstance(options.post_parser, AsyncCall) and response.is_success:
            response = await options.post_parser.guard(response)
        return await self._sdk._process_response(options=options, response=response, **kwargs)

    async def _sample(self, request: Request, params: Json, deadline: Deadline) -> Completion:
        response = await self._sdk.request(httpx2.Response, request.sample(params, deadline), stream=True)
        with SampleReader(request.api, response.headers) as reader:
            async with aclosing(response), aclosing(response.aiter_bytes()) as pieces:
                async for piece in pieces:
                    reader.feed(piece)
        return reader.completion()
