"""Fit the model for single sentences against samples, on the halves of the biographies that no benchmark measures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import biographies as everyday
from benchmarks.fitting import read, ship
from benchmarks.long_data import BIOGRAPHY_PROMPT, SAMPLES, biographies
from benchmarks.recordings import data_parser, remember_judged_pairs
from guard.checks import samples
from guard.checks.samples.sentences import SentenceComparison
from guard.core.linear import Linear, term, with_passage_means
from guard.judges.cascade import Cascade

Features = dict[str, float]


def matrix(names: Sequence[str], features: Sequence[Features]) -> np.ndarray:
    return np.array([[term(name, own) for name in names] for own in features])


def linear(names: Sequence[str], intercept: float, weights: np.ndarray) -> Linear:
    return Linear(intercept=round(intercept, 3), weights=dict(zip(names, weights.round(3).tolist(), strict=True)))


def fit_true(data: Path) -> Linear:
    """On biographies by capable models, of which six sentences in ten are true, and on WikiBio's, where few are."""
    capable = everyday.rows_of(data, held=False, models=(*everyday.MEASURED, "gpt3.5"))
    passages = [(row["question"], row, everyday.SAMPLES, everyday.labelled(row)) for row in capable]
    passages += [(BIOGRAPHY_PROMPT, row, SAMPLES, labelled) for row, labelled in biographies(data, held=False)]
    features, labels = [], []
    for question, row, count, labelled in passages:
        claims, evidence = read(question, row["answer"], row["samples"][:count])
        cascade = Cascade("", evidence.judge)
        comparison = SentenceComparison(evidence.prompt, evidence.answer, claims, evidence.samples, cascade)
        for claim, own in zip(claims, with_passage_means(comparison.features()), strict=True):
            found = [true for start, end, true in labelled if start <= claim.start < end]
            features += [own] * len(found)
            labels += found
    names = list(features[0])
    model = LogisticRegression(C=0.3, class_weight="balanced", max_iter=1000).fit(matrix(names, features), labels)
    return linear(names, model.intercept_[0], model.coef_[0])


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    remember_judged_pairs()
    ship(fit_true(data), samples, "claims.json")


if __name__ == "__main__":
    main()
