"""What the LangChain tests share."""

import asyncio
import json

from langchain_core.callbacks import BaseCallbackHandler
from pydantic import BaseModel

from tests.provider import Say

QUESTION = "In which year was the Varn tower built?"
ABSTENTION = "I can't answer that reliably."
SAMPLES = 3
"""The first round for a year, which settles it when all agree with the answer or none does."""
OTHER_YEARS = ["1902", "1915", "1931"]
POLICY = {"extends": "balanced"}
OBSERVE = {"extends": "observe"}
CAVEAT = POLICY | {"rules": [{"then": "forward", "caveat": "Check it."}]}


class Built(BaseModel):
    """When something was built."""

    year: int


def calling(name, **arguments):
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return Say(None, "tool_calls", message={"tool_calls": [call]})


def shaped(way, year):
    """A `Built` as a tool call or as JSON."""
    return calling("Built", year=int(year)) if way in {"function_calling", "tool"} else json.dumps({"year": int(year)})


def merged(chunks):
    return sum(chunks[1:], chunks[0])


class Sync:
    def invoke(self, runnable, *args, **kwargs):
        return runnable.invoke(*args, **kwargs)

    def batch(self, runnable, *args, **kwargs):
        return runnable.batch(*args, **kwargs)

    def stream(self, runnable, *args, **kwargs):
        return list(runnable.stream(*args, **kwargs))


class Async:
    def __init__(self, runner: asyncio.Runner):
        self.run = runner.run

    def invoke(self, runnable, *args, **kwargs):
        return self.run(runnable.ainvoke(*args, **kwargs))

    def batch(self, runnable, *args, **kwargs):
        return self.run(runnable.abatch(*args, **kwargs))

    def stream(self, runnable, *args, **kwargs):
        return self.run(collected(runnable.astream(*args, **kwargs)))


async def collected(stream):
    return [item async for item in stream]


class Recorder(BaseCallbackHandler):
    def __init__(self):
        self.starts, self.seen = 0, []

    def on_chat_model_start(self, *args, **kwargs):
        self.starts += 1

    def on_llm_new_token(self, token, **kwargs):
        self.seen.append(token)

    def on_llm_end(self, response, **kwargs):
        self.seen.append(response.generations[0][0].text)
