"""The keys of a rule's `when`: how each is tested, and how it reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from guard.core.findings import Findings
from guard.policy.schema import When


@dataclass(frozen=True)
class _Threshold:
    label: str
    side: str
    figure: Callable[[Findings], float | None]

    def holds(self, findings: Findings, limit: float) -> bool:
        figure = self.figure(findings)
        return figure is not None and (figure < limit if self.side == "below" else figure > limit)


def _signal(name: str) -> Callable[[Findings], float | None]:
    return lambda findings: findings.signals.get(name)


def _lowest_claim(findings: Findings) -> float | None:
    return min((span.confidence for span in findings.spans if span.confidence is not None), default=None)


def _underspecification(findings: Findings) -> float | None:
    """The probe's finding where one was due, and otherwise the prompt's own score."""
    return findings.signals.get("readings_differ", findings.signals.get("underspecified"))


_THRESHOLDS = {
    "confidence_below": _Threshold("confidence", "below", lambda findings: findings.confidence),
    "entropy_above": _Threshold("semantic entropy", "above", lambda findings: findings.semantic_entropy),
    "verbal_confidence_below": _Threshold("verbal confidence", "below", lambda findings: findings.verbal_confidence),
    "underspecified_above": _Threshold("underspecification", "above", _underspecification),
    "claim_below": _Threshold("a claim's confidence", "below", _lowest_claim),
    "support_below": _Threshold("a sentence's support from the context", "below", _signal("support")),
    "main_support_below": _Threshold("the main point's support from the context", "below", _signal("main_support")),
    "grounding_below": _Threshold("grounding in the image", "below", _signal("grounding")),
}


def holds(when: When, findings: Findings) -> bool:
    statuses = ("ok", "degraded", "unassessed") if needs_no_confidence(when) else ("ok", "degraded")
    return (
        findings.kind in (when.kind or ("claim",))
        and findings.status in (when.status or statuses)
        and when.invented in (None, findings.needs_a_value)
        and (when.tool is None or any(matches(name, when.tool) for name in findings.tools))
        and all(threshold.holds(findings, limit) for threshold, limit in _thresholds(when))
    )


def matches(tool: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(tool.lower(), pattern) for pattern in patterns)


def needs_no_confidence(when: When) -> bool:
    """An answer that could not be assessed may have a support or a grounding all the same, and its request a score."""
    supports = (when.support_below, when.main_support_below, when.tool, when.invented)
    return any(
        own is not None for own in (when.claim_below, *supports, when.grounding_below, when.underspecified_above)
    )


def in_words(when: When) -> str:
    """ "confidence is below 0.5 and the status is degraded"; empty for a rule without conditions."""
    parts = [f"{threshold.label} is {threshold.side} {limit:g}" for threshold, limit in _thresholds(when)]
    parts += [f"it calls {' or '.join(when.tool)}"] if when.tool else []
    parts += [] if when.invented is None else [f"{'a' if when.invented else 'no'} call needs a value that nobody gave"]
    parts += [f"the kind of reply is {' or '.join(when.kind)}"] if when.kind else []
    parts += [f"the status is {' or '.join(when.status)}"] if when.status else []
    return " and ".join(parts)


def _thresholds(when: When) -> list[tuple[_Threshold, Any]]:
    named = [(threshold, getattr(when, key)) for key, threshold in _THRESHOLDS.items()]
    fields = [(_field(pointer), limit) for pointer, limit in (when.field_below or {}).items()]
    return [(threshold, limit) for threshold, limit in named + fields if limit is not None]


def _field(pointer: str) -> _Threshold:
    return _Threshold(f"confidence in {pointer or 'the whole value'}", "below", lambda v: v.fields.get(pointer))
