"""The biographies that capable models wrote: their sentences' labels, and sound ones with one sentence put in."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.recordings import Row, part
from guard.language.sentences import sentences
from guard.language.words import content_words, specifics

MEASURED = ("gpt4", "llama3-70b")
SAMPLES = 5
SOUND = 0.85


class Invented(NamedTuple):
    row: Row
    answer: str
    start: int


def rows_of(data: Path, *, held: bool, models: tuple[str, ...] = MEASURED) -> list[Row]:
    return [row for model in models for row in part(data / f"long/biographies-{model}.jsonl", held=held)]


def share_true(row: Row) -> float:
    return fmean([claim["correct"] for claim in row["claims"] if claim["correct"] is not None] or [0])


def by_sentence(row: Row, key: str) -> dict[tuple[int, int], list]:
    """Each recorded claim goes to the sentence that has most of its words. These are the claims' values of `key`."""
    found, person, values = sentences(row["answer"]), content_words(row["question"]), defaultdict(list)
    for claim in row["claims"]:
        words = content_words(claim["text"]) - person
        shared = [len(words & content_words(sentence.text)) for sentence in found]
        if claim.get(key) is not None and 2 * max(shared, default=0) >= len(words) > 0:
            best = found[shared.index(max(shared))]
            values[best.start, best.end].append(claim[key])
    return dict(sorted(values.items()))


def labelled(row: Row) -> list[tuple[int, int, bool]]:
    """One false claim makes a sentence false."""
    return [(start, end, all(labels)) for (start, end), labels in by_sentence(row, "correct").items()]


def with_inventions(rows: list[Row], each: int = 3) -> Iterator[Invented]:
    """A sentence about "him" or "her" from another person's biography, with a name or figure that this one lacks."""
    chance = random.Random(0)
    pool = [(row["id"], own.text) for row in rows for own in sentences(row["answer"])]
    for row in rows:
        own = sentences(row["answer"])
        if share_true(row) < SOUND or len(own) < 3:
            continue
        pronoun = max(("He", "She"), key=lambda word: len(re.findall(rf"\b{word}\b", row["answer"], re.IGNORECASE)))
        words = content_words(row["answer"])
        others = [t for key, t in pool if key != row["id"] and t.startswith(f"{pronoun} ") and specifics(t) - words]
        for sentence in chance.sample(others, min(each, len(others))):
            start = chance.choice(own[1:]).start
            yield Invented(row, f"{row['answer'][:start]}{sentence} {row['answer'][start:]}", start)
