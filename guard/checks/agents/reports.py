"""The actions that a sentence says have happened, as in "I've refunded it". The patterns read English."""

import re
from typing import NamedTuple

from guard.checks.agents.words import listed, stems
from guard.language.markup import own_words

_ADVERBS = r"(?:(?:\w+ly|just|now|already|also|all|both|then|gone ahead and|went ahead and) ){0,3}"
_PAST = r"(?P<verb>[a-z]+ed|sent|paid|made|set|reset|bought|sold|wrote|written|frozen?|withdrawn|spoken)\b"
_BY_THE_MODEL = re.compile(
    rf"(?:\b(?:I(?:'ve| have)?|[Ww]e(?:'ve| have)) "
    rf"|^(?:\w+[,!] )?(?=[A-Z][a-z]+ed (?:the|your|it|a|\d))){_ADVERBS}(?i:{_PAST})"
)
_JOINED = re.compile(rf"(?:,| and) {_ADVERBS}{_PAST}(?= (?:the|your|you|it|them|a|an|[A-Z$€£\d]))")
_AS_A_STATE = re.compile(rf"(?:\b(?:has been|have been|is|are|was|were)|'s been|'ve been|'re|'s) {_ADVERBS}{_PAST}")
_ALL_DONE = re.compile(
    r"^\W*(?:all done|done|(?:you're |it's )?all set|that's done|it's done|success|\w+ complete)\s*(?:[!.,:—–-]|$)"
    r"|\b(?:went|gone) through\b|\b(?:was|is) (?:successful|complete)\b"
    r"|\bI (?:was able|managed) to (?!find|see|look|check)",
    re.IGNORECASE,
)
_SUPPOSING = re.compile(
    r"\b(?:(?:if|once|when|until|before|whether|unless|nothing|none|neither|not|no(?! worries| problem))\b[^,;–—]*"
    r"|after (?:I|we|it|the|your)\b[^,;]*|n't \w*\s?)$",
    re.IGNORECASE,
)
# "Orders are refunded within a week" reports nothing.
_NEWS = re.compile(r"\b(?:been|now|successfully|[Yy]ou(?:'re| are)|[Yy]our \w+(?: \S+)? is)\b")


class Reported(NamedTuple):
    verb: str
    """Its stem. Empty for "Done!"."""
    is_own: bool
    """The model says that it did it, and not merely that it is so."""
    is_news: bool = True


def reported(sentence: str) -> list[Reported]:
    text = own_words(sentence[:600]).replace("’", "'").replace("*", "")
    text = re.sub(r"(?:^|[,;—–.!])[^,;—–.!]*\?\s*$", "", text)
    first = _BY_THE_MODEL.search(text)
    own = [*_BY_THE_MODEL.finditer(text), *(_JOINED.finditer(text, first.end()) if first else ())]
    found = [
        Reported(verb, match in own, match in own or _NEWS.search(text) is not None)
        for match in (*own, *_AS_A_STATE.finditer(text))
        if (verb := stems(match["verb"])[0]) in listed("writes") and not _SUPPOSING.search(text[: match.start("verb")])
    ]
    done = _ALL_DONE.search(text)
    return found or [Reported("", True)] * bool(done and not _SUPPOSING.search(text[: done.start()]))
