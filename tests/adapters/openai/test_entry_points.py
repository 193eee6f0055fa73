"""Every way to an answer leads through the guard, and every other way leads past it."""

import asyncio
import inspect
import json
import re
import runpy
from contextlib import AsyncExitStack
from pathlib import Path

import httpx
import httpx2
import openai
import pytest

import guard_openai
from guard import InputError, PolicyError, verdict_of
from tests.adapters.openai.support import ABSTENTION, CHAT, RESPONSE, SAMPLES, agree, connect, dispute, policy
from tests.provider import Raw


async def done(result):
    return await result if inspect.isawaitable(result) else result


async def entered(stack, manager):
    if hasattr(manager, "__aenter__"):
        return await stack.enter_async_context(manager)
    return stack.enter_context(manager)


async def last(stream):
    return ([item async for item in stream] if hasattr(stream, "__aiter__") else list(stream))[-1]


async def through(way, resource, params):
    """The object that has the verdict, from a blocking or an asyncio client."""
    async with AsyncExitStack() as stack:
        if way == "stream()":
            stream = await entered(stack, resource.stream(**params))
            return await done((getattr(stream, "get_final_completion", None) or stream.get_final_response)())
        *wrapper, method = way.removesuffix("(stream)").split(".")
        streams = {"stream": True} if way.endswith("(stream)") else {}
        result = getattr(getattr(resource, *wrapper) if wrapper else resource, method)(**params, **streams)
        result = await (entered(stack, result) if wrapper == ["with_streaming_response"] else done(result))
        result = await done(result.parse()) if wrapper else result
        return await last(result) if streams else result


WAYS = [
    "create",
    "create(stream)",
    "parse",
    "stream()",
    "with_raw_response.create",
    "with_raw_response.create(stream)",
    "with_raw_response.parse",
    "with_streaming_response.create",
    "with_streaming_response.create(stream)",
]


@pytest.mark.parametrize("kind", [guard_openai.OpenAI, guard_openai.AsyncOpenAI])
@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize("way", WAYS)
def test_every_way_in_withholds_and_keeps_the_answer_in_process(provider, kind, api, way):
    async def call():
        client = connect(provider, kind).with_options(timeout=30)
        result = await through(
            way, *((client.chat.completions, CHAT) if api == "chat" else (client.responses, RESPONSE))
        )
        await done(client.close())
        return result

    dispute(provider)
    result = asyncio.run(call())
    verdict = verdict_of(result)
    assert (verdict.action, verdict.withheld) == ("abstain", "1887")
    assert "1902" in [meaning.text for meaning in verdict.meanings]
    assert '"1887"' not in result.model_dump_json(warnings=False)
    assert '"1902"' not in json.dumps(result.model_dump(warnings=False))
    assert len(provider.requests) == 1 + SAMPLES


@pytest.mark.parametrize("name", ["AzureOpenAI", "AsyncAzureOpenAI"])
@pytest.mark.parametrize("deployment", [None, "blue"])
def test_azure_samples_go_to_the_callers_deployment(provider, name, deployment):
    async def call():
        client = getattr(guard_openai, name)(
            azure_endpoint=provider.url.removesuffix("/v1"),
            azure_deployment=deployment,
            api_key="azure-key",
            api_version="2025-01-01",
            policy=policy(),
        ).with_options(timeout=30)
        assert isinstance(client, getattr(openai, name))
        completion = await done(client.chat.completions.create(**CHAT))
        await done(client.close())
        return completion

    dispute(provider)
    assert asyncio.run(call()).choices[0].message.content == ABSTENTION
    path = f"/openai/deployments/{deployment or 'scripted'}/chat/completions?api-version=2025-01-01"
    assert [(sent.path, sent.headers["api-key"]) for sent in provider.requests] == [(path, "azure-key")] * (1 + SAMPLES)


def test_the_module_stands_in_for_the_sdk():
    from guard_openai import RateLimitError, types

    assert (RateLimitError, types) == (openai.RateLimitError, openai.types)
    assert issubclass(guard_openai.OpenAI, openai.OpenAI)
    assert issubclass(guard_openai.AsyncOpenAI, openai.AsyncOpenAI)
    assert guard_openai.Client is guard_openai.OpenAI
    with pytest.raises(AttributeError, match="is not guarded"):
        guard_openai.chat  # noqa: B018


def test_other_endpoints_pass_untouched(provider, client, verdicts):
    body = {"object": "list", "model": "m", "data": [{"object": "embedding", "index": 0, "embedding": [0.5]}]}
    provider.script = lambda request: Raw(body)
    assert client.embeddings.with_raw_response.create(model="m", input="x").content == json.dumps(body).encode()
    client.chat.completions.update("chatcmpl-1", metadata={})
    client.responses.retrieve("resp_1")
    assert (len(provider.requests), verdicts) == (3, [])


@pytest.mark.parametrize("library", [httpx2, httpx])
@pytest.mark.parametrize("stream", [False, True])
def test_a_shared_http_client_carries_the_samples_and_stays_unguarded(provider, library, stream):
    dispute(provider)
    with library.Client(headers={"x-team": "blue"}) as shared:
        result = connect(provider, http_client=shared).chat.completions.create(**CHAT, stream=stream)
        assert verdict_of(list(result)[-1] if stream else result).action == "abstain"
        bare = openai.OpenAI(base_url=provider.url, api_key="k", http_client=shared).chat.completions.create(**CHAT)
    assert bare.choices[0].message.content == "1887"
    assert [request.headers["x-team"] for request in provider.requests] == ["blue"] * (2 + SAMPLES)


def test_with_options_changes_the_policy_of_the_copy_alone(provider, client, verdicts):
    dispute(provider)
    observed = client.with_options(policy=policy("observe")).copy(timeout=30).chat.completions.create(**CHAT)
    assert observed.choices[0].message.content == "1887"
    assert client.chat.completions.create(**CHAT).choices[0].message.content == ABSTENTION
    assert [(verdict.action, verdict.would) for verdict in verdicts] == [("forward", "abstain"), ("abstain", None)]


def test_with_options_changes_the_hook_and_keeps_the_policy(provider, client, verdicts):
    agree(provider)
    others = []
    client.with_options(on_verdict=others.append).chat.completions.create(**CHAT)
    assert ([verdict.samples_used for verdict in others], verdicts) == ([SAMPLES], [])


@pytest.mark.parametrize(
    ("options", "params"),
    [
        ({"policy": "off"}, {}),
        ({"default_headers": {"X-Guard-Policy": "off"}}, {}),
        ({}, {"extra_headers": {"X-Guard-Policy": "off"}}),
    ],
)
def test_a_call_can_skip_the_guard(provider, client, options, params):
    dispute(provider)
    completion = client.with_options(**options).chat.completions.create(**CHAT, **params)
    assert completion.choices[0].message.content == "1887"
    assert ["x-guard-policy" in request.headers for request in provider.requests] == [False]
    with pytest.raises(InputError, match="no verdict"):
        verdict_of(completion)


def test_a_header_names_a_preset_and_is_not_sent(provider, client, verdicts):
    dispute(provider)
    client.chat.completions.create(**CHAT, extra_headers={"x-guard-policy": "observe"})
    assert [verdict.would for verdict in verdicts] == ["abstain"]
    assert not [name for request in provider.requests for name in request.headers if "guard" in name]


def test_a_header_cannot_name_a_file(provider, client, tmp_path):
    (tmp_path / "lax.yaml").write_text("extends: observe")
    with pytest.raises(PolicyError, match="must be one of balanced, documents, observe"):
        client.chat.completions.create(**CHAT, extra_headers={"x-guard-policy": str(tmp_path / "lax.yaml")})
    assert not provider.requests


def test_the_example_runs(provider, monkeypatch, capsys):
    provider.script = lambda request: "Varn"
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    monkeypatch.setattr("sys.argv", ["openai_client.py"])
    runpy.run_path(str(Path(__file__).parents[3] / "examples/openai_client.py"))
    assert re.fullmatch(r"Varn\nforward: .+\n\nVarn\nwould forward: .+\n", capsys.readouterr().out)
