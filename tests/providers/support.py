"""Shared by the tests of providers' ways. docs/providers.md has the source of each."""

import itertools

import guard_openai

QUESTION = "When was Varn founded?"
MESSAGES = [{"role": "user", "content": QUESTION}]
CHAT = {"model": "scripted", "messages": MESSAGES}
ABSTENTION = "I can't answer that reliably."


def client(provider, **options):
    return guard_openai.OpenAI(base_url=provider.url, api_key="sk-test", max_retries=0, **options)


def guesses():
    return map(str, itertools.count(1901))
