"""The outcome that `guard.testing` has put in place of every assessment."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from guard.core.answer import Answer
from guard.core.findings import Findings
from guard.core.verdict import Action, Step
from guard.policy.decision import Decision, abstaining_rule
from guard.policy.schema import Policy, Rule


@dataclass(frozen=True, eq=False)
class Script:
    action: Action
    confidence: float
    message: str | None
    answer: Answer | None
    """Stands in for the reply to the caller's own call. With None, that call is made."""

    def outcome(self, policy: Policy) -> tuple[Findings, Decision]:
        """Without a message of its own, the user hears the policy's."""
        asking = (rule.message for rule in policy.rules if rule.then == "clarify")
        usual = {"abstain": abstaining_rule(policy).message, "clarify": next(asking, None)}.get(self.action)
        trace = (Step(step="testing", confidence=self.confidence),)
        findings = Findings(confidence=self.confidence, trace=trace, reason="guard.testing set this outcome.")
        return findings, Decision(Rule(then=self.action, message=self.message or usual), "guard.testing")


# For the whole process, since an app under test may serve its requests on other threads.
_scripts: list[Script] = []


def current_script() -> Script | None:
    return next(reversed(_scripts), None)


def scripted_answer() -> Answer | None:
    """What an adapter serves, if anything, in place of making the caller's own call."""
    script = current_script()
    return script.answer if script else None


@contextmanager
def following(script: Script) -> Iterator[None]:
    _scripts.append(script)
    try:
        yield
    finally:
        _scripts.remove(script)
