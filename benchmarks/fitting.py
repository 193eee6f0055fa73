"""What the fitting commands share."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from pydantic import BaseModel

import guard.scoring
from guard import Answer, Policy
from guard.checks.evidence import Evidence
from guard.core.meter import Meter
from guard.judges.registry import judge_for
from guard.language.markers import shipped_lookup
from guard.language.outline import Outline
from guard.language.prompt import Prompt


def evidence_of(question: str, answer: str, samples: Sequence[str] = (), context: str | None = None) -> Evidence:
    prompt, served = Prompt.of(question, context), Answer(text=answer)
    answers = [Answer(text=text) for text in samples]
    judge = judge_for(Policy().judge)
    return Evidence(prompt, served, Outline.of(served, prompt), shipped_lookup(), judge, Meter(3600), answers)


def ship(name: str, fitted: BaseModel, package: ModuleType = guard.scoring, indent: int | None = 2) -> None:
    path = Path(package.__file__).with_name(name)
    path.write_text(fitted.model_dump_json(indent=indent) + "\n")
    print(f"Wrote {path}.")
