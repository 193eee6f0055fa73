"""One document's text as passages, whatever mix of prose, tables and JSON it is."""

import html
import re
from collections.abc import Iterator

from guard.language.locales.breaks import QUESTION_MARKS, UNSPACED, word_count
from guard.language.markdown import plain
from guard.language.sentences import sentences
from guard.language.sources.document import Passage, Stretch
from guard.language.sources.records import json_within, parsed, record_passages
from guard.language.sources.tables import Table, table_passages, tables_within

_MARKUP = re.compile(r'</?[A-Za-z][\w-]*(?:\s[^<>\n]{0,300})?/?>|"""|^```\w*', re.MULTILINE)
_INLINE = re.compile(r"</?(?:a|b|i|u|em|strong|span|code|sup|sub)\b")
_XML_FIELD = re.compile(r"<([A-Za-z_][\w-]{2,40})>([^<>\n]{1,80})</\1>")
_HTML = re.compile(r"div|span|strong|code|sup|sub|title|source|text|\w*(?:content|document|context)s?|doc|passage")
_HEADING_WORDS, _DEEPEST_HEADING = 8, 7
# A run-on line is cut into overlapping pieces, so that no passage crowds the others out of the judge's view.
_LONGEST_WORDS, _OVERLAP_WORDS = 50, 10
# In a script without spaces, three characters stand for a word.
_WORD = re.compile(rf"[{UNSPACED}]{{1,3}}|[^\s{UNSPACED}]{{1,40}}")


def passages_of(stretch: Stretch, title: str = "") -> list[Passage]:
    if node := parsed(stretch):
        return list(record_passages(node, title))
    text, found, position, heading = stretch.text, list[Passage](), 0, title
    blocks: list[tuple[int, int, Table | None]] = [(*place, None) for place in json_within(text)]
    blocks += [(table.start, table.end, table) for table in tables_within(text)]
    for start, end, table in [*sorted(blocks, key=lambda block: block[0]), (len(text), len(text), None)]:
        if start < position:
            continue
        prose, heading = _prose(stretch.part(position, start), title, heading)
        found, position = found + prose, end
        if table:
            found += table_passages(table, stretch.start, heading)
        elif node := parsed(stretch.part(start, end)):
            found += record_passages(node, heading)
    return found


def _prose(stretch: Stretch, title: str, heading: str) -> tuple[list[Passage], str]:
    """With the heading that holds at its end."""
    text = _MARKUP.sub(_blank, _XML_FIELD.sub(_keyed, stretch.text))
    above: dict[int, str] = {}
    found: list[Passage] = []
    for sentence in sentences(text):
        words = " ".join(html.unescape(plain(sentence.text)).split())
        if not any(map(str.isalnum, words)):
            continue
        before, after = text[max(0, sentence.start - 8) : sentence.start], text[sentence.end : sentence.end + 2]
        alone = (sentence.start <= 1 or before.rstrip(" #").endswith("\n")) and after.strip(" ")[:1] in "\r\n"
        marked = before.endswith("# ") or (alone and (words.endswith((":", "：")) or sentence.text.endswith("**")))
        # "Returns policy. Unworn items can…"
        opens = not (found or heading) and word_count(words) <= _HEADING_WORDS // 2 and not re.search(r"\d", words)
        heads = opens or (marked and word_count(words) <= _HEADING_WORDS * (1 + words.endswith(QUESTION_MARKS)))
        start = stretch.start + sentence.start
        found += _pieces(Passage(words, start, start + len(sentence.text), title if heads else heading))
        if heads:
            level = before.count("#") or _DEEPEST_HEADING
            above = {depth: own for depth, own in above.items() if depth < level} | {level: words.rstrip(":.：。।")}
            heading = " ".join(list(above.values())[-2:])
    return found, heading


def _keyed(field: re.Match[str]) -> str:
    """<total>45</total> reads "total: 45". Here and below the length stays, so that offsets hold."""
    return field[0] if _HTML.fullmatch(field[1]) else f"\n{field[1]}: {field[2]}\n".ljust(len(field[0]))


def _blank(tag: re.Match[str]) -> str:
    if level := re.match(r"<h([1-6])", tag[0]):
        return f"\n{'#' * min(int(level[1]), len(tag[0]) - 2)}".rjust(len(tag[0]) - 1) + " "
    return ("" if _INLINE.match(tag[0]) else "\n").ljust(len(tag[0]))


def _pieces(passage: Passage) -> Iterator[Passage]:
    words = [word.span() for word in _WORD.finditer(passage.text)]
    if len(words) <= _LONGEST_WORDS:
        yield passage
        return
    scale = (passage.end - passage.start) / len(passage.text)  # Markup has been left out of the text.
    for first in range(0, len(words) - _OVERLAP_WORDS, _LONGEST_WORDS - _OVERLAP_WORDS):
        start, end = words[first][0], words[min(first + _LONGEST_WORDS, len(words)) - 1][1]
        place = (passage.start + round(offset * scale) for offset in (start, end))
        yield Passage(passage.text[start:end], next(place), next(place), passage.heading)
