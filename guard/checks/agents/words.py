"""The word lists of words.yaml, and what they say of a tool or a key."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import yaml

from guard.language.sources.records import in_words
from guard.language.tools import Toolbox


@cache
def _lists() -> dict[str, Any]:
    lists: dict[str, Any] = yaml.safe_load((files(__package__) / "words.yaml").read_text(encoding="utf-8"))
    return lists


@cache
def listed(name: str) -> frozenset[str]:
    found = _lists()[name]
    return frozenset(stems(found if isinstance(found, str) else " ".join(found)))


def stems(text: str) -> list[str]:
    """Of a sentence, or of a name such as `cancelOrder`: one form for "cancel", "cancelled" and "cancellation"."""
    return [_stem(word) for word in re.findall(r"[^\W\d_]+", in_words(text).lower())]


def name_stems(tool: str) -> list[str]:
    """Without the server or namespace that a name may begin with."""
    return stems(re.split(r"__|[./]", tool)[-1])


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    word = re.sub(r"(?<=[a-z]{3})(?:ie[sd]|y)$", "i", _lists()["irregular"].get(word, word))
    word = re.sub(r"(?<=[a-z]{3})(?:ations?|ments?|ing|e[ds]?|(?<!s)s)$", "", word)
    return re.sub(r"([a-z])\1$", r"\1", word)


@lru_cache(maxsize=1024)
def synonyms(verb: str) -> frozenset[str]:
    return frozenset(stem for line in _lists()["writes"] if verb in (found := stems(line)) for stem in found)


def verb_of(tool: str) -> str | None:
    return next((stem for stem in name_stems(tool) if stem in listed("reads") | listed("writes")), None)


def only_reads(tool: str) -> bool:
    """A name that does not say is taken to act. "order_status" reads, though one can order."""
    words = name_stems(tool)
    if any(first in {"and", "or"} and second in listed("writes") for first, second in pairwise(words)):
        return False
    by_last = len(words) > 1 and words[0] in listed("also_nouns") and words[-1] in listed("reads")
    return by_last or verb_of(tool) in listed("reads")


def is_output(tool: str | None, offered: Toolbox) -> bool:
    """The "call" is a structured answer, as Instructor, Pydantic AI and LangChain ask for one. So is JSON in text."""
    if not (tool and name_stems(tool)):
        return True
    words = name_stems(tool)
    if listed("outputs").issuperset(words) or words[:1] in (stems("extract"), stems("classify"), stems("final")):
        return True
    # A class's name, where an action's would begin with its verb. "OrderSummary" orders nothing.
    acts = words[0] in listed("reads") | listed("writes") and len(words) > 1 and words[-1] not in listed("nouns")
    is_sole_noun = len(offered.tools) == 1 and verb_of(tool) is None
    return (offered.is_forced or is_sole_noun) and tool[:1].isupper() and not acts
