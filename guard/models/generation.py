"""Batched decoding. Unlike `model.generate`, it reads the prompt once and drops each answer as it ends."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch

from guard.core.meter import Deadline
from guard.models.local import Options


@dataclass
class Row:
    tokens: list[int] = field(default_factory=list)
    logprobs: list[float] = field(default_factory=list)
    """Under the model itself, before temperature and truncation."""
    finished: bool = False


def generate(
    model: Any,
    first_step: Callable[..., Any],
    end_tokens: set[int],
    limit: int,
    options: Options,
    deadline: Deadline | None,
) -> list[Row]:
    """`options.n` continuations of at most `limit` tokens. At the deadline, those that have ended."""
    # A generator of our own leaves the app's global seed alone, and is not fixed by it.
    generator = torch.Generator()
    generator.seed() if options.seed is None else generator.manual_seed(options.seed)
    rows = [Row() for _ in range(options.n)]
    active, forward = rows, first_step
    with torch.inference_mode():
        for step in range(limit):
            if deadline and deadline.over:
                return [row for row in rows if row.finished]
            output = forward(use_cache=True, logits_to_keep=1)
            cache = output.cache
            logprobs = output.logits[:, -1].float().log_softmax(-1).cpu().expand(len(active), -1)
            chosen = _choose(logprobs, options, generator)
            for row, token, logprob in zip(active, chosen[:, 0].tolist(), logprobs.gather(1, chosen), strict=True):
                row.tokens.append(token)
                row.logprobs.append(logprob.item())
                row.finished = token in end_tokens
            keep = [index for index, row in enumerate(active) if not row.finished]
            if not keep:
                break
            if step == 0 or len(keep) < len(active):
                cache.reorder_cache(torch.tensor([0] * len(keep) if step == 0 else keep, device=model.device))
            active = [active[index] for index in keep]
            forward = partial(model, input_ids=chosen[keep].to(model.device), cache=cache)
    return rows


def _choose(logprobs: Any, options: Options, generator: Any) -> Any:
    if options.temperature == 0:
        return logprobs.argmax(-1, keepdim=True)
    best, tokens = logprobs.topk(min(options.top_k, logprobs.shape[-1]))
    weights = (best / options.temperature).softmax(-1)
    weights[weights.cumsum(-1) - weights >= options.top_p] = 0
    return tokens.gather(1, torch.multinomial(weights, 1, generator=generator))
