"""Telling an answer's words from its reasoning, code and Markdown."""

import json
import re
from typing import Any

_THOUGHT = re.compile(r"\s*<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
CODE_BLOCK = re.compile(r"^[ \t]*(`{3,}+|~{3,}+)[^\n`]*\n(?P<code>.*?)(?:^[ \t]*\1[ \t]*\r?$|\Z)", re.M | re.S)
_VERBATIM = re.compile(r'`[^`\n]+`|"[^"\n]{1,300}"|“[^”\n]{1,300}”|^[ \t]*>.*$', re.MULTILINE)
_DECORATION = (
    (re.compile(r"!?\[([^\[\]\n]{0,300})\]\([^()\s]{0,2000}\)"), r"\1"),
    (re.compile(r"\\(?:boxed|text|mathrm|textbf)\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\\(?:times|cdot)\b"), "×"),
    (re.compile(r"\\d?frac\{(\w+)\}\{(\w+)\}"), r"\1/\2"),
    (re.compile(r"(?<![\w*])(\*{1,3}|_{2})(?=[^\s*])([^*\n]{1,500}?)(?<=\S)\1(?![\w*])"), r"\2"),
    (
        re.compile(
            r"^[ \t]*(?:#{1,6}|[-*+•]|>(?![ \t]+[\d$]))[ \t]+|`+|\\[()\[\]]|\$\$|</?(?:b|i|em|strong|p|br|answer)/?>",
            re.M,
        ),
        "",
    ),
)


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
    text = CODE_BLOCK.sub(r"\g<code>", text)
    for pattern, replacement in _DECORATION:
        text = pattern.sub(replacement, text)
    return text.strip()


def blanked(text: str, pattern: re.Pattern[str]) -> str:
    """The text with each match replaced by as many spaces, so that offsets hold."""
    return pattern.sub(lambda match: " " * len(match[0]), text)


def own_words(text: str) -> str:
    """The text with quotations and code blanked: what the model says in its own voice."""
    return blanked(blanked(text, CODE_BLOCK), _VERBATIM)


def json_of(text: str) -> dict[str, Any] | list[Any] | None:
    """The answer's value, if it is one JSON object or array, bare or fenced."""
    body = text.strip() if text.lstrip().startswith(("{", "[")) else without_reasoning(text)
    fenced = CODE_BLOCK.fullmatch(body)
    try:
        value = json.loads(fenced["code"] if fenced else body)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict | list) else None
