"""The weights that turn an answer's signals into confidence. `make fit` writes their values."""

import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict, NonNegativeFloat

from guard.text.markers import shipped_lookup


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def sigmoid(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def hedging(verbal_confidence: float) -> float:
    """How far, in log-odds, the answer sounds less sure than one with no marker. A confident tone adds nothing."""
    return min(0.0, logit(verbal_confidence) - logit(shipped_lookup().no_marker))


class Blend(BaseModel):
    """logit(confidence) = prior + trust(n) * (offset + Σ ±weight * signal) + verbal * hedging.

    Each signal can push only one way, so more agreement never lowers confidence.
    """

    model_config = ConfigDict(frozen=True)

    prior: float
    half_trust: NonNegativeFloat
    offset: float
    raising: dict[str, NonNegativeFloat]
    lowering: dict[str, NonNegativeFloat]
    verbal: NonNegativeFloat

    def confidence(self, signals: Mapping[str, float], samples: int) -> float:
        chance = sigmoid(self._log_odds(signals, samples) + self.verbal * hedging(signals["verbal_confidence"]))
        # The fit is mild where labels are noisy, but an answer is no likelier than its samples allow.
        chance = min(chance, signals["consistency"] + 1 / (samples + 2))
        # However it hedges, an answer that no sample disputes gets what one agreeing sample would give.
        return max(chance, self.unanimous(1)) if signals["agreement"] == 1 else chance

    def unanimous(self, samples: int) -> float:
        """The confidence when this many samples all agree."""
        return sigmoid(self._log_odds(dict.fromkeys(self.raising, 1.0) | dict.fromkeys(self.lowering, 0.0), samples))

    def trust(self, samples: int) -> float:
        """n / (n + half_trust): few samples move confidence less than many."""
        return samples / (samples + self.half_trust) if samples else 0.0

    def _log_odds(self, signals: Mapping[str, float], samples: int) -> float:
        weighted = sum(weight * signals[name] for name, weight in self.raising.items())
        weighted -= sum(weight * signals[name] for name, weight in self.lowering.items())
        return self.prior + self.trust(samples) * (self.offset + weighted)


class Blends(BaseModel):
    model_config = ConfigDict(frozen=True)

    short: Blend
    sentence: Blend
    """For a result that is a whole sentence, whose samples differ in detail even when it is right."""


@cache
def shipped_blends() -> Blends:
    return Blends.model_validate_json((files(__package__) / "weights.json").read_bytes())
