"""Splitting a sentence or a table's row into the facts that it holds, each with what it is about."""

import re
from collections.abc import Sequence
from dataclasses import replace

from guard.core.claim import Fact
from guard.language.claims import Part, parts
from guard.language.common_words import rarity
from guard.language.locales.breaks import FULL_STOPS, word_count
from guard.language.locales.current import ENGLISH, language
from guard.language.markdown import blocks, cells
from guard.language.markup import answer_start, without_markup
from guard.language.words import STOP_WORDS, specifics

_PAUSE = re.compile(r"[,;:،؛]\s+|\s+[–—(-]\s*|—|[，；、]|\s+(?=(?:and|but) (?:\w+ed|was|is|has|had|then)\b)")
_PRONOUN = re.compile(r"(?:he|she|it|they|his|her|its|their)\b", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d_a-z][\w'’-]+(?: [^\W\d_a-z][\w'’-]+)*")
# Less than this is a piece of a date, an address or a list.
_FACT_WORDS = 3
_LABEL_WORDS = 6
_MOST_FACTS = 12


def with_facts(answer: str, has_documents: bool = False) -> list[Part]:
    """The answer's sentences, of which those that claim something have their `facts`."""
    start = answer_start(answer)
    layout = [(block.start + start, block) for block in blocks(answer[start:], "heading", "header")][::-1]
    heading, referent, columns, found = "", "", list[str](), []
    parents: list[tuple[int, str]] = []
    for part in parts(answer, has_documents):
        while layout and layout[-1][0] < part.start:
            at, block = layout.pop()
            line = answer[at : at + block.end - block.start].splitlines()[0]
            heading, columns = (heading, cells(line)) if block.kind == "header" else (_label(without_markup(line)), [])
            parents, referent = [], ""
        written = answer[part.start : part.end]
        indent = _indent(answer, part.start)
        if indent is not None:
            parents = [parent for parent in parents if parent[0] < indent]
        if part.claims and columns and "|" in written:
            part = replace(part, facts=_of_row(cells(written), columns))
        elif part.claims:
            above = parents[-1][1] if parents and indent is not None else heading
            if opening := _NAME.match(part.text):
                referent = opening[0] if _is_a_name(opening[0]) and not _PRONOUN.match(part.text) else referent
            part = replace(part, facts=_of_sentence(part.text, above, referent))
        if indent is not None and (label := _label(without_markup(written))):
            parents.append((indent, label))
        found.append(part)
    return found


def _of_row(row: Sequence[str], columns: Sequence[str]) -> tuple[Fact, ...]:
    """The first cell names the row, and is no fact by itself."""
    named = zip(row[1:_MOST_FACTS], columns[1:], strict=False)
    facts = tuple(
        Fact(cell, f"{column} {row[0]}".strip(), True) for cell, column in named if any(map(str.isalnum, cell))
    )
    return facts or (Fact(" ".join(row)),)


def _of_sentence(text: str, above: str, referent: str) -> tuple[Fact, ...]:
    label, colon, rest = text.replace("：", ": ").partition(": ")
    if _is_a_topic(label.rstrip(":")) and (colon or word_count(label) > 1):
        # "Economic Impact" is in capitals as a heading is, and names nothing.
        above, text = (label, rest) if rest else (above, text.lower())
    cuts = [0]
    pauses = [pause.end() for pause in _PAUSE.finditer(text)][: 4 * _MOST_FACTS]
    for cut, following in zip(pauses, [*pauses[1:], len(text)], strict=False):
        if (
            not text[cut : cut + 1].isdigit()
            and min(word_count(text[cuts[-1] : cut]), word_count(text[cut:following])) >= _FACT_WORDS
        ):
            cuts.append(cut)
    pieces = [text[start:end].strip(" ,;:(") for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
    own = referent if _PRONOUN.match(text) else ""
    opening = referent if text.startswith(referent) else ""
    first, later = (" ".join(filter(None, [above, about])) for about in (own, own or opening))
    return tuple(Fact(piece, later if number else first) for number, piece in enumerate(pieces))


def _is_a_name(opening: str) -> bool:
    if language() != ENGLISH:
        return opening.istitle() and len(specifics(opening)) == len(opening.split())
    return " " in opening or (opening.lower() not in STOP_WORDS and rarity(opening.lower()) == 1)


def _is_a_topic(text: str) -> bool:
    if language() != ENGLISH:
        return 0 < word_count(text) <= _LABEL_WORDS and not (specifics(text) or text.endswith(FULL_STOPS))
    words = re.findall(r"\w+", text.lower())
    common = [word in STOP_WORDS or rarity(word) < 1 for word in words]
    return 0 < len(words) <= _LABEL_WORDS and 2 * sum(common) > len(words) and not re.search(r"\d|[.!?]$", text)


def _label(text: str) -> str:
    """A heading or a list item that is brief enough to name what stands beneath it."""
    return text.strip(" :：") if word_count(text) <= _LABEL_WORDS and not text.endswith(FULL_STOPS) else ""


def _indent(answer: str, start: int) -> int | None:
    """Of a list's item; None for any other sentence."""
    before = answer[max(0, start - 40) : start].rpartition("\n")[2]
    item = re.fullmatch(r"([ \t]*)(?:[-*+•]|\d{1,3}[.)])[ \t]+", before)
    return len(item[1]) if item else None
