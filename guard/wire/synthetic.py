"""Replies that no server wrote, as a server would have: an embedded model's, and those of `guard.testing`."""

from typing import NamedTuple

from guard.core.answer import Completion
from guard.engine.script import scripted_answer
from guard.wire import encoding, sse
from guard.wire.apis import MESSAGES, Api
from guard.wire.data import Json, integer, string


class SyntheticReply(NamedTuple):
    content: bytes
    content_type: str


def synthetic_reply(api: Api, params: Json, completion: Completion) -> SyntheticReply:
    """The reply to a request with these parameters."""
    body = api.write(completion, string(params.get("model")))
    if not params.get("stream"):
        return SyntheticReply(encoding.encode(body), "application/json")
    events = [sse.write(chunk, api.event_name(chunk)) for chunk in api.write_stream(body, params)]
    return SyntheticReply(b"".join(events) + (b"" if api is MESSAGES else b"data: [DONE]\n\n"), "text/event-stream")


def scripted_completion(params: Json) -> Completion | None:
    """What to serve in place of making the caller's own call, if anything."""
    answer = scripted_answer()
    return None if answer is None else Completion((answer,) * max(1, integer(params.get("n"))))


def scripted_reply(api: Api, params: Json) -> SyntheticReply | None:
    completion = scripted_completion(params)
    return None if completion is None else synthetic_reply(api, params, completion)
