"""LiteLLM refuses to download from loopback, so its attempts are watched for instead of their arrival."""

from contextlib import suppress

import litellm
import pytest
from litellm.litellm_core_utils import token_counter
from litellm.litellm_core_utils.prompt_templates import image_handling

from guard import Guard, InputError
from guard.core.images import image_part
from tests.provider import Fail

PASSING = "openai azure openrouter mistral custom_openai huggingface databricks hosted_vllm groq azure_ai"


@pytest.fixture
def downloads(monkeypatch):
    attempts = []

    def refuse(client, url, *args, **kwargs):
        attempts.append(url)
        raise ConnectionError

    for module, name in [(image_handling, "safe_get"), (image_handling, "async_safe_get"), (token_counter, "safe_get")]:
        monkeypatch.setattr(module, name, refuse)
    return attempts


def showing(url):
    return [{"role": "user", "content": [{"type": "text", "text": "What colour is it?"}, image_part(url, "high")]}]


@pytest.mark.parametrize(
    "model", ["ollama/llava", "anthropic/claude-haiku-4-5", "azure_ai/claude-haiku-4-5", "gemini/gemini-2.5-flash"]
)
def test_where_litellm_would_download_the_guard_does_not_call_it(provider, downloads, model):
    messages, connection = showing(f"{provider.url}/a.png"), {"api_base": provider.url, "api_key": "k"}
    with pytest.raises(InputError, match="never fetches"):
        Guard().ask(messages, model=model, **connection)
    policy = {"extends": "balanced", "sampling": {"panel": [{"model": model, "api_base": provider.url}]}}
    verdict = Guard(policy).ask(messages, **provider.params).verdict
    assert (verdict.status, downloads) == ("degraded", [])
    assert "never fetches" in verdict.reason
    with suppress(Exception):
        litellm.completion(model=model, messages=messages, **connection)
    assert downloads


@pytest.mark.parametrize(
    ("model", "scheme"),
    [*((f"{name}/seeing", "http") for name in PASSING.split()), ("anthropic/claude-haiku-4-5", "https")],
)
def test_elsewhere_the_link_goes_to_the_provider(provider, downloads, model, scheme):
    link = f"{provider.url}/a.png".replace("http", scheme)
    provider.script = lambda request: Fail(400)
    with pytest.raises(litellm.BadRequestError):
        Guard("single-call").ask(showing(link), model=model, api_base=provider.url, api_key="k")
    assert link in str(provider.requests[0].body)
    assert not downloads
