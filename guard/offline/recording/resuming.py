"""Which questions still lack a record. The records themselves say, so there is no second file to fall out of step."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from guard.core.answer import Answer
from guard.core.errors import InputError
from guard.offline.recording.output import recorded
from guard.offline.recording.questions import Question
from guard.offline.recording.settings import Settings


@dataclass(frozen=True)
class _Done:
    line: int
    id: str
    asked: bytes
    answer: str
    correct: Any

    def answers(self, question: Question) -> bool:
        """For a question with the same prompt: whatever else it gives is in this record."""
        return (
            (question.id is None or str(question.id) == self.id)
            and (question.answer is None or question.answer.shown == self.answer)
            and question.correct in (None, self.correct)
        )


def remaining(questions: Sequence[Question], settings: Settings, out: Path) -> list[Question]:
    """Each with the id that its record will have. Raises InputError if `out` holds another run's records."""
    waiting: defaultdict[bytes, dict[str, Question]] = defaultdict(dict)
    named = _named(questions, set())
    for name, question in zip(named, questions, strict=True):
        waiting[_digest(question.chat(settings.system), question.context, question.gold)][str(name)] = question
    done = [_done(out, line, record, settings) for line, record in recorded(out)]
    # Those with their own id go first. The others are of questions without ids that have moved to another line.
    for record in sorted(done, key=lambda record: record.id not in waiting[record.asked]):
        alike = waiting[record.asked]
        names = [record.id] if record.id in alike and record.answers(alike[record.id]) else alike
        if (match := next((name for name in names if record.answers(alike[name])), None)) is None:
            raise InputError(
                f"{out}, line {record.line}: the record {record.id!r} is of a question that has since been changed or "
                "removed, or was asked with another --system. Delete that line, or name another --out."
            )
        del alike[match]
    left = sorted((question for alike in waiting.values() for question in alike.values()), key=lambda one: one.line)
    names_left = _named(left, {record.id for record in done})
    return [replace(question, id=name) for name, question in zip(names_left, left, strict=True)]


def _named(questions: Sequence[Question], taken: set[str]) -> list[str | int | float]:
    """A question without an id goes by its line, or by "7-2" where another has the id 7."""
    taken = taken | {str(question.id) for question in questions if question.id is not None}

    def free(line: int) -> str | int:
        others = (f"{line}-{turn}" for turn in count(2))
        return line if str(line) not in taken else next(name for name in others if name not in taken)

    return [free(question.line) if question.id is None else question.id for question in questions]


def _done(out: Path, line: int, record: dict[str, Any], settings: Settings) -> _Done:
    panel = {name: len(answers) for name, answers in (record.get("panel") or {}).items() if isinstance(answers, list)}
    grader, verifier = settings.grader or "cascade", settings.verifier and settings.verifier.model
    for name, theirs, ours in (
        ("model", record.get("model"), settings.model),
        ("sampling", record.get("sampling"), settings.recorded_sampling),
        ("panel", panel, settings.recorded_panel),
        ("verifier", (record.get("verifier") or {}).get("model", verifier), verifier),
        ("grader", record.get("grader", grader), grader),
    ):
        if theirs != ours:
            raise InputError(
                f"{out}, line {line}: its {name} is {json.dumps(theirs)}, and this run's is {json.dumps(ours)}. "
                "Use the same settings to resume, or name another --out."
            )
    messages = record.get("messages") or [{"role": "user", "content": record.get("question")}]
    asked = _digest(messages, record.get("context"), record.get("gold"))
    answer = Answer.model_validate(record.get("answer", "")).shown
    return _Done(line, str(record.get("id")), asked, answer, record.get("correct"))


def _digest(*values: Any) -> bytes:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).digest()
