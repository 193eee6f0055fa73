"""A model that the process loads once, on first use."""

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from guard.core.errors import ModelError
from guard.core.native import native_call

_Model = TypeVar("_Model")
# One that failed to load is not tried again for this long, so that requests do not each wait for the hub.
_RELOAD_AFTER_S = 60


class Once(Generic[_Model]):
    def __init__(self, load: Callable[[], _Model]) -> None:
        self._load, self._loading = load, threading.Lock()
        self._model: _Model | None = None
        self._failure: tuple[float, str] | None = None

    def __call__(self) -> _Model:
        """Raises ModelError."""
        with native_call(), self._loading:
            if self._model is None:
                if self._failure and time.monotonic() < self._failure[0]:
                    raise ModelError(self._failure[1])
                try:
                    self._model = self._load()
                except ModelError as error:
                    self._failure = (time.monotonic() + _RELOAD_AFTER_S, str(error))
                    raise
            return self._model
