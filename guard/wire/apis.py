"""The APIs that are guarded, behind one set of names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from guard.core.answer import Completion
from guard.core.verdict import Reply
from guard.engine.gate import Carries
from guard.wire import (
    chat,
    chat_flow,
    chat_stream,
    messages,
    messages_flow,
    messages_stream,
    responses,
    responses_flow,
    responses_stream,
)
from guard.wire.data import Json, string


@dataclass(frozen=True)
class Api:
    path: str
    conversation: Callable[[Json], list[Json]]
    sample_params: Callable[[Json], Json]
    read: Callable[[Json], Completion]
    write: Callable[[Completion, str], Json]
    apply: Callable[[Json, Sequence[Reply]], Json]

    carries: Callable[[Json], Carries]
    assemble: Callable[[Sequence[Json]], Json]
    write_stream: Callable[[Json, Json], list[Json]]
    annotate: Callable[[Sequence[Json], Sequence[Reply]], list[Json]]
    replay: Callable[[Sequence[Json], Sequence[Reply]], list[Json]]
    redact: Callable[[Sequence[Json]], list[Json]]
    texts: Callable[[Json], dict[int, str]]
    say: Callable[[Sequence[Json], Sequence[Json], str], list[Json]]
    conclude: Callable[[Sequence[Json], Sequence[Json], Sequence[Json], str, Reply], list[Json]]
    event_name: Callable[[Json], str]
    """What the server-sent event with this data is called, if anything."""
    usage_request: Json
    """The parameters that make a stream report its tokens."""
    outgoing: Callable[[Mapping[str, Any]], Json] = dict
    """A request of the guard's own, as this API takes it."""


CHAT = Api(
    path="chat/completions",
    conversation=chat.conversation,
    sample_params=chat.sample_params,
    read=chat.read,
    write=chat.write,
    apply=chat.apply,
    carries=chat_stream.carries,
    assemble=chat_stream.assemble,
    write_stream=chat_stream.write,
    annotate=chat_stream.annotate,
    replay=chat_stream.replay,
    redact=chat_stream.redact,
    texts=chat_stream.texts,
    say=chat_flow.say,
    conclude=chat_flow.conclude,
    event_name=lambda chunk: "",
    usage_request={"stream_options": {"include_usage": True}},
)

RESPONSES = Api(
    path="responses",
    conversation=responses.conversation,
    sample_params=responses.sample_params,
    read=responses.read,
    write=responses.write,
    apply=responses.apply,
    carries=responses_stream.carries,
    assemble=responses_stream.assemble,
    write_stream=responses_stream.write,
    annotate=responses_stream.annotate,
    replay=responses_stream.replay,
    redact=responses_stream.redact,
    texts=responses_stream.texts,
    say=responses_flow.say,
    conclude=responses_flow.conclude,
    event_name=lambda event: string(event.get("type")),
    usage_request={},
)

MESSAGES = Api(
    path="messages",
    conversation=messages.conversation,
    sample_params=messages.sample_params,
    read=messages.read,
    write=messages.write,
    apply=messages.apply,
    carries=messages_stream.carries,
    assemble=messages_stream.assemble,
    write_stream=messages_stream.write,
    annotate=messages_stream.annotate,
    replay=messages_stream.replay,
    redact=messages_stream.redact,
    texts=messages_stream.texts,
    say=messages_flow.say,
    conclude=messages_flow.conclude,
    event_name=lambda event: string(event.get("type")),
    usage_request={},
    outgoing=messages.outgoing,
)


def api_at(url: str, among: Sequence[Api] = (CHAT, RESPONSES)) -> Api | None:
    """The API that a POST to this URL calls. Azure and gateways put a path of their own in front."""
    path = "/" + url.partition("?")[0].strip("/")
    return next((api for api in among if path.endswith(f"/{'v1/' * (api is MESSAGES)}{api.path}")), None)
