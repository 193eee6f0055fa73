"""The two APIs that are guarded, behind one set of names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from guard.core.answer import Completion
from guard.core.verdict import Reply
from guard.wire import chat, chat_stream, responses, responses_stream
from guard.wire.data import Json


@dataclass(frozen=True)
class Api:
    path: str
    conversation: Callable[[Json], list[Json]]
    sample_params: Callable[[Json], Json]
    read: Callable[[Json], Completion]
    apply: Callable[[Json, Sequence[Reply]], Json]

    has_token: Callable[[Json], bool]
    finishes: Callable[[Json], bool]
    fails: Callable[[Json], bool]
    assemble: Callable[[Sequence[Json]], Json]
    annotate: Callable[[Sequence[Json], Sequence[Reply]], list[Json]]
    replay: Callable[[Sequence[Json], Sequence[Reply]], list[Json]]
    aborted: Callable[[Sequence[Json]], list[Json]]
    ends_when_finished: bool
    """Nothing follows the finishing event. Otherwise another choice, or the usage, still may."""
    names_events: bool
    """Each server-sent event is named after its data's type."""
    usage_request: Json
    """The parameters that make a stream report its tokens."""


CHAT = Api(
    path="chat/completions",
    conversation=chat.conversation,
    sample_params=dict,
    read=chat.read,
    apply=chat.apply,
    has_token=chat_stream.has_token,
    finishes=chat_stream.finishes,
    fails=chat_stream.fails,
    assemble=chat_stream.assemble,
    annotate=chat_stream.annotate,
    replay=chat_stream.replay,
    aborted=chat_stream.aborted,
    ends_when_finished=False,
    names_events=False,
    usage_request={"stream_options": {"include_usage": True}},
)

RESPONSES = Api(
    path="responses",
    conversation=responses.conversation,
    sample_params=responses.sample_params,
    read=responses.read,
    apply=responses.apply,
    has_token=responses_stream.has_token,
    finishes=responses_stream.finishes,
    fails=responses_stream.fails,
    assemble=responses_stream.assemble,
    annotate=responses_stream.annotate,
    replay=responses_stream.replay,
    aborted=responses_stream.aborted,
    ends_when_finished=True,
    names_events=True,
    usage_request={},
)


def api_at(url: str) -> Api | None:
    """The API that a POST to this URL calls. Azure and gateways put a path of their own in front."""
    path = "/" + url.partition("?")[0].strip("/")
    return next((api for api in (CHAT, RESPONSES) if path.endswith(f"/{api.path}")), None)
