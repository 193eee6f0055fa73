"""Splitting prose into sentences that keep their offsets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import sentencex

from guard.language.locales.current import ENGLISH, language
from guard.language.locales.vocabulary import dots_its_ordinals
from guard.language.markup import BULLET

# A line break ends a sentence in chat text, and a list's marker is no part of one.
_LINE = re.compile(rf"^[ \t]*(?:(?:{BULLET}|\d{{1,3}}[.)])[ \t]+)*(?P<body>\S.*)$", re.MULTILINE)
_MARK = r"\[\^?\d[\d,;–\- ]{0,30}\](?!\()|【[^【】]{1,40}】|[⁰¹²³⁴-⁹]{1,3}(?!\w)|\([A-Z][^()]{1,60}, \d{4}[a-z]?\)"
_MARKS = re.compile(rf"(?:(?:{_MARK})\.? {{0,2}}){{1,20}}")
_SENTENCE_END = re.compile(rf"[.!?。！？।؟][\"'”’)\]*]*(?: ?(?:{_MARK})){{0,20}}$")
# An initial, letters with stops between them, or a short form that the splitter takes for a sentence's last word.
_ABBREVIATION = re.compile(
    r"(?:(?<![\w'’°])(?<!\d )[^\W\d_]|\b(?i:al|approx|ca|cf|vs|viz|etc|est|incl|excl|resp|avg|vols?|chs?|chap|eqn?s?"
    r"|figs?|refs?|sect|para|pp|eds?|nos|nr|ver|rev|ext|tel|inc|ltd|corp|co|bros|jr|sr|dept|univ|rs))\. *$"
)
_ORDINAL = re.compile(r"[^\W\d] \d\d?\. *$")
_GOES_ON = re.compile(r"[,;:]|[a-zß-ÿ]+\b")
# Longer than any abbreviation.
_LOOK_BACK = 16
_WINDOW = 8_000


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
    found = _boundaries(plain)
    moved = {_after_citations(plain, start) for start in found if not _is_within_a_sentence(plain, start)}
    starts = sorted(start for start in moved if start < len(line))
    return [len(line[:start].rstrip("*")) if "*" in line[start - 1] else start for start in starts]


def _boundaries(line: str) -> Iterator[int]:
    """Outside ASCII, the splitter's time grows with the square of a line's length, so it gets a long one in parts."""
    offset = 0
    while offset < len(line):
        pieces = sentencex.get_sentence_boundaries(language(), line[offset : offset + _WINDOW])[1:]
        found = [offset + own["start_index"] + len(own["text"]) - len(own["text"].lstrip()) for own in pieces]
        yield from found
        is_last = offset + _WINDOW >= len(line)
        offset = found[-1] if found and found[-1] > offset + _WINDOW // 2 and not is_last else offset + _WINDOW


def _is_within_a_sentence(line: str, start: int) -> bool:
    """As after "approx." in "approx. 5 m", or after the bracket in "Moreau et al. [2011] found"."""
    before, goes_on = line[max(0, start - _LOOK_BACK) : start], _GOES_ON.match(line, start) is not None
    if language() != ENGLISH and _ORDINAL.search(before) and dots_its_ordinals(language()):
        return True
    if _ABBREVIATION.search(before):
        return goes_on or line.startswith(tuple("([$€£₹0123456789"), start)
    return goes_on and before.rstrip().endswith("]")


def _after_citations(line: str, start: int) -> int:
    """Marks after a full stop belong to the sentence before, unless they are the subject: "[2] shows that"."""
    marks = _MARKS.match(line, start)
    return marks.end() if marks and not _GOES_ON.match(line, marks.end()) else start


def whole_sentences(text: str) -> str:
    """A text that was cut off, up to the end of its last whole sentence."""
    found = sentences(text)
    if found and not _SENTENCE_END.search(found[-1].text):
        found.pop()
    return text[: found[-1].end] if found else ""
