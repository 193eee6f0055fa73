"""The guardrail in LiteLLM's real proxy, loaded from a config file."""

import json
from pathlib import Path

import httpx
import pytest
import yaml
from litellm.proxy import proxy_server

from guard import testing, verdict_of
from tests.adapters import editing as piers
from tests.adapters.editing import EDITED, OTHERS, PARAGRAPH, SERVED, editing, either_edit, either_way, gives_away
from tests.adapters.litellm.support import ABSTENTION, MESSAGES, OTHER_YEARS, POLICY, SAMPLES, until

EXAMPLE = Path(__file__).parents[3] / "examples/litellm-proxy.yaml"
KEY = "sk-proxy-of-the-tests"


@pytest.fixture
def reported(tmp_path, monkeypatch):
    """The verdicts that reach the hook which the config names."""
    (tmp_path / "app_hooks.py").write_text("reported = []\n")
    monkeypatch.syspath_prepend(tmp_path)
    hooks = __import__("app_hooks")
    hooks.reported.clear()
    return hooks.reported


@pytest.fixture
def proxy(provider, loop, reported, tmp_path, monkeypatch):
    """Starts the proxy on the example's config, and gives a function that posts to it."""

    def start(default_on=True, policy=POLICY, plugins=(), **deployment):
        config = yaml.safe_load(EXAMPLE.read_text())
        config["general_settings"] = {"master_key": KEY}
        config["model_list"][0]["litellm_params"] = provider.params | deployment
        own = {"policy": policy, "on_verdict": "app_hooks.reported.append", "default_on": default_on}
        config["guardrails"][0]["litellm_params"] |= own | dict(plugins)
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        loop.run(proxy_server.initialize(config=str(tmp_path / "config.yaml")))
        return lambda path="/v1/chat/completions", **body: loop.run(post(path, body))

    async def post(path, body):
        transport, headers = httpx.ASGITransport(proxy_server.app), {"authorization": f"Bearer {KEY}"}
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost", headers=headers) as client:
            response = await client.post(path, json={"model": "gpt-4o-mini", "messages": MESSAGES} | body)
        assert response.status_code == 200, response.text
        return response

    monkeypatch.setattr(proxy_server, "llm_router", None)
    monkeypatch.setattr("litellm.drop_params", False)  # The proxy sets it for the whole process.
    return start


def read(response):
    """The text, and the body or the last chunk that has a verdict."""
    if "event-stream" not in response.headers["content-type"]:
        return response.json()["choices"][0]["message"]["content"], response.json()
    chunks = [json.loads(line[6:]) for line in response.text.splitlines() if line.startswith("data: {")]
    text = "".join(choice["delta"].get("content") or "" for chunk in chunks for choice in chunk["choices"])
    return text, next((chunk for chunk in reversed(chunks) if "uncertainty" in chunk), {})


@either_way
def test_an_agreed_answer_is_forwarded_with_its_verdict(provider, proxy, stream):
    provider.answers("1887", ["1887"])
    text, body = read(proxy(seed=7)(stream=stream, max_tokens=50, guided_regex="[0-9]+"))
    assert (text, verdict_of(body).action) == ("1887", "forward")
    sample = {"model": "scripted", "messages": MESSAGES, "max_tokens": 50, "guided_regex": "[0-9]+", "temperature": 1}
    assert [request.body for request in provider.samples] == [sample | {"store": False}] * SAMPLES


def test_samples_keep_litellms_own_system_prompt(provider, proxy):
    proxy()(litellm_system_prompt="Be brief.")
    assert provider.samples
    assert {own.body["messages"][0]["content"] for own in provider.requests} == {"Be brief."}


@either_way
@pytest.mark.parametrize("attached", ["everywhere", "to the deployment", "to both", "to the request"])
def test_a_request_is_assessed_once(provider, proxy, reported, stream, attached):
    provider.answers("QQ 1887", [f"QQ {year}" for year in OTHER_YEARS])
    named = {"guardrails": ["uncertainty"]}
    post = proxy(
        attached in {"everywhere", "to both"}, **(named if attached in {"to the deployment", "to both"} else {})
    )
    response = post(stream=stream, **(named if attached == "to the request" else {}))
    assert (read(response)[0], [verdict.withheld for verdict in reported]) == (ABSTENTION, ["QQ 1887"])
    assert len(provider.requests) == 1 + SAMPLES
    assert "QQ" not in response.text


@either_way
def test_a_request_that_it_is_not_attached_to_is_left_alone(provider, proxy, stream):
    assert read(proxy(default_on=False)(stream=stream))[0] == "Paris"
    assert len(provider.requests) == 1


@either_way
def test_the_proxys_cache_keeps_the_providers_answer(provider, proxy, cache, loop, stream):
    provider.answers("1887", OTHER_YEARS)
    post = proxy(guardrails=["uncertainty"], caching=True)
    post(stream=stream, caching=True)
    loop.run(until(lambda: cache))
    assert read(post(stream=stream, caching=True))[0] == ABSTENTION
    assert (len(provider.samples), len(provider.requests)) == (2 * SAMPLES, 2 * SAMPLES + 1)
    assert "reliably" not in str(cache)


def test_a_client_cannot_choose_the_policy(provider, proxy):
    provider.answers("1887", OTHER_YEARS)
    assert read(proxy()(policy="off"))[0] == ABSTENTION


@either_way
def test_another_endpoint_passes_untouched(provider, proxy, reported, stream):
    response = proxy(model="hosted_vllm/scripted")("/v1/messages", max_tokens=50, stream=stream)
    assert ("Pari" in response.text, reported) == (True, [])


@either_way
@either_edit
def test_a_doubtful_sentence_is_marked_or_removed(provider, proxy, edit, stream):
    provider.answers(SERVED, OTHERS)
    response = proxy(policy=editing(edit))(messages=piers.ASKED, stream=stream)
    assert (read(response)[0], gives_away(response.text)) == (EDITED[edit], edit == "mark")


@either_way
def test_a_tool_result_is_the_context(provider, proxy, stream):
    provider.answers(PARAGRAPH, [PARAGRAPH])
    _, body = read(proxy()(messages=piers.AFTER_A_TOOL, stream=stream))
    assert verdict_of(body).spans[0].support is not None


@either_way
def test_a_scripted_outcome_needs_no_provider(provider, proxy, stream):
    post = proxy()
    with testing.forward("In 1887."):
        assert read(post(stream=stream))[0] == "In 1887."
    with testing.abstain():
        assert read(post(stream=stream))[0] == ABSTENTION
    assert not provider.requests


def test_the_config_names_checks_and_a_judge(provider, proxy, tmp_path):
    (tmp_path / "app_plugins.py").write_text(
        "from guard import ClaimScore, Entailment\n"
        "def agreeing(pairs, meter): return [Entailment(1.0, 0.0)] * len(pairs)\n"
        "def disputing(claims, evidence): return [ClaimScore(claim, 'disputed', 0.0) for claim in claims]\n"
    )
    provider.answers("1887", ["1887"])
    post = proxy(plugins={"guard_checks": ["app_plugins.disputing"], "judge": "app_plugins.agreeing"})
    assert read(post())[0] == ABSTENTION
    assert not [request for request in provider.requests if {"guard_checks", "judge"} & request.body.keys()]
