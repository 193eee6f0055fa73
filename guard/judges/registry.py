"""From a policy's `judge` section to the judge."""

import threading

from guard.judges.llm import LlmJudge
from guard.judges.nli import NliJudge
from guard.judges.protocol import Judge
from guard.policy.schema import JudgeSettings

_loaded: dict[str, NliJudge] = {}
_lock = threading.Lock()


def nli_judge(name: str) -> NliJudge:
    """The process's one copy of this model."""
    with _lock:
        return _loaded.setdefault(name, NliJudge(name))


def judge_for(settings: JudgeSettings) -> Judge:
    return LlmJudge(settings.llm, settings.api_base) if settings.llm else nli_judge(settings.nli)
