"""The answer of `guard.testing`, which LiteLLM serves as a mock response of its own."""

from collections.abc import Mapping
from typing import Any

from litellm import ModelResponse

from guard.wire import chat
from guard.wire.data import Json, string
from guard.wire.synthetic import scripted_completion


def mock_params(params: Mapping[str, Any]) -> Json:
    """What to add to the parameters of the caller's own call: nothing, outside a test."""
    completion = scripted_completion(dict(params))
    if completion is None:
        return {}
    response = ModelResponse(**chat.write(completion, string(params.get("model"))))
    # A cached response would be served in its place, and this one would be served to later calls.
    return {"mock_response": response, "cache": {"no-cache": True, "no-store": True}}
