"""Marking or removing the doubtful sentences of an answer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from guard.core.findings import Findings
from guard.core.verdict import Span
from guard.language.markdown import blocks
from guard.language.markup import without_reasoning
from guard.policy.schema import Rule

_LINK_DEFINITION = re.compile(r"\[[^\]^]+\]: *(https?://[^\s<>]+)(?: +[\"'(].*)?")
_MARKER_ALONE = re.compile(r"[ \t]*(?:(?:[-*+•>]|\d{1,3}[.)])[ \t]*)*\r?")


def doubtful_spans(found: Findings, text: str, below: float) -> list[Span]:
    """The sentences whose confidence or support is lower. A short answer has no spans, and is one sentence."""
    spans = found.spans or (Span(start=0, end=len(text.rstrip()), confidence=found.confidence),)
    return [span for span in spans if any(v is not None and v < below for v in (span.confidence, span.support))]


def edited(text: str, found: Findings, rule: Rule, marker: str) -> str | None:
    """None when removing leaves nothing that was judged."""
    spans = doubtful_spans(found, text, rule.sentences_below)
    judged = [span for span in found.spans if span.confidence is not None or span.support is not None]
    if rule.sentences == "remove" and spans and len(spans) >= len(judged):
        return None
    text = with_edits(text, spans, rule, marker)
    # The reasoning may state a removed sentence too.
    return without_reasoning(text) if spans and rule.sentences == "remove" else text


def with_edits(text: str, spans: Sequence[Span], rule: Rule, marker: str) -> str:
    # Nothing may be written into code, or cut out of it, so a name that stands there takes its whole block.
    code, places = blocks(text, "code"), defaultdict[Span, list[str]](list)
    for span in spans:
        block = next((block for block in code if block.start <= span.start < block.end), None)
        names = places[Span(start=block.start, end=block.end) if block else span]
        names += [f"`{text[span.start : span.end]}`"] if block else []
    for place, names in reversed(places.items()):
        if rule.sentences == "remove":
            text = _removed(text, place)
        elif names:
            text = _noted(text, place, f"{', '.join(names)} {marker}")
        elif definition := _LINK_DEFINITION.fullmatch(text[place.start : place.end]):
            text = f"{text.rstrip()}\n\n<{definition[1]}> {marker}"  # Words after it would undo the definition.
        else:
            text = _marked(text, place, marker)
    return text


def _noted(text: str, block: Span, note: str) -> str:
    """The note goes under the block, as far indented, so that a list goes on after it."""
    first, *rest = text[block.start : block.end].splitlines()
    indent = first[: len(first) - len(first.lstrip())]
    fence = "".join(takewhile("`~".__contains__, first.lstrip()))
    closing = "" if rest and rest[-1].strip().startswith(fence) else f"\n{indent}{fence}"
    return f"{text[: block.end]}{closing}\n{indent}{note}{text[block.end :]}"


def _marked(text: str, span: Span, marker: str) -> str:
    # In a table's row the marker goes inside the last cell.
    end = span.start + len(text[span.start : span.end].rstrip("| "))
    return f"{text[:end]} {marker}{text[end:]}"


def _removed(text: str, span: Span) -> str:
    before, after = text[: span.start], text[span.end :].lstrip(" \t")
    cut = text[span.start : span.end]
    if cut.count("**") % 2 and "\n" not in cut:  # Bold type that spans several sentences stays on the others.
        opened = before.rpartition("\n")[2].count("**") % 2
        before, after = (f"{before.rstrip()}** ", after) if opened else (before, f"**{after}")
    line_start = before.rfind("\n") + 1
    rest_of_line, _, later = after.partition("\n")
    if rest_of_line.strip():
        return before + after
    if _MARKER_ALONE.fullmatch(before[line_start:]):  # The line, or list item, is now empty.
        return (
            (before[:line_start] + later).strip("\r\n") if not (line_start and later) else before[:line_start] + later
        )
    return before.rstrip(" \t") + after
