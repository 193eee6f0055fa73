"""From a policy's `judge` section to the judge."""

from guard.judges.llm import LlmJudge
from guard.judges.nli import NliJudge, nli_judge
from guard.policy.schema import JudgeSettings


def judge_for(settings: JudgeSettings) -> LlmJudge | NliJudge:
    return LlmJudge(settings.llm, settings.api_base) if settings.llm else nli_judge(settings.nli)
