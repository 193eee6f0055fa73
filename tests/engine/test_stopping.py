import asyncio
import threading

import pytest
from langchain_openai import ChatOpenAI

import guard_litellm
import guard_openai
from guard import Guard, Source
from guard.models.providers import honours_n
from guard_langchain import GuardedChatModel
from tests.provider import Fail

QUESTION = "When was Varn founded?"
MESSAGES = [{"role": "user", "content": QUESTION}]
# Two of three agree, which could go either way; so could four of seven.
OPEN = ["1887", "1887", "1901", "1887", "1887", "1887", "1902", "1887", "1887", "1887"]


def drawn(policy, answer, samples, question=QUESTION):
    return Guard(policy).score(question, answer, samples, early_stop=True).samples_used


def test_samples_that_agree_or_that_all_differ_settle_it_in_the_first_round():
    assert drawn("balanced", "Canberra", ["Canberra"] * 10, "What is the capital of Australia?") == 2
    assert drawn("balanced", "1887", ["1887"] * 10) == drawn("balanced", "1887", list(range(1900, 1910))) == 3
    assert drawn("balanced", "4", ["4"] * 10, "What is 2+2?") == 3


def test_more_are_drawn_while_the_action_is_open():
    assert drawn("balanced", "1887", OPEN) == 10
    assert drawn("strict", "1887", ["1887"] * 10) > 3
    assert drawn({"extends": "balanced", "sampling": {"early_stop": False}}, "1887", ["1887"] * 12) == 10


def test_a_rule_on_entropy_or_a_field_keeps_it_open_too():
    scattered, call = list(range(1900, 1910)), {"tool_calls": [{"name": "pay", "arguments": '{"amount": 5}'}]}
    policy = {"rules": [{"when": {"entropy_above": 2.0}, "then": "abstain"}]}
    assert Guard(policy).score(QUESTION, "1887", scattered, early_stop=True).action == "abstain"
    policy = {"rules": [{"when": {"field_below": {"/amount": 0.9}}, "then": "abstain"}]}
    assert Guard(policy).score("Pay Ann 5 euros", call, [call] * 10, early_stop=True).action == "forward"


def test_samples_that_cannot_be_used_are_drawn_again_and_a_dead_provider_is_not(provider):
    assert Guard().score(QUESTION, "1887", [""] * 3 + ["1887"] * 7, early_stop=True).confidence > 0.6
    provider.script = lambda request: Fail(401) if request.is_sample else "1887"
    assert Guard().ask(QUESTION, **provider.params).verdict.status == "unassessed"
    assert len(provider.samples) == 3


@pytest.mark.parametrize("samples", [["1887"] * 10, OPEN, ["1887", "1887", *map(str, range(1901, 1909))]])
@pytest.mark.parametrize("way", ["ask", "aask", "openai", "openai stream", "litellm", "langchain"])
def test_a_live_call_draws_and_decides_as_the_replay_does(provider, way, samples):
    turns, lock = iter(samples), threading.Lock()

    def script(request):
        with lock:
            return next(turns) if request.is_sample else "1887"

    provider.script, connection, seen = script, {"base_url": provider.url, "api_key": "sk-test"}, []
    guard, create = (
        Guard(on_verdict=seen.append),
        guard_openai.OpenAI(on_verdict=seen.append, **connection).chat.completions.create,
    )
    {
        "ask": lambda: guard.ask(QUESTION, **provider.params),
        "aask": lambda: asyncio.run(guard.aask(QUESTION, **provider.params)),
        "openai": lambda: create(model="scripted", messages=MESSAGES),
        "openai stream": lambda: list(create(model="scripted", messages=MESSAGES, stream=True)),
        "litellm": lambda: guard_litellm.completion(messages=MESSAGES, on_verdict=seen.append, **provider.params),
        "langchain": lambda: GuardedChatModel(
            ChatOpenAI(model="scripted", **connection), on_verdict=seen.append
        ).invoke(QUESTION),
    }[way]()
    replayed = Guard().score(QUESTION, "1887", samples, early_stop=True)
    assert seen[0].model_dump(exclude={"cost"}) == replayed.model_dump(exclude={"cost"})
    assert len(provider.samples) == replayed.samples_used


@pytest.mark.parametrize(
    ("model", "address", "honoured"),
    [
        ("gpt-4o-mini", None, True),
        ("openai/gpt-4o-mini", "https://api.openai.com/v1/", True),
        ("azure/chat", "https://example.invalid", True),
        ("openai/llama", "http://localhost:8000/v1", False),
        ("anthropic/claude-haiku-4-5", None, False),
    ],
)
def test_n_is_used_unasked_only_where_it_is_known_to_work(monkeypatch, model, address, honoured):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    assert (
        honours_n(Source("", {"messages": MESSAGES}, None, model=model, connection={"api_base": address})) == honoured
    )
