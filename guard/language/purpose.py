"""What a request asks for. A fitted model tells, but for two exemptions that narrow patterns keep."""

import math
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal, TypeAlias

from pydantic import RootModel

from guard.core.linear import Linear
from guard.language.locales.breaks import QUESTION_MARKS
from guard.language.locales.current import cached_by_language
from guard.language.locales.lexicon import own_cue
from guard.language.sentences import sentences

Purpose: TypeAlias = Literal["small_talk", "invention", "open", "account", "fact", "unclear"]
"""An open request (advice, ideas, code, a rewrite) has many good replies. An account is several facts, and a fact is
one. Where it is unclear, only the reply can tell."""
Guess: TypeAlias = tuple[Purpose, float]

_SMALL_TALK = re.compile(
    r"""(?:(?:hi|hello|hey|hiya|howdy|yo|greetings|(?:good\ )?(?:morning|afternoon|evening|night)|(?:good)?bye|cheers
    |see\ you(?:\ later|\ soon|\ tomorrow)?|(?:many\ )?(?:thanks|thank\ you|thx)(?:\ (?:so|very)\ much|\ a\ lot)?
    (?:\ for\ (?:the|your|all\ the)\ \w+)?|that(?:'s|\ is|\ was)\ (?:very\ |really\ )?(?:all|it|great|helpful|perfect)
    |that\ (?:helped|helps|worked)|how\ are\ (?:you|things)(?:\ doing)?|how(?:'s|\ is|\ was)\ (?:it\ going|your\ \w+)
    |what'?s\ up|(?:nice|good)\ to\ (?:meet|see)\ you|have\ a\ (?:good|great|nice)\ \w+|who\ are\ you
    |what(?:'s|\ is)\ your\ (?:name|favou?rite\ \w+)
    |what\ can\ you\ do|are\ you\ there|can\ you\ help(?:\ me)?|i'?m\ (?:fine|good|well)
    |ok(?:ay)?|cool|great|nice|perfect|awesome|got\ it|lol|haha|there|again|today|friend|and\ you
    |(?:i'?m|my\ name\ is|this\ is)\ \w+|that(?:'s|\ is)\ (?:exactly|just)\ what\ i\ (?:needed|wanted)
    |hola|buen[oa]s\ \w+|gracias|cómo\ estás|qué\ tal|bonjour|salut|merci(?:\ beaucoup)?|ça\ va|hallo|guten\ \w+|danke
    |wie\ geht'?s|olá|oi|obrigad[oa]|tudo\ bem|ciao|grazie|buongiorno|привет|спасибо|你好|谢谢|こんにちは|ありがとう)
    \b\W*){1,8}""",
    re.VERBOSE,
)
_INVENTION = re.compile(
    r"""(?:\b(?:write|compose|create|generate|draft|craft|invent|make(?:\ up)?|come\ up\ with|tell|give|suggest|know
    |want|need|like)\b(?:\ (?:me|us))?|^(?=.*\b(?:about|please)\b))
    \ ?(?:an?|some|any|another|one|two|three|four|five|ten|\d+)
    \ (?:[\w-]+,?\ ){0,3}?
    (?:poem|haiku|limerick|sonnet|verse|rhyme|song|rap|lullaby|story|stories|tale|fable|joke|pun|riddle|slogan
    |tagline|toast|(?:name|title)s?\ (?:for\ (?:my|our)|ideas))s?\b
    (?!\ (?:by|that\ won|written|from|titles|\w+\ (?:published|wrote|sang))\b)
    |^(?:please\ )?(?:brainstorm|make\ up|role-?play)\b|^(?:haiku|poem|limerick)\ (?:about|on|for)\b""",
    re.VERBOSE,
)
_ASKS_FOR_FACT = re.compile(
    r"""(?:^|[.!?;:,]\s*|\b(?:and|also|then|about|on|of|me|us)\s+)(?:who|what|when|where|which|how\ m(?:any|uch))\b
    (?!\ (?:i|it|we|you|\w+\ means|lives|loves|learns|wants|finds|discovers|is\ afraid)\b)
    |\b(?:true\ (?:story|tale)|factual|accurate|facts?|stat(?:es?|ing)\ (?:the|wh\w+|how|its)
    |nam(?:es|ing)\ the|answer(?:s|ing)?|explain(?:s|ing)?
    |the\ (?:exact\ |correct\ )?(?:year|date|capital|number|population|name\ of|author|winner|height))\b""",
    re.VERBOSE,
)
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+|[?？:`\n\"=+]")
_SURE_ENOUGH, _BEYOND_DOUBT = 0.55, 0.85
# A request is told by its two ends; what lies between them is mostly a pasted document.
_END_CHARS = 300


class PurposeModel(RootModel[dict[Purpose, Linear]]):
    """Multinomial logistic regression. `make fit` writes its weights."""

    def likeliest(self, request: str) -> Guess:
        return self.likeliest_by(features(request))

    def likeliest_by(self, found: Mapping[str, float]) -> Guess:
        odds = {purpose: math.exp(model.sparse_log_odds(found)) for purpose, model in self.root.items()}
        best = max(odds, key=odds.__getitem__)
        return best, odds[best] / sum(odds.values())


@cache
def shipped_model() -> PurposeModel:
    return PurposeModel.model_validate_json((files(__package__) / "purpose.json").read_bytes())


def features(request: str) -> dict[str, float]:
    """Words and pairs of words, with those that open the request and its question apart. All numbers are one."""
    found = sentences(request)
    asking = next(
        (own.text for own in reversed(found) if own.text.endswith(("?", "？"))), found[0].text if found else ""
    )
    words, opening = _words(request), ["^", *_words(asking)]
    bag = {*words, *map(" ".join, pairwise(words)), *(f"{word[:5]}-" for word in words if len(word) > 5)}
    marks = {*(" ".join(opening[:size]) for size in (2, 3, 4))}
    # Scaled, so that a pasted text does not outweigh the words that ask.
    return dict.fromkeys(sorted(bag), min(1.0, 4 / math.sqrt(len(bag) or 1))) | dict.fromkeys(sorted(marks), 1.0)


def _words(text: str) -> list[str]:
    return ["9" if word.isdigit() else word.lower() for word in _WORD.findall(text)]


def purpose_of(request: str, guess: Guess | None = None) -> Purpose:
    """`guess` takes the place of the model here, which reads English."""
    return _purpose(ends_of(request), guess)


def is_surely_open(request: str, guess: Guess | None = None) -> bool:
    """It takes more to pass over a reply that reads as the bare answer to a question."""
    purpose, chance = guess or shipped_model().likeliest(ends_of(request))
    return purpose == "open" and chance >= _BEYOND_DOUBT


def ends_of(request: str) -> str:
    if len(request) > 2 * _END_CHARS:
        request = f"{request[:_END_CHARS]}\n{request[-_END_CHARS:]}"
    return request.replace("’", "'")


@cached_by_language
def _purpose(request: str, guess: Guess | None) -> Purpose:
    lower = request.lower()
    parts = [sentence.text for sentence in sentences(lower)]
    small_talk = (_SMALL_TALK, own_cue("small_talk", r"(?:{}\W*){1,8}"))
    if len(lower) <= 120 and any(own.fullmatch(lower.lstrip("¡¿")) for own in small_talk):
        return "small_talk"
    if made_up := [part for part in parts if own_cue("invention").search(part)]:
        rest = own_cue("invention").sub(" ", lower)
        asks = any(own_cue(name).search(rest) for name in ("wants_figure", "wants_name"))
        only = all(part in made_up for part in parts if part.endswith(QUESTION_MARKS))
        return "invention" if only and not asks else "fact"
    if any(map(_INVENTION.search, parts)):
        only = all(_INVENTION.search(part) for part in parts if part.endswith("?"))
        return "invention" if only and not _ASKS_FOR_FACT.search(lower) else "fact"
    if not parts:
        return "account"
    purpose, chance = guess or shipped_model().likeliest(request)
    return purpose if chance >= _SURE_ENOUGH else "unclear"
