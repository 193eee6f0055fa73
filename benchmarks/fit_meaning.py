"""Fit the models that read a request in any language, on the embeddings of English ones."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.fit_purpose import examples
from benchmarks.fit_vagueness import PROBED_AT, TWINS_PROBED, prompts
from benchmarks.fitting import ship
from benchmarks.recordings import data_parser, share
from guard import Policy, checks
from guard.checks.meaning import RequestModels
from guard.core.linear import Linear
from guard.core.odds import logit
from guard.language.purpose import PurposeModel, ends_of
from guard.models.embedding import encoder


def linear(intercept: float, weights: np.ndarray) -> Linear:
    return Linear(intercept=round(intercept, 3), weights={str(n): round(w, 2) for n, w in enumerate(weights.tolist())})


def main() -> None:
    data, name = data_parser(__doc__).parse_args().data, Policy().judge.embeddings
    fitting, held = (
        (encoder(name)([ends_of(request) for request, _ in own]), [purpose for _, purpose in own])
        for own in (examples(data, held=False), examples(data, held=True))
    )
    purposes = LogisticRegression(C=10, max_iter=2000).fit(*fitting)
    print("Held requests told rightly:", share(list(purposes.predict(held[0]) == held[1])))

    found, model = prompts(data), LogisticRegression(C=10, max_iter=2000)
    table = encoder(name)(found.texts.tolist())
    # Half the share of clear twins that English may send to the probe, since no second model has a say.
    shift = logit(PROBED_AT) - found.cut(found.unseen(model, table), TWINS_PROBED / 2)
    model.fit(table, found.vague, found.weights)
    by_purpose = zip(purposes.classes_, purposes.intercept_, purposes.coef_, strict=True)
    fitted = RequestModels(
        encoder=name,
        purpose=PurposeModel({purpose: linear(*own) for purpose, *own in by_purpose}),
        vague=linear(model.intercept_[0] + shift, model.coef_[0]),
    )
    ship(fitted, checks, "meaning.json", indent=None)


if __name__ == "__main__":
    main()
