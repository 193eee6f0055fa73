"""Fit the models that weigh the judge against the wording, on documents that the judge was not trained on."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.document_data import Item, items_of
from benchmarks.fitting import ship
from benchmarks.judge_examples import Label, asked, changed, faulty_versions, labelled, reading_of, written_turns
from benchmarks.recordings import Row, data_parser, remember_judged_pairs
from guard import Meter, Policy
from guard.checks import documents
from guard.checks.documents.check import NOTABLE_CONFLICT
from guard.checks.documents.features import Features, features_of, judged
from guard.checks.documents.queries import Query
from guard.checks.documents.weights import DocumentModels, DocumentWeights
from guard.core.linear import Linear, term
from guard.core.odds import logit
from guard.judges.metered import MeteredJudge
from guard.judges.registry import judge_for

# Each can only count against a claim, so that no fit lets a doubtful trait or a neighbour speak for one.
UNSUPPORTED = (
    *("doubt", "unentailed", "contradicted", "lacking", "lacking_count", "lacking_nearby", "rephrased"),
    *("absent_number", "absent_name", "astray_number", "astray_name", "finer_date", "replaced", "flipped"),
    *("others_doubted", "others_lacking", "misplaced"),
)
CONFLICTING = (
    *("against", "doubt", "contradicted", "topic", "topic*contradicted", "replaced", "flipped*contradicted"),
    *("topic*absent_number", "topic*absent_name", "topic*astray_number", "topic*astray_name", "misplaced"),
)
# For each set, the most faithful answers that are read, and as many others.
SETS = dict.fromkeys(("modern-qa", "modern-summary", "summedits"), 70) | dict.fromkeys(
    ("ragtruth-qa", "ragtruth-summary", "ragtruth-data2txt", "modern-data2txt", "lfqa"), 30
)
# The share of faithful answers in which a claim may be taken for a conflict.
FALSE_ALARMS = 0.04
# Set, not fitted: the answers that we change are read one sentence at a time.
BREVITY = 0.7
_PENALTY = 2e-3


class Read(NamedTuple):
    """One answer."""

    features: list[Features]
    labels: list[Label | None]
    faithful: bool | None
    """None for an answer that we changed, which counts by that sentence alone."""


def read(row: Row, found: Sequence[tuple[Query, Label | None]], faithful: bool | None, judge: MeteredJudge) -> Read:
    prompt, library = reading_of(row["question"], row["context"])
    queries = [query for query, _ in found]
    return Read(features_of(queries, judged(queries, judge), prompt, library), [own for _, own in found], faithful)


def public_answers(items: Sequence[Item], judge: MeteredJudge) -> Iterator[Read]:
    chance = random.Random(0)
    for item in items:
        if found := labelled(item):
            yield read(item.row, found, item.faithful, judge)
            if item.faithful and (query := changed(item, chance.choice(found)[0], chance)):
                yield read(item.row, [(query, "conflict")], None, judge)


def written_answers(judge: MeteredJudge) -> Iterator[Read]:
    for row, turn in written_turns("fitting"):
        row = {"question": turn["question"], "context": row["context"]}
        if sound := asked(row["question"], row["context"], turn["answer"]):
            yield read(row, [(query, "supported") for query in sound], True, judge)
        yield from (read(row, [own], None, judge) for own in faulty_versions(row["context"], turn))


def matrix(names: Sequence[str], features: Sequence[Features]) -> np.ndarray:
    return np.array([[1.0, *(term(name, own) for name in names)] for own in features])


def log_loss(log_odds: np.ndarray, truth: np.ndarray) -> float:
    """Each side counts for half, however rare it is."""
    sides = [np.logaddexp(0, -log_odds[truth]), np.logaddexp(0, log_odds[~truth])]
    return float(np.mean([side.mean() for side in sides if len(side)]))


def fitted(names: Sequence[str], loss) -> Linear:
    bounds = [(None, None), *[(0, None)] * len(names)]
    found = minimize(lambda own: loss(own) + _PENALTY * own[1:] @ own[1:], np.full(len(bounds), 0.1), bounds=bounds).x
    weights = {name: round(weight, 3) for name, weight in zip(names, found[1:].tolist(), strict=True) if weight > 0.005}
    return Linear(intercept=round(found[0], 3), weights=weights)


def fit_unsupported(sets: Sequence[Sequence[Read]]) -> Linear:
    """Fits each sentence's label, and each answer's label by its least supported sentence, which is what rules read."""
    known = [pair for own in sets for read in own for pair in zip(read.features, read.labels, strict=True) if pair[1]]
    sentences, wrong = (
        matrix(UNSUPPORTED, [own for own, _ in known]),
        np.array([own != "supported" for _, own in known]),
    )
    wholes = [
        (
            matrix(UNSUPPORTED, [own for answer in answers for own in answer.features]),
            np.cumsum([0, *(len(answer.features) for answer in answers)])[:-1],
            np.array([not answer.faithful for answer in answers]),
        )
        for answers in ([answer for answer in own if answer.faithful is not None] for own in sets)
    ]

    def loss(weights: np.ndarray) -> float:
        worst = [log_loss(np.maximum.reduceat(values @ weights, starts), truth) for values, starts, truth in wholes]
        return float(np.logaddexp(0, np.where(wrong, -1, 1) * (sentences @ weights)).mean() + np.mean(worst))

    return fitted(UNSUPPORTED, loss)


def fit_conflicting(sets: Sequence[Sequence[Read]]) -> Linear:
    """Its intercept is set by the false alarms, since a conflict withholds an answer."""
    pairs = [pair for own in sets for read in own for pair in zip(read.features, read.labels, strict=True)]
    clear = [(features, label == "conflict") for features, label in pairs if label in {"supported", "conflict"}]
    values, truth = matrix(CONFLICTING, [own for own, _ in clear]), np.array([own for _, own in clear])
    model = fitted(CONFLICTING, lambda weights: log_loss(values @ weights, truth))
    model = model.model_copy(update={"weights": model.weights | {"brevity": BREVITY}})
    worst = [max(map(model.log_odds, answer.features)) for own in sets for answer in own if answer.faithful]
    shift = logit(NOTABLE_CONFLICT) - float(np.quantile(worst, 1 - FALSE_ALARMS))
    return model.model_copy(update={"intercept": round(model.intercept + shift, 3)})


def read_sets(data: Path, judge: MeteredJudge, share: float) -> list[list[Read]]:
    public = [items_of(data, name, "fitting", round(share * most)) for name, most in SETS.items()]
    return [*(list(public_answers(items, judge)) for items in public), list(written_answers(judge))]


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    remember_judged_pairs()
    plain = MeteredJudge(judge_for(Policy().judge), Meter(36_000))
    # The plain judge stands for any other that a user names, and is not worth as many pairs.
    trained, general = (
        DocumentModels(unsupported=fit_unsupported(sets), conflicting=fit_conflicting(sets))
        for sets in (read_sets(data, plain.for_documents(), 1), read_sets(data, plain, 0.3))
    )
    ship(DocumentWeights(trained=trained, general=general), documents)


if __name__ == "__main__":
    main()
