"""Reading a list of questions from CSV or JSONL. All of it is checked before any is asked."""

import ast
import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from guard.core.answer import Answer
from guard.core.errors import InputError
from guard.core.limits import MAX_ANSWER_CHARS
from guard.offline.recording.tables import key_of, rows

_KEYS = ("id", "question", "messages", "gold", "correct", "context", "answer")
_LABELS: dict[str, bool | None] = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "correct", "right"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "incorrect", "wrong"], False),
    **dict.fromkeys(["null", "none", "na", "n/a", "nan"]),
}
# A list copied from a chat.
_FENCED = re.compile(r"```\w*(\n.*\n)```", re.DOTALL)
_LIST = re.compile(r"\[\s*(?:[\"'“‘{].*|[-\d.,\s]*\])", re.DOTALL)


@dataclass(frozen=True)
class Question:
    line: int
    id: str | int | float | None
    question: str | None
    messages: list[dict[str, Any]] | None
    gold: list[str] | None
    correct: bool | None
    context: str | list[str] | None
    answer: Answer | None

    def chat(self, system: str | None) -> list[dict[str, Any]]:
        """What the model is sent. A system message of the question's own wins."""
        turns = self.messages or [{"role": "user", "content": self.question}]
        has_system = any(turn["role"] in {"system", "developer"} for turn in turns)
        return [{"role": "system", "content": system}, *turns] if system and not has_system else turns


@dataclass(frozen=True)
class QuestionList:
    questions: list[Question]
    ignored: list[str]
    """The columns or keys that mean nothing here."""


def read_questions(path: Path) -> QuestionList:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}. Give a CSV or JSONL file.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 (in Excel, 'CSV UTF-8').") from None
    if fenced := _FENCED.fullmatch(text.rstrip()):
        text = fenced[1]
    is_json = path.suffix.lower() in {".jsonl", ".ndjson", ".json"} or re.match(r'[\s\[]*\{\s*"', text)
    questions: list[Question] = []
    names: dict[str, None] = {}
    lines_by_id: dict[str, int] = {}
    try:
        for line, row in (_objects(text) if is_json else rows(text, _KEYS)) if text.strip() else ():
            questions.append(question := _question(line, row))
            names |= dict.fromkeys(row)
            if question.id is not None and (first := lines_by_id.setdefault(str(question.id), line)) != line:
                raise InputError(f"line {line}: the id {question.id!r} is that of line {first} too. Change one.")
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if not questions:
        raise InputError(f"{path} holds no questions. Give one a row, or one JSON object a line.")
    return QuestionList(questions, [name for name in names if name not in _KEYS])


def _objects(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    # Not splitlines, which also splits at the U+2028 that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        advice = "Write one whole object a line, with no list around them."
        try:
            data = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
            raise InputError(f"line {number}: not valid JSON ({cause}). {advice}") from None
        if not isinstance(data, dict):
            raise InputError(f"line {number}: not a JSON object. {advice}")
        keys = [key_of(key) for key in data]
        if twice := next((key for key in _KEYS if keys.count(key) > 1), None):
            raise InputError(f"line {number}: two keys are called {twice!r}. Rename or remove one.")
        yield number, dict(zip(keys, data.values(), strict=True))


def _question(line: int, row: dict[str, Any]) -> Question:
    given = {key: row[key] for key in _KEYS if not _is_blank(row.get(key))}
    try:
        if "question" not in given and "messages" not in given:
            raise ValueError("has neither 'question' nor 'messages'. Add one, or remove the line")
        if not isinstance(given.get("id", 0), str | int | float) or given.get("id") in (math.inf, -math.inf):
            raise ValueError("'id' should be text or a number")
        read = {key: reader(given[key]) if key in given else None for key, reader in _READERS.items()}
    except ValueError as error:
        raise InputError(f"line {line}: {error}.") from None
    return Question(line, given.get("id"), **read)


def _is_blank(value: Any) -> bool:
    """pandas writes a missing value as NaN."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or value == [] or (isinstance(value, float) and math.isnan(value))


def _unpacked(key: str, value: Any) -> Any:
    """The list in a cell that holds one, in JSON or as pandas writes it."""
    if not isinstance(value, str) or not _LIST.fullmatch(value.strip()):
        return value
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(value.strip())
    raise ValueError(f'{key!r} starts as a list and is not one. Write it as JSON, with straight quotes: ["a", "b"]')


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("'question' should be text. Give a conversation as 'messages'")
    return value


def _messages(value: Any) -> list[dict[str, Any]]:
    turns = _unpacked("messages", value)
    if isinstance(turns, list) and turns and all(isinstance(turn, dict) for turn in turns):
        turns = [{key_of(str(key)): item for key, item in turn.items()} for turn in turns]
        if all(isinstance(turn.get("role"), str) for turn in turns) and any(turn.get("content") for turn in turns):
            return [turn | {"role": turn["role"].strip().lower()} for turn in turns]
    raise ValueError("""'messages' should be a list such as [{"role": "user", "content": "..."}]""")


def _gold(value: Any) -> list[str] | None:
    found = _unpacked("gold", value)
    accepted = [item for item in (found if isinstance(found, list) else [found]) if not _is_blank(item)]
    if not all(isinstance(item, str | int | float) for item in accepted):
        raise ValueError("'gold' should be text, or a list of texts")
    return [str(item).strip() for item in accepted] or None


def _correct(value: Any) -> bool | None:
    label = str(value).strip().lower()
    if label not in _LABELS:
        raise ValueError(f"'correct' is {str(value)[:40]!r}. Write true or false; the right answer goes under 'gold'")
    return _LABELS[label]


def _context(value: Any) -> str | list[str]:
    if isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        return value
    raise ValueError("'context' should be text, or a list of texts")


def _answer(value: Any) -> Answer:
    try:
        answer = Answer.model_validate(value)
    except ValidationError:
        raise ValueError("'answer' should be text, or an object with 'text'. Accepted ones go under 'gold'") from None
    if len(answer.shown) > MAX_ANSWER_CHARS:
        raise ValueError(f"'answer' is past the limit of {MAX_ANSWER_CHARS:,} characters. Shorten it")
    return answer


_READERS: dict[str, Any] = {
    "question": _text,
    "messages": _messages,
    "gold": _gold,
    "correct": _correct,
    "context": _context,
    "answer": _answer,
}
