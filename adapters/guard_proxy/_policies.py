"""A deployment's guard, kept up to date with its files."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

from guard import Check, Guard, GuardError, InputError, Judge, Policy, load_policy
from guard.core.appending import append
from guard.core.log import logger
from guard.policy.schema import Records
from guard_proxy._config import Deployment
from guard_proxy._telemetry import Metrics

_State: TypeAlias = tuple[Policy, tuple[int, int] | None]


def calls_other_models(policy: Policy) -> bool:
    """Any model of its own, or a pool behind a key, is paid for with the keys in the proxy's environment."""
    named = (policy.sampling.panel, policy.judge.llm, policy.judge.api_key_env, policy.probe.model, policy.escalation)
    return any(named) or bool(policy.verifier and policy.verifier.apart)


def _writable(given: dict[str, Any]) -> Records:
    if "path" not in given:
        raise InputError("A fraction of records is given, and no file. Add --records FILE, or 'records'.")
    try:
        append(given["path"])
    except OSError as error:
        raise InputError(f"Cannot write records to {given['path']!r}: {error.strerror}. Name another file.") from None
    return Records(**given)


class LivePolicy:
    def __init__(self, deployment: Deployment, metrics: Metrics, checks: Sequence[Check], judge: Judge | None) -> None:
        self._deployment, self._metrics = deployment, metrics
        self._checks, self._judge = checks, judge
        state = self._read()
        self._seen: _State | str = state
        self._tried: _State | str = state
        self.guard = self._build(state[0])
        self.error: str | None = None
        self.open_to_anyone = False
        metrics.policy_broken.labels(deployment.name).set(0)

    def backlog(self) -> float:
        """In seconds, of a judge that others use too, such as a pool."""
        return float(getattr(self.guard._assessor.judge, "backlog", float)())

    def refresh(self) -> None:
        """Take an edit up once two looks in a row agree, so that a file that is half written is never used."""
        try:
            state: _State | str = self._read()
        except GuardError as error:
            state = str(error)
        steady, self._seen = state == self._seen, state
        if steady and state != self._tried:
            self._tried = state
            self._report(state if isinstance(state, str) else self._adopt(state))

    def _adopt(self, state: _State) -> str | None:
        if self.open_to_anyone and calls_other_models(state[0]):
            return "It names other models, whose keys anyone could spend. Give the deployment client keys."
        try:
            guard = self._build(state[0])
            guard.warm_up()
        except GuardError as error:
            return str(error)
        self.guard = guard
        return None

    def _report(self, error: str | None) -> None:
        self.error, name, log = error, self._deployment.name, logger()
        self._metrics.policy_broken.labels(name).set(error is not None)
        if error:
            log.error(
                "policy_not_reloaded", deployment=name, error=error, advice="The last good policy stays in force."
            )
        else:
            log.info("policy_reloaded", deployment=name)

    def _read(self) -> _State:
        """Reading the policy again sees an edit to any file that it extends. A profile, being large, is dated."""
        policy = load_policy(self._deployment.policy)
        try:
            status = os.stat(self._deployment.profile or policy.profile or "")
        except OSError:
            return policy, None
        return policy, (status.st_mtime_ns, status.st_size)

    def _build(self, policy: Policy) -> Guard:
        deployment = self._deployment
        given = {"path": deployment.records, "fraction": deployment.records_fraction}
        if given := {**dict(policy.records or {}), **{key: own for key, own in given.items() if own is not None}}:
            policy = policy.model_copy(update={"records": _writable(given)})
        count = partial(self._metrics.count, deployment.name)
        return Guard(policy, profile=deployment.profile, on_verdict=count, checks=self._checks, judge=self._judge)
