"""The language that is being read. Like `decimal`'s context, it is set around a piece of work, not passed along."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, Generic, ParamSpec, TypeVar

ENGLISH = "en"

_Params = ParamSpec("_Params")
_Out = TypeVar("_Out")
_In = TypeVar("_In")
_Result = TypeVar("_Result")
_tag = ContextVar("language", default=ENGLISH)


def language() -> str:
    """Its BCP 47 tag. English is read beside any other, since documents and samples are often in it."""
    return _tag.get()


@contextmanager
def reading_in(tag: str) -> Iterator[None]:
    token = _tag.set(tag)
    try:
        yield
    finally:
        _tag.reset(token)


def read_in(tag: str, steps: Generator[_Out, _In, _Result]) -> Generator[_Out, _In, _Result]:
    """The generator, with the language set for each of its steps, which may run on different threads."""
    sent: Any = None
    while True:
        try:
            with reading_in(tag):
                wanted = steps.send(sent)
        except StopIteration as end:
            result: _Result = end.value
            return result
        sent = yield wanted


class cached_by_language(Generic[_Params, _Result]):
    """`lru_cache` for a function whose result depends on the language."""

    def __init__(self, compute: Callable[_Params, _Result], size: int = 256) -> None:
        self._cached = lru_cache(size)(lambda tag, *args, **keywords: compute(*args, **keywords))
        self.cache_clear, self.__doc__ = self._cached.cache_clear, compute.__doc__

    def __call__(self, *args: _Params.args, **keywords: _Params.kwargs) -> _Result:
        result: _Result = self._cached(_tag.get(), *args, **keywords)  # type: ignore[arg-type]
        return result
