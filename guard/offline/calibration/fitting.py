"""From labelled claims to a profile."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from guard.core.errors import ProfileError
from guard.language.markers import Lookup
from guard.offline.calibration.examples import Example, live_estimate
from guard.offline.calibration.guarantee import UNDECIDED, Labelled, certify, lowest_certifiable, tests_needed
from guard.offline.calibration.needs import FITTING_SHARE
from guard.offline.calibration.regression import fit_rescaling, fit_weights
from guard.offline.calibration.vocal.learning import learn
from guard.policy.schema import Policy
from guard.scoring.calibrated import with_shipped
from guard.scoring.profile import SCORER_VERSION, Profile, Setup, Weights
from guard.scoring.scorer import Scorer, judge_name, verifier_name

FEWEST_LABELS = 30
_FEWEST_ALIKE = 3
_FEWEST_A_COUNT = 10
# The token probability in another form, the lookup as people read it, and a figure that only some requests have.
_NOT_FITTED = frozenset({"perplexity", "hedging", "grounding"})


@dataclass(frozen=True)
class Fitting:
    """What a profile is fitted for."""

    policy: Policy
    model: str | None
    setup: Setup
    start: Lookup
    judge: str = ""
    """The one in use, if that is not the policy's."""

    def profile(self, examples: Sequence[Example], max_error: float | None = None) -> Profile:
        """Raises ProfileError when the labels cannot give a profile, or the guarantee that is asked for."""
        _check(examples)
        # In an order of their own, so that the order of the file changes nothing.
        examples = sorted(examples, key=lambda example: (example.prompt.fingerprint, example.said))
        profile = self._fitted(examples) if max_error is None else self._certified(examples, max_error)
        profile = self._rescaled(profile, examples)
        questions = tuple(dict.fromkeys(example.prompt.fingerprint for example in examples))
        return profile.model_copy(update={"labels": len(examples), "questions": questions})

    def _fitted(self, examples: Sequence[Example]) -> Profile:
        learned = learn([example.said for example in examples], self.start)
        helps = learned.lookup.helps
        ignored = _NOT_FITTED if helps else _NOT_FITTED | {"verbal_confidence"}
        by_count: dict[int, dict[int, dict[str, float]]] = defaultdict(dict)
        # The weights are fitted on values that the lookup gave unseen answers, or they would trust it too much.
        for index, example in enumerate(map(Example.saying, examples, learned.unseen)):
            for shipped in example.estimates.values():
                if shipped.confidence is not None if shipped.count else shipped.form == "facts":
                    signals = with_shipped(shipped)
                    by_count[shipped.count][index] = {name: signals[name] for name in signals.keys() - ignored}
        weights: dict[int, Weights] = {}
        for count, found in sorted(by_count.items()):
            if len(found) >= _FEWEST_A_COUNT:
                lead = "shipped_confidence" if count else "verbal_confidence"
                weights[count] = fit_weights(list(found.values()), [examples[i].correct for i in found], lead)
        if not weights:
            raise ProfileError("These answers have no samples, and are not plain facts. `guard record` adds samples.")
        forms = Counter(example.estimates[0].form for example in examples)
        tags = Counter(example.said.language for example in examples)
        enough = min(_FEWEST_A_COUNT, max(tags.values()))
        return Profile(
            version=1,
            scorer_version=SCORER_VERSION,
            model=self.model,
            judge=self.judge or judge_name(self.policy),
            verifier=verifier_name(self.policy),
            languages=tuple(sorted(tag for tag, count in tags.items() if count >= enough)),
            sampling=self.setup,
            labels=len(examples),
            forms=tuple(form for form, count in sorted(forms.items()) if count >= _FEWEST_A_COUNT),
            signals=self.policy.signals,
            lookup=learned.lookup,
            weights=weights,
        )

    def _certified(self, examples: Sequence[Example], max_error: float) -> Profile:
        fitting, testing = _split(examples)
        profile = self._fitted(fitting)
        planned, tested, everything = (self._scored(part, profile) for part in (fitting, testing, examples))
        guarantee = certify(planned, tested, max_error)
        if guarantee is None:
            raise ProfileError(_why_not(planned, tested, everything, max_error))
        return profile.model_copy(update={"guarantee": guarantee})

    def _rescaled(self, profile: Profile, examples: Sequence[Example]) -> Profile:
        """One rising curve over all scores moves no answer across the threshold, so it may learn from every label."""
        guarantee, scored = profile.guarantee, self._scored(examples, profile)
        scores = scored.scores(guarantee.threshold if guarantee else UNDECIDED)
        rescaling = fit_rescaling(scores.tolist(), scored.correct.tolist())
        if guarantee and guarantee.threshold:
            lowest = max(0.0, rescaling.of(guarantee.threshold) - 1e-12)
            guarantee = guarantee.model_copy(update={"threshold": lowest})
        return profile.model_copy(update={"rescaling": rescaling, "guarantee": guarantee})

    def _scored(self, examples: Sequence[Example], profile: Profile) -> Labelled:
        """As live calls would be. An answer whose samples all failed is outside the promise."""
        scorer = Scorer(profile=profile)
        sampling = self.policy.sampling.model_copy(update={"max_samples": self.setup.max_samples or 0})
        found = [(e.read_with(scorer.lookup).by_round(scorer, sampling), e.correct) for e in examples]
        assessed = [(own, correct) for own, correct in found if own[-1].calibrated and profile.is_usual(own[-1].count)]
        if not assessed:
            raise ProfileError("None of these answers can be assessed under this policy. `guard record` adds samples.")
        return Labelled(
            np.array([correct for _, correct in assessed]),
            cache(lambda floor: np.array([live_estimate(own, floor).confidence or 0.0 for own, _ in assessed])),
        )


def _check(examples: Sequence[Example]) -> None:
    right = sum(example.correct for example in examples)
    wrong = len(examples) - right
    if examples and not (right and wrong):
        raise ProfileError(
            f"All {len(examples)} labels are the same ({'right' if right else 'wrong'}), so there is nothing to tell "
            f"apart. Add questions that the model gets {'wrong' if right else 'right'}, and check 'gold' and 'correct'."
        )
    if len(examples) < FEWEST_LABELS or min(right, wrong) < _FEWEST_ALIKE:
        raise ProfileError(
            f"Too few labels: {right} right and {wrong} wrong answers. A profile takes {FEWEST_LABELS}, with at least "
            f"{_FEWEST_ALIKE} of each; expect a guarantee to take about 500."
        )


def _split(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """At random, but the same each time. The test counts a question once, since its repeats are no further evidence."""
    chance, by_question = random.Random(0), defaultdict(list)
    for example in examples:
        by_question[example.prompt.fingerprint].append(example)
    if len(by_question) < FEWEST_LABELS:
        raise ProfileError(
            f"The records hold only {len(by_question)} different questions, and a repeat is no further evidence. "
            "Expect a guarantee to take about 500."
        )
    groups = chance.sample(list(by_question.values()), len(by_question))
    cut = round(FITTING_SHARE * len(groups))
    return [example for group in groups[:cut] for example in group], [chance.choice(group) for group in groups[cut:]]


def _why_not(planned: Labelled, tested: Labelled, everything: Labelled, max_error: float) -> str:
    have, needed = len(everything.correct), tests_needed(everything, max_error)
    if needed is None:
        advice = ["Even the most confident tenth of the answers is wrong too often, so more labels would not help."]
    else:
        more = max(needed / (1 - FITTING_SHARE) - have, have / 2)
        advice = [f"About {float(f'{more:.2g}'):,.0f} more labels would probably do."]
    if lowest := lowest_certifiable(planned, tested, max_error):
        advice += [f"--max-error {lowest.max_error:g} passes, and forwards {lowest.forwarded / lowest.tested:.0%};"]
        advice += ["a target that is chosen after looking is best checked with `guard eval` on other questions."]
    return " ".join(
        [
            f"Cannot certify an error of at most {max_error:g} with these {have:,} labels: no threshold passes.",
            *advice,
            "No profile was written; without --max-error you get one that makes no promise.",
        ]
    )
