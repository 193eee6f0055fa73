"""Who is asked, how often, and who grades."""

from dataclasses import dataclass
from typing import Any

from guard.offline.recording.questions import Question
from guard.policy.schema import JudgeSettings, Sampling, Verifier


@dataclass(frozen=True)
class Settings:
    model: str
    sampling: Sampling
    judge: JudgeSettings
    api_base: str | None = None
    system: str | None = None
    grader: str | None = None
    signals: tuple[str, ...] = ()
    verifier: Verifier | None = None

    @property
    def verifying_model(self) -> str | None:
        if self.verifier is None:
            return None
        return self.verifier.model if self.verifier.apart else self.model

    @property
    def recorded_sampling(self) -> dict[str, Any]:
        return {"temperature": self.sampling.temperature, "max_samples": self.sampling.max_samples}

    @property
    def recorded_panel(self) -> dict[str, int]:
        """How many answers a record holds of each panelist."""
        return {panelist.model: self.sampling.panel_samples for panelist in self.sampling.panel}

    @property
    def grading_model(self) -> str | None:
        """The chat model that grading may call."""
        return self.grader or self.judge.llm

    def graded_by(self, question: Question) -> str | None:
        """A record's `grader`, which is null unless we give the label."""
        return (self.grader or "cascade") if question.gold and question.correct is None else None
