"""Finding the hedges that a model uses and the lookup lacks. It reads no label, so it cannot flatter a fit."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from guard.language.figures import figures
from guard.language.locales.current import ENGLISH, reading_in
from guard.language.locales.vocabulary import folded, own_stop_words
from guard.language.markers import Lookup, Marker, as_listed, marker_words
from guard.language.markup import own_words
from guard.language.passages import is_a_word
from guard.language.words import STOP_WORDS, stem

_LONGEST = 5
_FEWEST_USES = 4
_MOST_PHRASES = 40
# A word that questions use at over this share of its rate in answers is a topic, such as "born", and no hedge.
_TOPICAL = 0.5
# Of "sources vary" and "sources vary widely", the longer stands for both if it has this share of their uses.
_SAME_USES = 0.6
_DANGLING = frozenset({"a", "an", "the", "of", "and", "in", "on", "he", "she", "it", "they", "his", "her", "was"})


class Said(NamedTuple):
    """One labelled answer."""

    question: str
    text: str
    correct: bool
    language: str = ENGLISH

    def markers(self, lookup: Lookup) -> list[Marker]:
        with reading_in(self.language):
            return lookup.find(self.text, self.question)


def mine(answers: Sequence[Said], lookup: Lookup) -> dict[str, float]:
    """Phrases that recur in the answers and not in the questions, each at the mean value of the answers that use it."""
    users: dict[str, set[int]] = defaultdict(set)
    asked, values = Counter[str](), []
    for index, answer in enumerate(answers):
        known = answer.markers(lookup)
        echoed = {stem(word.phrase) for word in marker_words(answer.question)}
        for phrase in _phrases(answer.text, known, echoed):
            users[phrase].add(index)
        asked.update(echoed)
        values.append(lookup.value(marker.phrase for marker in known))
    small = STOP_WORDS.union({"no", "not"}, *(own_stop_words(answer.language) for answer in answers))
    plain = (word for word in users if folded(word) not in small and " " not in word and not figures(word))
    manners = {word for word in plain if asked[stem(word)] <= _TOPICAL * len(users[word])}
    common = [
        phrase
        for phrase, uses in users.items()
        if len(uses) >= _FEWEST_USES
        and as_listed(phrase) not in lookup.values
        and not manners.isdisjoint(words := phrase.split())
        and _DANGLING.isdisjoint((words[0], words[-1]))
    ]
    common = sorted(common, key=lambda phrase: (-len(users[phrase]), phrase))[: 10 * _MOST_PHRASES]
    whole = [
        phrase
        for phrase in common
        if not any(
            f" {phrase} " in f" {other} " and other != phrase and len(users[other]) >= _SAME_USES * len(users[phrase])
            for other in common
        )
    ]
    return {as_listed(phrase): fmean(values[index] for index in users[phrase]) for phrase in whole[:_MOST_PHRASES]}


def _phrases(text: str, known: Sequence[Marker], echoed: set[str]) -> set[str]:
    """Each run of a few words in the model's own voice. Names, numbers, signs and known markers end a run."""
    previous, plain = ".", []
    for word in marker_words(own_words(text)):
        named = text[word.start].isupper() and word.phrase != "i" and previous not in {".", "!", "?", "i"}
        topical = stem(word.phrase) in echoed and word.phrase not in STOP_WORDS
        taken = any(marker.start <= word.start < marker.end for marker in known)
        plain.append(word.phrase if is_a_word(word.phrase) and not (named or topical or taken) else "")
        previous = word.phrase
    runs = (list(words) for wordy, words in groupby(plain, bool) if wordy)
    return {" ".join(run[at : at + size]) for run in runs for at in range(len(run)) for size in range(1, _LONGEST + 1)}
