"""How one request's confidence is worked out: with which profile, and how far that profile fits it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from guard.judges import protocol as judges
from guard.judges.registry import PolicyJudge
from guard.language.locales.lexicon import name_of
from guard.language.markers import Lookup, shipped_lookup
from guard.models.loading import split_revision
from guard.policy.schema import Policy
from guard.scoring.calibrated import calibrated
from guard.scoring.estimate import Estimate
from guard.scoring.profile import Profile, Setup


@dataclass(frozen=True)
class Scorer:
    requested: tuple[str, ...] = ()
    profile: Profile | None = None
    foreign: tuple[str, ...] = ()
    """What the profile was fitted with, where that is not what is in use and its probabilities do not hold."""
    uncertified: tuple[str, ...] = ()
    """The same, where only its guarantee does not hold."""
    knows_the_language: bool = True
    pins: tuple[str, ...] = ()
    """The settings that would bring back the revisions that the profile was fitted with."""

    @classmethod
    def of(
        cls, policy: Policy, profile: Profile | None, model: str | None, setup: Setup, judge: judges.Judge | None = None
    ) -> Self:
        """`judge` is the one in use, by default the policy's."""
        if profile is None:
            return cls(policy.wanted_signals)
        fitted = profile.sampling
        sampled = (setup.max_samples != 0 or bool(setup.panel)) and profile.is_usual(1)
        same_judge = _same_judge(profile.judge, judge_name(policy) if judge is None else judges.name_of(judge))
        revised = _other_revisions(profile, policy, judge) if same_judge else {}
        foreign = {
            f"the model {profile.model}": not same_model(profile.model, model),
            f"the judge {profile.judge}": not same_judge,
            **{"revision {2} of {0}".format(*pinned.rpartition("@")): True for pinned in revised.values()},
            f"scorer version {profile.scorer_version}": profile.is_outdated,
            f"temperature {fitted.temperature}": sampled and _differ(fitted.temperature, setup.temperature),
            _verifier_in_words(profile.verifier): profile.verifier != verifier_name(policy),
            _panel_in_words(fitted.panel): sampled and not _same_panel(fitted.panel, setup.panel),
        }
        uncertified = {
            f"max_samples {fitted.max_samples}": _differ(fitted.max_samples, setup.max_samples),
            f"early_stop {fitted.early_stop}".lower(): sampled and _differ(fitted.early_stop, setup.early_stop),
            f"max_rounds {fitted.max_rounds}": bool(sampled and setup.early_stop)
            and _differ(fitted.max_rounds, setup.max_rounds),
            f"panel_samples {fitted.panel_samples}": bool(setup.panel)
            and _differ(fitted.panel_samples, setup.panel_samples),
        }
        # Each count has weights of its own, so only a threshold is tied to one.
        uncertified = uncertified if profile.guarantee else {}
        foreign_ones, uncertified_ones = (
            tuple(name for name, differs in group.items() if differs) for group in (foreign, uncertified)
        )
        requested = tuple(dict.fromkeys([*policy.wanted_signals, *profile.signals]))
        pins = tuple(f"judge.{key} to {pinned}" for key, pinned in revised.items())
        return cls(requested, profile, foreign_ones, uncertified_ones, pins=pins)

    def for_another_model(self) -> Self:
        """What was learned of the caller's model cannot vouch for an escalated answer."""
        return replace(self, foreign=(f"the model {self.profile.model}",), pins=()) if self.profile else self

    def for_language(self, tag: str) -> Self:
        """Nor can what was learned in other languages."""
        if self.profile is None or tag in self.profile.languages:
            return self
        fitted = f"answers in {', '.join(map(name_of, self.profile.languages))}"
        return replace(self, foreign=(*self.foreign, fitted), knows_the_language=False)

    @property
    def lookup(self) -> Lookup:
        helps = self.profile and self.profile.lookup.helps and self.knows_the_language
        return self.profile.markers if self.profile and helps else shipped_lookup()

    @property
    def floor(self) -> float | None:
        """It stays when the guarantee is void: a renamed model must not open the gate."""
        return self.profile.guarantee.threshold if self.profile and self.profile.guarantee else None

    def promise(self, estimate: Estimate) -> float | None:
        """The certified error for an answer with whole evidence, if it is like those certified and over the floor."""
        guarantee = self.profile.guarantee if self.profile and self.profile.is_usual(estimate.count) else None
        if guarantee is None or self.mismatch or not estimate.calibrated:
            return None
        return guarantee.max_error if (estimate.confidence or 0) >= guarantee.threshold else None

    @property
    def mismatch(self) -> str | None:
        """What to tell the user, if the profile is used with something that it was not fitted with."""
        if not (self.profile and (differences := self.foreign + self.uncertified)):
            return None
        void = ["confidence is not calibrated"] * bool(self.foreign)
        void += ["its guarantee is void"] * bool(self.profile.guarantee)
        fitted = f"The profile was fitted with {' and '.join(differences)}{', so ' * bool(void)}{' and '.join(void)}."
        if self.profile.is_outdated:
            return f"{fitted} `guard calibrate` fits it again."
        return f"{fitted} To pin what it was fitted with, set {' and '.join(self.pins)}." if self.pins else fitted

    def apply(self, shipped: Estimate, samples_wanted: bool, margin: float) -> Estimate:
        """`margin` is that of the samples which are left, for the bounds."""
        if self.profile is None:
            return shipped.within(margin)
        fitted = calibrated(shipped, self.profile, samples_wanted, margin)
        lacks_panel = shipped.count and self.profile.sampling.panel and "panel_agreement" not in shipped.signals
        if not (self.foreign or lacks_panel):
            return fitted
        # What was learned with other evidence may cast doubt on this answer, and cannot vouch for it.
        lower = None if shipped.confidence is None else min(shipped.confidence, fitted.confidence or 0)
        return replace(shipped.moved("profile", lower), signals=fitted.signals).within(margin)


def judge_name(policy: Policy) -> str:
    return PolicyJudge(policy.judge).name


def verifier_name(policy: Policy) -> str | None:
    return f"{policy.verifier.model} when {policy.verifier.when}" if policy.verifier else None


def live_setup(policy: Policy) -> Setup:
    sampling = policy.sampling
    return Setup(
        temperature=sampling.temperature,
        max_samples=sampling.max_samples,
        early_stop=sampling.early_stop,
        max_rounds=sampling.max_rounds,
        panel=tuple(panelist.model for panelist in sampling.panel),
        panel_samples=sampling.panel_samples,
    )


def same_model(first: str | None, second: str | None) -> bool:
    """Each adapter names the provider in its own way, or not at all, so that part is not compared."""
    if first is None or second is None:
        return True
    (first, ours), (second, theirs) = _with_pin(first), _with_pin(second)
    shared = {first, first.split("/", 1)[-1]} & {second, second.split("/", 1)[-1]}
    return bool(shared) and not _differ(ours, theirs)


def _with_pin(model: str) -> tuple[str, str | None]:
    """An embedded model's name and revision. In a provider's name, as at Vertex AI, an @ is part of the name."""
    if not model.startswith("local/"):
        return model, None
    name, revision = split_revision(model.removeprefix("local/"))
    return f"local/{name}", revision


def _same_judge(fitted: str, used: str) -> bool:
    return _with_pin(fitted)[0] == _with_pin(used)[0]


def _other_revisions(profile: Profile, policy: Policy, judge: judges.Judge | None) -> dict[str, str]:
    """Those of the profile's revisions for which the judge is known to have another."""
    if not profile.revisions or (judge is None and policy.judge.url):
        return {}
    used = judges.revisions_of(PolicyJudge(policy.judge) if judge is None else judge)
    return {
        key: fitted
        for key, fitted in profile.revisions.items()
        if key in used and used[key].rpartition("@")[2] != fitted.rpartition("@")[2]
    }


def _differ(fitted: object, used: object) -> bool:
    return fitted is not None and used is not None and fitted != used


def _same_panel(fitted: Sequence[str] | None, used: Sequence[str] | None) -> bool:
    if fitted is None or used is None:
        return True
    return len(fitted) == len(used) and all(any(same_model(one, other) for other in used) for one in fitted)


def _verifier_in_words(verifier: str | None) -> str:
    return f"the verifier {verifier}" if verifier else "no verifier"


def _panel_in_words(panel: Sequence[str] | None) -> str:
    return f"the panel {', '.join(panel)}" if panel else "no panel"
