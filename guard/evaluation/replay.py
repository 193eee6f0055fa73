"""Putting a record through the guard."""

from guard._guard import Guard
from guard._loop import Case
from guard._prompt import Prompt
from guard._recorded import as_answer, recorded
from guard._verdict import Verdict
from guard.calibration.profile import Setup
from guard.evaluation.records import Record
from guard.sampling.pools import Drawn


def prepared(guard: Guard, record: Record) -> tuple[Case, Drawn]:
    setup = Setup(temperature=record.temperature, max_samples=len(record.answers), panel=tuple(record.panel_answers))
    case = guard._recorded_case(Prompt.of(record.prompt, record.context), record.model, setup)
    return case, recorded(record.answers, record.panel_answers)


def replayed(guard: Guard, record: Record) -> Verdict:
    case, drawn = prepared(guard, record)
    return guard._replay(case, as_answer(record.answer), drawn)
