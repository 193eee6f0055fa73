"""Ways in which a provider could make a guess look certain, or leave it unchecked."""

import time

import litellm
import pytest
import structlog
from langchain_anthropic import ChatAnthropic
from langchain_aws import ChatBedrockConverse
from langchain_openai import ChatOpenAI

import guard_litellm
from guard import Guard, Source, verdict_of
from guard_langchain import GuardedChatModel
from tests.adapters.entry_points import EntryPoints
from tests.adapters.openai.responses_api import every_api, response_of
from tests.provider import Fail, Raw, Say, chunks_of, event
from tests.providers.support import CHAT, MESSAGES, QUESTION, client, guesses
from tests.proxy.support import post

CACHING = {"X-OpenRouter-Cache": "true"}


class TestOpenRoutersCache:
    @pytest.fixture(autouse=True)
    def caching(self, provider):
        """A preset has turned it on. Each hit has a new id."""
        years = guesses()
        provider.script = every_api(
            lambda own: next(years) if own.headers.get("x-openrouter-cache") == "false" else "1887"
        )

    @pytest.mark.parametrize(
        "name", ["openai_chat", "openai_responses", "anthropic", "litellm", "langchain", "proxy_chat"]
    )
    def test_samples_turn_it_off(self, provider, loop, name):
        assert getattr(EntryPoints(provider, loop, QUESTION), name)().verdict.action == "abstain"

    def test_the_callers_header_stays_on_its_own_call(self, provider):
        reply = client(provider, default_headers=CACHING).chat.completions.create(**CHAT)
        assert verdict_of(reply).action == "abstain"
        assert [own.headers["x-openrouter-cache"] for own in provider.requests if not own.is_sample] == ["true"]

    def test_so_does_one_that_is_given_to_a_langchain_call(self, provider):
        model = GuardedChatModel(ChatOpenAI(model="scripted", base_url=provider.url, api_key="sk-test"))
        assert verdict_of(model.invoke(QUESTION, extra_headers=CACHING)).action == "abstain"

    @pytest.mark.parametrize("name", ["openai_chat", "litellm", "proxy_chat"])
    def test_a_hit_is_no_sample(self, provider, loop, name):
        provider.script = lambda own: Raw(provider.completion(["1887"]), {"X-OpenRouter-Cache-Status": "HIT"})
        verdict = getattr(EntryPoints(provider, loop, QUESTION), name)().verdict
        assert (verdict.confidence, "from a cache" in verdict.reason) == (None, True)


class TestVllm:
    @pytest.fixture(autouse=True)
    def greedy_by_default(self, provider):
        years = guesses()
        provider.script = lambda own: "1887" if own.body.get("top_k", 1) == 1 or not own.is_sample else next(years)

    @pytest.mark.parametrize(("given", "sent"), [(-1, -1), (0, 0), (1, 40), (20, 40), (100, 100)])
    def test_the_callers_top_k_stays_wide(self, provider, given, sent):
        reply = client(provider).chat.completions.create(**CHAT, extra_body={"top_k": given})
        assert verdict_of(reply).action == "abstain"
        assert {sample.body["top_k"] for sample in provider.samples} == {sent}

    def test_a_policy_can_send_one(self, provider):
        policy = {"extends": "balanced", "sampling": {"params": {"top_k": -1}}}
        assert verdict_of(client(provider, policy=policy).chat.completions.create(**CHAT)).action == "abstain"

    def test_a_request_id_that_becomes_the_responses_is_not_repeated(self, provider, start):
        def script(own):
            body = provider.completion(["1887"])
            return Raw(body | {"id": own.headers.get("x-request-id", body["id"])})

        provider.script = script
        assert post(start(), headers={"x-request-id": "one"}).headers["x-guard-status"] == "ok"

    def test_a_server_that_is_named_as_vllm_needs_none(self, provider):
        assert Guard().ask(QUESTION, **provider.params | {"model": "hosted_vllm/own"}).verdict.action == "abstain"

    @pytest.mark.parametrize(("varies", "warnings"), [(False, 1), (True, 0)])
    def test_long_samples_that_never_differ_are_warned_of_once(self, provider, varies, warnings):
        years, guard = guesses(), Guard()
        text = "The town grew around its harbour, and has kept the old customs house in good repair ever since. " * 3
        with structlog.testing.capture_logs() as logs:
            for town in ("Varn", "Oslo", "Riga", "Bern", "Graz"):
                provider.script = lambda own, town=town: f"{town}. {text} {next(years) * (varies and town == 'Varn')}"
                guard.ask(f"Tell me the history of {town}.", **provider.params)
        assert sum(own["event"] == "samples_identical" for own in logs) == warnings


@pytest.mark.parametrize(
    ("params", "hosted"),
    [
        ({"tools": [{"type": "shell"}]}, False),
        ({"tools": [{"type": "shell", "environment": {"type": "local"}}]}, False),
        ({"tools": [{"type": "shell", "environment": {"type": "container_auto"}}]}, True),
        ({"tools": [{"type": "tool_search", "execution": "client"}]}, False),
        ({"tools": [{"type": "tool_search"}]}, True),
        ({"tools": [{"type": "memory_20250818", "name": "memory"}]}, False),
        ({"tools": [{"type": "browser_toolset_20260801"}, {"toolSpec": {"name": "own"}}]}, False),
        ({"tools": [{"type": "web_fetch_20250910", "name": "web_fetch"}]}, True),
        ({"tools": [{"googleSearch": {}}]}, True),
        ({"model": "openai/gpt-5:online"}, True),
        ({"model": "gpt-4o-mini-search-preview"}, True),
        ({"model": "perplexity/sonar-pro"}, True),
        ({"model": "acme/compound-interest-tutor"}, False),
        ({"plugins": [{"id": "web"}]}, True),
        ({"plugins": [{"id": "web", "enabled": False}, {"id": "response-healing"}]}, False),
        ({"data_sources": [{"type": "azure_search"}]}, True),
        ({"search_parameters": {"mode": "off"}}, False),
        ({"web_search_options": {}}, True),
    ],
)
def test_only_a_request_with_the_providers_own_tools_is_not_repeated(provider, params, hosted):
    provider.answers("1887", guesses())
    verdict = verdict_of(client(provider).chat.completions.create(**CHAT, extra_body=params))
    assert (verdict.action, len(provider.requests) == 1) == ("forward" if hosted else "abstain", hosted)
    assert Source("key", {"extra_body": params}, print).runs_provider_tools == hosted


@pytest.mark.parametrize(
    ("call", "is_the_apps"),
    [
        ({"type": "shell_call", "action": {"commands": ["ls"]}}, True),
        ({"type": "shell_call", "action": {"commands": ["ls"]}, "environment": {"type": "container_reference"}}, False),
        ({"type": "tool_search_call", "execution": "client", "arguments": {"query": "ls"}}, True),
        ({"type": "tool_search_call", "execution": "server", "arguments": {"query": "ls"}}, False),
    ],
)
def test_a_call_is_judged_if_the_app_must_run_it(provider, call, is_the_apps):
    body = response_of("Done.")
    provider.script = lambda own: Raw({**body, "output": [{"id": "c", "call_id": "c", **call}, *body["output"]]})
    policy = {"sampling": {"max_samples": 0}, "rules": [{"when": {"tool": "*_call"}, "then": "abstain"}]}
    reply = client(provider, policy=policy).responses.create(model="scripted", input="List the files.")
    assert (verdict_of(reply).action == "abstain") == is_the_apps


@pytest.mark.parametrize(("tools", "policy", "action", "repeated"), [
    ([{"type": "web_search"}], "balanced", "forward", False),
    ([{"type": "web_search"}], "strict", "abstain", False),
    ([{"type": "function", "name": "own"}], "balanced", "abstain", True),
])  # fmt: skip
def test_a_stored_prompt_is_repeated_only_if_its_response_shows_no_such_tool(provider, tools, policy, action, repeated):
    years = guesses()
    provider.script = lambda own: Raw(response_of(next(years)) | {"tools": tools})
    reply = client(provider, policy=policy).responses.create(prompt={"id": "pmpt_1"}, input=QUESTION)
    assert (verdict_of(reply).action, len(provider.requests) > 1) == (action, repeated)


def test_the_guards_own_question_runs_no_search(provider):
    provider.answers("1887", ["no"])
    policy = {"extends": "balanced", "sampling": {"max_samples": 0}, "verifier": {"when": "always"}}
    client(provider, policy=policy).chat.completions.create(
        model="own:online", messages=MESSAGES, extra_body={"plugins": [{"id": "web"}]}
    )
    assert [(own.body["model"], "plugins" in own.body) for own in provider.requests] == [
        ("own:online", True),
        ("own", False),
    ]


@pytest.mark.parametrize("name", ["openai_chat", "litellm", "langchain", "proxy_chat", "anthropic"])
@pytest.mark.parametrize("ending", ["model_length", "model_context_window_exceeded", "error", "content_filter", "odd"])
def test_a_sample_that_did_not_end_well_is_no_agreement(provider, loop, name, ending):
    provider.script = every_api(lambda own: Say("1887", ending if own.is_sample else "stop"))
    verdict = getattr(EntryPoints(provider, loop, QUESTION), name)().verdict
    assert (verdict.status, verdict.confidence) == ("unassessed", None)


@pytest.mark.parametrize("ending", ["STOP", "end_turn", "eos", "stop_sequence", None])
def test_the_good_endings(provider, ending):
    provider.answers("1887", [Say("1887", ending)])
    assert verdict_of(client(provider).chat.completions.create(**CHAT)).status == "ok"


def test_samples_keep_litellms_global_headers(provider, monkeypatch):
    monkeypatch.setattr(litellm, "headers", {"X-Team": "search"})
    guard_litellm.completion(**provider.params, messages=MESSAGES)
    assert {own.headers.get("x-team") for own in provider.requests} == {"search"}
    assert provider.samples


def test_chat_samples_are_not_stored_unless_the_server_refuses_to_be_told(provider):
    provider.answers("1887", ["1887"])
    client(provider).chat.completions.create(**CHAT)
    assert {own.body.get("store") for own in provider.samples} == {False}
    assert [own.body for own in provider.requests if not own.is_sample] == [CHAT]
    provider.script = lambda own: Fail(400, "Extra inputs are not permitted") if "store" in own.body else "1887"
    assert verdict_of(client(provider).chat.completions.create(**CHAT)).status == "ok"


@pytest.mark.parametrize(("numbers", "status"), [([7, 8, 9], "ok"), ([7, 7, 7], "unassessed")])
def test_two_of_ollamas_replies_may_share_an_id_by_chance(provider, numbers, status):
    ids = iter(numbers * 9)
    provider.script = lambda own: Raw(
        provider.completion(["1887"]) | {"id": f"chatcmpl-{next(ids) if own.is_sample else 7}"}
    )
    policy = {"extends": "balanced", "sampling": {"max_samples": 3, "early_stop": False}}
    assert verdict_of(client(provider, policy=policy).chat.completions.create(**CHAT)).status == status


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("stop", "Unsupported parameter: 'stop' is not supported with this model."),
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    ],
)
def test_a_panelist_that_refuses_a_parameter_still_answers(provider, name, message):
    def script(own):
        if own.body["model"] == "scripted":
            return "1887"
        return Fail(400, message) if name in own.body else "1887" if "stop" in own.body else "1887\nQ: And Oslo? 1040"

    provider.script = script
    policy = {"extends": "balanced", "sampling": {"panel": ["openai/other"]}}
    verdict = verdict_of(client(provider, policy=policy).chat.completions.create(**CHAT, stop=["\nQ:"], max_tokens=50))
    assert (verdict.status, verdict.signals["panel_agreement"]) == ("ok", 1)
    assert all(50 in own.body.values() for own in provider.requests)


def test_langchain_samples_that_end_twice_are_whole(provider):
    def script(own):
        chunks = list(chunks_of(provider.completion([next(years) if own.is_sample else "1887"])))
        return Raw([*map(event, [*chunks, chunks[-1]]), b"data: [DONE]\n\n"])

    years, provider.script = guesses(), script
    bare = ChatOpenAI(model="scripted", base_url=provider.url, api_key="sk-test")
    *_, last = GuardedChatModel(bare, policy={"extends": "balanced", "stream": "sentences"}).stream(QUESTION)
    assert verdict_of(last).action == "abstain"


def test_chat_anthropics_samples_wait_for_its_cache_and_an_abstention_ends_in_its_words(provider):
    def slowly(own):
        time.sleep(0 if own.is_sample else 1)
        order.append(own.is_sample)
        return next(years) if own.is_sample else "1887"

    years, order, provider.script = guesses(), [], every_api(slowly)
    model = ChatAnthropic(model="claude-scripted", base_url=provider.url.removesuffix("/v1"), api_key="sk-test")
    marked = [{"type": "text", "text": QUESTION, "cache_control": {"type": "ephemeral"}}]
    reply = GuardedChatModel(model).invoke([{"role": "user", "content": marked}])
    assert (order[0], verdict_of(reply).action, reply.response_metadata["stop_reason"]) == (
        False,
        "abstain",
        "end_turn",
    )


def test_chat_anthropic_is_sent_the_probe(provider):
    provider.script = every_api(lambda own: "It is 45.")
    model = ChatAnthropic(model="claude-scripted", base_url=provider.url.removesuffix("/v1"), api_key="sk-test")
    GuardedChatModel(model).invoke("How much does it cost?")
    probes = [own for own in provider.requests if own.body["messages"][-1]["content"] != "How much does it cost?"]
    assert probes
    assert all(isinstance(own.body["max_tokens"], int) for own in probes)
    assert all("no-cache" in own.headers["cache-control"] for own in probes)


def test_bedrock_converse_that_refuses_a_temperature_is_sampled_without_it_or_a_narrow_top_k(provider):
    years = guesses()

    def converse(own):
        if "temperature" in own.body.get("inferenceConfig", {}):
            refusal = {"message": "`temperature` is deprecated for this model."}
            return Raw(refusal, {"x-amzn-errortype": "ValidationException"}, 400)
        text = "1887" if own.body["additionalModelRequestFields"].get("top_k") == 1 else next(years)
        usage = {"inputTokens": 7, "outputTokens": 3, "totalTokens": 10}
        message = {"role": "assistant", "content": [{"text": text}]}
        return Raw(
            {"output": {"message": message}, "stopReason": "end_turn", "usage": usage, "metrics": {"latencyMs": 1}}
        )

    provider.script = converse
    model = ChatBedrockConverse(
        model="anthropic.scripted",
        base_url=provider.url,
        region_name="eu-west-1",
        aws_access_key_id="id",
        aws_secret_access_key="secret",
        additional_model_request_fields={"top_k": 1, "own": True},
    )
    verdict = verdict_of(GuardedChatModel(model).invoke(QUESTION))
    assert (verdict.status, verdict.action) == ("ok", "abstain")
