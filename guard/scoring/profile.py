"""What `guard calibrate` learned for one model, and its file. docs/calibration.md describes each key."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError, model_validator

from guard.core.errors import ProfileError
from guard.core.limits import MAX_PROFILE_BYTES
from guard.core.odds import logit, sigmoid
from guard.language.markers import Lookup
from guard.policy.schema import Estimator

SCORER_VERSION = 2
"""Goes up whenever a signal or a shipped weight changes, since a profile's weights and threshold rest on them."""

_Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
_AS_LOG_ODDS = frozenset({"shipped_confidence", "verbal_confidence", "verifier"})


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Setup(_Part):
    """What a score depends on. None stands for "not known", which matches anything."""

    temperature: float | None = None
    max_samples: int | None = None
    early_stop: bool | None = None
    max_rounds: int | None = None
    panel: tuple[str, ...] | None = None
    panel_samples: int | None = None


class LearnedLookup(_Part):
    helps: bool
    """Cross-validation showed that it tells right answers from wrong ones. Otherwise it is not used."""
    no_marker: _Share
    values: dict[str, _Share]
    counts: dict[str, int] = {}
    """The labelled answers that used each phrase; the empty phrase stands for no marker."""
    smoothing: float = 0.0


class Weights(_Part):
    """logit(confidence) = intercept + Σ weight * (signal - mean). A signal that an answer lacks adds nothing."""

    intercept: float
    weights: dict[str, float]
    means: dict[str, float]
    spread: Annotated[float, Field(ge=0)] = 1.0
    """How widely its log-odds range, over the shipped weights' range. Early stopping widens its margin by as much."""

    def confidence(self, signals: Mapping[str, float]) -> float:
        present = ((name, weight) for name, weight in self.weights.items() if name in signals)
        return sigmoid(self.intercept + sum(w * (term(n, signals[n]) - self.means.get(n, 0)) for n, w in present))


def term(name: str, value: float) -> float:
    """A signal as the weights read it."""
    return logit(value) if name in _AS_LOG_ODDS else value


class Rescaling(_Part):
    """A last, rising step: low + (high - low) * sigmoid(slope * logit(confidence) + shift).

    Some answers are right by luck and some wrong every time, so accuracy levels off short of 0 and 1.
    """

    low: Annotated[float, Field(ge=0, lt=0.5)]
    high: Annotated[float, Field(gt=0.5, le=1)]
    slope: Annotated[float, Field(gt=0)]
    shift: float

    def of(self, confidence: float) -> float:
        return self.low + (self.high - self.low) * sigmoid(self.slope * logit(confidence) + self.shift)


class Guarantee(_Part):
    """With this confidence, at most `max_error` of the claims at or above the threshold are wrong."""

    max_error: _Share
    threshold: _Share
    confidence: _Share
    tested: int
    forwarded: int
    wrong: int

    @model_validator(mode="after")
    def _is_borne_out(self) -> Self:
        if not 0 <= self.wrong < self.max_error * self.forwarded <= self.tested:
            raise ValueError("its own counts do not bear this promise out")
        return self


class Profile(_Part):
    """A model's marker lookup, the weights that make confidence a probability, and any certified threshold."""

    version: Literal[1]
    scorer_version: int
    model: str | None = None
    judge: str
    revisions: dict[str, str] = {}
    """The judge's hub models that the fit used, as `id@commit`, by their keys in a policy's `judge`."""
    verifier: str | None = None
    languages: tuple[str, ...] = ("en",)
    """Those that it has seen enough answers in."""
    sampling: Setup = Setup()
    labels: int
    forms: tuple[Literal["facts", "open", "structure"], ...]
    """The sorts of answer that it has seen enough of: facts in prose, advice and the like, JSON and tool calls."""
    signals: tuple[Estimator, ...] = ()
    lookup: LearnedLookup
    weights: dict[NonNegativeInt, Weights]
    """By the count of samples."""
    rescaling: Rescaling | None = None
    guarantee: Guarantee | None = None
    questions: tuple[str, ...] = Field(default=(), repr=False)
    """Short hashes of the prompts that it was fitted on, by which `guard eval` sees that it is given the same."""

    @property
    def is_outdated(self) -> bool:
        """It was fitted to the confidence of another version of the scorer."""
        return self.scorer_version != SCORER_VERSION

    def is_usual(self, count: int) -> bool:
        """An answer with this many samples is scored as its records were: with some, or with none."""
        return bool(count) == bool(self.sampling.max_samples or self.sampling.panel)

    def weights_for(self, count: int) -> Weights | None:
        """Those of the nearest count. What was fitted with samples does not do without, nor the reverse."""
        alike = [fitted for fitted in self.weights if bool(fitted) == bool(count)]
        return self.weights[min(alike, key=lambda fitted: (abs(fitted - count), fitted))] if alike else None

    @property
    def markers(self) -> Lookup:
        return Lookup(self.lookup.values, self.lookup.no_marker)


ProfileLike: TypeAlias = str | os.PathLike[str] | Profile


def load_profile(profile: ProfileLike) -> Profile:
    """Read the file that `guard calibrate` wrote."""
    if isinstance(profile, Profile):
        return profile
    name = os.fspath(profile)
    try:
        with Path(name).expanduser().open("rb") as file:
            content = file.read(MAX_PROFILE_BYTES + 1)
    except OSError as error:
        raise ProfileError(
            f"Cannot read the profile {name!r}: {error.strerror}. `guard calibrate` writes one."
        ) from None
    if len(content) > MAX_PROFILE_BYTES:
        raise ProfileError(f"{name} is larger than a profile may be ({MAX_PROFILE_BYTES // 2**20} MiB). Is it one?")
    try:
        return Profile.model_validate_json(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ProfileError(f"{name} is not UTF-8 text. Give the JSON file that `guard calibrate` wrote.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("version",) and isinstance(problem["input"], int):
            raise ProfileError(
                f"{name} has version {problem['input']}. Upgrade uncertainty-guard to read it."
            ) from None
        cause = ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
        raise ProfileError(f"{name} is not a whole profile ({cause}). Write it again with `guard calibrate`.") from None
