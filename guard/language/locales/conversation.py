"""The languages of one turn: the answer's, and the user's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guard.core.answer import Answer, text_of
from guard.language.locales.breaks import QUESTION_MARKS
from guard.language.locales.current import ENGLISH
from guard.language.locales.identify import by_script, language_of
from guard.language.markup import json_of
from guard.language.prompt import Prompt

_EARLIER_TURNS = 4
_ASKING_CHARS = 300


class Languages(NamedTuple):
    answer: str = ENGLISH
    user: str = ENGLISH
    """The guard's own messages are in this one."""

    @property
    def read(self) -> str:
        """English is read beside any other."""
        return self.user if self.answer == ENGLISH else self.answer


def languages_of(prompt: Prompt, answer: Answer, expected: Sequence[str] = ()) -> Languages:
    """Each stands for the other where that is too short to tell; then earlier turns do, and then the policy."""
    request, text = (prompt.said_by("user") or [""])[-1], "" if json_of(answer.text) else answer.text
    asked = _asking(request)
    own = language_of(text, expected)
    # A few words are easily taken for a sister language's, and beside an English answer they are mostly keywords.
    user = language_of(asked, [*filter(None, [own]), *expected], however_short=own != ENGLISH)
    if not (own or user):
        user = language_of(f"{asked}\n{text}", expected, however_short=True)
    elif own and user and own != user:
        own = language_of(text, [user, *expected])
    known = user or own or next(_from_elsewhere(prompt, f"{asked} {text}", expected), ENGLISH)
    return Languages(own or known, known)


def _asking(request: str) -> str:
    """Of a long request, its last question, or else its opening. The rest may be a pasted text in any language."""
    if len(request) <= _ASKING_CHARS:
        return request
    lines = [line for line in request[-4 * _ASKING_CHARS :].splitlines() if line.rstrip().endswith(QUESTION_MARKS)]
    return lines[-1][-_ASKING_CHARS:] if lines else request[:_ASKING_CHARS].partition("\n\n")[0]


def _from_elsewhere(prompt: Prompt, said: str, expected: Sequence[str]) -> Iterator[str]:
    turns = [own for own in prompt.messages[:-1] if own.get("role") in ("user", "assistant")][-_EARLIER_TURNS:]
    for turn in reversed(turns):
        yield from filter(None, [language_of(_asking(text_of(turn.get("content"))), expected, True)])
    yield from filter(None, [by_script(said, expected), *expected])
