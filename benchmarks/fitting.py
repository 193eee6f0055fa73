"""What the fitting commands share."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from pydantic import BaseModel

import guard.calibration
from guard import Answer, Policy
from guard._meter import Meter
from guard._prompt import Prompt
from guard.meaning.judges import judge_for
from guard.signals.evidence import Evidence
from guard.text.markers import shipped_lookup
from guard.text.outline import Outline


def evidence_of(question: str, answer: str, samples: Sequence[str] = (), context: str | None = None) -> Evidence:
    prompt, served = Prompt.of(question, context), Answer(text=answer)
    answers = [Answer(text=text) for text in samples]
    judge = judge_for(Policy().judge)
    return Evidence(prompt, served, Outline.of(served, prompt), shipped_lookup(), judge, Meter(3600), answers)


def ship(name: str, fitted: BaseModel, package: ModuleType = guard.calibration, indent: int | None = 2) -> None:
    path = Path(package.__file__).with_name(name)
    path.write_text(fitted.model_dump_json(indent=indent) + "\n")
    print(f"Wrote {path}.")
