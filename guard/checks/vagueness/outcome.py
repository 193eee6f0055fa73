"""When the probe is worth its price, and what the prompt's score and the probe together say of a request."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from guard.checks.vagueness.asking import question_about
from guard.checks.vagueness.probe import ProbeResult
from guard.checks.vagueness.score import PLAIN, Vagueness
from guard.core.answer import Answer
from guard.core.findings import Findings
from guard.core.verdict import Missing
from guard.language.kind import kind_of
from guard.language.prompt import Prompt
from guard.policy.schema import Policy

# Samples that fall into a few clusters may be answering different questions. Many clusters are guesses.
_MOST_CLUSTERS = 3
_DOUBTFUL = 0.55
_ASKING_SHARE = 0.25
_ASSUMES = re.compile(
    r"\b(?:assum\w+|if|guess\w*) (?:that )?you(?:['’]re| are)? (?:mean\w*|referring|asking about|talking about)\b",
    re.IGNORECASE,
)
_NOTES = {
    "differ": "The request has readings that lead to different answers.",
    "scatter": "The model's answers scatter even when the request is made precise.",
    "failed": "The request may be underspecified, and the probe gave no usable reply.",
}


@dataclass(frozen=True)
class Underspecification:
    vague: Vagueness
    score_decides: bool = True
    """False where only the probe may have the user asked."""
    probed: ProbeResult | None = None

    @property
    def outcome(self) -> str | None:
        """A probe that only the samples' scatter asked for costs nothing by failing, since the samples have spoken."""
        found = self.probed.outcome if self.probed else None
        return None if found == "failed" and self.score_decides else found

    @property
    def signals(self) -> dict[str, float | None]:
        """Rules read `readings_differ` in place of the score wherever that key is present, even if it is null."""
        score: dict[str, float | None] = {"underspecified": self.vague.score}
        if self.outcome not in {None, "failed"}:
            return score | {"readings_differ": float(self.outcome == "differ")}
        return score if self.score_decides else score | {"readings_differ": None}

    @property
    def note(self) -> str | None:
        return _NOTES.get(self.outcome or "")

    def question(self, language: str) -> tuple[str | None, tuple[Missing, ...], tuple[str, ...]]:
        """What to ask the user, what that asks for, and the readings on offer."""
        question, missing = question_about(self.vague.gap, language) if self.vague.score >= PLAIN else (None, ())
        if self.probed and self.outcome == "differ":
            return self.probed.question, missing, self.probed.readings
        return question, () if self.outcome == "agree" else missing, ()


def lowest_limit(policy: Policy) -> float | None:
    """None when no rule reads the score."""
    limits = (rule.when.underspecified_above for rule in policy.rules)
    return min((limit for limit in limits if limit is not None), default=None)


def is_suspect(vague: Vagueness, policy: Policy) -> bool:
    """The score alone is worth a probe."""
    limit = lowest_limit(policy)
    return limit is not None and vague.score > min(limit, policy.probe.above)


def samples_ask_back(vague: Vagueness, samples: Sequence[Answer], prompt: Prompt) -> bool:
    """Some ask what is meant, or say what they take it to be."""
    asking = sum(kind_of(own, prompt) == "clarification" or bool(_ASSUMES.search(own.text[:600])) for own in samples)
    return vague.may_be_queried and asking > _ASKING_SHARE * len(samples)


def scatter_is_suspect(vague: Vagueness, findings: Findings) -> bool:
    shared = sum(meaning.count > 1 for meaning in findings.meanings)
    doubtful = findings.confidence is not None and findings.confidence < _DOUBTFUL
    split = shared > 1 and len(findings.meanings) <= _MOST_CLUSTERS
    return vague.possible and doubtful and (split or (findings.signals.get("refusal_rate") or 0) >= 0.5)
