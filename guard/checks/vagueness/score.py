"""How underspecified a conversation's last request is, from its words alone. `make fit` writes the weights."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

from guard.checks.vagueness.features import features, word_features
from guard.checks.vagueness.gaps import Gap, gaps
from guard.checks.vagueness.request import Request
from guard.checks.vagueness.trees import Forest
from guard.checks.vagueness.vocabulary import is_english, word_list
from guard.core.answer import text_of
from guard.core.linear import Linear
from guard.core.odds import sigmoid
from guard.language.prompt import Prompt
from guard.language.purpose import purpose_of
from guard.language.words import STOP_WORDS, stem

PLAIN = 0.5
"""From here up, the score says that something is plainly missing. Below, it ranks how many readings there may be."""

_LATENT_CEILING = 0.4
# A longer request brings its own material.
_LONGEST_REQUEST = 600
_CONTEXT_CHARS = 4_000
# What is left of the score when the conversation has a subject. It may well hold the missing part.
_IF_SUPPLIED = 0.3
_ASKS_WHAT_IT_IS = re.compile(r"what(?:'s| is| are)\b|explain|define|describe|why\b|how (?:do|does)\b")


class Models(BaseModel):
    model_config = ConfigDict(frozen=True)

    plain: Forest
    """That a sensible person would have to ask back."""
    latent: Linear
    """That a question which looks complete has several readings."""


@cache
def shipped_models() -> Models:
    return Models.model_validate_json((files(__package__) / "weights.json").read_bytes())


@dataclass(frozen=True)
class Vagueness:
    score: float
    gap: Gap | None = None
    possible: bool = False
    """Nothing rules a gap out, so samples that scatter may be a sign of one."""


def vagueness(prompt: Prompt) -> Vagueness:
    if prompt.follows_our_question or len(prompt.request) > _LONGEST_REQUEST or _has_attachment(prompt):
        return Vagueness(0.0)
    request = Request(prompt.request)
    if prompt.purpose in {"small_talk", "invention"} or not request.asks:
        return Vagueness(0.0)
    supplied = _has_subject(prompt)
    if not is_english(request.words):
        return Vagueness(0.0, possible=not supplied)
    found, models = features(request), shipped_models()
    plain = sigmoid(models.plain.log_odds(found))
    gap = next(iter(gaps(request)), None)
    plain = min(plain, _LATENT_CEILING) if _is_complete(request, gap, prompt) else plain
    latent = _LATENT_CEILING * sigmoid(models.latent.sparse_log_odds(found | word_features(request)))
    score = plain if plain >= PLAIN else latent
    if supplied:
        return Vagueness(_IF_SUPPLIED * score)
    return Vagueness(score, gap, possible=plain >= PLAIN / 2)


def _is_complete(request: Request, gap: Gap | None, prompt: Prompt) -> bool:
    """Forms so common that a doubt about them would be nagging."""
    if gap is not None:
        return gap.cue == "own" and prompt.purpose == "open"  # "Any tips for my headache?" has a general answer.
    if "a" in request.words or "an" in request.words:
        return True  # "How many days are in a week?" is about any week.
    # Only knowledge of the world tells "Who wrote Hamlet?" from "When was Strauss born?".
    return bool(request.names or request.numbers or (request.particulars and _ASKS_WHAT_IT_IS.match(request.text)))


def _has_attachment(prompt: Prompt) -> bool:
    """An image or a file may be what "this" points at."""
    parts = (part for turn in prompt.messages if isinstance(turn.get("content"), list) for part in turn["content"])
    return any(prompt.given_context or ()) or any(not text_of([part]) for part in parts)


def _has_subject(prompt: Prompt) -> bool:
    """Some other turn says more than hello, or how to answer."""
    chatting, latest = False, max(i for i, turn in enumerate(prompt.messages) if turn.get("role") == "user")
    for number, turn in enumerate(prompt.messages):
        role, text = turn.get("role"), text_of(turn.get("content"))[:_CONTEXT_CHARS]
        if role in ("tool", "function") or turn.get("tool_calls"):
            return True
        chatting = purpose_of(text) == "small_talk" if role == "user" else chatting and role == "assistant"
        words = {stem(word) for word in re.findall(r"\w+", text.lower()) if word not in STOP_WORDS}
        if number != latest and not chatting and words - word_list("instructions"):
            return True
    return False
