"""What the client's tests share. The answers are years, which are compared without the judge."""

import itertools
import threading
import time

import guard_openai
from tests.adapters.openai.responses_api import every_api

QUESTION = "In which year was the Varn lighthouse built?"
CHAT = {"model": "scripted", "messages": [{"role": "user", "content": QUESTION}]}
RESPONSE = {"model": "scripted", "input": QUESTION}
ABSTENTION = "I can't answer that reliably."
SAMPLES = 3
"""The first round for a year, which settles it when all agree with the answer or none does."""
OTHER_YEARS = ["1902", "1911", "1764", "1650"]


def policy(preset="balanced", sampling=(), **changes):
    return {"extends": preset, "sampling": dict(sampling), **changes}


CAVEATED = policy(rules=[{"then": "forward", "caveat": "Please check."}])


def connect(provider, kind=guard_openai.OpenAI, **options):
    return kind(**{"base_url": provider.url, "api_key": "sk-test", "policy": policy(), **options})


def script(provider, served, samples):
    """`served` and each of `samples` is what the provider says, or a function that gives it for the request."""
    turns = itertools.cycle(samples)

    def say(request):
        said = next(turns) if request.is_sample else served
        return said(request) if callable(said) else said

    provider.script = every_api(say)


def agree(provider):
    script(provider, "1887", ["1887"])


def dispute(provider, served="1887"):
    script(provider, served, OTHER_YEARS)


def text_of(chunks, choice=0):
    return "".join(part.delta.content or "" for chunk in chunks for part in chunk.choices if part.index == choice)


def eventually(condition):
    """Wait for what another thread is about to do. The limit only keeps a failing test from hanging."""
    for _ in range(2000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def guard_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("guard")]
