import asyncio

import pytest
from langchain_openai import ChatOpenAI

import guard_litellm
import guard_openai
from guard import Guard, InputError, verdict_of
from guard_langchain import GuardedChatModel
from tests.provider import Fail, Provider

QUESTION = "When did the Varn mill open?"
MESSAGES = [{"role": "user", "content": QUESTION}]


def with_panel(*panel, **sampling):
    return {"extends": "balanced", "sampling": {"panel": list(panel), "retries": 0, **sampling}}


@pytest.fixture
def other():
    server = Provider()
    yield server
    server.close()


def by_model(provider, **answers):
    provider.script = lambda request: answers[request.body["model"]]


def test_a_panel_sees_the_model_that_is_wrong_every_time(guard):
    alone = guard.score(QUESTION, "1887", ["1887"] * 10)
    against = guard.score(QUESTION, "1887", ["1887"] * 10, panel={"other": ["1901", "1901"]})
    backed = guard.score(QUESTION, "1887", ["1887"] * 10, panel={"other": ["1887", "1887"]})
    assert against.confidence < 0.55 < alone.confidence < backed.confidence
    assert (against.samples_used, against.semantic_entropy, against.signals["panel_agreement"]) == (12, 0, 0)
    assert "0 of 2 answers of other models agree" in against.reason


def test_a_panel_alone_is_evidence():
    guard = Guard(with_panel("openai/other", max_samples=0))
    agreeing, differing = (guard.score(QUESTION, "1887", panel={"other": [said] * 2}) for said in ("1887", "1901"))
    assert (agreeing.action, agreeing.status, differing.action) == ("forward", "ok", "abstain")


def test_a_panel_lowers_a_tool_arguments_confidence(guard):
    call = {"tool_calls": [{"name": "pay", "arguments": '{"amount": 5}'}]}
    rival = {"tool_calls": [{"name": "pay", "arguments": '{"amount": 50}'}]}
    alone, against = (guard.score("Pay", call, [call] * 4, panel=panel) for panel in (None, {"other": [rival] * 2}))
    assert against.fields["/amount"] < alone.fields["/amount"]


def test_a_malformed_panel_is_refused(guard):
    with pytest.raises(InputError, match="answers of other must be a list"):
        guard.score(QUESTION, "1887", panel={"other": "1901"})


@pytest.mark.parametrize("way", ["ask", "aask", "openai", "litellm", "langchain"])
def test_a_panelist_of_the_same_provider_is_reached_where_the_call_goes(provider, way):
    by_model(provider, scripted="1887", other="1901")
    policy, connection = with_panel("openai/other"), {"base_url": provider.url, "api_key": "sk-test"}
    verdict = {
        "ask": lambda: Guard(policy).ask(QUESTION, **provider.params).verdict,
        "aask": lambda: asyncio.run(Guard(policy).aask(QUESTION, **provider.params)).verdict,
        "openai": lambda: verdict_of(
            guard_openai.OpenAI(policy=policy, **connection).chat.completions.create(
                model="scripted", messages=MESSAGES
            )
        ),
        "litellm": lambda: verdict_of(guard_litellm.completion(messages=MESSAGES, policy=policy, **provider.params)),
        "langchain": lambda: verdict_of(
            GuardedChatModel(ChatOpenAI(model="scripted", **connection), policy).invoke(QUESTION)
        ),
    }[way]()
    asked = [request for request in provider.requests if request.body["model"] == "other"]
    assert [(r.body["messages"][0]["content"], r.body["temperature"]) for r in asked] == [(QUESTION, 1)] * 2
    assert (verdict.signals["agreement"], verdict.signals["panel_agreement"], verdict.status) == (1, 0, "ok")


@pytest.mark.parametrize(("key", "sent"), [("sk-theirs", "sk-theirs"), (None, "unset")])
def test_the_callers_key_and_headers_never_go_to_another_server(provider, other, monkeypatch, key, sent):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-usual")
    monkeypatch.setenv("THEIR_KEY", key or "")
    policy = with_panel(
        {"model": "openai/other", "api_base": other.url, "api_key_env": key and "THEIR_KEY"}, panel_samples=1
    )
    Guard(policy).ask(QUESTION, extra_headers={"x-secret": "1"}, max_tokens=9, **provider.params)
    (request,) = other.requests
    assert (request.headers["authorization"], request.body["max_tokens"]) == (f"Bearer {sent}", 9)
    assert "x-secret" not in request.headers


def test_a_panelist_that_fails_degrades_the_verdict_and_is_no_agreement(provider):
    by_model(provider, scripted="1887", other=Fail(401))
    verdict = Guard(with_panel("openai/other")).ask(QUESTION, **provider.params).verdict
    assert (verdict.status, "panel_agreement" in verdict.signals) == ("degraded", False)
    assert "the panel's answers could not be used (2 failed" in verdict.reason
