"""Weighing a verifier's review against what the cheaper checks found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from guard.checks.documents.check import NOTABLE_CONFLICT, WELL_SUPPORTED, DocumentsReport, report_of
from guard.checks.protocol import Evidence, Report
from guard.checks.samples.check import SamplesReport
from guard.checks.samples.claims import SUSPECT, UNSETTLED, mean_confidence
from guard.checks.verifier.exhibits import Exhibits
from guard.checks.verifier.review import Opinion
from guard.checks.verifier.weights import ByKnowledge, blended, shipped_weights
from guard.core.claim import Claim, ClaimScore, Standing


@dataclass(frozen=True)
class VerifierReport(Report):
    """Its scores are the verifier's own, as far as they count. The other reports hold what came of them."""

    main: float | None = None
    """With no documents, its probability for the claim that answers the question."""
    misses_request: bool = False
    weights: ByKnowledge | None = None


def against_documents(
    opinions: Mapping[Claim, Opinion], documents: DocumentsReport, evidence: Evidence
) -> tuple[DocumentsReport, list[ClaimScore]]:
    """Without a quotation that is really there, an opinion can lower a claim's support and cannot raise it."""
    exhibits, findings, scores = Exhibits.of(list(opinions), evidence.prompt), dict(documents.findings), []
    for claim, opinion in opinions.items():
        own = findings[claim]
        if opinion.standing == "no_claim":
            # Its word alone excuses nothing that the judge finds against, or that it doubts itself.
            is_faulted = (
                claim.specific or claim.pointer or own.conflict > NOTABLE_CONFLICT or claim in documents.suspects
            )
            if not is_faulted and opinion.probability >= WELL_SUPPORTED:
                del findings[claim]
            continue
        quoted = exhibits.quoted(opinion.quotes, claim)
        support = blended(shipped_weights().documents, opinion.chance, own.support)
        support = support if quoted else min(support, own.support)
        standing = opinion.standing if quoted else "unconfirmed"
        findings[claim] = replace(
            own,
            support=support,
            conflict=1 - support if standing == "disputed" else min(own.conflict, 1 - support),
            source=(quoted and quoted.source) or own.source,
            new_figures=() if standing == "confirmed" else own.new_figures,
        )
        scores.append(ClaimScore(claim, standing, opinion.chance if quoted else min(opinion.chance, 0.5)))
    return replace(report_of(findings, documents.miscited, evidence), gaps=documents.gaps), scores


def by_sentence(
    opinions: Sequence[ClaimScore], samples: SamplesReport, claims: Sequence[Claim], weights: ByKnowledge
) -> SamplesReport:
    """The samples' report, with each verified sentence's score made of both readings."""
    scores = {score.claim: score for score in samples.scores}
    scores |= {own.claim: _together(own, scores.get(own.claim), weights) for own in opinions}
    ordered = [scores[claim] for claim in claims if claim in scores]
    return replace(samples, scores=ordered, verified_mean=mean_confidence(ordered, claims))


def _together(own: ClaimScore, before: ClaimScore | None, weights: ByKnowledge) -> ClaimScore:
    chance = weights.chance(own.confidence or 0.0, before.confidence if before else None)
    against = "disputed" in (own.standing, before and before.standing)
    standing: Standing = "unconfirmed"
    if chance >= WELL_SUPPORTED and "confirmed" in (own.standing, before and before.standing):
        standing = "confirmed"
    elif against and chance <= SUSPECT:
        standing = "disputed"
    # What neither confirms is not vouched for.
    return ClaimScore(own.claim, standing, chance if standing == "confirmed" else min(chance, UNSETTLED))
