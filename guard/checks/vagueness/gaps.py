"""The places where an English request points at something that it never supplies."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from guard.checks.vagueness.request import WORD, Request
from guard.checks.vagueness.vocabulary import is_particular, word_list
from guard.core.verdict import Missing
from guard.language.common_words import rarity
from guard.language.words import STOP_WORDS, stem

_PERSON = re.compile(r"\b(?:he|she|him|her|his|they|them|their)\b")
_THING = re.compile(r"\b(?:it|its|(?:which|this|that|other|cheaper|better) ones?|mine|ours)\b")
# "It" that stands for nothing: "is it safe to swim", "how long does it take to walk".
_EMPTY_IT = re.compile(
    r"\bit(?:'s| is| was)?(?: \w+){1,4} (?:to|that|if|when|for \w+ to) (?!(?:it|them|this|that|there|me)\b)\w+"
    r"(?![\w ]{0,20}\b(?:it|them|this|that|there)\W*$)|\bit (?:rain|snow)\w*|\b(?:time|day|year) is it\b"
)
_POINTING = re.compile(
    r"\b(?:this|these|those)\b(?! (?:year|week|month|morning|evening|weekend))|\bthat(?: \w+(?:'s\b|\W*$)|\W*$)|^that\b"
    r"|\b(?:is|was|does|did|do|doing|in|for|of|on|to|with|about|what's|will|would|convert|love|get) that\b"
)
_THERE = re.compile(
    r"(?<!is )(?<!are )(?<!was )(?<!were )(?<!be )\bthere\b(?!'s| (?:is|are|was|were))|\bhere\b(?!'s| is)"
    r"|\b(?:(?:my|our) (?:area|country|town|city|region|state|local|part of)|near (?:me|us)|in town|nearby|abroad"
    r"|where (?:i|we) live|the (?:national|local))\b"
)
_THEN = re.compile(
    r"\b(?:back then|at the time|(?:that|those) (?:\w+ )?(?:year|day|date|time|period|century|season|summer|winter"
    r"|era)s?|the (?:year|month|day|week) (?:i|we|my)|my birthday)\b|(?<!and )(?<!, )\bthen\W*$"
)
_OTHER = re.compile(
    r"\b(?:instead(?! of)|the other|same thing|the two|the above|(?:what|one) i \w+)\b|^(?:and|what about)\b"
)
_COMPARES = re.compile(
    r"\b(?:is|are|was|which)\b.*\b(?:(?:bigg|small|cheap|fast|bett|long|old|saf|hard|high|strong|heavi|wett)er"
    r"|more|worse|different|difference)\b"
)
_WITH_WHAT = re.compile(r"\b(?:than|or|from|between|vs|versus|and)\b")
_SOME = re.compile(
    r"\b(?:some|several|a few|(?:a number|a lot|lots|dozens|a period) of|(?:more|less) than \d|certain)\b"
)
_WANTS_AMOUNT = re.compile(
    r"\b(?:how (?:much|many|long|far)|total|calculate|convert|work out|percent\w*|average|area|size|fit"
    r"|enough|too \w+)\b"
)
_OWN = re.compile(r"\b(?:my|our) (\w+)")
_SAYS_WHICH = re.compile(
    r" (?:(?:of|in|for|from|on|at|between|that|which|who|with|when|by|to) (?!(?:me|us|it|please|the \w+\W*$)\b)\S|\d)"
)
# "Who invented the telephone" speaks of a kind.
_OF_A_KIND = re.compile(r"\b(?:invent|discover|domesticat)(?:ed|or)\b")
_RIDDLE = re.compile(r"^(?:this|these|he|she|they|it) (?:\S+ ){3,}\S+[.;,] (?:what|who|which|name)")
_BEFORE_A_NOUN = frozenset({"new", "old", "last", "next", "first", "final", "main", "current", "latest", "other"})
_NOUN_PHRASE = re.compile(
    r"\b(?:an?|my|our|your|some)\b (?!essay|question|report)\w+"
    r"|\b(?:do|does|did|are|is) (?!(?:i|you|we|the|that|this)\b)\w+ \w"
)
_COMMON = 0.6


class Gap(NamedTuple):
    cue: str
    missing: tuple[Missing, ...]
    end: int
    """Where the cue ends. What comes after it may yet fill the gap."""
    word: str = ""
    """The request's own word for what is missing."""


def gaps(request: Request) -> list[Gap]:
    """The plainest first. A quiz that describes its subject and then asks for it has none."""
    return [] if _RIDDLE.match(request.text) else [*_pointers(request), *_bare_nouns(request), *_omissions(request)]


def _pointers(request: Request) -> Iterator[Gap]:
    text = request.text
    if then := _THEN.search(text):
        yield Gap("then", ("when",), then.end())
    if there := _THERE.search(text):
        yield Gap("there", ("where",), there.end())
    if (person := _PERSON.search(text)) and not _introduces(request, person.start()):
        yield Gap("person", ("which",) if person[0].startswith("the") else ("who",), person.end(), person[0])
    thing = _THING.search(_EMPTY_IT.sub(lambda empty: " " * len(empty[0]), text))
    if thing and not _introduces(request, thing.start()):
        yield Gap("thing", ("which",), thing.end(), thing[0].split()[-1])
    if pointing := _POINTING.search(text):
        word = next(word for word in WORD.findall(pointing[0]) if word.startswith("th"))
        yield Gap("pointing", ("which",), pointing.end(), word)


def _bare_nouns(request: Request) -> Iterator[Gap]:
    """Such as "the war", with nothing after it to say which, and no mention before."""
    text = request.text
    for found in () if _OF_A_KIND.search(text) else re.finditer(r"\bthe (?=([a-z]{2}[a-z ]*))", text):
        phrase = list(takewhile(lambda word: word not in STOP_WORDS, found[1].split()))[:3]
        before, end = text[: found.start()], found.end() + len(" ".join(phrase))
        if not phrase or any(found.start() < name.start() < end for name in request.names):
            continue
        if stem(phrase[0]) in word_list("unique") or stem(phrase[0]) in before or _SAYS_WHICH.match(text, end):
            continue
        if offices := [word for word in phrase if stem(word) in word_list("offices")]:
            yield Gap("office", ("where", "when"), end, " ".join(phrase[: phrase.index(offices[0]) + 1]))
        elif phrase[0] in _BEFORE_A_NOUN or not phrase[0].endswith("est"):
            noun = phrase[: 2 if phrase[0] in _BEFORE_A_NOUN else 1]
            # A second word narrows it down, as in "the greenhouse effect".
            narrowed = len(phrase) > len(noun)
            if narrowed and any(map(is_particular, phrase)):
                yield Gap("narrowed_noun", ("which",), end)
            else:
                plain = stem(noun[-1]) in word_list("generic") or rarity(noun[-1]) < _COMMON
                yield Gap("common_noun" if plain else "rare_noun", ("which",), end, " ".join(noun))


def _omissions(request: Request) -> Iterator[Gap]:
    """What no word points at, and the answer needs."""
    text, numbers = request.text, len(request.numbers)
    placed = request.names or re.search(r"\b(?:in|of|for|within) (?!the\b|my\b)\w+\W*$", text)
    if not placed and not word_list("local").isdisjoint(map(stem, request.words)):
        yield Gap("local", ("where",), 0)
    if _OTHER.search(text) or (_COMPARES.search(text) and not _WITH_WHAT.search(text)):
        yield Gap("other", ("which",), len(text))
    if numbers and _SOME.search(text):
        yield Gap("some", ("how many",), len(text))
    own = _OWN.search(text)
    if _WANTS_AMOUNT.search(text) and numbers < 2 and (own or ". " in text or (numbers and "i" in request.words)):
        yield Gap("amount", ("how many",), len(text))
    elif own and len(own[1]) > 2 and not (request.names or numbers):
        yield Gap("own", ("which",), own.end(), own[1])


def _introduces(request: Request, position: int) -> bool:
    """Something that a pronoun could stand for comes before this position."""
    before = request.text[:position]
    rare = any(word.start() < position and rarity(word[0]) > _COMMON for word in request.particulars)
    named = any(name.start() < position for name in request.names)
    return named or bool(_NOUN_PHRASE.search(before) or (rare and re.search(r"[,.;]", before)))
