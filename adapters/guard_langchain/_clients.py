"""The SDK clients inside a chat model, which keep their own retries, timeout and headers."""

from typing import Any

from langchain_core.language_models import BaseChatModel

from guard import Deadline
from guard.models.headers import for_a_sample


def for_one_attempt(model: BaseChatModel, deadline: Deadline) -> BaseChatModel:
    """The model with clients that try once and give up at the deadline. They share the originals' connections.

    OpenAI's, Anthropic's and Groq's SDKs have one design, and are recognised by it. Others are left as they are.
    """
    clients = {}
    for name, value in vars(model).items():
        if _is_client(value):
            clients[name] = _once(value, deadline)
        elif hasattr(type(value), "with_raw_response") and _is_client(getattr(value, "_client", None)):
            # One resource of a client, such as `client.chat.completions`.
            clients[name] = type(value)(_once(value._client, deadline))
    if not clients:
        return model
    copy = model.model_copy()
    vars(copy).update(clients)
    return copy


def _is_client(value: object) -> bool:
    return hasattr(type(value), "with_options") and hasattr(value, "_custom_headers")


def _once(client: Any, deadline: Deadline) -> Any:
    own = client.timeout if isinstance(client.timeout, int | float) else float("inf")
    return client.with_options(
        max_retries=0,
        timeout=min(own, deadline.remaining()),
        set_default_headers=for_a_sample(client._custom_headers),
    )
