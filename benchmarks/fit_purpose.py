"""Fit the model that tells what a request asks for, on model-written requests and the fitting half's questions."""

import random
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks import biographies
from benchmarks.fitting import ship
from benchmarks.long_data import BIOGRAPHY_PROMPT
from benchmarks.recordings import data_parser, own_rows, sample_sets, share, table
from guard import language
from guard.core.linear import Linear
from guard.language.purpose import PurposeModel, features

QUESTIONS_A_SET = 100
# Smaller weights change no answer, and would triple the file.
LEAST_WEIGHT = 0.04


def examples(data: Path, *, held: bool) -> list[tuple[str, str]]:
    chance = random.Random(0)
    found = [(row["request"], row["purpose"]) for row in own_rows("requests", held=held)]
    for rows in () if held else sample_sets(data, held=False).values():
        found += [(row["question"], "fact") for row in chance.sample(rows, QUESTIONS_A_SET)]
    if not held:
        found += [(row["messages"][-1]["content"], "open") for row in own_rows("turns", held=False)]
        found += [(row["question"], "account") for row in biographies.rows_of(data, held=False, models=("gpt4",))]
        found += [(BIOGRAPHY_PROMPT, "account")] * 3
    return found


def fit(data: Path) -> PurposeModel:
    requests, purposes = zip(*examples(data, held=False), strict=True)
    found = list(map(features, requests))
    seen = Counter(name for own in found for name in own)
    vectors = DictVectorizer()
    values = vectors.fit_transform([{name: value for name, value in own.items() if seen[name] > 1} for own in found])
    model = LogisticRegression(C=5, max_iter=2000).fit(values, purposes)
    return PurposeModel(
        {
            purpose: Linear(
                intercept=round(intercept, 2),
                weights={
                    n: round(w, 2) for n, w in zip(vectors.feature_names_, own, strict=True) if abs(w) > LEAST_WEIGHT
                },
            )
            for purpose, intercept, own in zip(model.classes_, model.intercept_, model.coef_, strict=True)
        }
    )


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    ship(model := fit(data), language, "purpose.json", indent=None)
    right: dict[str, list[bool]] = {}
    for request, purpose in examples(data, held=True):
        right.setdefault(purpose, []).append(model.likeliest(request)[0] == purpose)
    print(
        table(["Held requests", "Count", "Told rightly"], [[name, len(own), share(own)] for name, own in right.items()])
    )


if __name__ == "__main__":
    main()
