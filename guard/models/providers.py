"""What a model's name and address say of its provider."""

import os
from typing import Any
from urllib.parse import urlsplit

from guard.models.source import Source


def provider_of(model: str) -> str:
    """The part of a LiteLLM name before the slash. OpenAI's and Anthropic's models may go without one."""
    if "/" in model:
        return model.partition("/")[0]
    return "openai" if model.startswith(("gpt-", "o1", "o3", "o4")) else "anthropic" if "claude" in model else model


def honours_n(source: Source[Any]) -> bool:
    """The request goes to Chat Completions at OpenAI or Azure itself, and not at a server that imitates them."""
    if not source.model or "messages" not in source.params or source.params.get("custom_llm_provider"):
        return False
    address = source.connection.get("api_base") or os.getenv("OPENAI_BASE_URL") or os.getenv("OPENAI_API_BASE")
    at_openai = not address or urlsplit(str(address)).hostname == "api.openai.com"
    return provider_of(source.model) == "azure" or (provider_of(source.model) == "openai" and at_openai)
