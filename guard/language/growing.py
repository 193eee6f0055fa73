"""The part of a text that is still being written whose sentences will not change."""

import re

from guard.language.locales.breaks import FULL_STOPS
from guard.language.sentences import sentences

_FENCE = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)
# A citation may still join the sentence before it, so the next one has begun only once it has a word.
_BEGUN = re.compile(r"[^\W\d]{2}|[^\x00-\u2e7f\W]|\d.{12}")
_OPENS_A_CITATION = re.compile(r"[\[(【][^\])】]{0,80}$|[\[(【].{0,80}[\])】]\W{0,3}$")
_MAY_BE_A_HEADER = re.compile(r"(?:^|(?<=\n)(?<!\|\n))[ \t]*\|.*\n$")


def finished_part(text: str, known: int = 0, may_cite: bool = True) -> int:
    """Its length. The first `known` characters were finished before. With no citation to wait for, a space will do."""
    if not any(sign in text[known:] for sign in (*FULL_STOPS, "\n")):
        return known
    line = max(known, text.rfind("\n") + 1)
    if header := _MAY_BE_A_HEADER.search(text, max(known, text.rfind("\n", 0, max(0, line - 1)) + 1), line):
        return header.start()
    ends_in_a_space = not may_cite and re.search(r"[a-z]{4}[.!?] $", text[-8:])
    found = sentences(text[line:] + "And" * bool(ends_in_a_space))
    if found and (not _BEGUN.search(found[-1].text) or _OPENS_A_CITATION.match(found[-1].text)):
        found.pop()
    end = line + found[-2].end if len(found) > 1 else line
    fences = [fence.start() for fence in _FENCE.finditer(text)]
    return max(known, min(end, fences[-1]) if len(fences) % 2 else end)


def is_not_prose(text: str) -> bool:
    """It opens as JSON or as reasoning does."""
    return text.lstrip().startswith(("{", "[", "```", "<"))
