"""From a policy's `judge` section to the judge."""

from collections.abc import Sequence

from guard.core.meter import Meter
from guard.judges.llm import LlmJudge
from guard.judges.nli import NliJudge, nli_judge
from guard.judges.protocol import Entailment, Pair
from guard.policy.schema import JudgeSettings


class WithChecker:
    """One judge for samples, and another for documents."""

    def __init__(self, judge: LlmJudge | NliJudge, checker: NliJudge) -> None:
        self.name, self._judge, self._checker = judge.name, judge, checker

    def __call__(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        return self._judge(pairs, meter)

    def load(self) -> None:
        self._judge.load()

    def likeness(self, first: str, second: str) -> float:
        return self._judge.likeness(first, second) if isinstance(self._judge, NliJudge) else 1.0

    def inner_states(self, text: str) -> list[float] | None:
        return self._judge.inner_states(text) if isinstance(self._judge, NliJudge) else None

    def for_documents(self) -> NliJudge:
        return self._checker


def judge_for(settings: JudgeSettings) -> LlmJudge | NliJudge | WithChecker:
    judge = LlmJudge(settings.llm, settings.api_base) if settings.llm else nli_judge(settings.nli)
    return WithChecker(judge, nli_judge(settings.documents, "checker")) if settings.documents else judge
