"""The caller's own call, made inside an assessment."""

from collections.abc import Awaitable, Callable
from typing import Any

from litellm import CustomStreamWrapper, ModelResponse

from guard import Guard
from guard.wire import chat
from guard_litellm._assessor import Assessor, AsyncAssessor
from guard_litellm._objects import data_of, replied
from guard_litellm._request import Request
from guard_litellm._scripted import mock_params
from guard_litellm._streams import AsyncGuardedStream, GuardedStream


def guarded(guard: Guard | None, request: Request, call: Callable[..., Any]) -> Any:
    if guard is None:
        return call()
    assessor = Assessor(guard, request)
    try:
        assessor.begin_for()
        served = call(**mock_params(request.params))
        if isinstance(served, CustomStreamWrapper):
            assessor.begin_for(served)
            return GuardedStream(served, assessor)
        if isinstance(served, ModelResponse):
            assessor.begin_for(served)
            body = data_of(served)
            read = chat.read(body)
            served = replied(served, body, [assessor.finish(answer, read.id) for answer in read.answers])
    except BaseException as error:
        assessor.close(error)
        raise
    assessor.close()
    return served


async def aguarded(guard: Guard | None, request: Request, call: Callable[..., Awaitable[Any]]) -> Any:
    if guard is None:
        return await call()
    assessor = AsyncAssessor(guard, request)
    try:
        await assessor.begin_for()
        served = await call(**mock_params(request.params))
        if isinstance(served, CustomStreamWrapper):
            await assessor.begin_for(served)
            return AsyncGuardedStream(served, assessor)
        if isinstance(served, ModelResponse):
            await assessor.begin_for(served)
            body = data_of(served)
            read = chat.read(body)
            served = replied(served, body, [await assessor.finish(answer, read.id) for answer in read.answers])
    except BaseException as error:
        await assessor.aclose(error)
        raise
    await assessor.aclose()
    return served
