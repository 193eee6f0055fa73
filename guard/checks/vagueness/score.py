"""How underspecified a conversation's last request is, with no call to a chat model."""

import re
from contextlib import suppress
from dataclasses import dataclass

from guard.checks.meaning import vagueness_by_meaning
from guard.checks.vagueness.features import features, word_features
from guard.checks.vagueness.gaps import Gap, gaps
from guard.checks.vagueness.request import Request
from guard.checks.vagueness.subject import has_candidates, has_subject
from guard.checks.vagueness.vocabulary import is_english
from guard.checks.vagueness.weights import shipped_models
from guard.core.answer import text_of
from guard.core.errors import ModelError
from guard.core.odds import sigmoid
from guard.judges.metered import MeteredJudge
from guard.language.locales.current import ENGLISH
from guard.language.prompt import Prompt
from guard.language.words import specifics

PLAIN = 0.5
"""From here up, the score says that something is plainly missing. Below, it ranks how many readings there may be."""

_LATENT_CEILING = 0.4
# A longer request brings its own material.
_LONGEST_REQUEST = 600
# What is left of the score when the conversation has a subject. It may well hold the missing part.
_IF_SUPPLIED = 0.3
# Set, not fitted: just over the presets' threshold.
_AMONG_CANDIDATES = 0.75
# Enough for the presets to ask the probe, and not the user.
_IF_ONE_DOUBTS = 0.65
_ASKS_WHAT_IT_IS = re.compile(r"what(?:'s| is| are)\b|explain|define|describe|why\b|how (?:do|does)\b")


@dataclass(frozen=True)
class Vagueness:
    score: float
    gap: Gap | None = None
    possible: bool = False
    """Nothing rules a gap out, so samples that scatter may be a sign of one."""
    may_be_queried: bool = False
    """It is the sort of request that could be met with a question, so samples that ask back are a sign."""


def vagueness(prompt: Prompt, judge: MeteredJudge | None = None, language: str = ENGLISH) -> Vagueness:
    """With the default judge, a request whose words raise a doubt is also read by that model's inner layers."""
    if prompt.follows_our_question or len(prompt.request) > _LONGEST_REQUEST or _has_attachment(prompt):
        return Vagueness(0.0)
    if prompt.purpose in {"small_talk", "invention"}:
        return Vagueness(0.0)
    if language != ENGLISH:
        return _by_meaning(prompt, judge)
    if not (request := Request(prompt.request)).asks:
        return Vagueness(0.0)
    if not is_english(request.words):
        return Vagueness(0.0, possible=not has_subject(prompt), may_be_queried=True)
    found, models, holes = features(request), shipped_models(), gaps(request)
    if open_gap := next((gap for gap in holes if has_candidates(gap.word, prompt)), None):
        return Vagueness(_AMONG_CANDIDATES, open_gap, possible=True, may_be_queried=True)
    by_words, gap = models.plain.log_odds(found), next(iter(holes), None)
    worded = plain = min(sigmoid(by_words), _LATENT_CEILING if _is_complete(request, gap, prompt) else 1)
    reader = judge if by_words > models.read_above and not is_anchored(request) else None
    supplied = has_subject(prompt, reader)
    if reader and not supplied and (states := reader.inner_states(request.written)):
        # To ask back with no probe takes both models.
        plain = min(
            sigmoid(models.inner.of(states) + models.plain_weight * by_words), 1 if worded >= PLAIN else _IF_ONE_DOUBTS
        )
    latent = _LATENT_CEILING * sigmoid(models.latent.sparse_log_odds(found | word_features(request)))
    score = plain if plain >= PLAIN else latent
    if supplied:
        return Vagueness(_IF_SUPPLIED * score, may_be_queried=True)
    return Vagueness(score, gap, possible=plain >= PLAIN or worded >= PLAIN / 2, may_be_queried=True)


def _by_meaning(prompt: Prompt, judge: MeteredJudge | None) -> Vagueness:
    """One model alone reads other languages, so it can have the probe asked, and never the user."""
    possible, chance = not has_subject(prompt), 0.0
    if judge and possible and not specifics(prompt.request):
        with suppress(ModelError):
            chance = vagueness_by_meaning(prompt.request, judge)
    return Vagueness(min(chance, _IF_ONE_DOUBTS), possible=possible, may_be_queried=True)


def is_anchored(request: Request) -> bool:
    """It names something, and nothing in it dangles."""
    return bool(request.names) and not gaps(request)


def _is_complete(request: Request, gap: Gap | None, prompt: Prompt) -> bool:
    """Forms so common that a doubt about them would be nagging."""
    if gap is not None:
        return (
            gap.cue in {"own", "local"} and prompt.purpose == "open"
        )  # "Any tips for my headache?" has a general answer.
    if "a" in request.words or "an" in request.words:
        return True  # "How many days are in a week?" is about any week.
    # Only knowledge of the world tells "Who wrote Hamlet?" from "When was Strauss born?".
    return bool(request.names or request.numbers or (request.particulars and _ASKS_WHAT_IT_IS.match(request.text)))


def _has_attachment(prompt: Prompt) -> bool:
    """An image or a file may be what "this" points at."""
    parts = (part for turn in prompt.messages if isinstance(turn.get("content"), list) for part in turn["content"])
    return any(not text_of([part]) for part in parts)
