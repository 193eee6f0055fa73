"""How many samples each round draws, and how much those that are left could change."""

import math
import re

from guard.core.answer import Answer
from guard.language.locales.current import ENGLISH
from guard.language.locales.lexicon import compiled
from guard.language.prompt import Prompt
from guard.policy.conditions import matches
from guard.policy.schema import Policy, Sampling

# Chosen on the fitting half of the recordings, as what keeps most decisions of all ten samples for the fewest.
_ROUNDS = (2, 4, 7, 10, 20, 50)
# Models guess numbers, and what an image shows, more often than names. Two that agree would seldom settle it.
_ROUNDS_FOR_A_GUESS = (3, 7, 10, 20, 50)
# The first round is drawn before the language is known.
_WANTS_FIGURE = compiled("wants_figure", "{}", ENGLISH)
_SUM = re.compile(r"\d ?(?:[+*/x×÷]|plus|minus|times|divided by) ?\d")


def rounds(sampling: Sampling, early_stop: bool, prompt: Prompt) -> tuple[int, ...]:
    """The count of samples after each round. A round costs one more wait for the provider, so there are few."""
    guessed = _WANTS_FIGURE.search(prompt.question) or _SUM.search(prompt.question) or prompt.shows_image
    counts = _ROUNDS_FOR_A_GUESS if guessed else _ROUNDS
    before_the_last = [count for count in counts if early_stop and count < sampling.max_samples - 1]
    return (*before_the_last[: sampling.max_rounds - 1], sampling.max_samples)


def is_unsampled(served: Answer, policy: Policy) -> bool:
    """It only calls tools that the policy leaves unsampled."""
    return bool(served.tool_calls) and all(matches(call.name, policy.sampling.skip_tools) for call in served.tool_calls)


def may_be_unsampled(prompt: Prompt, policy: Policy) -> bool:
    return any(matches(name, policy.sampling.skip_tools) for name in prompt.tools.names)


def margin(compared: int, left: int) -> float:
    """How far a mean over these samples may lie from the mean over all: its standard error, for a spread of 1."""
    return math.sqrt(1 / compared - 1 / (compared + left)) if compared else math.inf
