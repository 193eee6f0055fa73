"""The documents in a request: tool results, and passages in system or user text. Never the question or instructions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from guard.core.answer import text_of
from guard.language.markdown import Block, blocks, rewritten
from guard.language.markup import json_of
from guard.language.sentences import sentences

_KINDS = r"context|documents?|docs?|passages?|sources?|articles?|text|excerpts?|notes|facts|background|knowledge base"
_LABEL = re.compile(
    rf"\b(?:{_KINDS})\b[^\n:.?]{{0,60}}:|<(?:{_KINDS})\b[^>\n]{{0,200}}>|^#+ (?:{_KINDS})\b|\"\"\"", re.I | re.M
)
_LABEL_END = re.compile(r"^[^\w\n]{0,8}(?:question|query|task|instructions?|rules)[^\w\n]{0,8}:", re.I | re.M)
_OFFERED_FOR_CHECKING = re.compile(
    r"\b(?:fact-? ?check|verify|(?:errors|mistakes) in|is (?:this|that) (?:right|true))", re.I
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y)\b")
_TAG = re.compile(r"</?\w+[^>\n]{0,200}>|\"\"\"")
_ADDRESSES_THE_MODEL = re.compile(
    r"\W*(?:you(?: are|'re| must| should| will)|your (?:task|job|role|name)|please|answer|reply|respond|use|be"
    r"|do not|don't|never|always|only (?:answer|use)|keep|avoid|if (?:you|the (?:user|answer|question|context))"
    r"|when (?:you|asked)|summari[sz]e|write|give|tell|explain|say|cite|based on|according to the|given the"
    r"|(?:the assistant|answers|responses|replies) (?:should|must)|today(?:'s date)? is"
    r"|i (?:think|believe|heard|read))\b",
    re.IGNORECASE,
)
# Less than this, with no label, is more likely a remark, or a premise that the answer may rightly correct.
_PASSAGE_WORDS = {"system": 12, "developer": 12, "user": 25}
_PROBLEM_WORDS = 100


def documents(messages: Sequence[Mapping[str, Any]]) -> str:
    found: list[str] = []
    for message in messages:
        role, text = str(message.get("role")), text_of(message.get("content"))
        if role in {"tool", "function"}:
            found.append(readable(text))
        elif role in _PASSAGE_WORDS and not (role == "user" and _OFFERED_FOR_CHECKING.search(text[:200] + text[-200:])):
            found += _passages(rewritten(text, blocks(text, "code"), _prose_only), _PASSAGE_WORDS[role])
    return "\n".join(found).strip()


def readable(text: str) -> str:
    """JSON as one line of words an object, which the judge reads better. Other text as it is."""
    value = json_of(text)
    return text if value is None else "\n".join(_lines(value, ""))


def _lines(value: Any, name: str) -> Iterator[str]:
    items = value.items() if isinstance(value, dict) else ((name, item) for item in value)
    plain, nested = [], []
    for key, item in items:
        if isinstance(item, dict | list):
            nested.append((item, key))
        else:
            plain.append(f"{key.replace('_', ' ')}: {'no' if item is False else 'none' if item is None else item}")
    if plain:
        yield f"{name} {', '.join(plain)}" if isinstance(value, dict) else ", ".join(plain)
    for item, key in nested:
        yield from _lines(item, key)


def _prose_only(block: Block) -> str:
    return "" if re.search(r"[{}=;]|\w\(", block.code) else f'"""{block.code}'


def _passages(text: str, least_words: int) -> Iterator[str]:
    if label := _LABEL.search(text):
        yield from _labelled(text, label)
        text = text[: label.start()]
    for paragraph in re.split(r"\n\s*\n", text):
        stated = _statements(paragraph)
        # What runs straight into a question is that question's premises, as in a word problem, unless it is long.
        least = _PROBLEM_WORDS if paragraph.rstrip().endswith("?") and "\n" not in paragraph.strip() else least_words
        own_story = len(_FIRST_PERSON.findall(paragraph)) > max(1, len(stated) // 2)
        if sum(len(sentence.split()) for sentence in stated) >= least and not own_story:
            yield from stated


def _labelled(text: str, label: re.Match[str]) -> list[str]:
    """Up to the last closing tag of its name; or else up to the last question or instruction, as an FAQ has many."""
    tag = re.match(r"<(\w+)", label[0])
    closed = text.rfind(f"</{tag[1]}>") if tag else -1
    ends = [closed] if closed > 0 else [match.start() for match in _LABEL_END.finditer(text, label.end())]
    found = [sentence.text for sentence in sentences(_TAG.sub("\n", text[label.end() : (ends or [len(text)])[-1]]))]
    # Only where nothing marks the end can the last sentences be the user's own. One with a figure is content.
    while found and not ends and _instructs(found[-1]) and (found[-1].endswith("?") or not re.search(r"\d", found[-1])):
        found.pop()
    return found


def _statements(text: str) -> list[str]:
    found = [sentence.text for sentence in sentences(text)]
    # Inside a document, "Use cold water" is its content. Instructions stand at the ends.
    while found and _instructs(found[-1]):
        found.pop()
    start = next((index for index, sentence in enumerate(found) if not _instructs(sentence)), len(found))
    return found[start:]


def _instructs(sentence: str) -> bool:
    return sentence.endswith(("?", ":")) or _ADDRESSES_THE_MODEL.match(sentence) is not None
