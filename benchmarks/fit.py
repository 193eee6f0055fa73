"""Fit the shipped blend on the half of the questions that no benchmark measures, and write it into the package."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.fitting import evidence_of, ship
from benchmarks.recordings import Row, data_parser, part, remember_judged_pairs, sample_sets
from guard.calibration.blend import Blends, hedging
from guard.signals import measure
from guard.signals.agreement import agreement
from guard.signals.entropy import entropy
from guard.signals.fit_to_question import fit_to_question
from guard.signals.refusals import refusals
from guard.text.kind import kind_of
from guard.text.markers import shipped_lookup

RAISING = ("agreement", "entailment", "consistency", "overlap", "consensus")
LOWERING = ("dissent", "refusal_rate", "misfit", "denial")
SAMPLE_COUNTS = (1, 2, 3, 5, 10)
RIDGE = {False: 3e-4, True: 1e-3}  # By `wordy`: there are far fewer answers in sentences to fit on.
# The models behind the sentence sets are right on half of the questions, and those behind the short TriviaQA sets on
# six in ten. This many log-odds put both blends on the same footing.
SENTENCE_LENIENCE = 0.3


class Example(NamedTuple):
    wordy: bool
    count: int
    signals: list[float]


def examples(row: Row) -> list[Example]:
    """The signals from the first 1, 2, 3, … samples of a row, if it is judged by its result."""
    samples = [text for text in row["samples"] if text.strip()]
    whole = evidence_of(row["question"], row["answer"], samples)
    if not (samples and row["answer"].strip() and kind_of(whole.served, whole.prompt) == "claim"):
        return []
    found = []
    for count in reversed(SAMPLE_COUNTS) if whole.outline.form in {"result", "derivation"} else ():
        evidence = replace(whole, samples=whole.samples[:count])
        signals = measure(evidence, (agreement, fit_to_question, refusals))
        signed = [signals[name] for name in RAISING] + [-signals[name] for name in LOWERING]
        found.append(Example(evidence.comparison.wordy, len(evidence.samples), signed))
    return found


def fit_samples(sets: dict[str, list[Row]], wordy: bool) -> dict[str, object]:
    """Logistic regression with non-negative weights. A set counts by the square root of its size.

    Sets differ in how often the model is right at all, and in how strict their labels are, so each gets its own
    prior while the weights are fitted. The result is then scaled to the sets with the most reliable labels.
    """
    data = [
        (index, len(rows) ** -0.5, row["correct"], example.count, example.signals)
        for index, rows in enumerate(sets.values())
        for row in rows
        for example in examples(row)
        if example.wordy == wordy
    ]
    which, share, correct, counts, signals = (np.array(column) for column in zip(*data, strict=True))
    size = signals.shape[1]

    def loss(values: np.ndarray) -> float:
        half_trust, offset, weights, priors = values[0], values[1], values[2 : 2 + size], values[2 + size :]
        log_odds = priors[which] + counts / (counts + half_trust) * (offset + signals @ weights)
        mean = np.average(np.logaddexp(0, np.where(correct, -log_odds, log_odds)), weights=share)
        # The signals are much alike; a light ridge keeps their weights from trading places between fits.
        return float(mean + RIDGE[wordy] * weights @ weights)

    bounds = [(0, None), (None, None), *[(0, None)] * size, *[(None, None)] * len(sets)]
    half_trust, _, *rest = minimize(loss, np.ones(len(bounds)), bounds=bounds).x
    weights, trust = np.array(rest[:size]), counts / (counts + half_trust)
    chosen = np.array([name.endswith("sentences") if wordy else name.startswith("triviaqa") for name in sets])[which]
    scale = LogisticRegression(C=1e4).fit(np.c_[trust, trust * (signals @ weights)][chosen], correct[chosen])
    offset, slope = scale.coef_[0]
    scaled = (slope * weights).round(3).tolist()
    return {
        "prior": round(scale.intercept_[0] + (SENTENCE_LENIENCE if wordy else 0), 3),
        "half_trust": round(half_trust, 3),
        "offset": round(offset, 3),
        "raising": dict(zip(RAISING, scaled[: len(RAISING)], strict=True)),
        "lowering": dict(zip(LOWERING, scaled[len(RAISING) :], strict=True)),
    }


def fit_verbal(rows: list[Row]) -> float:
    """What a hedge says beyond the samples' entropy, on the one set whose answers often hedge."""
    rows, lookup = [row for row in rows if row["correct"] is not None], shipped_lookup()
    features = [
        [
            (hedging(lookup.value(marker.phrase for marker in lookup.find(row["answer"], row["question"])))),
            entropy(list(Counter(row["meaning_ids"]).values())),
        ]
        for row in rows
    ]
    return round(max(0.0, LogisticRegression().fit(features, [row["correct"] for row in rows]).coef_[0][0]), 3)


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    remember_judged_pairs()
    verbal = fit_verbal(part(data / "hedges/simpleqa-gpt5-mini.jsonl", held=False))
    sets = sample_sets(data, held=False)
    fitted = {name: {**fit_samples(sets, name == "sentence"), "verbal": verbal} for name in ("short", "sentence")}
    ship("weights.json", Blends.model_validate(fitted))


if __name__ == "__main__":
    main()
