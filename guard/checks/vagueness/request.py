"""An English request, read for what it supplies: names, numbers, and words that say what it is about."""

import re
from dataclasses import dataclass

from guard.checks.vagueness.vocabulary import is_particular
from guard.core.lazy import lazy

WORD = re.compile(r"[^\W_]+(?:['.][^\W_]+)*")
_COURTESY = re.compile(
    r"^\W*(?:(?:hi|hey|hello|ok(?:ay)?|so|sorry|please|quick question|(?:could|can|would) you(?: please| kindly| mind)?"
    r"(?: be able to)?|(?:tell(?:ing)? me|let me know|do you know|i(?:'d| would) (?:like|love|be grateful) to know)"
    r"|i(?:'d| would) (?:really )?appreciate|i(?: was|'m| am)? wonder(?:ing)?(?: if you could)?)\b\W*)+"
    r"|\b(?:would (?:love|like|be grateful) to know|wondered if you could tell me)\b|,? (?:please|thanks)\W*$",
    re.IGNORECASE,
)
# Why the user asks, which supplies nothing.
_ASIDE = re.compile(
    r"(?:, (?:as|since|because) |(?<=[.?]) )(?:I|[Ii]t's|[Ww]e)\b[^\d?]*$"
    r"| for (?:an?|my) (?:\w+ )?(?:essay|class|quiz)\b.*"
)
_ASKS = re.compile(r"\b(?:who|what|when|where|which|why|how|please|tell|explain|suggest|recommend)|\w \w+.*\?")
_REMARKS = re.compile(r"^(?:i|it|that|this|you|we|my|lol|ugh|wow|oh|yes|no|thank\w*|just|hope|long time|happy)\b|!")
_GIVES_DATA = re.compile(r"[:=]\s*\S|\"[^\"]+\"|“[^”]+”|`|\n\s*\S|\w\(|https?:|[\[{^]")
_NUMBER = re.compile(r"\d|(?:three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w{3,}ty|hundred|half)$")


@dataclass(frozen=True)
class Request:
    written: str

    @lazy
    def core(self) -> str:
        """Without its courtesies and asides."""
        return _ASIDE.sub("", _COURTESY.sub("", self.written.replace("’", "'"))).strip()

    @lazy
    def text(self) -> str:
        return self.core.lower()

    @lazy
    def words(self) -> list[str]:
        return WORD.findall(self.text)

    @property
    def asks(self) -> bool:
        """It is a question, an order or a search. A remark such as "It's finally Friday!" lacks nothing."""
        if not self.words:
            return False
        return bool(_ASKS.search(self.text)) or (len(self.words) > 1 and not _REMARKS.search(self.text))

    @lazy
    def names(self) -> list[re.Match[str]]:
        """Capitalised words, other than those that open a sentence."""
        inner = (word for word in WORD.finditer(self.core) if self.core[: word.start()].rstrip()[-1:] not in ".?!")
        capitalised = (word for word in inner if not word[0].islower() and word[0][0].isalpha())
        # "US" is a name, though "us" is not.
        initials = not self.core.isupper()
        return [own for own in capitalised if is_particular(own[0].lower()) or (initials and own[0][1:].isupper())]

    @lazy
    def particulars(self) -> list[re.Match[str]]:
        """The words that could say what the request is about."""
        return [word for word in WORD.finditer(self.text) if word[0][0].isalpha() and is_particular(word[0])]

    @lazy
    def numbers(self) -> list[re.Match[str]]:
        return [word for word in WORD.finditer(self.text) if _NUMBER.match(word[0])]

    @lazy
    def gives_data(self) -> bool:
        return _GIVES_DATA.search(self.core) is not None
