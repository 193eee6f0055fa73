"""Taking a user's own checks, and running one so that a fault in it is missing evidence and not a lost answer."""

import inspect
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from guard.checks.protocol import Check, Evidence, Report
from guard.core.claim import Claim, ClaimScore, ScoreError
from guard.core.errors import InputError, where_raised
from guard.core.log import logger
from guard.judges.protocol import name_of


@dataclass(frozen=True)
class FailedReport(Report):
    """Its one gap says what went wrong. The scores are the disputes that the check had found by then."""


def by_name(checks: Iterable[Check]) -> dict[str, Check]:
    """A second check of one name is numbered."""
    if callable(checks) or isinstance(checks, str) or not isinstance(checks, Iterable):
        raise InputError("checks must be a list. Write checks=[my_check].")
    named: dict[str, Check] = {}
    for number, check in enumerate(checks, 1):
        require_plain_function(check, "A check", "(claims, evidence)")
        name = name_of(check)
        named[f"{name} {number}" if name in named else name] = check
    return named


def require_plain_function(plugin: object, called: str, arguments: str) -> None:
    if inspect.isclass(plugin):
        raise InputError(f"{called} must be an instance, not a class. Write {plugin.__name__}().")
    try:
        inspect.signature(plugin).bind(None, None)  # type: ignore[arg-type]
    except TypeError:
        raise InputError(f"{called} is called with {arguments}, which {name_of(plugin)!r} does not take.") from None
    except ValueError:  # A compiled function may have no signature.
        return
    for function in (plugin, type(plugin).__call__):
        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            raise InputError(f"{called} is called on a thread, not awaited. Make {name_of(plugin)!r} a plain function.")


def run_custom(name: str, check: Check, claims: Sequence[Claim], evidence: Evidence) -> Report:
    """Its signals go under its name, so that they cannot pass for a built-in one."""
    scores: list[ClaimScore] = []
    given = set(claims)
    try:
        result = check(claims, evidence)
        report = result if isinstance(result, Report) else Report()
        for score in _scores_in(result):
            if not (isinstance(score, ClaimScore) and score.claim in given):
                raise ScoreError("it must give ClaimScores, of the claims that it was given")
            scores.append(score)
        signals = {f"{name}.{key}": float(value) for key, value in report.signals.items() if math.isfinite(value)}
        return Report(scores, signals, [report.gaps] if isinstance(report.gaps, str) else list(map(str, report.gaps)))
    except ScoreError as error:
        return _failed(name, str(error), scores)
    except Exception as error:
        return _failed(name, where_raised(error), scores)


def _scores_in(result: object) -> Iterable[object]:
    if isinstance(result, Report):
        return result.scores
    return () if result is None else result if isinstance(result, Iterable) else [result]


def _failed(name: str, cause: str, scores: Sequence[ClaimScore]) -> FailedReport:
    logger().error("check_failed", check=name, error=cause)
    disputes = [score for score in scores if score.standing == "disputed"]
    return FailedReport(disputes, gaps=[f"the check {name!r} failed ({cause})"])
