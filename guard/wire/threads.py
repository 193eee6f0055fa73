"""Anthropic's threads, which its SDK's tool runner uses by default.

A request in one holds only the new turn, a stored message can be continued only once, and no route lists a thread. So
recent threads are kept here, to check and to sample each turn with its whole conversation.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from cachetools import TTLCache

from guard.core.native import in_forked_child
from guard.core.verdict import Reply
from guard.wire import encoding, messages
from guard.wire.data import Json, mapping, objects, string, withholds

_KEPT_BYTES, _KEPT_S = 64 * 2**20, 3600
_GIVEN_ONCE = ("system", "tools")


class _Kept(NamedTuple):
    conversation: Json
    was_withheld: bool
    size: int


_kept: TTLCache[tuple[str, str], _Kept] = TTLCache(_KEPT_BYTES, _KEPT_S, getsizeof=lambda kept: kept.size)
_lock = threading.Lock()


@dataclass(frozen=True)
class Turn:
    """A request in a thread whose every turn has been seen."""

    account: str
    whole: Json
    """The request with its conversation written out."""
    outgoing: Json
    """The caller's own. If the server holds an answer that the caller never saw, it starts a new thread instead."""

    @classmethod
    def of(cls, account: str, params: Json) -> Self | None:
        thread = mapping(params.get("thread"))
        if thread.get("type") == "create":
            return cls(account, params, params)
        with _lock:
            kept = _kept.get((account, string(thread.get("previous_message_id")))) if thread else None
        if kept is None:
            return None
        turns = [*kept.conversation["messages"], *objects(params.get("messages"))]
        whole = {**kept.conversation, **params, "messages": turns, "thread": {"type": "create"}}
        return cls(account, whole, whole if kept.was_withheld else params)

    def answered(self, served: Json, replies: Sequence[Reply]) -> None:
        content = messages.apply(served, replies)["content"]
        turns = [*objects(self.whole.get("messages")), *[{"role": "assistant", "content": content}] * bool(content)]
        conversation = {name: self.whole[name] for name in _GIVEN_ONCE if name in self.whole} | {"messages": turns}
        kept = _Kept(conversation, withholds(replies[0]), len(encoding.encode(conversation)))
        previous = string(mapping(self.outgoing.get("thread")).get("previous_message_id"))
        with _lock:
            _kept.pop((self.account, previous), None)
            if kept.size <= _KEPT_BYTES:
                _kept[self.account, string(served.get("id"))] = kept


@in_forked_child
def _unlock() -> None:
    global _lock
    _lock = threading.Lock()
