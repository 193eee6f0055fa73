"""The documents in a request: tool results, and passages in system or user text. Never the question."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from guard.core.answer import ToolCall, text_of
from guard.core.limits import MAX_CONTEXT_CHARS
from guard.language.locales.breaks import QUESTION_MARKS
from guard.language.sentences import sentences
from guard.language.sources.document import Document, Passage, Stretch
from guard.language.sources.reading import passages_of
from guard.language.sources.records import NOTHING_FOUND, in_words, parsed, record_passages
from guard.language.sources.sections import HEARSAY, PASSAGE_WORDS, stretches_of
from guard.language.sources.splitting import documents_in

_OFFERED_FOR_CHECKING = re.compile(
    r"\b(?:fact-? ?check|verify (?:this|these|the following)|(?:errors|mistakes) in|is (?:this|that) (?:right|true))",
    re.I,
)
_SEARCHES = re.compile(r"search|quer|find|retriev", re.IGNORECASE)


@dataclass(frozen=True)
class Sources:
    documents: tuple[Document, ...] = ()
    remarks: tuple[Passage, ...] = ()
    """What the user and the system prompt state beside the documents, and the arguments of earlier calls."""
    unread_from: int | None = None
    """Where the limit cut the documents off."""


def sources_of(messages: Sequence[Mapping[str, Any]], context: Sequence[str] | None) -> Sources:
    """`context` stands in for whatever documents the messages hold. An empty list is a search that found nothing."""
    places: list[tuple[int | None, Stretch, str]] = []
    remarks: list[Passage] = []
    tools: dict[object, str] = {}
    for number, message in enumerate(messages):
        role, text = str(message.get("role")), text_of(message.get("content"))
        for call in calls_in(message):
            tools[call.id] = in_words(call.name)
            # What the model searched for is no evidence. What it had a tool do is.
            if not _SEARCHES.search(call.name) and (node := parsed(Stretch.of(call.arguments))):
                remarks += record_passages(node, tools[call.id])
        if role in {"tool", "function"}:
            places.append((number, Stretch.of(text), tools.get(message.get("tool_call_id"), "")))
        elif role in PASSAGE_WORDS and not (role == "user" and _OFFERED_FOR_CHECKING.search(text[:200] + text[-200:])):
            found = stretches_of(text, role)
            places += [(number, stretch, "") for stretch in found]
            remarks += _remarks(text, found, "User" * (role == "user"))
    if context is not None:
        places = [(None, Stretch.of(text), "") for text in context] or [(None, Stretch.of("[]"), "")]
    size = sum(stretch.end - stretch.start for _, stretch, _ in places)
    remarks = [remark for remark in remarks if remark.text != NOTHING_FOUND]
    return Sources(_read(places), tuple(remarks), MAX_CONTEXT_CHARS if size > MAX_CONTEXT_CHARS else None)


def calls_in(message: Mapping[str, Any]) -> list[ToolCall]:
    """Those that are malformed are left for the provider to object to."""
    calls, found = message.get("tool_calls"), []
    for call in calls if isinstance(calls, list) else ():
        with suppress(ValidationError):
            found.append(ToolCall.model_validate(call))
    return found


def _read(places: Sequence[tuple[int | None, Stretch, str]]) -> tuple[Document, ...]:
    found: list[Document] = []
    room = MAX_CONTEXT_CHARS
    for place, (message, stretch, title) in enumerate(places):
        kept = stretch._replace(end=min(stretch.end, stretch.start + room))
        own, room = documents_in(kept, title), max(0, room - (stretch.end - stretch.start))
        # Each text of a list is one document, whatever it numbers within, unless it opens with a number of its own.
        if message is None and len(places) > 1 and own and (not own[0].name or kept.text.lstrip()[:1].isdigit()):
            own = [Document(tuple(passages_of(kept)), str(place + 1))]
        found += [
            replace(document, index=place if message is None else len(found) + number, message=message)
            for number, document in enumerate(own)
        ]
    empty = [
        Document((Passage(NOTHING_FOUND, at.start, at.end),), message=own) for own, at, _ in places if own is not None
    ]
    return tuple(found or empty[:1])


def _remarks(text: str, documents: Sequence[Stretch], speaker: str) -> Iterator[Passage]:
    for document in documents:
        text = text[: document.start] + "\n" * (document.end - document.start) + text[document.end :]
    for sentence in sentences(text[:MAX_CONTEXT_CHARS]):
        if not HEARSAY.match(sentence.text) and not sentence.text.startswith("<"):
            asks = sentence.text.endswith(QUESTION_MARKS)
            yield Passage(sentence.text[:400], sentence.start, sentence.end, "Question" * asks or speaker)
