"""Running blocking work from asyncio without taking the app's threads."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


async def in_thread(work: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
    """`asyncio.to_thread`, on a thread of its own.

    The event loop's executor has few threads, and the app needs them to resolve host names. A pool of ours would make
    a request that needs no judge queue behind those that wait for it.
    """
    outcome: Future[_Result] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work(*arguments))
            except BaseException as error:
                outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), name="guard-work").start()
    return await asyncio.wrap_future(outcome)
