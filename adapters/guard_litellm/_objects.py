"""Between LiteLLM's objects and the plain data of the wire code.

A served object is never changed: LiteLLM caches and logs it later, from another task or thread.
"""

from collections.abc import Sequence
from typing import Any

from litellm.types.utils import Choices, ModelResponseStream

from guard import Reply
from guard.wire import chat, chat_stream
from guard.wire.data import FIELD, Json, withholds, without


def data_of(served: Any) -> Json:
    data: Json = served.model_dump(warnings=False)
    return data


def replied(served: Any, body: Json, replies: Sequence[Reply]) -> Any:
    """The response that the caller gets. `body` is the served one's data."""
    if not replies:
        return served
    applied = chat.apply(body, replies)
    response = _with_verdicts(served, applied)
    choices = zip(served.choices, body["choices"], applied["choices"], strict=True)
    response.choices = [choice if after is before else Choices(**after) for choice, before, after in choices]
    for name in body.keys() - applied.keys():
        delattr(response, name)
    response._hidden_params = _hidden_params(served, replies)
    return response


class Tape:
    """A served stream: what may go out of each chunk now, and what is left once the verdicts are in."""

    def __init__(self) -> None:
        self.started = False
        """A token has arrived."""
        self._served: list[Any] = []
        self._chunks: list[Json] = []
        self._kept: list[Json] = []

    def passes(self, served: Any, holds: bool) -> bool:
        """Record a chunk, and say whether it goes out at once."""
        chunk = data_of(served)
        self._served.append(served)
        self._chunks.append(chunk)
        has_token = chat_stream.has_token(chunk)
        self.started |= has_token
        # A stream that is not held keeps back only its end, since the verdict goes there.
        if holds or chat_stream.finishes(chunk) or (self._kept and not has_token):
            self._kept.append(chunk)
            return False
        return True

    @property
    def body(self) -> Json:
        return chat_stream.assemble(self._chunks)

    def rest(self, replies: Sequence[Reply], holds: bool) -> list[Any]:
        if not replies:
            played = self._kept
        elif holds:
            played = chat_stream.replay(self._kept, replies)
        else:
            ending = self._kept or [without(self._chunks[-1], "usage") | {"choices": [{"index": 0, "delta": {}}]}]
            played = chat_stream.annotate(ending, replies)
        # The wire code keeps a chunk's list of choices unless it rewrites the chunk.
        origins = {id(chunk["choices"]): served for chunk, served in zip(self._chunks, self._served, strict=True)}
        return [_with_verdicts(origins.get(id(each["choices"])) or self._built(each, replies), each) for each in played]

    def _built(self, chunk: Json, replies: Sequence[Reply]) -> Any:
        built = ModelResponseStream(**without(chunk, FIELD))
        built._hidden_params = _hidden_params(self._served[-1], replies)
        return built


def _with_verdicts(served: Any, data: Json) -> Any:
    if FIELD not in data:
        return served
    copy = served.model_copy()
    setattr(copy, FIELD, data[FIELD])
    return copy


def _hidden_params(served: Any, replies: Sequence[Reply]) -> Json:
    """Some providers' raw answer is kept here, and would be pickled with the response."""
    return without(served._hidden_params, *(["original_response"] if any(map(withholds, replies)) else []))
