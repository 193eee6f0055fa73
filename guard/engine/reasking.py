"""Stopping a framework that asks again after an abstention, which it could not parse.

Each further attempt would cost as many samples, and one of them might pass by luck.
"""

import threading
from dataclasses import replace

from cachetools import TTLCache

from guard.core import dialects
from guard.core.answer import text_of
from guard.core.errors import Withheld
from guard.core.native import in_forked_child
from guard.core.verdict import Verdict
from guard.language.prompt import Prompt

_withheld: TTLCache[tuple[str, str], Verdict] = TTLCache(maxsize=512, ttl=30)
_lock = threading.Lock()


def remember(endpoint: str, prompt: Prompt, verdict: Verdict) -> None:
    """Of the newest answer to this request, on the account that `endpoint` names."""
    if verdict.action == "forward" and not _withheld:
        return
    key = endpoint, prompt.fingerprint
    with _lock:
        _withheld.pop(key, None)
        if verdict.action != "forward":
            _withheld[key] = verdict


def refuse_to_repeat(endpoint: str, prompt: Prompt) -> None:
    """Raises Withheld if all that the request adds to a withheld one is a complaint about the abstention."""
    turns = list(prompt.messages)
    if not (turns and text_of(turns.pop().get("content")).startswith(dialects.REASKS)):
        return
    if turns and turns[-1].get("role") == "assistant":
        turns.pop()
    key = endpoint, replace(prompt, messages=tuple(turns)).fingerprint
    with _lock:
        verdict = _withheld.get(key)
    if verdict:
        raise Withheld(verdict)


@in_forked_child
def _unlock() -> None:
    global _lock
    _lock = threading.Lock()
