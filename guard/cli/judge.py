"""At the command line, a judge that fails is an error to mend, not a fault for `on_error` to ride out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from guard._guard import Guard
from guard.core.errors import GuardError, ModelError
from guard.core.meter import Meter
from guard.engine.assessor import Assessor
from guard.judges.llm import LlmJudge
from guard.judges.nli import NliJudge
from guard.judges.protocol import Entailment, Pair
from guard.judges.registry import WithChecker, judge_for
from guard.policy.loading import PolicyLike, load_policy
from guard.policy.schema import JudgeSettings


def guard_with_working_judge(policy: PolicyLike, profile: str | None = None) -> Guard:
    # A command waits for its verdict, so nothing runs in the background.
    loaded = load_policy(policy).model_copy(update={"background": False})
    return Guard(loaded, profile=profile, judge=_working(loaded.judge))


def assessor_with_working_judge(policy: PolicyLike, profile: str | None = None) -> Assessor:
    """For the commands that replay records."""
    guard = Guard(policy, profile=profile)
    return Assessor(guard.policy, guard.profile, _working(guard.policy.judge))


def _working(settings: JudgeSettings) -> "_Fatal":
    judge = _Fatal(judge_for(settings))
    # The default judge is loaded only if a pair needs it. One that the user named is checked at once.
    if settings != JudgeSettings():
        judge.load()
        judge.for_documents().load()
    return judge


class _Fatal:
    def __init__(self, judge: LlmJudge | NliJudge | WithChecker) -> None:
        self._judge, self.name, self.reads_documents = judge, judge.name, getattr(judge, "reads_documents", False)

    def for_documents(self) -> "_Fatal":
        with _fatally():
            return self if isinstance(self._judge, LlmJudge) else _Fatal(self._judge.for_documents())

    def __call__(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        with _fatally():
            return self._judge(pairs, meter)

    def load(self) -> None:
        with _fatally():
            self._judge.load()

    def inner_states(self, text: str) -> list[float] | None:
        with _fatally():
            return None if isinstance(self._judge, LlmJudge) else self._judge.inner_states(text)

    def likeness(self, first: str, second: str) -> float:
        return self._judge.likeness(first, second) if hasattr(self._judge, "likeness") else 1.0


@contextmanager
def _fatally() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise GuardError(str(error)) from error
