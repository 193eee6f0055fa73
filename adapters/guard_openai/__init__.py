"""The OpenAI SDK's clients, guarded: change the import, and each answer comes with a verdict.

The SDK's other names, such as its errors and types, can be imported from here too.
"""

from typing import Any

import openai as _sdk

from guard import verdict_of
from guard_openai._clients import AsyncAzureOpenAI, AsyncOpenAI, AzureOpenAI, OpenAI

Client = OpenAI
AsyncClient = AsyncOpenAI

__all__ = ["AsyncAzureOpenAI", "AsyncClient", "AsyncOpenAI", "AzureOpenAI", "Client", "OpenAI", "verdict_of"]

# Under this module's name, these would pass for guarded.
_UNGUARDED = frozenset({"chat", "responses", "beta", "BedrockOpenAI", "AsyncBedrockOpenAI"})


def __getattr__(name: str) -> Any:
    if name in _UNGUARDED:
        raise AttributeError(f"openai.{name} is not guarded. Make a client with guard_openai.OpenAI() and call that.")
    # Python asks for this package's private modules by name before it has loaded them.
    if name.startswith("_") and name != "__version__":
        raise AttributeError(f"module 'guard_openai' has no attribute {name!r}")
    return getattr(_sdk, name)
