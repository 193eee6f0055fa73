"""The samples check: whether further answers of the same model say the same."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from guard.checks.protocol import Evidence, Report
from guard.checks.samples.agreement import agreement_of
from guard.checks.samples.answer_type import answer_type
from guard.checks.samples.claims import mean_confidence, sentence_scores, standing_of
from guard.checks.samples.comparison import Comparison
from guard.checks.samples.entropy import entropies, meanings_of
from guard.checks.samples.estimators import estimators, grounding
from guard.checks.samples.point import adds_a_detail, read_samples, shares_the_point
from guard.checks.samples.prose import ProseComparison
from guard.checks.samples.sentences import SentenceComparison
from guard.checks.samples.structure import StructureComparison
from guard.checks.samples.traits import traits
from guard.checks.samples.weights import shipped_blends
from guard.core.answer import Answer
from guard.core.claim import Claim, ClaimScore
from guard.core.verdict import Meaning
from guard.judges.cascade import Cascade
from guard.language.outline import BY_SENTENCE


@dataclass(frozen=True)
class SamplesReport(Report):
    count: int = 0
    """How many samples bear on the answer."""
    confidence: float | None = None
    """In the answer as a whole, by the samples alone."""
    verified_mean: float | None = None
    """The same for a long answer, once a verifier's review has been weighed into the scores."""
    same_point: bool = False
    """Nearly every sample has the name or figure that answers the question, however it goes on."""
    unconfirmed_detail: bool = False
    """An answer of one sentence, which the samples do not dispute, adds a name or figure that none of them has."""
    fields: Mapping[str, float] = field(default_factory=dict)
    meanings: tuple[Meaning, ...] = ()


@dataclass(frozen=True)
class SamplesCheck:
    requested: Collection[str] = ()
    """The estimators to work out besides."""
    clusters: bool = True
    """Group the samples by meaning, for semantic entropy. Confidence does not rest on that, so fitting does without."""

    def __call__(self, claims: Sequence[Claim], evidence: Evidence) -> SamplesReport:
        comparison, report = set_against(evidence.samples, claims, evidence)
        groups = comparison.groups() if self.clusters and report.count else []
        signals = {**report.signals, **entropies(groups), **estimators(self.requested, comparison, evidence)}
        if "grounding" in self.requested and evidence.blank:
            blanked = _compare(evidence.blank, claims, evidence).matches
            signals |= grounding(comparison.matches, blanked, evidence.samples_wanted)
        return replace(report, signals=signals, meanings=meanings_of(groups))


def set_against(
    answers: Sequence[Answer], claims: Sequence[Claim], evidence: Evidence, elaboration: bool = True
) -> tuple[Comparison, SamplesReport]:
    """`elaboration` also judges the sentences around the one that answers the question."""
    comparison = _compare(answers, claims, evidence)
    count = len(comparison.matches)
    signals = agreement_of(comparison.matches) | traits(evidence, comparison.wordy) | answer_type(claims, evidence)
    sentences = comparison if isinstance(comparison, SentenceComparison) else None
    if elaboration and evidence.form == "result" and len(claims) > 1:
        sentences = _by_sentence(answers, claims, evidence)

    scores = sentence_scores(sentences, evidence.form) if sentences and count else []
    if not count:
        confidence = None
    elif evidence.form in BY_SENTENCE:
        confidence = mean_confidence(scores, claims)
    else:
        confidence = shipped_blends().for_answer(comparison.wordy).confidence(signals, count)
    has_a_point = bool(count) and evidence.form == "result" and (comparison.wordy or len(claims) > 1)
    texts = (sentences.texts if sentences else read_samples(answers, evidence.prompt)) if has_a_point else []
    same_point, detail = shares_the_point(claims, texts, evidence), False
    if isinstance(comparison, StructureComparison):
        scores = comparison.scores([claim for claim in claims if claim.pointer is not None])
    elif count and not sentences:
        standing = standing_of(signals["agreement"], 1 - signals["consistency"] - signals["refusal_rate"])
        detail = has_a_point and standing != "disputed" and any(adds_a_detail(own, texts, evidence) for own in claims)
        scores = [ClaimScore(claim, "unconfirmed" if detail else standing, confidence) for claim in claims]
    return comparison, SamplesReport(
        scores,
        signals,
        comparison.gaps,
        count,
        confidence,
        same_point=same_point,
        unconfirmed_detail=detail,
        fields=comparison.fields if isinstance(comparison, StructureComparison) else {},
    )


def _compare(answers: Sequence[Answer], claims: Sequence[Claim], evidence: Evidence) -> Comparison:
    prompt, served = evidence.prompt, evidence.answer
    if evidence.form == "structure":
        return StructureComparison(prompt, served, answers, Cascade("", evidence.judge))
    if evidence.form in BY_SENTENCE:
        return _by_sentence(answers, claims, evidence)
    cascade = Cascade(prompt.question, evidence.judge)
    return ProseComparison(prompt, served, answers, cascade, evidence.form == "derivation")


def _by_sentence(answers: Sequence[Answer], claims: Sequence[Claim], evidence: Evidence) -> SentenceComparison:
    # A sentence of a paragraph is no answer to the question, so the judge reads it alone.
    cascade, is_open = Cascade("", evidence.judge), evidence.form == "open"
    return SentenceComparison(evidence.prompt, evidence.answer, claims, answers, cascade, disputes_only=is_open)
