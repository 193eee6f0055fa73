"""An abstention under `with_structured_output`, whose result has no room for one."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from langchain_core import exceptions
from langchain_core.runnables import Runnable, RunnableGenerator

from guard import Withheld
from guard_langchain._reading import withholding

if TYPE_CHECKING:
    _Refusal = Exception
else:
    # Early 1.x releases have no such class.
    _Refusal = getattr(exceptions, "ModelRefusalError", Exception)


class WithheldOutput(Withheld, _Refusal):
    """Also what LangChain raises when the model itself refuses, so an app that handles that handles this."""


def raising_when_withheld() -> Runnable[Any, Any]:
    """A step between the model and its parser."""

    def refuse(message: Any) -> None:
        if verdict := withholding(message):
            raise WithheldOutput(verdict)

    return _step(refuse)


def reporting_when_withheld() -> Runnable[Any, Any]:
    """A step after the parser, for `include_raw=True`."""

    def report(piece: Any) -> object:
        if verdict := withholding(piece.get("raw")):
            return type(piece)(raw=piece["raw"], parsed=None, parsing_error=WithheldOutput(verdict))
        return None

    return _step(report)


def _step(outcome_of: Callable[[Any], object]) -> Runnable[Any, Any]:
    """Passes each piece on as it comes, so that partial objects still stream, until one has an outcome.

    What follows that piece is the parser's complaint about an abstention, and is dropped.
    """

    def transform(pieces: Iterator[Any]) -> Iterator[Any]:
        for piece in pieces:
            outcome = outcome_of(piece)
            yield outcome or piece
            if outcome:
                with suppress(Exception):
                    list(pieces)

    async def atransform(pieces: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for piece in pieces:
            outcome = outcome_of(piece)
            yield outcome or piece
            if outcome:
                with suppress(Exception):
                    [_ async for _ in pieces]

    return RunnableGenerator(transform, atransform, name="check_verdict")
