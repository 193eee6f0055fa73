"""What questions will cost, by LiteLLM's price list."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from guard._answer import Completion, text_of
from guard._prompt import Prompt
from guard.images.parts import images_in
from guard.recording.questions import Question
from guard.recording.settings import Settings
from guard.sampling.grounding import blank_count
from guard.sampling.providers import provider_of
from guard.sampling.remote import _litellm

# The usual rule for English. A tokenizer would have to be downloaded, and only some providers publish theirs.
_CHARS_A_TOKEN = 4
# A short paragraph. Nothing tells how long a model's answers are before it has given some.
ANSWER_TOKENS = 100
_GRADING_TOKENS = 300
# Providers count from under a hundred to many thousands, by its size and the model.
_IMAGE_TOKENS = 1000


@dataclass(frozen=True)
class Price:
    """Dollars a token."""

    prompt: float
    completion: float


@dataclass(frozen=True)
class Estimate:
    answers: int
    prompts_usd: float
    """For the prompts alone, which is the least that it can cost."""
    usd: float
    unpriced: tuple[str, ...]
    """The models that the figures leave out."""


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


def estimate(questions: Sequence[Question], settings: Settings) -> Estimate:
    calls = [call for question in questions for call in _calls(question, settings) if call[1]]
    prices = {model: price_of(model) for model in dict.fromkeys(call[0] for call in calls)}
    priced = [(price, count, tokens) for model, count, tokens in calls if (price := prices[model])]
    prompts = sum(price.prompt * tokens for price, _, tokens in priced)
    answers = sum(price.completion * count * ANSWER_TOKENS for price, count, _ in priced)
    unpriced = tuple(model for model, price in prices.items() if price is None)
    return Estimate(sum(call[1] for call in calls), prompts, prompts + answers, unpriced)


def with_cost(completion: Completion, model: str, messages: Sequence[Any]) -> Completion:
    """A server that reports no usage is not free, so its tokens are counted here."""
    if completion.usd or not (price := price_of(model)):
        return completion
    written = completion.completion_tokens or sum(len(answer.shown) for answer in completion.answers) / _CHARS_A_TOKEN
    read = completion.prompt_tokens or prompt_tokens(messages)
    return replace(completion, usd=read * price.prompt + written * price.completion)


def _calls(question: Question, settings: Settings) -> Iterator[tuple[str, int, float]]:
    """Each model, its answers, and the prompt tokens of them all."""
    sampling, tokens = settings.sampling, prompt_tokens(question.chat(settings.system))
    blank = blank_count(settings.signals, Prompt.of(question.chat(settings.system)))
    counts = [(settings.model, sampling.max_samples), (settings.model, blank), *settings.recorded_panel.items()]
    for model, count in [(settings.model, int(question.answer is None)), *counts]:
        yield model, count, tokens * (1 if sampling.use_n else count)
    if settings.grading_model and settings.graded_by(question):
        yield settings.grading_model, 1, _GRADING_TOKENS + len(json.dumps(question.gold)) / _CHARS_A_TOKEN


def prompt_tokens(messages: Sequence[Any]) -> float:
    chars = sum(len(text_of(message.get("content"))) for message in messages)
    return chars / _CHARS_A_TOKEN + _IMAGE_TOKENS * len(images_in(messages))
