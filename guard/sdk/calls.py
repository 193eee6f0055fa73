"""One guarded call of the SDK, from the served response to the parsed result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from httpx2 import Response

from guard.core.answer import Answer, Completion
from guard.core.verdict import Reply
from guard.engine.drivers import Assessment, AsyncAssessment
from guard.sdk import http
from guard.sdk.parsed import carry
from guard.sdk.request import Options, Request
from guard.sdk.streams import AsyncGuardedBody, GuardedBody
from guard.wire import encoding
from guard.wire.data import Json

_Assessment = TypeVar("_Assessment", Assessment, AsyncAssessment)


@dataclass
class _Call(Generic[_Assessment]):
    """It is the request's `post_parser`, and so travels with the request through the SDK's retries."""

    request: Request
    assessment: _Assessment
    streaming: bool = False
    """A stream has taken the assessment over."""

    @property
    def options(self) -> Options:
        return self.request.options.model_copy(update={"post_parser": self})

    def __call__(self, parsed: Any) -> Any:
        # The parser of `.parse()` rebuilds the response from a dump, which has lost the withheld answer.
        parser = self.request.options.post_parser
        return carry(parsed, parser(parsed)) if callable(parser) else parsed

    def __deepcopy__(self, memo: object) -> Self:
        """Some clients copy a request's options whole."""
        return self

    def _may_be_a_body(self, served: Response) -> bool:
        """Some servers answer a request for a stream with a body, and some give a stream the wrong type."""
        return not self.request.streams or "json" in served.headers.get("content-type", "")

    def _streamed(self, served: Response, body: type, base: type) -> Response:
        if not (self.request.streams or "event-stream" in served.headers.get("content-type", "")):
            return served
        response = http.like(served)
        response.stream = http.byte_stream(body, base)(self.request, served, response, self.assessment)
        self.streaming = True
        return response

    def _read(self, body: Json) -> Completion:
        if self.request.queued:  # There is no answer yet, but there is a verdict to say so.
            return Completion((Answer(text=""),))
        return self.request.api.read(body)

    def _replied(self, served: Response, body: Json, replies: Sequence[Reply]) -> Response:
        if not replies:  # There is no answer in it, so the SDK makes of it what it would without the guard.
            return served
        if self.request.turn:
            self.request.turn.answered(body, replies)
        content = encoding.encode_like(served.content, body, self.request.api.apply(body, replies))
        response = http.like(served, content)
        if "content-length" in served.headers:
            response.headers["content-length"] = str(len(content))
        http.record(response, replies)
        return response


class Call(_Call[Assessment]):
    def guard(self, served: Response) -> Response:
        buffered = served.is_closed
        body = encoding.decode(served.read()) if self._may_be_a_body(served) else None
        if body is not None:
            read = self._read(body)
            response = self._replied(served, body, [self.assessment.finish(one, read.id) for one in read.answers])
        else:
            response = self._streamed(served, GuardedBody, http.library_of(served).SyncByteStream)
        if buffered:
            response.read()
        return response


class AsyncCall(_Call[AsyncAssessment]):
    async def guard(self, served: Response) -> Response:
        buffered = served.is_closed
        body = encoding.decode(await served.aread()) if self._may_be_a_body(served) else None
        if body is not None:
            read = self._read(body)
            response = self._replied(served, body, [await self.assessment.finish(one, read.id) for one in read.answers])
        else:
            response = self._streamed(served, AsyncGuardedBody, http.library_of(served).AsyncByteStream)
        if buffered:
            await response.aread()
        return response
