"""Splitting prose into sentences that keep their offsets."""

import re
from dataclasses import dataclass

import sentencex

# A line break ends a sentence in chat text, and a list's marker is no part of one.
_LINE = re.compile(r"^[ \t]*(?:(?:[-*+•]|>(?![ \t]+[\d$])|#{1,6}|\d{1,3}[.)])[ \t]+)*(?P<body>\S.*)$", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)\]*]*$")


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def sentences(text: str) -> list[Sentence]:
    found = []
    for line in _LINE.finditer(text):
        # The splitter takes only valid Unicode; a lone surrogate becomes one "?", so offsets hold.
        for piece in sentencex.get_sentence_boundaries("en", line["body"].encode(errors="replace").decode()):
            start = line.start("body") + piece["start_index"]
            raw = text[start : line.start("body") + piece["end_index"]]
            if raw.strip():
                found.append(Sentence(raw.strip(), start + len(raw) - len(raw.lstrip())))
    return found


def whole_sentences(text: str) -> str:
    """A text that was cut off, up to the end of its last whole sentence."""
    found = sentences(text)
    if found and not _SENTENCE_END.search(found[-1].text):
        found.pop()
    return text[: found[-1].end] if found else ""
