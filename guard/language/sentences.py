"""Splitting prose into sentences that keep their offsets."""

import re
from dataclasses import dataclass
from itertools import pairwise

import sentencex

from guard.language.markup import BULLET

# A line break ends a sentence in chat text, and a list's marker is no part of one.
_LINE = re.compile(rf"^[ \t]*(?:(?:{BULLET}|\d{{1,3}}[.)])[ \t]+)*(?P<body>\S.*)$", re.MULTILINE)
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
        body = line["body"]
        for start, end in pairwise([0, *_starts(body), len(body)]):
            if piece := body[start:end].strip():
                found.append(Sentence(piece, line.start("body") + body.index(piece, start)))
    return found


def _starts(line: str) -> list[int]:
    """Where each sentence after the first begins. A table's row is one sentence, and emphasis stays in one piece."""
    if line.startswith("|"):
        return []
    # The splitter takes only valid Unicode; a lone surrogate becomes one "?", so offsets hold.
    plain = line.encode(errors="replace").decode().replace("*", " ")
    pieces = sentencex.get_sentence_boundaries("en", plain)[1:]
    starts = (piece["start_index"] + len(piece["text"]) - len(piece["text"].lstrip()) for piece in pieces)
    return [len(line[:start].rstrip("*")) if "*" in line[start - 1] else start for start in starts]


def whole_sentences(text: str) -> str:
    """A text that was cut off, up to the end of its last whole sentence."""
    found = sentences(text)
    if found and not _SENTENCE_END.search(found[-1].text):
        found.pop()
    return text[: found[-1].end] if found else ""
