"""A rate limit belongs to one account, and not to everyone who calls the same URL."""

from uuid import uuid4

import openai
import pytest
from langchain_openai import ChatOpenAI

import guard_litellm
import guard_openai
from guard import verdict_of
from guard_langchain import GuardedChatModel
from tests.adapters.openai.support import CHAT, QUESTION, policy
from tests.provider import Fail


def by_openai(url, api_key="sk-test", headers=None):
    with guard_openai.OpenAI(base_url=url, api_key=api_key, policy=policy(), max_retries=0) as client:
        return client.chat.completions.create(**CHAT, extra_headers=headers)


def by_litellm(url, api_key="sk-test", headers=None):
    own = {"api_base": url, "api_key": api_key, "extra_headers": headers, "max_retries": 0}
    return guard_litellm.completion("openai/scripted", CHAT["messages"], policy=policy(), **own)


def by_langchain(url, api_key="sk-test", headers=None):
    chat = ChatOpenAI(model="scripted", base_url=url, api_key=api_key, default_headers=headers, max_retries=0)
    return GuardedChatModel(chat, policy()).invoke(QUESTION)


@pytest.mark.parametrize("ask", [by_openai, by_litellm, by_langchain])
@pytest.mark.parametrize(
    "account",
    [lambda name: {"api_key": name}, lambda name: {"headers": {"X-Api-Key": name, "X-Request-Id": uuid4().hex}}],
    ids=["as the key", "in a header"],
)
def test_a_rate_limit_pauses_the_samples_of_that_account_only(provider, ask, account):
    limited = Fail(429, headers={"retry-after": "100"})
    provider.script = lambda request: limited if "spent" in str(request.headers) else "1887"
    with pytest.raises(openai.RateLimitError):
        ask(provider.url, **account("spent"))
    provider.script = lambda request: "1887"
    statuses = [verdict_of(ask(provider.url, **account(name))).status for name in ("fresh", "spent")]
    assert statuses == ["ok", "unassessed"]
