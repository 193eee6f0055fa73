"""Keeping a fork, and the interpreter's exit, from catching another thread inside native code.

A forked child would inherit the locks that such a thread holds, and wait on them for ever. At exit, torch aborts the
process when Python stops a thread inside it.
"""

import atexit
import concurrent.futures.thread  # noqa: F401  Its fork hook takes a lock that loading needs, so must run after ours.
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Longer than a model takes to load from disk. It keeps a stalled download from stalling the process.
_PATIENCE_S = 120


class _Calls:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.inside: list[int] = []
        self.forks = 0
        self.closed = False
        """A fork is under way. While one only waits, other calls go on."""

    def wait_for_others(self) -> None:
        with self.changed:
            self.changed.wait_for(lambda: set(self.inside) <= {threading.get_ident()}, _PATIENCE_S)

    def before_fork(self) -> None:
        with self.changed:
            self.forks += 1
            self.wait_for_others()
            self.closed = True

    def in_parent(self) -> None:
        with self.changed:
            self.forks -= 1
            self.closed = bool(self.forks) and not self.inside
            self.changed.notify_all()

    def in_child(self) -> None:
        self.changed, self.forks, self.closed = threading.Condition(), 0, False
        self.inside = [thread for thread in self.inside if thread == threading.get_ident()]


_calls = _Calls()
atexit.register(_calls.wait_for_others)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_calls.before_fork, after_in_parent=_calls.in_parent, after_in_child=_calls.in_child)


@contextmanager
def native_call() -> Iterator[None]:
    """Wraps the loading or running of a model, with any lock that it takes. Any number of threads may be inside."""
    thread = threading.get_ident()
    with _calls.changed:
        _calls.changed.wait_for(lambda: not _calls.closed or thread in _calls.inside)
        _calls.inside.append(thread)
    try:
        yield
    finally:
        with _calls.changed:
            _calls.inside.remove(thread)
            _calls.closed |= bool(_calls.forks) and not _calls.inside
            _calls.changed.notify_all()


def in_forked_child(reset: Callable[[], object]) -> None:
    """For state that belongs to the parent's threads or connections."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=reset)
