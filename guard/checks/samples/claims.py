"""From what each sample says to each sentence, to the sentences' standings and confidences.

The fitted model ranks sentences. How far to believe it depends on what the samples' silence means: where each has
details of its own, a true detail goes unconfirmed as easily as an invented one. Silence counts against a sentence only
if it stands out from a confirmed answer, or if the whole answer is guesswork.

The limits here were chosen on the fitting halves of the biographies and of the model-written cases.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TypeAlias

from guard.checks.samples.comparison import DECLINED
from guard.checks.samples.novelty import standing_out
from guard.checks.samples.sentences import SentenceComparison
from guard.checks.samples.weights import sentence_model, shipped_blends
from guard.core.claim import Claim, ClaimScore, Standing
from guard.core.linear import with_passage_means
from guard.core.odds import sigmoid
from guard.language.outline import Form

Features: TypeAlias = Mapping[str, float]

FITTED_SAMPLES = 10
SUSPECT = 0.25
"""The most that a claim gets when the samples dispute it, or their silence counts against it. `balanced` marks it."""
UNSETTLED = 0.45
"""About what an unconfirmed claim gets when their silence says little. `strict` marks it."""
_LEAST_UNSETTLED, _CONFIRMED = 0.41, 0.6
_MOST, _NEARLY_ALL = 0.5, 0.8
# One sample in five. An invention is seldom made twice.
_ENOUGH_CONFIRM = 0.199
_SEEN, _NOTHING_SHARED = 0.6, 0.2
_OUTVOTING = 3
_BRIEF_CLAIMS = 3
# From this share of samples with another name or figure in the same place, over all sentences, an answer is guesswork.
# Where many answers are right, only other figures for the same things count, and it takes far more.
_GUESSWORK, _OPEN_GUESSWORK = 0.08, 0.4


def standing_of(confirming: float, disputing: float) -> Standing:
    """From the shares of the samples that do each."""
    return "disputed" if disputing >= _MOST else "confirmed" if confirming >= _MOST else "unconfirmed"


def sentence_scores(comparison: SentenceComparison, form: Form) -> list[ClaimScore]:
    """Advice and the like, with no name or figure, gets no score unless the samples speak to it or decline."""
    claims, count, is_open = comparison.claims, len(comparison.matches), form == "open"
    features = with_passage_means(comparison.features())
    # In a long list of choices, another name or figure in the same place is just another choice.
    choices = is_open and len(claims) > _BRIEF_CLAIMS
    declined = fmean(match == DECLINED for match in comparison.matches)
    guessing = declined > _MOST or is_guesswork(features, is_open)
    chances = [_fitted(own, count) for own in features]
    standings: list[Standing] = [
        "disputed" if _is_disputed(claim, own, count, choices and not guessing)
        else "confirmed" if _is_confirmed(own, chance, is_open) else "unconfirmed"
        for claim, own, chance in zip(claims, features, chances, strict=True)
    ]  # fmt: skip
    outliers = set() if is_open else standing_out(comparison, standings)
    return [
        ClaimScore(claim, standing, _in_band(chance, standing, claim in outliers, guessing))
        for claim, chance, standing in zip(claims, chances, standings, strict=True)
        if standing != "unconfirmed" or claim.specific or not is_open or declined > _MOST
    ]


def mean_confidence(scores: Sequence[ClaimScore], claims: Sequence[Claim]) -> float | None:
    """A mean, so that length costs nothing. None if nothing is in doubt, and less than half is confirmed."""
    doubts = [own.confidence or 0.0 for own in scores if (own.confidence or 0) < _LEAST_UNSETTLED]
    confirmed = [own.confidence or 0.0 for own in scores if own.standing == "confirmed"]
    if not doubts:
        return fmean(confirmed) if confirmed and 2 * len(confirmed) >= len(claims) else None
    return fmean([*doubts, *confirmed, *[0.5] * (len(claims) - len(doubts) - len(confirmed))])


def is_guesswork(features: Sequence[Features], is_open: bool) -> bool:
    """A model that does not know its subject fills the same places differently each time, or says nothing twice."""
    replaced = [own["refigured" if is_open else "replaced"] for own in features]
    if not is_open and len(features) > 1 and fmean(own["seen"] for own in features) < _NOTHING_SHARED:
        return True
    limit = _OPEN_GUESSWORK if is_open else _GUESSWORK
    return sum(share > 0 for share in replaced) >= max(3, len(replaced) / 3) and fmean(replaced) >= limit


def _is_disputed(claim: Claim, features: Features, count: int, choices: bool) -> bool:
    outvoted = features["confirmed"] < _ENOUGH_CONFIRM and _is_outvoted(claim, features, count, choices)
    return outvoted or (features["disputed"] > _MOST and not choices)


def _is_confirmed(features: Features, chance: float, is_open: bool) -> bool:
    """Most samples say it. Or the model believes it, and some say it or have each of its names and figures."""
    confirming = features["confirmed"]
    if confirming >= _MOST or is_open:
        return confirming >= _ENOUGH_CONFIRM
    piecemeal = features["names"] and not features["never_named"] and features["seen"] >= _SEEN
    return chance >= _MOST and (confirming >= _ENOUGH_CONFIRM or bool(piecemeal))


def _is_outvoted(claim: Claim, features: Features, count: int, choices: bool) -> bool:
    """The samples agree with each other on another figure or name, however they word it."""
    most, nearly_all = (max(share, (_OUTVOTING - 0.5) / count) for share in (_MOST, _NEARLY_ALL))
    figure, unheard_of = features["one_figure"], features["never_named"] or claim.facts[0].is_cell
    if choices:
        return bool(unheard_of) and figure >= (most if features["refigured"] else nearly_all)
    by_name = most if features["replaced"] > _ENOUGH_CONFIRM else nearly_all
    return figure >= most or (bool(features["never_named"]) and features["one_rival"] >= by_name)


def _fitted(features: Features, count: int) -> float:
    blend = shipped_blends().short
    trust = min(1.0, blend.trust(count) / blend.trust(FITTED_SAMPLES))
    return sigmoid(trust * sentence_model().log_odds(features))


def _in_band(chance: float, standing: Standing, stands_out: bool, guessing: bool) -> float:
    """A claim's own evidence sets its band, so that no neighbour can lift it. Each band keeps the model's order."""
    if standing == "disputed" or stands_out:
        return min(chance, SUSPECT * (1 + chance) / 2)
    if standing == "confirmed":
        return max(chance, _CONFIRMED + (chance - _CONFIRMED) / 20)
    unsettled = _LEAST_UNSETTLED + 2 * (UNSETTLED - _LEAST_UNSETTLED) * chance
    return min(chance, unsettled) if guessing else unsettled
