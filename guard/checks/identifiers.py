"""The identifiers check: whether other answers give the same link, package, method or title. Nothing is fetched."""

from collections.abc import Sequence
from statistics import fmean

from guard.checks.protocol import Evidence, Report
from guard.checks.samples.claims import SUSPECT, UNSETTLED
from guard.checks.samples.weights import shipped_blends
from guard.core.claim import Claim, ClaimScore
from guard.language.identifiers import identifiers, mentions, without_denials

# Up to this share of the samples may have an identifier of their own, for the answer's to stand out.
_RARE = 0.34
_FEW = 3


def by_identifier(claims: Sequence[Claim], evidence: Evidence) -> Report:
    """An invention is seldom made twice to the letter, so one other answer that has it confirms it."""
    others = [without_denials(own.text) for own in (*evidence.samples, *evidence.panel) if not own.tool_calls]
    if not (claims and others):
        return Report()
    counts = {claim: sum(mentions(text, claim) for text in others) for claim in claims}
    theirs = [identifiers(text) for text in others] if 0 in counts.values() else []
    scores = []
    for claim, count in counts.items():
        if count:
            scores.append(ClaimScore(claim, "confirmed", shipped_blends().short.unanimous(count)))
        else:
            alike = [own for other, own in counts.items() if other.identifier == claim.identifier]
            suspect = _is_suspect(claim, alike, theirs, [evidence.answer.text, *others])
            scores.append(ClaimScore(claim, "unconfirmed", SUSPECT if suspect else UNSETTLED))
    return Report(scores)


def _is_suspect(claim: Claim, counts: Sequence[int], theirs: Sequence[list[Claim]], texts: Sequence[str]) -> bool:
    """`counts` are those of the answer's identifiers of this kind, and `texts` the answer and then the others.

    Sound programs differ in the methods that they call. So a method is suspect only if it is the odd one of a
    few, or if the samples seldom have one of their own.
    """
    if claim.identifier != "method":
        return True
    alone = [
        any(
            own.identifier == "method"
            and not any(mentions(text, own) for text in (*texts[:number], *texts[number + 1 :]))
            for own in found
        )
        for number, found in enumerate(theirs, 1)
    ]
    return fmean(alone) <= _RARE or (len(counts) <= _FEW and counts.count(0) == 1)
