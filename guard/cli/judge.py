"""At the command line, a judge that fails is an error to mend, not a fault for `on_error` to ride out."""

from collections.abc import Sequence

from guard._guard import Guard
from guard.core.errors import GuardError, ModelError
from guard.core.meter import Meter
from guard.judges.protocol import Entailment, Judge, Pair
from guard.policy.loading import PolicyLike, load_policy
from guard.policy.schema import JudgeSettings


def guard_with_working_judge(policy: PolicyLike, profile: str | None = None) -> Guard:
    # A command waits for its verdict, so nothing runs in the background.
    guard = Guard(load_policy(policy).model_copy(update={"background": False}), profile=profile)
    # The default judge is loaded only if a pair needs it. One that the user named is checked at once.
    if guard.policy.judge != JudgeSettings():
        guard._cases.judge.load()
    guard._cases.judge = _Fatal(guard._cases.judge)
    return guard


class _Fatal:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def load(self) -> None:
        try:
            self._judge.load()
        except ModelError as error:
            raise GuardError(str(error)) from error

    def likeness(self, first: str, second: str) -> float:
        return self._judge.likeness(first, second)

    def read(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        try:
            return self._judge.read(pairs, meter)
        except ModelError as error:
            raise GuardError(str(error)) from error
