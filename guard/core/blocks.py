"""Messages made of Anthropic's content blocks, as the Chat Completions turns that the guard reads."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from pydantic import BaseModel

_Data: TypeAlias = Mapping[str, Any]

_DOCUMENTS = ("document", "search_result")
_THOUGHTS = ("thinking", "redacted_thinking")
_REWRITTEN = ("tool_use", "tool_result", *_DOCUMENTS, *_THOUGHTS)
_OUR_TAG = re.compile(r"<(?=/?document)", re.IGNORECASE)


def as_chat_turns(messages: Iterable[_Data]) -> Iterator[_Data]:
    """Each tool result becomes a turn of its own. A message with none of those blocks stays as it is."""
    for message in messages:
        blocks = blocks_of(message.get("content"))
        if not any(block.get("type") in _REWRITTEN for block in blocks):
            yield message
            continue
        results = [block for block in blocks if block.get("type") == "tool_result"]
        yield from map(_result, results)
        calls = message.get("tool_calls") or calls_among(blocks)
        parts = _parts([block for block in blocks if block.get("type") not in ("tool_use", "tool_result", *_THOUGHTS)])
        if parts or not results:
            yield {**message, "content": parts or None, **({"tool_calls": calls} if calls else {})}


def blocks_of(content: object) -> list[_Data]:
    """Apps send the SDK's own objects back as history."""
    given = content if isinstance(content, list | tuple) else [content] if isinstance(content, str) else []
    dumped = (own.model_dump(warnings=False) if isinstance(own, BaseModel) else own for own in given)
    return [_text(own) if isinstance(own, str) else own for own in dumped if isinstance(own, str | Mapping)]


def calls_among(blocks: Sequence[_Data]) -> list[dict[str, Any]]:
    return [_call(block) for block in blocks if block.get("type") == "tool_use"]


def _call(block: _Data) -> dict[str, Any]:
    given = block.get("input") or {}
    arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False, default=str)
    return {"id": block.get("id"), "type": "function", "function": {"name": block.get("name"), "arguments": arguments}}


def _result(block: _Data) -> _Data:
    failed = {"is_error": True} if block.get("is_error") or block.get("status") == "failed" else {}
    content = block.get("content") or ""
    parts = content if isinstance(content, str) else _parts(blocks_of(content))
    return {"role": "tool", "tool_call_id": block.get("tool_use_id"), "content": parts, **failed}


def _parts(blocks: Sequence[_Data]) -> list[_Data]:
    """Documents come first, in the tags of a typed prompt. One that has no text here, such as a PDF, stays a block."""
    documents, others = list[str](), list[_Data]()
    for block in blocks:
        inner = _within(block) if block.get("type") in _DOCUMENTS else []
        texts = [text for own in inner if isinstance(text := own.get("text"), str)]
        others += [own for own in inner if "text" not in own] if texts else [block]
        if texts:
            title = " ".join(re.sub(r'["<>]', " ", str(block.get("title") or "")[:200]).split())
            text = _OUR_TAG.sub("&lt;", "\n".join([*texts, str(block.get("context") or "")]).strip())
            documents.append(f'<document title="{title}">\n{text}\n</document>\n')
    return [*map(_text, documents), *others]


def _within(document: _Data) -> list[_Data]:
    source = document.get("source")
    if not isinstance(source, Mapping):
        return blocks_of(document.get("content"))
    return blocks_of(source.get("data") if source.get("type") == "text" else source.get("content"))


def _text(text: str) -> _Data:
    return {"type": "text", "text": text}
