"""Reading records: one JSON object a line."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, BinaryIO, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from guard.checks.vagueness.probe import ProbeResult
from guard.checks.verifier.review import Review
from guard.core.answer import Answer
from guard.core.errors import InputError
from guard.core.limits import MAX_RECORD_BYTES
from guard.core.verdict import Verdict
from guard.engine.recorded import Recording, as_answer
from guard.language.prompt import Messages, Prompt


def _or_none(value: Any, validated: ValidatorFunctionWrapHandler) -> Any:
    try:
        return None if isinstance(value, dict) and "action" not in value else validated(value)
    except ValidationError:
        return None


class Record(BaseModel):
    """What scoring reads. The labels, `gold` and `correct`, are left out so that it cannot."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    id: str | int | float | None = None
    question: str | None = None
    messages: list[dict[str, Any]] | None = None
    answer: Answer
    samples: list[Answer | None] | None = None
    panel: dict[str, list[Answer | None] | Answer] | None = None
    blank_answers: list[Answer | None] | None = None
    verifier: Review | None = None
    context: str | list[str] | None = None
    tools: list[dict[str, Any]] | None = None
    model: str | None = None
    sampling: dict[str, Any] | None = None
    # An app's own log may use these names for other things.
    time: Annotated[str | None, WrapValidator(_or_none)] = None
    verdict: Annotated[Verdict | None, WrapValidator(_or_none)] = None
    repaired_answer: Annotated[str | None, WrapValidator(_or_none)] = None

    @model_validator(mode="after")
    def _has_a_prompt(self) -> Self:
        if self.question is None and not self.messages:
            raise ValueError("has neither 'question' nor 'messages'. Add one")
        return self

    @property
    def prompt(self) -> Messages:
        return self.messages or self.question or ""

    @property
    def answers(self) -> list[Answer]:
        return as_drawn(self.samples)

    @property
    def panel_answers(self) -> dict[str, list[Answer]]:
        listed = {name: given if isinstance(given, list) else [given] for name, given in (self.panel or {}).items()}
        return {name: as_drawn(answers) for name, answers in listed.items() if answers}

    @property
    def temperature(self) -> float | None:
        temperature = (self.sampling or {}).get("temperature")
        return temperature if isinstance(temperature, int | float) and math.isfinite(temperature) else None

    @property
    def recording(self) -> Recording:
        prompt, served = Prompt.of(self.prompt, self.context, self.tools), as_answer(self.answer)
        blank = as_drawn(self.blank_answers)
        answers = self.answers, self.panel_answers
        return Recording(prompt, served, *answers, self.model, self.temperature, blank, self.verifier, self._probed)

    @property
    def _probed(self) -> ProbeResult | None:
        """A replay can ask no model, so the recorded verdict says what the probe found."""
        if not self.verdict or (differ := self.verdict.signals.get("readings_differ")) is None:
            return None
        if differ:
            return ProbeResult("differ", self.verdict.readings, self.verdict.clarification)
        return ProbeResult("scatter" if any(own.step == "readings_scatter" for own in self.verdict.trace) else "agree")


def as_drawn(answers: Sequence[Answer | None] | None) -> list[Answer]:
    """A null stands for an answer that failed, and counts as an empty one."""
    return [answer or Answer(text="") for answer in answers or ()]


_Record = TypeVar("_Record", bound=Record)


@dataclass(frozen=True)
class Line:
    number: int
    content: bytes

    def record(self, kind: type[_Record]) -> _Record:
        """Raises InputError, whose message goes after the line's number."""
        try:
            return kind.model_validate(self.data())
        except ValidationError as error:
            raise InputError(_explain(error.errors()[0])) from None

    @property
    def is_half_written(self) -> bool:
        """Its writer was killed, or is at it still."""
        return self.content.startswith(b'{"') and not self.content.rstrip(b", \t\r\n").endswith(b"}")

    def data(self) -> dict[str, Any]:
        if len(self.content) > MAX_RECORD_BYTES:
            raise InputError(f"longer than a record may be ({MAX_RECORD_BYTES // 2**20} MiB).")
        try:
            data = json.loads(self.content.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise InputError("not UTF-8 text. Save the file as UTF-8.") from None
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
            raise InputError(
                f"not valid JSON by itself ({cause}). Write one whole object a line, with no list around them."
            ) from None
        if not isinstance(data, dict):
            raise InputError("not a JSON object. Write one record a line, with no list around them.")
        # An exact key wins over one that differs from it in case alone.
        return {key.strip().lower(): value for key, value in data.items()} | data


def lines(file: BinaryIO, before: int = 0) -> Iterator[Line]:
    """The lines that are not blank, one in memory at a time."""
    for number, content in enumerate(iter(lambda: file.readline(MAX_RECORD_BYTES + 1), b""), before + 1):
        rest = content
        while len(rest) > MAX_RECORD_BYTES and not rest.endswith(b"\n"):
            rest = file.readline(MAX_RECORD_BYTES + 1)
        if content.strip(b" \t\r\n\xef\xbb\xbf"):
            yield Line(number, content)


def _explain(problem: Any) -> str:
    key = ".".join(str(part) for part in problem["loc"] if part != "str")
    if problem["type"] == "missing":
        return f"the record has no {key!r}. Add it."
    if problem["type"] == "value_error":
        return f"the record {problem['ctx']['error']}."
    if problem["loc"][:1] == ("panel",):
        return "'panel' should map each model's name to a list of its answers."
    if problem["type"].startswith("bool"):
        return f"{key!r} should be true, false or null, not {str(problem['input'])[:40]!r}."
    if problem["type"] == "model_type":
        return f"{key!r} should be text, or an object with 'text'."
    return f"{key!r} {problem['msg'].removeprefix('Input ')}."
