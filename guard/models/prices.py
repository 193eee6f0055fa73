"""What answers cost, by LiteLLM's price list."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from guard.core.answer import Completion, text_of
from guard.core.images import images_in
from guard.models.providers import provider_of
from guard.models.remote import _litellm

# The usual rule for English. A tokenizer would have to be downloaded, and only some providers publish theirs.
CHARS_A_TOKEN = 4
# A short paragraph. Nothing tells how long a model's answers are before it has given some.
ANSWER_TOKENS = 100
# Providers count from under a hundred to many thousands, by its size and the model.
_IMAGE_TOKENS = 1000


@dataclass(frozen=True)
class Price:
    """Dollars a token."""

    prompt: float
    completion: float


def price_of(model: str) -> Price | None:
    if provider_of(model) == "local":
        return Price(0, 0)
    # Read from the list itself: LiteLLM's own look-up calls some servers, and gives 0 for a price that it lacks.
    listed = _litellm().model_cost
    entry = listed.get(model) or {}
    bare = listed.get(model.partition("/")[2]) or {}
    if not entry and str(bare.get("litellm_provider")).startswith(provider_of(model)):
        entry = bare
    prices = entry.get("input_cost_per_token"), entry.get("output_cost_per_token")
    return None if prices[0] is None or prices[1] is None else Price(prices[0], prices[1])


def dollars(usd: float) -> str:
    """Two digits at least, so that a small sum does not read as nothing."""
    return f"${usd:,.{max(2, 1 - math.floor(math.log10(usd)))}f}"


def estimate_in_words(usd: float) -> str:
    return f"about {dollars(usd)} at {ANSWER_TOKENS} tokens an answer" if usd else "at no charge"


def with_cost(completion: Completion, model: str, messages: Sequence[Any]) -> Completion:
    """A server that reports no usage is not free, so its tokens are counted here."""
    if completion.usd or not (price := price_of(model)):
        return completion
    written = completion.completion_tokens or sum(len(answer.shown) for answer in completion.answers) / CHARS_A_TOKEN
    read = completion.prompt_tokens or prompt_tokens(messages)
    return replace(completion, usd=read * price.prompt + written * price.completion)


def prompt_tokens(messages: Sequence[Any]) -> float:
    chars = sum(len(text_of(message.get("content"))) for message in messages)
    return chars / CHARS_A_TOKEN + _IMAGE_TOKENS * len(images_in(messages))
