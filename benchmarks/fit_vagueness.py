"""Fit the prompt-side score on prompts that no benchmark measures, and write it into the package."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.fitting import ship
from benchmarks.recordings import data_parser, own_rows, part
from guard.checks import vagueness
from guard.checks.vagueness.features import features, word_features
from guard.checks.vagueness.request import Request
from guard.checks.vagueness.score import Models
from guard.checks.vagueness.trees import Forest, Split, Tree
from guard.core.linear import Linear
from guard.core.odds import logit
from guard.language.purpose import purpose_of

# The presets clarify above 0.7. In cross-validation by topic, this share of the clear twins is put above it.
CLARIFIED_AT, TWINS_CLARIFIED = 0.7, 0.045
FEWEST_USES = 4


def forest(model: GradientBoostingClassifier, names: DictVectorizer, shift: float) -> Forest:
    def tree(nodes: Any, at: int) -> Tree:
        if nodes.children_left[at] < 0:
            return round(model.learning_rate * nodes.value[at, 0, 0], 4)
        low, high = (tree(nodes, children[at]) for children in (nodes.children_left, nodes.children_right))
        return Split(
            feature=names.feature_names_[nodes.feature[at]], limit=round(nodes.threshold[at], 4), low=low, high=high
        )

    intercept = round(logit(model.init_.class_prior_[1]) + shift, 3)
    return Forest(intercept=intercept, trees=[tree(stage.tree_, 0) for (stage,) in model.estimators_])


def fit_plain(data: Path) -> Forest:
    """The written prompts count most. The public questions are many, and only keep it from flagging their like."""
    rows = []
    for row in own_rows("vague", held=False):
        rows += [(row["vague"], True, row["topic"], 1, False), (row["clear"], False, row["topic"], 1, True)]
    alone = [row["messages"][0]["content"] for row in own_rows("clear_turns", held=False) if len(row["messages"]) == 1]
    others = [
        (text, False, 1.0)
        for text in alone
        if Request(text).asks and purpose_of(text) not in {"small_talk", "invention"}
    ]
    for name, weight in (("triviaqa", 0.3), ("nq", 0.15)):
        others += [
            (row["question"], False, weight) for row in part(data / f"samples/{name}-llama2-7b.jsonl", held=False)
        ]
    for row in part(data / "ambiguity/umwp.jsonl", held=False):
        others.append((row["question"], row["underspecified"], 0.02 if row["underspecified"] else 0.15))
    rows += [(text, vague, str(number % 8), weight, False) for number, (text, vague, weight) in enumerate(others)]
    texts, vague, topics, weights, twins = map(np.array, zip(*rows, strict=True))
    names = DictVectorizer(sparse=False)
    model = GradientBoostingClassifier(
        n_estimators=200, learning_rate=0.06, subsample=0.6, max_features=0.2, min_samples_leaf=8, random_state=0
    )
    table = names.fit_transform([features(Request(text)) for text in texts.tolist()])
    unseen = cross_val_predict(
        model,
        table,
        vague,
        groups=topics,
        cv=GroupKFold(8),
        method="decision_function",
        params={"sample_weight": weights},
    )
    cut = np.quantile(unseen[twins], 1 - TWINS_CLARIFIED)
    print(f"Cross-validated, {np.mean(unseen[vague & (weights == 1)] > cut):.0%} of the vague prompts are clarified.")
    return forest(model.fit(table, vague, weights), names, logit(CLARIFIED_AT) - cut)


def fit_latent(data: Path) -> Linear:
    rows = part(data / "ambiguity/ambignq.jsonl", held=False)
    found = [features(request) | word_features(request) for request in (Request(row["question"]) for row in rows)]
    uses, names = Counter(name for own in found for name in own), DictVectorizer(sparse=False)
    table = names.fit_transform([{name: own[name] for name in own if uses[name] >= FEWEST_USES} for own in found])
    model = LogisticRegression(C=0.2, max_iter=1000).fit(table, [row["underspecified"] for row in rows])
    weights = dict(zip(names.feature_names_, model.coef_[0].round(3).tolist(), strict=True))
    return Linear(intercept=round(model.intercept_[0], 3), weights=weights)


if __name__ == "__main__":
    folder = data_parser(__doc__).parse_args().data
    ship(Models(plain=fit_plain(folder), latent=fit_latent(folder)), vagueness, indent=None)
