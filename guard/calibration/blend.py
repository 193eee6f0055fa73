"""The weights that turn signals into confidence."""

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
    """The answer's verbal confidence in log-odds, measured from that of an answer with no marker."""
    return logit(verbal_confidence) - logit(shipped_lookup().no_marker)


class Blend(BaseModel):
    """logit(confidence) = prior + n / (n + half_trust) * (offset + Σ ±weight * signal) + verbal * hedging.

    n is the count of samples, so few samples move confidence less than many. Each signal can push only one
    way, so more agreement never lowers it. `make fit` writes the shipped values.
    """

    model_config = ConfigDict(frozen=True)

    prior: float
    half_trust: NonNegativeFloat
    offset: float
    raising: dict[str, NonNegativeFloat]
    lowering: dict[str, NonNegativeFloat]
    verbal: NonNegativeFloat

    def confidence(
        self, signals: Mapping[str, float], samples: int, hedged: bool, wanted_samples: bool
    ) -> float | None:
        """None when there is no evidence."""
        # The least that an answer gets when no sample disputes it: that of one sample, which agrees.
        unanimous = self._log_odds(dict.fromkeys(self.raising, 1.0) | dict.fromkeys(self.lowering, 0.0), 1)
        if not samples:
            # No public recording has token probabilities to fit a weight on, so the lower reading decides.
            readings = [signals["verbal_confidence"]] if hedged else []
            readings += [signals["token_probability"]] if "token_probability" in signals else []
            # A confident tone cannot make up for samples that failed.
            return min(*readings, sigmoid(unanimous) if wanted_samples else 1.0) if readings else None
        log_odds = self._log_odds(signals, samples) + self.verbal * min(0.0, hedging(signals["verbal_confidence"]))
        return sigmoid(max(log_odds, unanimous) if signals["agreement"] == 1 else log_odds)

    def _log_odds(self, signals: Mapping[str, float], samples: int) -> float:
        weighted = sum(weight * signals[name] for name, weight in self.raising.items())
        weighted -= sum(weight * signals[name] for name, weight in self.lowering.items())
        return self.prior + samples / (samples + self.half_trust) * (self.offset + weighted)


@cache
def shipped_blend() -> Blend:
    return Blend.model_validate_json((files(__package__) / "weights.json").read_bytes())
