"""The shipped weights that turn an answer's signals into confidence. `make fit` writes their values."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict, NonNegativeFloat

from guard.core.odds import logit, sigmoid

_UNSUPPORTED = 1 / 3
UNDISPUTED = 0.6
"""The least that an answer gets when every sample agrees with it, however it hedges: `balanced` leaves it alone."""


class _Weights(BaseModel):
    """Each signal can push only one way, so more agreement never lowers confidence."""

    model_config = ConfigDict(frozen=True)

    half_trust: NonNegativeFloat
    offset: float
    raising: dict[str, NonNegativeFloat]
    lowering: dict[str, NonNegativeFloat] = {}

    def trust(self, samples: int) -> float:
        """n / (n + half_trust): few samples move confidence less than many."""
        return samples / (samples + self.half_trust) if samples else 0.0

    def _shift(self, signals: Mapping[str, float], samples: int) -> float:
        weighted = sum(weight * signals[name] for name, weight in self.raising.items())
        weighted -= sum(weight * signals[name] for name, weight in self.lowering.items())
        return self.trust(samples) * (self.offset + weighted)


class Blend(_Weights):
    """logit(confidence) = prior + trust(n) * (offset + Σ ±weight * signal) - verbal * hedging."""

    prior: float
    verbal: NonNegativeFloat

    def confidence(self, signals: Mapping[str, float], samples: int) -> float:
        chance = sigmoid(self.prior + self._shift(signals, samples) - self.verbal * signals["hedging"])
        # The fit is mild where labels are noisy, but an answer is no likelier than its samples allow.
        chance = min(chance, signals["consistency"] + 1 / (samples + 2))
        # Nor is it likely merely because the judge sees no contradiction, when no sample says anything like it.
        chance = min(chance, _UNSUPPORTED + max(signals["overlap"], signals["entailment"]))
        return max(chance, UNDISPUTED) if signals["agreement"] == 1 else chance

    def unanimous(self, samples: int) -> float:
        """The confidence of a typical answer when this many samples all agree."""
        signals = dict.fromkeys(self.raising, 1.0) | dict.fromkeys(self.lowering, 0.0)
        return sigmoid(self.prior + self._shift(signals, samples))


class PanelBlend(_Weights):
    """logit(confidence) = prior + own * logit(confidence from its own samples) + trust(m) * (offset + Σ …)."""

    prior: float
    own: NonNegativeFloat

    def confidence(self, alone: float, signals: Mapping[str, float], answers: int) -> float:
        chance = sigmoid(self.prior + self.own * logit(alone) + self._shift(signals, answers))
        return max(chance, alone) if signals["panel_agreement"] == 1 else chance


class Blends(BaseModel):
    model_config = ConfigDict(frozen=True)

    short: Blend
    sentence: Blend
    """For a result that is a whole sentence, whose samples differ in detail even when it is right."""
    panel: PanelBlend


@cache
def shipped_blends() -> Blends:
    return Blends.model_validate_json((files(__package__) / "weights.json").read_bytes())
