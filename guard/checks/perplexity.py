"""How surprised the model was by its own answer."""

import math
from statistics import fmean

from guard.checks.evidence import Evidence

# Providers report -9999 for a token outside their top few, whose exponential overflows.
_LOWEST_MEAN = -50.0


def token_probabilities(evidence: Evidence) -> dict[str, float]:
    """perplexity = exp(-mean token log-probability); token_probability is its inverse."""
    if not evidence.served.logprobs:
        return {}
    mean = min(0.0, max(_LOWEST_MEAN, fmean(evidence.served.logprobs)))
    return {"perplexity": math.exp(-mean), "token_probability": math.exp(mean)}
