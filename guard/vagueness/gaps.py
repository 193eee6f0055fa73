"""The places where an English request points at something that it never supplies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from guard._verdict import Missing
from guard.text.words import STOP_WORDS, stem
from guard.vagueness.vocabulary import is_particular, rarity, word_list

_WORD = re.compile(r"[^\W_]+(?:['.][^\W_]+)*")
_COURTESY = re.compile(
    r"^\W*(?:(?:hi|hey|hello|ok(?:ay)?|so|sorry|please|quick question|(?:could|can|would) you(?: please| kindly| mind)?"
    r"(?: be able to)?|(?:tell(?:ing)? me|let me know|do you know|i(?:'d| would) (?:like|love|be grateful) to know)"
    r"|i(?: was|'m| am)? wonder(?:ing)?(?: if you could)?)\b\W*)+",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\b(?:who|what|when|where|which|why|how|please|tell|explain|suggest|recommend)|\w \w+.*\?")
_REMARKS = re.compile(r"^(?:i|it|that|this|you|we|my|lol|ugh|wow|oh|yes|no|thank\w*|just|hope|long time)\b|!")
_PERSON = re.compile(r"\b(?:he|she|him|her|his|they|them|their)\b")
_THING = re.compile(r"\b(?:it|its|(?:which|this|that|other|cheaper|better) ones?|mine|ours)\b")
# "It" that stands for nothing: "is it safe to swim", "how long does it take to walk".
_EMPTY_IT = re.compile(
    r"\bit(?:'s| is| was)?(?: \w+){1,4} (?:to|that|if|when|for \w+ to) (?!(?:it|them|this|that|there|me)\b)\w+"
    r"(?![\w ]{0,20}\b(?:it|them|this|that|there)\W*$)|\bit (?:rain|snow)\w*|\b(?:time|day|year) is it\b"
)
_POINTING = re.compile(
    r"\b(?:this|these|those)\b(?! (?:year|week|month|morning|evening|weekend))|\bthat\W*$"
    r"|\b(?:is|was|does|did|do|doing|in|for|of|on|about|what's|will|would|convert|love) that\b|^that\b"
)
_THERE = re.compile(
    r"(?<!is )(?<!are )(?<!was )(?<!were )(?<!be )\bthere\b(?!'s| (?:is|are|was|were))"
    r"|\bhere\b(?!'s| is)|\b(?:my area|near me)\b"
)
_THEN = re.compile(
    r"\b(?:back then|at the time|(?:that|those) (?:\w+ )?(?:year|day|date|time|period|century|season|summer|era)s?)\b"
)
_OTHER = re.compile(
    r"\b(?:instead(?! of)|the other|same thing|the two|the above|(?:what|one) i \w+)\b|^(?:and|what about)\b"
)
_COMPARES = re.compile(
    r"\b(?:is|are|was|which)\b.*\b(?:(?:bigg|small|cheap|fast|bett|long|old|saf|hard|high|strong|heavi|wett)er|more|worse|different|difference)\b"
)
_WITH_WHAT = re.compile(r"\b(?:than|or|from|between|vs|versus|and)\b")
_SOME = re.compile(
    r"\b(?:some|several|a few|(?:a number|a lot|lots|dozens|a period) of|(?:more|less|fewer) than \d|certain)\b"
)
_WANTS_AMOUNT = re.compile(
    r"\b(?:how (?:much|many|long|far)|total|calculate|convert|work out|percent\w*|average|area)\b"
)
_SAYS_WHICH = re.compile(
    r" (?:(?:of|in|for|from|on|at|between|that|which|who|with|when|by|to) (?!(?:me|us|it|please)\b)\S|\d)"
)
# "Who invented the telephone" speaks of a kind.
_OF_A_KIND = re.compile(r"\b(?:invent|discover|domesticat)(?:ed|or)\b")
_RIDDLE = re.compile(r"^(?:this|these|he|she|they|it) (?:\S+ ){3,}\S+[.;,] (?:what|who|which|name)")
_BEFORE_A_NOUN = frozenset(
    {"new", "old", "last", "next", "first", "final", "main", "current", "latest", "other", "right"}
)
_NOUN_PHRASE = re.compile(
    r"\b(?:an?|my|our|your|some)\b (?!essay|question|report)\w+"
    r"|\b(?:do|does|did|are|is) (?!(?:i|you|we|the|that|this)\b)\w+ \w"
)
_COMMON = 0.6
_GIVES_DATA = re.compile(r"[:=]\s*\S|\"[^\"]+\"|“[^”]+”|`|\n\s*\S|\w\(|https?:")
_NUMBER = re.compile(r"\d|\b(?:three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w{3,}ty|hundred|half)\b")


class Gap(NamedTuple):
    cue: str
    missing: tuple[Missing, ...]
    word: str = ""
    """The request's own word for what is missing."""


@dataclass(frozen=True)
class Request:
    written: str

    @cached_property
    def core(self) -> str:
        """Without its opening courtesies."""
        return _COURTESY.sub("", self.written.replace("’", "'")).strip()

    @cached_property
    def text(self) -> str:
        return self.core.lower()

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.text)

    @property
    def asks(self) -> bool:
        """It is a question, an order or a search. A remark such as "It's finally Friday!" lacks nothing."""
        return bool(_ASKS.search(self.text)) or (len(self.words) > 1 and not _REMARKS.search(self.text))

    @cached_property
    def names(self) -> list[re.Match[str]]:
        """Capitalised words, other than those that open a sentence."""
        inner = (word for word in _WORD.finditer(self.core) if self.core[: word.start()].rstrip()[-1:] not in ".?!")
        return [
            word for word in inner if not word[0].islower() and word[0][0].isalpha() and is_particular(word[0].lower())
        ]

    @cached_property
    def particulars(self) -> list[re.Match[str]]:
        """The words that could say what the request is about."""
        return [word for word in _WORD.finditer(self.text) if word[0][0].isalpha() and is_particular(word[0])]

    @cached_property
    def numbers(self) -> int:
        return sum(bool(_NUMBER.match(word)) for word in self.words)

    @cached_property
    def gives_data(self) -> bool:
        return _GIVES_DATA.search(self.core) is not None

    @cached_property
    def gaps(self) -> list[Gap]:
        """The plainest first."""
        return list(self._gaps())

    def _gaps(self) -> Iterator[Gap]:
        text, stems = self.text, set(map(stem, self.words))
        if _RIDDLE.match(text):  # A quiz describes its subject and then asks for it.
            return
        if _THEN.search(text):
            yield Gap("then", ("when",))
        if (person := _PERSON.search(text)) and not self._introduces_before(person.start()):
            yield Gap("person", ("which",) if person[0].startswith("the") else ("who",), person[0])
        thing = _THING.search(_EMPTY_IT.sub(lambda empty: " " * len(empty[0]), text))
        if thing and not self._introduces_before(thing.start()):
            yield Gap("thing", ("which",), thing[0].split()[-1])
        if _THERE.search(text):
            yield Gap("there", ("where",))
        if pointing := _POINTING.search(text):
            yield Gap("pointing", ("which",), _WORD.findall(pointing[0])[-1])
        yield from self._bare_nouns()
        if (
            not stems.isdisjoint(word_list("local"))
            and not self.names
            and not re.search(r"\b(?:in|of|for) (?!the\b|my\b)\w+\W*$", text)
        ):
            yield Gap("local", ("where",))
        if _OTHER.search(text) or (_COMPARES.search(text) and not _WITH_WHAT.search(text)):
            yield Gap("other", ("which",))
        if self.numbers and _SOME.search(text):
            yield Gap("some", ("how many",))
        if _WANTS_AMOUNT.search(text) and self.numbers < 2 and re.search(r"\b(?:my|our|the \w+ i)\b|\. ", text):
            yield Gap("amount", ("how many",))

    def _bare_nouns(self) -> Iterator[Gap]:
        """Such as "the war", with nothing after it to say which, and no mention before."""
        for found in re.finditer(r"\bthe (?=([a-z][a-z ]*)(.*))", self.text):
            words = found[1].split()
            phrase = list(takewhile(lambda word: word not in STOP_WORDS, words))[:3]
            end = found.end() + len(" ".join(phrase))
            if not phrase or any(found.start() < name.start() < end for name in self.names):
                continue
            if stem(phrase[0]) in word_list("unique") or stem(phrase[0]) in self.text[: found.start()]:
                continue
            if _OF_A_KIND.search(self.text) or len(phrase[0]) == 1:
                continue
            if _SAYS_WHICH.match(self.text, end) or (phrase[0].endswith("est") and phrase[0] not in _BEFORE_A_NOUN):
                continue
            if offices := [word for word in phrase if stem(word) in word_list("offices")]:
                yield Gap("office", ("where", "when"), " ".join(phrase[: phrase.index(offices[0]) + 1]))
            else:
                noun = phrase[: 2 if phrase[0] in _BEFORE_A_NOUN else 1]
                plain = stem(noun[-1]) in word_list("generic") or rarity(noun[-1]) < _COMMON
                # A second word narrows it down, as in "the greenhouse effect", unless that is the sentence's verb.
                verb = re.search(
                    r"\b(?:do|does|did|will|can|should|was|were|when|whether|that) $", self.text[: found.start()]
                )
                narrowed = len(phrase) > len(noun) + bool(verb) and any(map(is_particular, phrase))
                cue = "narrowed_noun" if narrowed else "common_noun" if plain else "rare_noun"
                yield Gap(cue, ("which",), " ".join(noun))

    def _introduces_before(self, position: int) -> bool:
        """Something that a pronoun could stand for comes earlier."""
        if any(name.start() < position for name in self.names):
            return True
        before = self.text[:position]
        noun_phrase = _NOUN_PHRASE.search(before)
        return bool(
            noun_phrase
            or (
                re.search(r"[,.;]", before)
                and any(w.start() < position and rarity(w[0]) > _COMMON for w in self.particulars)
            )
        )
