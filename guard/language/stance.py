"""What each clause of an answer does: assert, decline, ask, or be polite."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeAlias

from guard.language.locales.breaks import QUESTION_MARKS, word_count
from guard.language.locales.current import ENGLISH, language
from guard.language.locales.lexicon import Cue, cue, own_cue
from guard.language.markup import own_words
from guard.language.sentences import sentences
from guard.language.words import specifics

Stance: TypeAlias = Literal["asserts", "cannot", "will_not", "clarifies", "asks", "courtesy"]


_CUES: dict[Stance, Cue] = {
    "will_not": "will_not",
    "cannot": "cannot",
    "clarifies": "clarifies",
    "courtesy": "courtesy",
}
_ASKS = re.compile(
    r"^(?!did you know|do you know)"
    r"(?:(?:and |or )?(?:\w\w )?(?:who|what|when|where|which|why|how)\b|.*\byour?\b).*\?\W*$",
    re.IGNORECASE,
)
_JOINTS = r"[;:]\s+|[；：]|\s*—\s*|\s+[–-]\s+|{}"
# A comma parts clauses only after an apology or a doubt: "I'm not sure, maybe Zurich".
_OPENER = re.compile(r"(?:\b(?:sorry|sure|certain|know|model|AI|assistant|apologi[sz]e)|^\w+),\s+")
_COMMA = re.compile(r"[,،]\s+|[，、]")
_MOST_COMMAS = 4


@dataclass(frozen=True)
class Clause:
    text: str
    start: int
    stance: Stance

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def clauses(text: str) -> list[Clause]:
    """The clauses of a text, with their offsets. A sentence that only asserts stays whole."""
    spoken = own_words(text).replace("’", "'")
    found = []
    for sentence in sentences(text):
        parts = [
            Clause(text[start:end], start, _stance(spoken[start:end].strip()))
            for start, end in _cuts(spoken, sentence.start, sentence.end)
        ]
        plain = all(part.stance == "asserts" for part in parts)
        found += [Clause(sentence.text, sentence.start, "asserts")] if plain else parts
    return found


def _cuts(text: str, start: int, end: int) -> list[tuple[int, int]]:
    sentence = text[start:end]
    # Blanked quotations are runs of spaces, which a joint must not swallow.
    joints = [own.span() for own in cue("joints", _JOINTS).finditer(re.sub(r"(?<=\s)\s|\s(?=\s)", "_", sentence))]
    joints += _before_a_courtesy(sentence) + ([] if language() == ENGLISH else _after_a_stance(sentence))
    for opener in _OPENER.finditer(sentence):
        if _stance(sentence[max(0, opener.start() - 80) : opener.end()].rstrip(", ")) != "asserts":
            joints.append((opener.start() + len(opener[0].rstrip()) - 1, opener.end()))
    cuts, position = [], 0
    for left, right in [*sorted(joints), (len(sentence), len(sentence))]:
        if left > position:
            cuts.append((start + position, start + left))
        position = max(position, right)
    return cuts


def _before_a_courtesy(sentence: str) -> list[tuple[int, int]]:
    """ "It is safe, hope this helps" states a fact, and "If you need more, just ask" does not."""
    *_, comma = None, *_COMMA.finditer(sentence[:400])
    if comma is None or not cue("courtesy").search(after := sentence[comma.end() :][:400]):
        return []
    before = sentence[: comma.start()]
    states = word_count(before) > 2 and _stance(before) == "asserts" and not cue("conditions").search(before)
    return [comma.span()] if states and _stance(after) == _stance(sentence) == "courtesy" else []


def _after_a_stance(sentence: str) -> list[tuple[int, int]]:
    """Each comma that ends an apology or a doubt. Some languages also put one before what is not known."""
    found, start = [], 0
    for comma in islice(_COMMA.finditer(sentence), _MOST_COMMAS):
        stance, rest = _stance(sentence[start : comma.start()]), sentence[comma.end() : comma.end() + 80]
        trails_off = stance == "cannot" and word_count(rest) < 3 and not specifics(rest)
        if stance != "asserts" and not (trails_off or own_cue("subordinate").match(rest)):
            found.append(comma.span())
            start = comma.end()
    return found


def _stance(clause: str) -> Stance:
    # Declining, asking and thanking are brief; the bound keeps the patterns linear on any input.
    brief = clause[:400]
    otherwise: Stance = "asks" if _asks(brief) else "asserts"
    stance = next((stance for stance, name in _CUES.items() if cue(name).search(brief)), otherwise)
    # "Feel free to return it within 90 days" is polite, and a fact all the same.
    polite = stance == "courtesy" or (stance == "clarifies" and not clause.endswith(QUESTION_MARKS))
    return "asserts" if polite and word_count(clause) > 3 and specifics(brief) else stance


def _asks(clause: str) -> bool:
    """For something that only the user knows. "Is it Zurich?" offers an answer."""
    if not clause.rstrip(" *_\"')").endswith(QUESTION_MARKS) and language() != ENGLISH:
        return False
    is_whole = not _COMMA.search(clause)  # What follows a comma may be a tag: "..., ¿no?"
    asks = is_whole and any(own_cue(name).search(clause) for name in ("wants_name", "wants_figure"))
    return asks or bool(_ASKS.search(clause))
