"""Fit the shipped blend on the half of the questions that no benchmark measures, and write it into the package."""

from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

import guard.calibration
from benchmarks.recordings import Row, data_parser, part, remember_judged_pairs, sample_sets
from guard import Answer, Policy
from guard._meter import Meter
from guard._prompt import Prompt
from guard.calibration.blend import Blend, hedging
from guard.meaning.judges import judge_for
from guard.signals import measure
from guard.signals.agreement import agreement
from guard.signals.entropy import entropy
from guard.signals.evidence import Evidence
from guard.signals.refusals import refusals
from guard.text.kind import kind_of
from guard.text.markers import shipped_lookup

RAISING = ("agreement", "entailment", "consistency", "overlap", "consensus")
LOWERING = ("dissent", "refusal_rate")
SAMPLE_COUNTS = (1, 2, 3, 5, 10)
# Sets differ in how often the model is right at all, and in how strict their labels are, so each gets its own
# prior while the weights are fitted. The result is then scaled to the sets with the most reliable labels.
SCALE_FROM = "triviaqa"


def examples(row: Row) -> list[tuple[int, list[float]]]:
    """The count of samples and the signals, for the first 1, 2, 3, … samples of a row."""
    prompt, served = Prompt.of(row["question"]), Answer(text=row["answer"])
    samples = [Answer(text=text) for text in row["samples"] if text.strip()]
    if not (samples and served.text.strip() and kind_of(served, prompt) == "claim"):
        return []
    judge = judge_for(Policy().judge)
    found = []
    for count in reversed(SAMPLE_COUNTS):
        evidence = Evidence.gather(prompt, served, samples[:count], judge, Meter(3600))
        signals = measure(evidence, (agreement, refusals))
        found.append((len(samples[:count]), [signals[name] for name in RAISING] + [-signals[n] for n in LOWERING]))
    return found


def fit_samples(sets: dict[str, list[Row]]) -> dict[str, object]:
    """Logistic regression with non-negative weights. A set counts by the square root of its size."""
    data = [
        (index, len(rows) ** -0.5, row["correct"], count, signals)
        for index, rows in enumerate(sets.values())
        for row in rows
        for count, signals in examples(row)
    ]
    which, share, correct, counts, signals = (np.array(column) for column in zip(*data, strict=True))
    size = signals.shape[1]

    def loss(values: np.ndarray) -> float:
        half_trust, offset, weights, priors = values[0], values[1], values[2 : 2 + size], values[2 + size :]
        log_odds = priors[which] + counts / (counts + half_trust) * (offset + signals @ weights)
        mean = np.average(np.logaddexp(0, np.where(correct, -log_odds, log_odds)), weights=share)
        # The signals are much alike; a light ridge keeps their weights from trading places between fits.
        return float(mean + 3e-4 * weights @ weights)

    bounds = [(0, None), (None, None), *[(0, None)] * size, *[(None, None)] * len(sets)]
    half_trust, _, *rest = minimize(loss, np.ones(len(bounds)), bounds=bounds).x
    weights, trust = np.array(rest[:size]), counts / (counts + half_trust)
    chosen = np.array([name.startswith(SCALE_FROM) for name in sets])[which]
    scale = LogisticRegression(C=1e4).fit(np.c_[trust, trust * (signals @ weights)][chosen], correct[chosen])
    offset, slope = scale.coef_[0]
    scaled = (slope * weights).round(3).tolist()
    return {
        "prior": round(scale.intercept_[0], 3),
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
            min(0.0, hedging(lookup.value(marker.phrase for marker in lookup.find(row["answer"], row["question"])))),
            entropy(list(Counter(row["meaning_ids"]).values())),
        ]
        for row in rows
    ]
    return round(max(0.0, LogisticRegression().fit(features, [row["correct"] for row in rows]).coef_[0][0]), 3)


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    remember_judged_pairs()
    verbal = fit_verbal(part(data / "hedges/simpleqa-gpt5-mini.jsonl", held=False))
    blend = Blend.model_validate({**fit_samples(sample_sets(data, held=False)), "verbal": verbal})
    Path(guard.calibration.__file__).with_name("weights.json").write_text(blend.model_dump_json(indent=2) + "\n")
    print(blend)


if __name__ == "__main__":
    main()
