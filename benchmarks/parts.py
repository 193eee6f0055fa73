"""The hand-written parts of the scorer, and how to take each out: steps, limits on a claim, patterns and word lists."""

import importlib
import pkgutil
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from types import ModuleType
from typing import Any
from unittest.mock import patch

import guard
from guard.language.locales import lexicon
from guard.scoring.steps import STEPS

CLAIM_LIMITS = ("checks.documents.check.if_unmentioned",)
_NOT_WORD_LISTS = {"DOUBTS", "BY_SENTENCE", "CURRENCY_SIGNS", "IDENTIFIED"}
_NEVER = re.compile(r"(?!)")
# Two letters before or after a bar: a choice between words, which a pattern of signs and digits has none of.
_NAMES_WORDS = re.compile(r"(?<![\\\w])[a-z]{2,}\??\||\|[a-z]{2,}", re.IGNORECASE)


@cache
def modules() -> dict[str, ModuleType]:
    layers = ("guard.language.", "guard.judges.", "guard.checks.", "guard.engine.")
    names = (found.name for found in pkgutil.walk_packages(guard.__path__, "guard.") if found.name.startswith(layers))
    return {
        name.removeprefix("guard."): importlib.import_module(name)
        for name in names
        if not name.endswith(("adapter", "classifier", "deberta"))  # They import torch.
    }


@cache
def word_lists() -> dict[str, Any]:
    """Each pattern or set of words, by the module that defines it and its name."""
    found = {}
    for place, module in modules().items():
        with open(module.__file__) as file:
            for name in re.findall(r"^(_?[A-Z_]+) = ", file.read(), re.MULTILINE):
                value = getattr(module, name)
                is_list = isinstance(value, frozenset) and name not in _NOT_WORD_LISTS
                names_words = isinstance(value, re.Pattern) and _NAMES_WORDS.search(value.pattern)
                if is_list or (names_words and place != "judges.llm"):  # That one reads a format of our own.
                    found[f"{place}.{name}"] = value
    english = lexicon.lexicon("en")
    # The negations are a constant above.
    return found | {f"en.{name}": own for name, own in english.patterns.items() if name != "negations"}


@contextmanager
def without_cue(name: str) -> Iterator[None]:
    with ExitStack() as stack:
        stack.callback(forget_readings)
        stack.enter_context(patch.dict(lexicon.lexicon("en").patterns, {name: ()}))
        forget_readings()
        yield


@contextmanager
def replaced(name: str, stand_in: Any) -> Iterator[None]:
    """In every module that has imported it."""
    place, _, attribute = name.rpartition(".")
    original = getattr(modules()[place], attribute)
    with ExitStack() as stack:
        for module in modules().values():
            if getattr(module, attribute, None) is original:
                stack.enter_context(patch.object(module, attribute, stand_in))
        stack.callback(forget_readings)
        forget_readings()
        yield


def without(name: str) -> Any:
    if name in STEPS:
        return patch.dict(STEPS, {name: lambda confidence, reports: confidence})
    if name.startswith("en."):
        return without_cue(name.removeprefix("en."))
    if name in CLAIM_LIMITS:
        return replaced(name, lambda confidence, evidence: confidence)
    return replaced(name, frozenset() if isinstance(word_lists()[name], frozenset) else _NEVER)


def forget_readings() -> None:
    lexicon.compiled.cache_clear()
    modules()["language.locales.identify"]._language_of.cache_clear()
    for place, name in (("words", "_cached_tokens"), ("result", "result"), ("purpose", "_purpose")):
        getattr(modules()[f"language.{place}"], name).cache_clear()
