"""The Anthropic SDK's clients, guarded: change the import, and each message comes with a verdict.

The SDK's other names, such as its errors and types, can be imported from here too.
"""

from typing import Any

import anthropic as _sdk

from guard import verdict_of
from guard_anthropic._clients import (
    Anthropic,
    AnthropicBedrock,
    AnthropicVertex,
    AsyncAnthropic,
    AsyncAnthropicBedrock,
    AsyncAnthropicVertex,
)

Client = Anthropic
AsyncClient = AsyncAnthropic

__all__ = [
    "Anthropic",
    "AnthropicBedrock",
    "AnthropicVertex",
    "AsyncAnthropic",
    "AsyncAnthropicBedrock",
    "AsyncAnthropicVertex",
    "AsyncClient",
    "Client",
    "verdict_of",
]


def __getattr__(name: str) -> Any:
    # Python asks for this package's private modules by name before it has loaded them.
    if name.startswith("_") and name != "__version__":
        raise AttributeError(f"module 'guard_anthropic' has no attribute {name!r}")
    found = getattr(_sdk, name)
    if isinstance(found, type) and issubclass(found, _sdk._base_client.BaseClient):  # It would pass for guarded.
        raise AttributeError(f"anthropic.{name} is not guarded. Import it from anthropic, or use the proxy.")
    return found
