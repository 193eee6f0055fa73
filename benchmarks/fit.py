"""Fit the shipped blend on the half of the questions that no benchmark measures, and write it into the package."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.fitting import read, ship
from benchmarks.recordings import Row, data_parser, part, remember_judged_pairs, sample_sets, with_panels
from guard import Answer, Claim, Evidence
from guard.checks import samples
from guard.checks.hedges import HedgesCheck, hedging
from guard.checks.panel import panel
from guard.checks.samples.check import set_against
from guard.checks.samples.entropy import entropy
from guard.checks.samples.weights import Blend, Blends, PanelBlend
from guard.core.odds import logit
from guard.language.kind import kind_of
from guard.language.markers import shipped_lookup
from guard.language.outline import Outline
from guard.scoring.estimate import shipped_estimate
from guard.scoring.reports import Reports

RAISING = ("entailment", "consistency", "wording", "consensus")
LOWERING = ("dissent", "misfit", "denial", "figure", "question_length")
PANEL = ("panel_entailment", "panel_consistency", "panel_overlap", "panel_wording", "panel_coverage")
# The panel halves the weight of all that the model's own samples said, and these would be halved with it.
TRAITS = ("misfit", "denial", "figure", "question_length")
SAMPLE_COUNTS = (1, 2, 3, 5, 10)
RIDGE = 3e-4
# There are far fewer answers in sentences to fit on, so their weights are held near those of short answers.
SENTENCE_RIDGE = 4e-3
# The models behind the sentence sets are right on half of the questions, and those behind the short TriviaQA sets on
# six in ten. This many log-odds put both blends on the same footing.
SENTENCE_LENIENCE = 0.3


class Example(NamedTuple):
    correct: bool
    wordy: bool
    count: int
    signals: dict[str, float]


def judged_by_result(row: Row) -> tuple[Sequence[Claim], Evidence] | None:
    usable = [text for text in row["samples"] if text.strip()]
    claims, evidence = read(row["question"], row["answer"], usable)
    is_claim = usable and row["answer"].strip() and kind_of(evidence.answer, evidence.prompt) == "claim"
    return (claims, evidence) if is_claim and evidence.form in {"result", "derivation"} else None


def examples(rows: list[Row]) -> list[Example]:
    """The signals from the first 1, 2, 3, … samples of each row."""
    found = []
    for row in rows:
        for count in reversed(SAMPLE_COUNTS) if (whole := judged_by_result(row)) else ():
            comparison, report = set_against(whole[1].samples[:count], *whole, elaboration=False)
            found.append(Example(row["correct"], comparison.wordy, report.count, dict(report.signals)))
    return found


def from_own_samples(claims: Sequence[Claim], evidence: Evidence, count: int, short: Blend) -> tuple[float, dict]:
    """The confidence that the panel's step starts from, and its signals."""
    blends = Blends.model_construct(short=short, sentence=short)
    with patch("guard.checks.samples.check.shipped_blends", lambda: blends):
        _, own = set_against(evidence.samples[:count], claims, evidence, elaboration=False)
    hedges = HedgesCheck(shipped_lookup())(claims, evidence)
    estimate = shipped_estimate(Reports(Outline(evidence.form, tuple(claims[:1])), True, hedges, samples=own))
    return estimate.confidence, estimate.signals


def log_loss(log_odds: np.ndarray, correct: np.ndarray, share: np.ndarray | None = None) -> float:
    return float(np.average(np.logaddexp(0, np.where(correct, -log_odds, log_odds)), weights=share))


def fit_blend(sets: dict[str, list[Example]], verbal: float, short: Blend | None = None) -> Blend:
    """Logistic regression with non-negative weights; given the short blend, the one for sentences.

    A set counts by the square root of its size. Sets differ in how often the model is right at all, and in how strict
    their labels are, so each gets its own prior while the weights are fitted. The result is then scaled to the sets
    with the most reliable labels.
    """
    wordy = short is not None
    data = [
        (index, len(found) ** -0.5, e.correct, e.count, [e.signals[n] for n in RAISING + LOWERING])
        for index, found in enumerate(sets.values())
        for e in found
        if e.wordy == wordy
    ]
    which, share, correct, counts, signals = (np.array(column) for column in zip(*data, strict=True))
    signals[:, len(RAISING) :] *= -1
    size = signals.shape[1]
    centre = np.array([*short.raising.values(), *short.lowering.values()]) if short else np.zeros(size)

    def loss(values: np.ndarray) -> float:
        half_trust, offset, weights, priors = values[0], values[1], values[2 : 2 + size], values[2 + size :]
        log_odds = priors[which] + counts / (counts + half_trust) * (offset + signals @ weights)
        # The signals are much alike; a light ridge keeps their weights from trading places between fits.
        return log_loss(log_odds, correct, share) + (SENTENCE_RIDGE if wordy else RIDGE) * sum((weights - centre) ** 2)

    bounds = [(0, None), (None, None), *[(0, None)] * size, *[(None, None)] * len(sets)]
    half_trust, _, *rest = minimize(loss, np.ones(len(bounds)), bounds=bounds).x
    weights, trust = np.array(rest[:size]), counts / (counts + half_trust)
    chosen = np.array([name.endswith("sentences") if wordy else name.startswith("triviaqa") for name in sets])[which]
    scale = LogisticRegression(C=1e4).fit(np.c_[trust, trust * (signals @ weights)][chosen], correct[chosen])
    offset, slope = scale.coef_[0]
    scaled = (slope * weights).round(3).tolist()
    return Blend(
        prior=round(scale.intercept_[0] + (SENTENCE_LENIENCE if wordy else 0), 3),
        half_trust=round(half_trust, 3),
        offset=round(offset, 3),
        raising=dict(zip(RAISING, scaled[: len(RAISING)], strict=True)),
        lowering=dict(zip(LOWERING, scaled[len(RAISING) :], strict=True)),
        verbal=verbal,
    )


def fit_panel(sets: dict[str, list[Row]], short: Blend) -> PanelBlend:
    """Each model is the other's panel. As above, NQ has a prior of its own, and TriviaQA's is shipped."""
    data = []
    for name, rows in with_panels(sets).items():
        for row in rows:
            whole, (theirs,) = judged_by_result(row), row["panel"].values()
            for own, count in ((2, 1), (2, 2), (10, 1), (10, 2)) if whole and all(map(str.strip, theirs[:2])) else ():
                claims, evidence = whole
                confidence, signals = from_own_samples(claims, evidence, own, short)
                signals |= panel(claims, replace(evidence, panel=[Answer(text=t) for t in theirs[:count]])).signals
                alone = logit(confidence)
                signed = [signals[n] for n in PANEL] + [-signals[n] for n in TRAITS]
                data.append((name.startswith("nq"), row["correct"], alone, count, signed))
    strict, correct, alone, counts, signals = (np.array(column) for column in zip(*data, strict=True))

    def loss(values: np.ndarray) -> float:
        half_trust, own, offset, prior, lower, weights = *values[:5], values[5:]
        log_odds = prior + lower * strict + own * alone + counts / (counts + half_trust) * (offset + signals @ weights)
        return log_loss(log_odds, correct) + RIDGE * weights @ weights

    bounds = [(0, None), (0, None), *[(None, None)] * 3, *[(0, None)] * len(PANEL + TRAITS)]
    half_trust, own, offset, prior, _, *weights = (
        minimize(loss, np.ones(len(bounds)), bounds=bounds).x.round(3).tolist()
    )
    raising, lowering = dict(zip(PANEL, weights, strict=False)), dict(zip(TRAITS, weights[len(PANEL) :], strict=True))
    return PanelBlend(half_trust=half_trust, offset=offset, raising=raising, lowering=lowering, prior=prior, own=own)


def fit_verbal(data: Path) -> float:
    """What a hedge says beyond the samples' entropy, on the one set whose answers often hedge."""
    rows = [row for row in part(data / "hedges/simpleqa-gpt5-mini.jsonl", held=False) if row["correct"] is not None]
    lookup = shipped_lookup()
    features = [
        [
            -hedging(lookup.value(marker.phrase for marker in lookup.find(row["answer"], row["question"]))),
            entropy(list(Counter(row["meaning_ids"]).values())),
        ]
        for row in rows
    ]
    return round(max(0.0, LogisticRegression().fit(features, [row["correct"] for row in rows]).coef_[0][0]), 3)


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    remember_judged_pairs()
    sets, verbal = sample_sets(data, held=False), fit_verbal(data)
    found = {name: examples(rows) for name, rows in sets.items()}
    short = fit_blend(found, verbal)
    ship(Blends(short=short, sentence=fit_blend(found, verbal, short), panel=fit_panel(sets, short)), samples)


if __name__ == "__main__":
    main()
