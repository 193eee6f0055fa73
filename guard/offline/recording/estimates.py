"""What a list of questions will cost."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from guard.language.prompt import Prompt
from guard.models.blank import blank_count
from guard.models.prices import ANSWER_TOKENS, CHARS_A_TOKEN, price_of, prompt_tokens
from guard.offline.recording.questions import Question
from guard.offline.recording.settings import Settings

_GRADING_TOKENS = 300
# Its instructions, the answer with its claims, and the rival answers.
_VERIFYING_TOKENS = 400 + 7 * ANSWER_TOKENS


@dataclass(frozen=True)
class Estimate:
    answers: int
    prompts_usd: float
    """For the prompts alone, which is the least that it can cost."""
    usd: float
    unpriced: tuple[str, ...]
    """The models that the figures leave out."""


def estimate(questions: Sequence[Question], settings: Settings) -> Estimate:
    calls = [call for question in questions for call in _calls(question, settings) if call[1]]
    prices = {model: price_of(model) for model in dict.fromkeys(call[0] for call in calls)}
    priced = [(price, count, tokens) for model, count, tokens in calls if (price := prices[model])]
    prompts = sum(price.prompt * tokens for price, _, tokens in priced)
    answers = sum(price.completion * count * ANSWER_TOKENS for price, count, _ in priced)
    unpriced = tuple(model for model, price in prices.items() if price is None)
    return Estimate(sum(call[1] for call in calls), prompts, prompts + answers, unpriced)


def _calls(question: Question, settings: Settings) -> Iterator[tuple[str, int, float]]:
    """Each model, its answers, and the prompt tokens of them all."""
    sampling, tokens = settings.sampling, prompt_tokens(question.chat(settings.system))
    blank = blank_count(settings.signals, Prompt.of(question.chat(settings.system)))
    counts = [(settings.model, sampling.max_samples), (settings.model, blank), *settings.recorded_panel.items()]
    for model, count in [(settings.model, int(question.answer is None)), *counts]:
        yield model, count, tokens * (1 if sampling.use_n else count)
    if settings.verifying_model:
        yield settings.verifying_model, 1, tokens + _VERIFYING_TOKENS
    if settings.grading_model and settings.graded_by(question):
        yield settings.grading_model, 1, _GRADING_TOKENS + len(json.dumps(question.gold)) / CHARS_A_TOKEN
