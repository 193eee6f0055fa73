"""The labelled sentences of WikiBio and RAGTruth, as the guard splits and reads them."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.recordings import Row, part

BIOGRAPHY_PROMPT = "Write a Wikipedia passage about this person."
SAMPLES = 10
_FIGURE = re.compile(r"(?<![\w.,])(?<![Pp]assage )(?<![Ss]tep )\d+(?![\w]|\.\s|[.,]\d|\)| words)")
_NAME = re.compile(r"(?<=[a-z,] )(?!Passage)[A-Z][a-z]{2,}\b")
_KINDS = (_FIGURE, _NAME)
_AUXILIARY = re.compile(r"(?<=[a-z] )(?:is|are|was|were|can|will|should)(?= (?!not|a summary|the steps)\w)")
Change = Literal["foreign", "swapped", "negated"]


class Changed(NamedTuple):
    answer: str
    position: int


def biographies(data: Path, *, held: bool) -> Iterator[tuple[Row, list[tuple[int, int, bool]]]]:
    """Each passage, with the offsets of each labelled sentence and whether it is true."""
    for row in part(data / "long/wikibio-gpt3.jsonl", held=held):
        labelled, position = [], 0
        for sentence, label in zip(row["sentences"], row["labels"], strict=True):
            found = re.compile(r"\s*".join(map(re.escape, sentence.split()))).search(row["answer"], position)
            if found is None:
                raise SystemExit(f"A labelled sentence of {row['id']} is not in its passage.")
            labelled.append((*found.span(), label == "accurate"))
            position = found.end()
        yield row, labelled


def contexts(data: Path, name: str, *, held: bool) -> list[Row]:
    return part(data / f"documents/ragtruth-{name}.jsonl", held=held)


def changed_answers(rows: list[Row], per_context: int, how: Change = "foreign") -> Iterator[tuple[Row, Changed]]:
    """Faithful answers with one change, of a figure or name that the context gives, or of a verb.

    `foreign` puts in a random other number of like size, or a name from another context; `swapped` takes either
    from elsewhere in the same context; `negated` adds a "not". A name is a capitalised word that no text of the
    set writes in lower case.
    """
    chance = random.Random(0)
    texts = " ".join(text for row in rows for text in (row["context"], *(item["answer"] for item in row["answers"])))
    common = set(re.findall(r"\b[a-z]+\b", texts))
    names = sorted({name for name in _NAME.findall(texts) if name.lower() not in common})

    def change(text: str, context: str) -> Changed | None:
        if how == "negated":
            verbs = list(_AUXILIARY.finditer(text))
            return _replaced(text, verb := chance.choice(verbs), f"{verb[0]} not") if verbs else None
        kinds = [
            (kind, [m for m in kind.finditer(text) if m[0] in context and m[0].lower() not in common])
            for kind in _KINDS
        ]
        if not any(found for _, found in kinds):
            return None
        kind, found = chance.choice([pair for pair in kinds if pair[1]])
        old = chance.choice(found)
        if how == "swapped":
            others = [word for word in kind.findall(context) if word not in text and word.lower() not in common]
        elif kind is _FIGURE:
            others = [str(int(old[0]) + step) for step in range(1, max(9, min(30, int(old[0]))) + 1)]
        else:
            others = [name for name in names if name not in context]
        return _replaced(text, old, chance.choice(others)) if others else None

    for row in rows:
        changes = [change(item["answer"], row["context"]) for item in row["answers"] if not item["unsupported"]]
        yield from ((row, changed) for changed in list(filter(None, changes))[:per_context])


def padded(row: Row, rows: list[Row], characters: int) -> str:
    """The row's context, amid other rows' contexts up to about this length."""
    chance, passages = random.Random(row["id"]), [row["context"]]
    while sum(map(len, passages)) < characters:
        other = chance.choice(rows)["context"]
        passages += [other] if other not in passages else []
    return "\n\n".join(chance.sample(passages, len(passages)))


def _replaced(text: str, old: re.Match[str], new: str) -> Changed:
    return Changed(text[: old.start()] + new + text[old.end() :], old.start())
