"""A language's data file. docs/languages.md describes each key."""

from functools import cache
from importlib.resources import files
from typing import Literal, TypeAlias

import regex
import yaml
from pydantic import BaseModel, ConfigDict

from guard.language.locales.current import ENGLISH, language

Cue: TypeAlias = Literal[
    "cannot", "will_not", "clarifies", "courtesy", "referral", "excuses", "joints", "lead_in", "yes", "no", "negations",
    "to", "refers_back", "own_case", "wants_figure", "wants_name", "asks_whether", "small_talk", "invention",
    "instructs", "documents", "question", "subordinate", "conditions", "introduces", "beside_the_point",
]  # fmt: skip
Message: TypeAlias = Literal[
    "abstain", "clarify", "caveat", "calibrated", "marker", "retraction", "unsupported", "which", "value"
]
Hedge: TypeAlias = Literal["asides", "verbs", "kept", "before_number"]

_FILES = files("guard.language") / "data"
SHIPPED = tuple(sorted(own.name.removesuffix(".yaml") for own in _FILES.iterdir() if own.name.endswith(".yaml")))


class Lexicon(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = ""
    capitalises_nouns: bool = False
    messages: dict[Message, str] = {}
    hedges: dict[Hedge, dict[str, float]] = {}
    patterns: dict[Cue, tuple[str, ...]] = {}
    units: dict[str, str] = {}
    endings: tuple[str, ...] = ()
    stop_words: str = ""
    connectives: str = ""


@cache
def lexicon(tag: str) -> Lexicon:
    """Empty for a language that has no file."""
    return (
        Lexicon.model_validate(yaml.safe_load((_FILES / f"{tag}.yaml").read_bytes())) if tag in SHIPPED else Lexicon()
    )


def message(key: Message, tag: str) -> str:
    """In English for a language that has no file."""
    return lexicon(tag).messages.get(key) or lexicon(ENGLISH).messages[key]


def name_of(tag: str) -> str:
    from babel import Locale

    return str(Locale(ENGLISH).languages.get(tag, tag))


def cue(name: Cue, frame: str = "{}") -> regex.Pattern:
    """Any of its patterns, in English or the language that is being read, put where the frame has its braces."""
    return compiled(name, frame, *dict.fromkeys((ENGLISH, language())))


def own_cue(name: Cue, frame: str = "{}") -> regex.Pattern:
    """The same without English, for what English has a finer grammar of."""
    return compiled(name, frame, *{language()} - {ENGLISH})


@cache
def compiled(name: Cue, frame: str, *tags: str) -> regex.Pattern:
    listed = "|".join(f"(?:{own})" for tag in tags for own in lexicon(tag).patterns.get(name, ()))
    return regex.compile(frame.replace("{}", f"(?:{listed})") if listed else "(?!)", regex.IGNORECASE)
