"""A sample's request, and reading its reply, streamed or not."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from guard.core.answer import Completion
from guard.engine.gate import Carries
from guard.models.drafts import current_draft
from guard.models.headers import is_cache_hit
from guard.wire import encoding, sse
from guard.wire.apis import Api
from guard.wire.data import Json, string
from guard.wire.errors import BrokenReplyError, ReportedError


def sample_body(api: Api, params: Mapping[str, Any], streams: bool) -> Json:
    """A streamed call's samples are streamed too: a provider stops writing when the reader of a stream leaves."""
    body = {**api.outgoing(params), **({"stream": True} if streams else {})}
    if "cache" in body:  # LiteLLM's proxy takes its cache controls in the body.
        body["cache"] = {"no-cache": True, "no-store": True}
    return body


class SampleReader:
    """Feed it the reply's bytes inside a `with`, and then ask for the completion."""

    def __init__(self, api: Api, headers: Mapping[str, str] = {}) -> None:
        self._api, self._headers, self._draft = api, headers, current_draft.get()
        if self._draft:
            self._draft.restart()
        self._decoder = sse.Decoder()
        self._received = bytearray()
        self._chunks: list[Json] = []
        self._finished = False
        self._done = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        # A stream is read past its end only so that its connection can be used again.
        return self._done and isinstance(error, Exception)

    def feed(self, piece: bytes) -> None:
        if not self._chunks:
            self._received += piece
        for event in self._decoder.feed(piece):
            carries = self._api.carries(event.json or {})
            if event.malformed:
                raise BrokenReplyError
            if Carries.ERROR in carries:
                raise ReportedError(event.json or {}, self._headers, self._chunks)
            if event.json:
                self._chunks.append(event.json)
                if self._draft:
                    self._draft.add(self._api.texts(event.json), string(event.json.get("id")))
            self._finished |= Carries.FINISH in carries
            self._done |= event.done or Carries.END in carries

    def completion(self) -> Completion:
        # Half an answer that passed for a whole one would be false evidence.
        if self._chunks and not (self._done or self._finished):
            raise BrokenReplyError
        body = self._api.assemble(self._chunks) if self._chunks else encoding.decode(bytes(self._received))
        if body is not None and Carries.ERROR in self._api.carries(body):
            raise ReportedError(body, self._headers)
        if body is None or not (completion := self._api.read(body)).answers:
            raise BrokenReplyError
        return replace(completion, cached=is_cache_hit(self._headers))
