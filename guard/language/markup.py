"""Telling an answer's words from its reasoning, code, quotations, LaTeX and Markdown."""

import json
import re
from typing import Any

from guard.language.markdown import blanked, blocks, plain, rewritten

_THOUGHT = re.compile(r"\s*<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
_QUOTED = re.compile(r'`[^`\n]+`|"[^"\n]{1,300}"|“[^”\n]{1,300}”')
_LATEX = (
    (re.compile(r"\\(?:boxed|text|mathrm|textbf)\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\\(?:times|cdot)\b"), "×"),
    (re.compile(r"\\d?frac\{(\w+)\}\{(\w+)\}"), r"\1/\2"),
    (re.compile(r"\\[()\[\]]|\$\$"), ""),
)
# "> 5" is a comparison.
BULLET = r"(?:[-*+•]|>(?![ \t]+[\d$])|#{1,6})"
_BULLET = re.compile(rf"^[ \t]*{BULLET}[ \t]+")


def answer_start(text: str) -> int:
    """Where the answer begins, after any reasoning."""
    start = 0
    while thought := _THOUGHT.match(text, start):
        start = thought.end()
    # Some chat templates put the opening tag in the prompt, so the reply holds the closing one alone.
    before, closed, _ = text.partition("</think>")
    return len(before + closed) if closed and not start and "<think>" not in before else start


def without_reasoning(text: str) -> str:
    return text[answer_start(text) :].strip()


def without_markup(text: str) -> str:
    text = rewritten(text, blocks(text, "code"), lambda block: block.code)
    for pattern, replacement in _LATEX:
        text = pattern.sub(replacement, text)
    return "\n".join(plain(_BULLET.sub("", line)) for line in text.split("\n")).strip()


def own_words(text: str) -> str:
    """The text with quotations and code blanked: what the model says in its own voice. Offsets hold."""
    return _QUOTED.sub(lambda match: " " * len(match[0]), blanked(text, "code", "quote"))


def json_of(text: str) -> dict[str, Any] | list[Any] | None:
    """The answer's value, if it is one JSON object or array, bare or fenced."""
    body = text.strip() if text.lstrip().startswith(("{", "[")) else without_reasoning(text)
    fenced = [block.code for block in blocks(body, "code") if block.end - block.start == len(body)]
    try:
        value = json.loads(fenced[0] if fenced else body)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict | list) else None
