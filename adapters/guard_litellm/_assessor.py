"""The assessment of one request, which follows the model that answers it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import litellm

from guard import Answer, Assessment, AsyncAssessment, Completion, Deadline, Guard, Reply, Source, litellm_attempt
from guard.engine.flow import Flow, Following
from guard.models.drafts import Draft, current_draft
from guard.models.remote import with_litellms_notes
from guard.wire import chat, chat_stream
from guard.wire.accounts import account
from guard.wire.data import Json
from guard_litellm._objects import data_of
from guard_litellm._request import Request

# Otherwise each failed sample prints a help banner on the app's standard output.
litellm.suppress_debug_info = True
_STREAMED = {"stream": True, "stream_options": {"include_usage": True}}


class UnknownDeploymentError(Exception):
    """The response does not say which deployment gave it, so there is nowhere to send a sample."""


class _Assessor:
    _assessment: Assessment | AsyncAssessment | None = None

    def __init__(self, guard: Guard, request: Request) -> None:
        self._guard, self._request = guard, request
        self._answerer: object = None
        self._streams = bool(request.params.get("stream"))
        self._flow: Flow | None = None

    @property
    def holds(self) -> bool:
        return self._assessment is not None and self._assessment.holds

    def first_token(self) -> None:
        if self._assessment:
            self._assessment.first_token()

    def flow(self) -> Flow:
        assert self._assessment, "begin_for() begins it once anything is served."
        self._flow = self._assessment.flow()
        return self._flow

    def _must_begin(self, served: object) -> bool:
        if self._assessment is None:
            return served is not None or not self._request.routed
        # A router can move a stream to a fallback midway. A stream that is passing unjudged must stay unjudged.
        moved = self._request.answerer(served) not in (None, self._answerer)
        if not moved or (self._flow and self._flow.shown.text):  # What has been shown stays with its assessment.
            return False
        if self._flow:
            self._flow.stop()
        return self.holds or self._guard.policy.mode == "observe"

    def _source(self, served: object, send: Callable[[Json, Deadline], Any]) -> Source[Any]:
        self._answerer = self._request.answerer(served)
        params = self._request.params_for(served)
        return Source(_key(params), params, send, model=params.get("model"), connection=params)


class Assessor(_Assessor):
    _assessment: Assessment | None = None

    def begin_for(self, served: object = None) -> None:
        """Call it before the caller's own call, and with the response or each chunk. Samples go once they can."""
        if self._must_begin(served):
            self.close()
            source = self._source(served, partial(_send, self._streams))
            self._assessment = self._guard.begin(self._request.conversation, source).__enter__()

    def finish(self, answer: Answer, response_id: str | None) -> Reply:
        assert self._assessment, "begin_for() begins it once anything is served."
        return self._assessment.finish(answer, response_id)

    def follow(self, following: Following) -> str:
        assert self._assessment
        return self._assessment.follow(following)

    def close(self, error: BaseException | None = None) -> None:
        if self._assessment:
            self._assessment.close(error)


class AsyncAssessor(_Assessor):
    _assessment: AsyncAssessment | None = None

    async def begin_for(self, served: object = None) -> None:
        if self._must_begin(served):
            await self.aclose()
            source = self._source(served, partial(_asend, self._streams))
            self._assessment = await self._guard.abegin(self._request.conversation, source).__aenter__()

    async def finish(self, answer: Answer, response_id: str | None) -> Reply:
        assert self._assessment, "begin_for() begins it once anything is served."
        return await self._assessment.finish(answer, response_id)

    async def follow(self, following: Following) -> str:
        assert self._assessment
        return await self._assessment.follow(following)

    async def aclose(self, error: BaseException | None = None) -> None:
        if self._assessment:
            await self._assessment.aclose(error)


def _key(params: Json) -> str:
    client = params.get("client")
    address = params.get("api_base") or params.get("base_url") or getattr(client, "base_url", None)
    return f"{address} {params.get('model')} {account(params, getattr(client, '__dict__', {}).copy())}"


def _send(streams: bool, params: Json, deadline: Deadline) -> Completion:
    if not (streams and (draft := current_draft.get())):
        return _read(litellm.completion(**_attempt(params, deadline)))
    draft.restart()
    chunks = litellm.completion(**_attempt(params, deadline) | _STREAMED)
    return chat.read(chat_stream.assemble([_drafted(chunk, draft, deadline) for chunk in chunks]))


async def _asend(streams: bool, params: Json, deadline: Deadline) -> Completion:
    if not (streams and (draft := current_draft.get())):
        return _read(await litellm.acompletion(**_attempt(params, deadline)))
    draft.restart()
    chunks = await litellm.acompletion(**_attempt(params, deadline) | _STREAMED)
    return chat.read(chat_stream.assemble([_drafted(chunk, draft, deadline) async for chunk in chunks]))


def _drafted(chunk: Any, draft: Draft, deadline: Deadline) -> Json:
    if deadline.over:
        raise TimeoutError
    draft.add(chat_stream.texts(data := data_of(chunk)), data.get("id"))
    return data


def _attempt(params: Json, deadline: Deadline) -> Json:
    if "model" not in params:
        raise UnknownDeploymentError
    attempt = litellm_attempt(params, deadline)
    # LiteLLM writes into both: its notes into the metadata, and `max_retries` into the caller's client.
    if isinstance(params.get("metadata"), dict):
        attempt["metadata"] = dict(params["metadata"])
    if hasattr(params.get("client"), "with_options"):
        attempt["client"] = params["client"].with_options(max_retries=0)
    return attempt


def _read(response: Any) -> Completion:
    return with_litellms_notes(chat.read(response.model_dump(warnings=False)), response)
