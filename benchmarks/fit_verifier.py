"""Fit how far a verifier's probability counts, on the fitting parts, and write that into the package."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks import biographies
from benchmarks.everyday import at
from benchmarks.fit_documents import log_loss, matrix
from benchmarks.fitting import ship
from benchmarks.judge_examples import labelled
from benchmarks.recordings import data_parser, remember_judged_pairs
from benchmarks.replay import replaying
from benchmarks.verifier import biography, document_sets, stated_review
from guard import Answer, Guard, Meter
from guard.checks import verifier
from guard.checks.verifier.review import Review
from guard.checks.verifier.weights import ByKnowledge, VerifierWeights, terms
from guard.core.linear import Linear
from guard.engine.sampler import answered_apart
from guard.engine.verifying import whole_review
from guard.language.prompt import Prompt
from guard.policy.schema import Sampling, Verifier

NAMES = ("verifier", "before")
_PENALTY = 5e-3


class Group(NamedTuple):
    """Claims that stand or fall with their weakest."""

    features: list[dict[str, float]]
    sound: bool


def fitted(groups: Sequence[Sequence[Group]], names: Sequence[str] = NAMES) -> Linear:
    """Each list of groups counts the same, and in each the sound ones count for half."""
    tables = [
        (
            matrix(names, [features for group in own for features in group.features]),
            np.cumsum([0, *(len(group.features) for group in own)])[:-1],
            np.array([group.sound for group in own]),
        )
        for own in groups
    ]

    def loss(weights: np.ndarray) -> float:
        each = [log_loss(np.minimum.reduceat(values @ weights, starts), sound) for values, starts, sound in tables]
        return float(np.mean(each) + _PENALTY * weights[1:] @ weights[1:])

    intercept, *weights = minimize(loss, np.full(len(names) + 1, 0.3)).x.round(3).tolist()
    return Linear(intercept=intercept, weights=dict(zip(names, weights, strict=True)))


def review_by(model: Verifier, prompt: Prompt, answer: str, samples: Sequence[str] = ()) -> Review | None:
    send = partial(answered_apart, sampling=Sampling(), meter=Meter(3600))
    found = whole_review(model, Answer(text=answer), prompt, [Answer(text=own) for own in samples], send)
    return found if isinstance(found, Review) else None


def from_documents(data: Path, model: Verifier) -> list[list[Group]]:
    """Each sentence by its own label, and each answer by its least supported sentence, which is what rules read."""
    guard, answers, claims = Guard("documents"), [], []
    for item in (item for items in document_sets(data, held=False).values() for item in items):
        prompt = Prompt.of(item.row["question"], item.row["context"])
        review = review_by(model, prompt, item.answer)
        spans = guard.score(item.row["question"], item.answer, context=item.row["context"]).spans
        supports = {item.answer[span.start : span.end]: span.support for span in spans}
        opinions = (
            [own for own in review.claims if own.standing != "no_claim" and own.claim in supports] if review else []
        )
        found = {own.claim: terms(own.chance, supports[own.claim]) for own in opinions}
        answers += [Group(list(found.values()), item.faithful)] if found else []
        labels = {item.answer[query.claim.start : query.claim.end]: label for query, label in labelled(item) if label}
        claims += [Group([found[text]], label == "supported") for text, label in labels.items() if text in found]
    return [answers, claims]


def from_biographies(data: Path, model: Verifier) -> Iterator[list[Group]]:
    """Once with a capable verifier, and once with the answering model's own stated confidence."""
    guard, rows = Guard("balanced"), biographies.rows_of(data, held=False)
    verdicts = [biography(guard, row, biographies.SAMPLES) for row in rows]

    def asked(row: dict) -> Review | None:
        return review_by(model, Prompt.of(row["question"]), row["answer"], row["samples"][: biographies.SAMPLES])

    for review_of in (asked, stated_review):
        groups = []
        for row, verdict in zip(rows, verdicts, strict=True):
            opinions = review.claims if (review := review_of(row)) else ()
            chances = {own.claim: own.chance for own in opinions if own.standing in {"confirmed", "disputed"}}
            for start, end, true in biographies.labelled(row):
                if (chance := chances.get(row["answer"][start:end])) is not None:
                    groups.append(Group([terms(chance, at(verdict, start, end))], true))
        yield groups


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    remember_judged_pairs()
    with replaying() as keys:
        model = Verifier(**keys)
        documents, lives = from_documents(data, model), list(from_biographies(data, model))
    # Today's models know more than those recorded, so `same` is fitted on both.
    same, named = (ByKnowledge(samples=fitted(own), alone=fitted(own, NAMES[:1])) for own in (lives, lives[:1]))
    ship(VerifierWeights(documents=fitted(documents), same=same, named=named), verifier)


if __name__ == "__main__":
    main()
