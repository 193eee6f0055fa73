"""What the prompt's score and the probe's finding make of a verdict."""

from typing import Any

from guard.checks.evidence import Evidence
from guard.checks.vagueness.asking import question_about
from guard.checks.vagueness.probe import Finding
from guard.checks.vagueness.score import PLAIN, Vagueness
from guard.core.verdict import Verdict
from guard.policy.schema import Policy

# Samples that fall into a few camps may be answering different questions. Many camps are guesses.
_MOST_CAMPS = 3
_DOUBTFUL = 0.55
# Below every preset's threshold: the model was just seen not to know.
_IF_READINGS_SCATTER = 0.25
_FOUND = {
    "differ": "The request has readings that lead to different answers.",
    "scatter": "The model's answers scatter even when the request is made precise.",
    "failed": "The request may be underspecified, and the probe gave no usable reply.",
}


def lowest_limit(policy: Policy) -> float | None:
    """None when no rule reads the score."""
    limits = (rule.when.underspecified_above for rule in policy.rules)
    return min((limit for limit in limits if limit is not None), default=None)


def is_suspect(vague: Vagueness, policy: Policy) -> bool:
    """The score alone is worth a probe."""
    limit = lowest_limit(policy)
    return limit is not None and vague.score > min(limit, policy.probe.above)


def scatter_is_suspect(vague: Vagueness, figures: Verdict) -> bool:
    camps = sum(meaning.count > 1 for meaning in figures.meanings)
    doubtful = figures.confidence is not None and figures.confidence < _DOUBTFUL
    split = camps > 1 and len(figures.meanings) <= _MOST_CAMPS
    return vague.possible and doubtful and (split or (figures.signals.get("refusal_rate") or 0) >= 0.5)


def by_score(figures: Verdict, vague: Vagueness, decides: bool = True) -> Verdict:
    """Rules read `readings_differ` in place of the score wherever that key is present, even if it is null."""
    signals = {"underspecified": vague.score} | ({} if decides else {"readings_differ": None})
    question, missing = question_about(vague.gap) if vague.score >= PLAIN else (None, ())
    return figures.model_copy(
        update={"signals": figures.signals | signals, "clarification": question, "missing": missing}
    )


def by_probe(figures: Verdict, finding: Finding, claim: Evidence) -> Verdict:
    changes: dict[str, Any] = {"reason": f"{figures.reason} {_FOUND.get(finding.outcome)}"}
    if finding.outcome == "failed":
        if "readings_differ" not in figures.signals:
            return figures  # Only the scatter asked for the probe, and the samples have spoken.
        changes |= {"status": "degraded", "guarantee": None} if figures.status == "ok" else {}
        return figures.model_copy(update=changes)
    if finding.outcome == "differ":
        changes |= {"clarification": finding.question, "readings": finding.readings}
    elif finding.outcome == "scatter" and claim.outline.form != "open":
        confidence = min(_IF_READINGS_SCATTER, 1.0 if figures.confidence is None else figures.confidence)
        status = "degraded" if figures.status == "unassessed" else figures.status
        changes |= {"confidence": confidence, "status": status, "calibrated": False, "guarantee": None}
    else:  # Advice differs from one answer to the next without being wrong.
        changes = {"missing": ()}
    signals = figures.signals | {"readings_differ": float(finding.outcome == "differ")}
    return figures.model_copy(update=changes | {"signals": signals})
