"""Between LiteLLM's objects and the plain data of the wire code.

A served object is never changed: LiteLLM caches and logs it later, from another task or thread.
"""

from collections.abc import Sequence
from typing import Any

from litellm.types.utils import Choices

from guard import Reply
from guard.wire import chat
from guard.wire.data import FIELD, Json, withholds, without


def data_of(served: Any) -> Json:
    data: Json = served.model_dump(warnings=False)
    return data


def replied(served: Any, body: Json, replies: Sequence[Reply]) -> Any:
    """The response that the caller gets. `body` is the served one's data."""
    if not replies:
        return served
    applied = chat.apply(body, replies)
    response = with_verdicts(served, applied)
    choices = zip(served.choices, body["choices"], applied["choices"], strict=True)
    response.choices = [choice if after is before else Choices(**after) for choice, before, after in choices]
    for name in body.keys() - applied.keys():
        delattr(response, name)
    response._hidden_params = hidden_params(served, replies)
    return response


def with_verdicts(served: Any, data: Json) -> Any:
    if FIELD not in data:
        return served
    copy = served.model_copy()
    setattr(copy, FIELD, data[FIELD])
    return copy


def hidden_params(served: Any, replies: Sequence[Reply]) -> Json:
    """Some providers' raw answer is kept here, and would be pickled with the response."""
    return without(
        served._hidden_params, *(["original_response"] if not replies or any(map(withholds, replies)) else [])
    )
