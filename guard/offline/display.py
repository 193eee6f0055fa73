"""An answer and its verdict as the pages show them. `pages/verdict.js` draws this."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from guard.checks.samples.facts import SampleText
from guard.core.answer import Answer, text_of
from guard.core.source import SourcePassage
from guard.core.verdict import Span, Verdict
from guard.language.prompt import Prompt
from guard.language.statement import Statement

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
_DOUBTFUL_BELOW = 0.5
_MOST_RIVALS, _MOST_CLAIMS = 4, 60


def page_file(name: str) -> tuple[bytes, str]:
    """One of the files in `guard/pages`, and its media type."""
    return (files("guard") / "pages" / name).read_bytes(), f"{_TYPES[name.rpartition('.')[2]]}; charset=utf-8"


def displayed(prompt: Prompt, answer: Answer | None, verdict: Verdict | None) -> dict[str, Any]:
    """`answer` is the model's own, which the spans point into; None if it may not be shown. No verdict, no opinion."""
    return {
        "pieces": answer and list(_pieces(prompt, answer.text, verdict)),
        "calls": [f"{call.name}({call.arguments})" for call in answer.tool_calls] if answer else [],
        "verdict": verdict and {**verdict.model_dump(mode="json", exclude={"spans"}), "outcome": verdict.outcome},
    }


def _pieces(prompt: Prompt, text: str, verdict: Verdict | None) -> Iterator[dict[str, Any]]:
    """The whole text, with each claim as a piece of its own."""
    spans = [span for span in verdict.spans if span.standing or span.support is not None] if verdict else []
    asked, position = Statement(prompt.question), 0
    # As they are serialised, since those of a withheld answer are withheld too.
    meanings = verdict.model_dump(include={"meanings"})["meanings"] if verdict and len(spans) > 1 else []
    others = [SampleText(own["text"], asked) for own in meanings[: _MOST_RIVALS + 1] if own["text"]]
    # An identifier has a span within its sentence's.
    for number, span in enumerate(sorted(spans, key=lambda span: (span.start, -span.end))):
        claim = _claim(prompt, text, span, others if number < _MOST_CLAIMS else [])
        if span.start < position:
            yield {"text": "", "claim": claim}
            continue
        yield from ({"text": text[position : span.start]}, {"text": text[span.start : span.end], "claim": claim})
        position = span.end
    yield {"text": text[position:]}


def _claim(prompt: Prompt, text: str, span: Span, samples: list[SampleText]) -> dict[str, Any]:
    own, figures = text[span.start : span.end], (span.confidence, span.support)
    is_doubtful = span.standing == "disputed" or any(one is not None and one < _DOUBTFUL_BELOW for one in figures)
    nearest = (sample.closest(Statement(own).words, 1).text for sample in samples if is_doubtful)
    return {
        **span.model_dump(include={"standing", "confidence", "support"}),
        "text": own,
        "doubtful": is_doubtful,
        "passage": span.source and _passage(prompt, span.source),
        "rivals": [rival for rival in dict.fromkeys(nearest) if rival and rival not in text][:_MOST_RIVALS],
    }


def _passage(prompt: Prompt, source: SourcePassage) -> str | None:
    """None if a record was edited, and no longer holds it."""
    if source.message is None:
        texts, place = list(prompt.given_context or ()), source.document
    else:
        texts, place = [text_of(turn.get("content")) for turn in prompt.messages], source.message
    return texts[place][source.start : source.end] if 0 <= place < len(texts) else None
