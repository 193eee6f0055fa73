"""What the LiteLLM tests share."""

import asyncio

import litellm

MESSAGES = [{"role": "user", "content": "In which year was the Varn tower built?"}]
ABSTENTION = "I can't answer that reliably."
SAMPLES = 3
"""The first round for a year, which settles it when all agree with the answer or none does."""
OTHER_YEARS = ["1902", "1915", "1931"]
POLICY = {"extends": "balanced"}
OBSERVE = {"extends": "observe"}
CAVEAT = POLICY | {"rules": [{"then": "forward", "caveat": "Check it."}]}


def text_of(reply, choice=0):
    """Of a response, or of a list of chunks."""
    if not isinstance(reply, list):
        return reply.choices[choice].message.content
    return "".join(part.delta.content or "" for chunk in reply for part in chunk.choices if part.index == choice)


def judged(reply):
    """The response, or the last chunk that has a verdict."""
    return [chunk for chunk in reply if hasattr(chunk, "uncertainty")][-1] if isinstance(reply, list) else reply


def call_sync(target, **params):
    """Call a module's or a router's `completion`. A stream comes back as a list."""
    reply = target.completion(**params)
    return list(reply) if isinstance(reply, litellm.CustomStreamWrapper) else reply


async def call_async(target, **params):
    reply = await target.acompletion(**params)
    return [chunk async for chunk in reply] if isinstance(reply, litellm.CustomStreamWrapper) else reply


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)
