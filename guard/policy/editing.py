"""Marking or removing the doubtful sentences of an answer."""

import re

from guard.core.findings import Findings
from guard.core.verdict import Span, Verdict
from guard.language.markup import without_reasoning
from guard.policy.schema import Rule

_MARKER_ALONE = re.compile(r"[ \t]*(?:(?:[-*+•>]|\d{1,3}[.)])[ \t]*)*\r?")


def doubtful(found: Findings | Verdict, text: str, below: float) -> list[Span]:
    """The sentences whose confidence or support is lower. A short answer has no spans, and is one sentence."""
    spans = found.spans or (Span(start=0, end=len(text.rstrip()), confidence=found.confidence),)
    return [span for span in spans if any(v is not None and v < below for v in (span.confidence, span.support))]


def edited(text: str, found: Findings, rule: Rule) -> str | None:
    """None when removing leaves nothing that was judged."""
    spans = doubtful(found, text, rule.sentences_below)
    judged = [span for span in found.spans if span.confidence is not None or span.support is not None]
    if rule.sentences == "remove" and spans and len(spans) >= len(judged):
        return None
    for span in reversed(spans):
        text = _removed(text, span) if rule.sentences == "remove" else _marked(text, span, rule.marker)
    # The reasoning may state a removed sentence too.
    return without_reasoning(text) if spans and rule.sentences == "remove" else text


def _marked(text: str, span: Span, marker: str) -> str:
    # In a table's row the marker goes inside the last cell.
    end = span.start + len(text[span.start : span.end].rstrip("| "))
    return f"{text[:end]} {marker}{text[end:]}"


def _removed(text: str, span: Span) -> str:
    before, after = text[: span.start], text[span.end :].lstrip(" \t")
    line_start = before.rfind("\n") + 1
    rest_of_line, _, later = after.partition("\n")
    if rest_of_line.strip():
        return before + after
    if _MARKER_ALONE.fullmatch(before[line_start:]):  # The line, or list item, is now empty.
        return (
            (before[:line_start] + later).strip("\r\n") if not (line_start and later) else before[:line_start] + later
        )
    return before.rstrip(" \t") + after
