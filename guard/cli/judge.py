"""At the command line, a judge that fails is an error to mend, not a fault for `on_error` to ride out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from guard._guard import Guard
from guard.core.errors import GuardError, ModelError
from guard.core.meter import Meter
from guard.engine.assessor import Assessor
from guard.judges.protocol import Entailment, Judge, Pair
from guard.judges.registry import judge_for
from guard.policy.loading import PolicyLike, load_policy
from guard.policy.schema import JudgeSettings, Policy
from guard.scoring.profile import ProfileLike


def guard_with_working_judge(policy: PolicyLike, profile: str | None = None) -> Guard:
    # A command waits for its verdict, so nothing runs in the background.
    loaded = load_policy(policy).model_copy(update={"background": False})
    return Guard(loaded, profile=profile, judge=_working(loaded.judge))


def assessor_with_working_judge(policy: PolicyLike, profile: ProfileLike | None = None) -> Assessor:
    """For the commands that replay records."""
    guard = Guard(policy, profile=profile)
    return Assessor(guard.policy, guard.profile, _working(guard.policy.judge))


def assessor_for_replays(policy: Policy, profile: ProfileLike | None = None) -> Assessor:
    """An answer that `on_error` would raise on is not forwarded either, and should not end the command."""
    on_error = "forward" if policy.on_error == "forward" else "abstain"
    return assessor_with_working_judge(policy.model_copy(update={"on_error": on_error}), profile)


def _working(settings: JudgeSettings) -> "_Fatal":
    judge = _Fatal(judge_for(settings))
    # The default judge is loaded only if a pair needs it. One that the user named is checked at once.
    if settings.url or settings.llm or settings.documents or settings.nli != JudgeSettings().nli:
        judge.load()
        judge.for_documents().load()
    return judge


class _Fatal:
    """The judge, and each that it leads to."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def __call__(self, pairs: Sequence[Pair], meter: Meter) -> Sequence[Entailment]:
        with _fatally():
            return self._judge(pairs, meter)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._judge, name)

        def call(*args: Any) -> Any:
            with _fatally():
                return _Fatal(found(*args)) if name.startswith("for_") else found(*args)

        return call if callable(found) else found


@contextmanager
def _fatally() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise GuardError(str(error)) from error
