"""Records with their labels, for fitting and measuring."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError, field_validator

from guard.core.errors import InputError
from guard.judges.protocol import Judge
from guard.language.prompt import Prompt
from guard.offline.evaluation.grading import grade
from guard.offline.evaluation.records import Record
from guard.policy.schema import Policy
from guard.scoring.profile import Setup
from guard.scoring.scorer import same_model

_LABEL: TypeAdapter[bool | None] = TypeAdapter(bool | None)


class LabelledRecord(Record):
    gold: list[str] | None = None
    correct: bool | None = None

    @field_validator("gold", mode="before")
    @classmethod
    def _listed(cls, gold: Any) -> Any:
        given = gold if isinstance(gold, list) else [] if gold is None else [gold]
        return [str(item) if isinstance(item, int | float) else item for item in given if item not in ("", None)]

    @field_validator("correct", mode="before")
    @classmethod
    def _trimmed(cls, label: Any) -> Any:
        return label.strip() or None if isinstance(label, str) else label

    @classmethod
    def label_in(cls, given: Any) -> bool | None:
        """What a record's `correct` says, without reading the rest. None if it says nothing that is understood."""
        try:
            return _LABEL.validate_python(cls._trimmed(given))
        except ValidationError:
            return None

    @property
    def ungraded(self) -> bool:
        return "correct" not in self.model_fields_set

    @property
    def has_label(self) -> bool:
        return self.correct is not None or bool(self.gold and self.ungraded)

    def label(self, judge: Judge) -> bool | None:
        """The user's own, even if that is null. A record without the key is graded against `gold`."""
        if not (self.ungraded and self.gold):
            return self.correct
        return grade(Prompt.of(self.prompt).question, self.answer.shown, self.gold, judge)


@dataclass(frozen=True)
class Provenance:
    """Who answered a file's questions, and how."""

    model: str | None
    setup: Setup


def provenance(records: Sequence[Record], policy: Policy) -> Provenance:
    """Raises InputError for a mixture, since one profile describes one model."""
    models = sorted({record.model for record in records if record.model})
    if others := [name for name in models if not same_model(name, models[0])]:
        raise InputError(f"The records are of several models ({models[0]}, {others[0]}). Give each a file of its own.")
    temperatures = sorted({record.temperature for record in records if record.temperature is not None})
    if len(temperatures) > 1:
        raise InputError(
            f"The samples were drawn at several temperatures ({temperatures[0]:g}, {temperatures[-1]:g}). "
            "Give each a file of its own."
        )
    panel = _usual([tuple(sorted(record.panel_answers)) for record in records])
    each = [len(answers) for record in records for answers in record.panel_answers.values()]
    setup = Setup(
        temperature=next(iter(temperatures), None),
        max_samples=min(policy.sampling.max_samples, _usual([len(record.answers) for record in records])),
        early_stop=policy.sampling.early_stop,
        panel=panel,
        panel_samples=min(policy.sampling.panel_samples, _usual(each)) if panel else None,
    )
    return Provenance(next(iter(models), None), setup)


def _usual(values: Sequence[Any]) -> Any:
    return Counter(values).most_common(1)[0][0]
