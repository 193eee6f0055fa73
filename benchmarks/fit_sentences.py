"""Fit the models for single sentences on the halves of WikiBio and RAGTruth that no benchmark measures."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks import biographies as everyday
from benchmarks.fitting import read, ship
from benchmarks.long_data import BIOGRAPHY_PROMPT, SAMPLES, biographies, changed_answers, contexts
from benchmarks.recordings import Row, data_parser, remember_judged_pairs
from guard import Claim, load_policy
from guard.checks import documents, samples
from guard.checks.documents.check import DocumentModels
from guard.checks.documents.features import against_context
from guard.checks.samples.sentences import SentenceComparison
from guard.core.linear import Linear, term, with_passage_means
from guard.core.odds import logit
from guard.judges.cascade import Cascade

Features = dict[str, float]

UNSUPPORTED = (
    *("lacking", "lacking_count", "rephrased", "length", "absent_number", "absent_name", "astray_number", "replaced"),
    *("unentailed", "leaning", "passage_lacking", "passage_lacking_total", "passage_unentailed"),
)
CONFLICTING = (
    *("topic", "lacking", "leaning", "topic*doubt", "topic*contradicted", "replaced"),
    *("topic*absent_number", "topic*absent_name", "topic*astray_number", "topic*astray_name", "replaced*contradicted"),
    *("verbatim*contradicted", "flipped*contradicted", "verbatim*flipped*contradicted", "verbatim*replaced"),
    *("topic*absent_number*contradicted", "topic*absent_name*contradicted"),
)
# The share of faithful answers that `balanced` may alter in each set's fitting half; it leaves room under 5%.
FALSE_ALARMS = 0.035


class Sentence(NamedTuple):
    features: Features
    unsupported: bool
    conflicting: bool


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


def features_of(row: Row, answer: str) -> dict[Claim, Features]:
    claims, evidence = read(row["question"], answer, context=row["context"])
    return against_context([claim for claim in claims if claim.pointer is None], evidence.prompt, evidence.judge)


def labelled_answers(rows: list[Row]) -> Iterator[list[Sentence]]:
    for row in rows:
        for item in row["answers"]:
            in_context = features_of(row, item["answer"])
            faults = [[u for u in item["unsupported"] if u["start"] < c.end and c.start < u["end"]] for c in in_context]
            if in_context:
                yield [
                    Sentence(own, bool(found), any(fault["conflict"] for fault in found))
                    for own, found in zip(in_context.values(), faults, strict=True)
                ]


def changed_sentences(rows: list[Row]) -> Iterator[Features]:
    """RAGTruth's annotators found few conflicts, so more are made."""
    for how, count in (("foreign", 4), ("swapped", 1), ("negated", 1)):
        for row, changed in changed_answers(rows, count, how):
            found = features_of(row, changed.answer).items()
            yield from (own for claim, own in found if claim.start <= changed.position < claim.end)


def fit_unsupported(answers: list[list[Sentence]], changed: list[Features]) -> Linear:
    """Fits each sentence's label, and each answer's label by its least supported sentence, which is what rules read."""
    values = matrix(UNSUPPORTED, [sentence.features for answer in answers for sentence in answer])
    labels = np.array([sentence.unsupported for answer in answers for sentence in answer])
    made = matrix(UNSUPPORTED, changed)
    starts = np.cumsum([0, *map(len, answers)])[:-1]

    def log_loss(log_odds: np.ndarray, truth: np.ndarray) -> float:
        return float(np.logaddexp(0, np.where(truth, -log_odds, log_odds)).mean())

    def loss(fitted: np.ndarray) -> float:
        log_odds = fitted[0] + values @ fitted[1:]
        worst = log_loss(np.maximum.reduceat(log_odds, starts), np.maximum.reduceat(labels, starts))
        missed = log_loss(fitted[0] + made @ fitted[1:], np.ones(len(made), dtype=bool)) * len(made) / len(labels)
        return worst + log_loss(log_odds, labels) + missed + 1e-3 * float(fitted[1:] @ fitted[1:])

    fitted = minimize(loss, np.full(1 + len(UNSUPPORTED), 0.1)).x
    return linear(UNSUPPORTED, fitted[0], fitted[1:])


def fit_conflicting(sets: list[list[list[Sentence]]], changed: list[Features]) -> Linear:
    answers = [answer for answers in sets for answer in answers]
    clear = [sentence for answer in answers for sentence in answer if sentence.conflicting or not sentence.unsupported]
    values = matrix(CONFLICTING, [sentence.features for sentence in clear] + changed)
    labels = [sentence.conflicting for sentence in clear] + [True] * len(changed)
    weights = LogisticRegression(C=1, max_iter=1000).fit(values, labels).coef_[0]

    def alarm_level(answers: list[list[Sentence]]) -> float:
        faithful = [answer for answer in answers if not any(sentence.unsupported for sentence in answer)]
        worst = [(matrix(CONFLICTING, [s.features for s in answer]) @ weights).max() for answer in faithful]
        return float(np.quantile(worst, 1 - FALSE_ALARMS))

    altered_below = max(rule.when.confidence_below or 0 for rule in load_policy("balanced").rules)
    return linear(CONFLICTING, logit(1 - altered_below) - max(map(alarm_level, sets)), weights)


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    remember_judged_pairs()
    sets = [contexts(data, name, held=False) for name in ("qa", "summary")]
    labelled = [list(labelled_answers(rows)) for rows in sets]
    answers = [answer for answers in labelled for answer in answers]
    changed = [features for rows in sets for features in changed_sentences(rows)]
    models = DocumentModels(
        unsupported=fit_unsupported(answers, changed), conflicting=fit_conflicting(labelled, changed)
    )
    ship(models, documents)
    ship(fit_true(data), samples, "claims.json")


if __name__ == "__main__":
    main()
