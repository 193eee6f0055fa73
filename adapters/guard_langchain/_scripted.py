"""The answer of `guard.testing`, as a chat model would have given it."""

from collections.abc import AsyncGenerator, Generator, Mapping
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.messages.tool import default_tool_parser
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult

from guard.wire import chat, encoding
from guard.wire.synthetic import scripted_completion
from guard_langchain._writing import as_chunk


def result(keywords: Mapping[str, Any]) -> ChatResult | None:
    """None, unless a test has scripted the answer."""
    completion = scripted_completion(dict(keywords))
    if completion is None:
        return None
    choices = chat.write(completion, "")["choices"]
    return ChatResult(generations=[_generation(choice, "response_format" in keywords) for choice in choices])


def stream(served: ChatResult) -> Generator[ChatGenerationChunk, None, None]:
    yield as_chunk(served.generations[0].message)


async def astream(served: ChatResult) -> AsyncGenerator[ChatGenerationChunk, None]:
    yield as_chunk(served.generations[0].message)


def _generation(choice: Mapping[str, Any], formatted: bool) -> ChatGeneration:
    said = choice["message"]
    text, extras = said["content"] or "", {"refusal": said["refusal"]} if said["refusal"] else {}
    if formatted and (parsed := encoding.decode(text.encode())):  # ChatOpenAI's parser reads only this.
        extras["parsed"] = parsed
    calls, invalid = default_tool_parser(said.get("tool_calls", []))
    message = AIMessage(
        text,
        additional_kwargs=extras,
        tool_calls=calls,
        invalid_tool_calls=invalid,
        response_metadata={"finish_reason": choice["finish_reason"]},
    )
    return ChatGeneration(message=message)
