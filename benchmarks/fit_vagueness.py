"""Fit the prompt-side score on prompts that no benchmark measures, and write it into the package."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.fitting import ship
from benchmarks.recordings import data_parser, own_rows, part
from guard import Policy
from guard.checks import vagueness
from guard.checks.vagueness.features import features, word_features
from guard.checks.vagueness.request import Request
from guard.checks.vagueness.score import is_anchored
from guard.checks.vagueness.subject import subject_features
from guard.checks.vagueness.trees import Forest, Split, Tree
from guard.checks.vagueness.vocabulary import is_english
from guard.checks.vagueness.weights import Inner, Models
from guard.core.linear import Linear
from guard.core.odds import logit
from guard.judges.nli import nli_judge
from guard.language.purpose import purpose_of
from guard.language.words import normalise

# The presets clarify above 0.7, and ask the probe above 0.55. In cross-validation by topic, these shares of the clear
# twins are put above each.
CLARIFIED_AT, TWINS_CLARIFIED = 0.7, 0.045
PROBED_AT, TWINS_PROBED = 0.55, 0.17
# The share of the vague prompts whose words are let pass without a reading by the judge.
UNREAD = 0.02
# What the trees count for, beside the judge's states.
TREES = 0.6
FEWEST_USES = 4
PUBLIC = 400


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


class Prompts(NamedTuple):
    texts: np.ndarray
    vague: np.ndarray
    topics: np.ndarray
    weights: np.ndarray
    twins: np.ndarray

    def unseen(self, model: Any, table: np.ndarray) -> np.ndarray:
        """Each prompt's log-odds, by a fit on the other topics."""
        folds = {"groups": self.topics, "cv": GroupKFold(8), "params": {"sample_weight": self.weights}}
        return cross_val_predict(model, table, self.vague, method="decision_function", **folds)

    def cut(self, unseen: np.ndarray, twins: float) -> float:
        found = float(np.quantile(unseen[self.twins], 1 - twins))
        written = unseen[self.vague & (self.weights == 1)]
        print(
            f"Cross-validated, {np.mean(written > found):.0%} of the vague prompts rank with {twins:.1%} of the twins."
        )
        return found


def prompts(data: Path) -> Prompts:
    """The written prompts count most. The public questions are many, and only keep it from flagging their like."""
    rows = []
    for row in own_rows("vague", held=False):
        rows += [(row["vague"], True, row["topic"], 1, False), (row["clear"], False, row["topic"], 1, True)]
    alone = [row["messages"][0]["content"] for row in own_rows("clear_turns", held=False) if len(row["messages"]) == 1]
    others = [
        (text, False, 1.5)
        for text in alone
        if Request(text).asks and purpose_of(text) not in {"small_talk", "invention"}
    ]
    asked = [row["request"] for row in own_rows("requests", held=False) if row["purpose"] != "open"]
    others += [(text, False, 0.7) for text in asked if Request(text).asks and is_english(Request(text).words)]
    for name, weight in (("triviaqa", 0.4), ("nq", 0.2)):
        rows_of_it = part(data / f"samples/{name}-llama2-7b.jsonl", held=False)[:PUBLIC]
        others += [(row["question"], False, weight) for row in rows_of_it]
    for row in part(data / "ambiguity/umwp.jsonl", held=False)[:PUBLIC]:
        others.append((row["question"], row["underspecified"], 0.02 if row["underspecified"] else 0.3))
    clear = [row["question"] for row in part(data / "ambiguity/clamber.jsonl", held=False) if not row["underspecified"]]
    others += [(text, False, 0.3) for text in clear[:PUBLIC]]
    rows += [(text, vague, str(number % 8), weight, False) for number, (text, vague, weight) in enumerate(others)]
    return Prompts(*map(np.array, zip(*rows, strict=True)))


def fit_plain(found: Prompts) -> tuple[Forest, np.ndarray]:
    """With each prompt's cross-validated log-odds, on the scale of the forest."""
    names = DictVectorizer(sparse=False)
    model = GradientBoostingClassifier(
        n_estimators=200, learning_rate=0.06, subsample=0.6, max_features=0.2, min_samples_leaf=8, random_state=0
    )
    table = names.fit_transform([features(Request(text)) for text in found.texts.tolist()])
    unseen = found.unseen(model, table)
    shift = logit(CLARIFIED_AT) - found.cut(unseen, TWINS_CLARIFIED)
    return forest(model.fit(table, found.vague, found.weights), names, shift), unseen + shift


def states_of(texts: Sequence[str]) -> tuple[np.ndarray, Callable[[LogisticRegression, float, float], Inner]]:
    """Standardised; and how to turn a model fitted on them, times a slope and plus a shift, into one of raw states."""
    states = np.array([nli_judge(Policy().judge.nli).inner_states(text) for text in texts])
    mean, spread = states.mean(0), states.std(0)

    def raw(model: LogisticRegression, slope: float, shift: float) -> Inner:
        weights = slope * model.coef_[0] / spread
        return Inner(
            intercept=round(slope * model.intercept_[0] - weights @ mean + shift, 4), weights=weights.round(5).tolist()
        )

    return (states - mean) / spread, raw


def fit_inner(found: Prompts, by_words: np.ndarray) -> dict[str, Any]:
    (states, raw), model = states_of(found.texts.tolist()), LogisticRegression(C=0.003, max_iter=500)
    unseen = found.unseen(model, states) + TREES * by_words
    above = float(np.quantile(by_words[found.vague & (found.weights == 1)], UNREAD))
    read = (by_words > above) & np.array([not is_anchored(Request(text)) for text in found.texts.tolist()])
    high, low = (found.cut(np.where(read, unseen, -99), own) for own in (TWINS_CLARIFIED, TWINS_PROBED))
    slope = (logit(CLARIFIED_AT) - logit(PROBED_AT)) / (high - low)
    inner = raw(model.fit(states, found.vague, found.weights), slope, logit(CLARIFIED_AT) - slope * high)
    return {"inner": inner, "plain_weight": round(slope * TREES, 4), "read_above": round(above, 3)}


def sparse_model(found: list[dict[str, float]], truth: list[bool], fewest: int, strength: float) -> Linear:
    uses, names = Counter(name for own in found for name in own), DictVectorizer(sparse=False)
    table = names.fit_transform([{name: own[name] for name in own if uses[name] >= fewest} for own in found])
    model = LogisticRegression(C=strength, max_iter=1000).fit(table, truth)
    weights = dict(zip(names.feature_names_, model.coef_[0].round(3).tolist(), strict=True))
    return Linear(intercept=round(model.intercept_[0], 3), weights=weights)


def fit_subject() -> dict[str, Any]:
    rows = own_rows("system_prompts", held=False)
    known = [(row["text"], row["has_subject"]) for row in rows]
    known += [
        (row["messages"][0]["content"], True) for row in own_rows("clear_turns", held=False) if row["sort"] == "support"
    ]
    texts, truth = map(list, zip(*known, strict=True))
    states, raw = states_of(texts)
    inner = raw(LogisticRegression(C=0.02, max_iter=500).fit(states, truth), 1, 0)
    return {"subject": sparse_model(list(map(subject_features, texts)), truth, 2, 2.0), "inner_subject": inner}


def fit_latent(data: Path) -> Linear:
    """CLAMBER took questions from AmbigNQ, so one that either set measures is left out of both."""
    paths = [data / f"ambiguity/{name}.jsonl" for name in ("ambignq", "clamber")]
    measured = {normalise(row["question"]) for path in paths for row in part(path, held=True)}
    rows = [row for path in paths for row in part(path, held=False) if normalise(row["question"]) not in measured]
    found = [features(request) | word_features(request) for request in (Request(row["question"]) for row in rows)]
    return sparse_model(found, [row["underspecified"] for row in rows], FEWEST_USES, 0.2)


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    plain, by_words = fit_plain(found := prompts(data))
    models = Models(plain=plain, latent=fit_latent(data), **fit_inner(found, by_words), **fit_subject())
    ship(models, vagueness, indent=None)


if __name__ == "__main__":
    main()
