"""What the fitting commands share."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from pydantic import BaseModel

from guard import Answer, Claim, Evidence, Meter, Policy
from guard.judges.metered import MeteredJudge
from guard.judges.registry import judge_for
from guard.language.outline import Outline
from guard.language.prompt import Prompt


def read(
    question: str, answer: str, samples: Sequence[str] = (), context: str | None = None
) -> tuple[Sequence[Claim], Evidence]:
    """What a check is called with."""
    prompt, served, meter = Prompt.of(question, context), Answer(text=answer), Meter(3600)
    outline, judge = Outline.of(served, prompt), MeteredJudge(judge_for(Policy().judge), meter)
    answers = [Answer(text=text) for text in samples]
    return outline.claims, Evidence(prompt, served, outline.form, judge, meter.deadline, samples=answers)


def ship(fitted: BaseModel, package: ModuleType, name: str = "weights.json", indent: int | None = 2) -> None:
    path = Path(package.__file__).with_name(name)
    path.write_text(fitted.model_dump_json(indent=indent) + "\n")
    print(f"Wrote {path}.")
