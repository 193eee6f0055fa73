"""The pairs that the judges' adapters are trained on, each as its check would ask it."""

import random
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.document_data import Item, items_of, rows_of
from benchmarks.recordings import Row, read
from guard import Answer, Pair
from guard.checks.documents.check import checkable
from guard.checks.documents.library import Library
from guard.checks.documents.queries import Query, queries
from guard.judges.cascade import Cascade
from guard.language.common_words import rarity
from guard.language.locales.current import reading_in
from guard.language.outline import Outline
from guard.language.prompt import Prompt
from guard.language.statement import Statement
from guard.language.words import content_words

Label = Literal["supported", "conflict", "addition", "unfaithful"]
"""The last is either of the two before it."""

# For each set: the supported sentences taken, and how often each of the others is seen.
MIX = {
    "ragtruth-qa": (700, 2),
    "ragtruth-summary": (500, 2),
    "ragtruth-data2txt": (1100, 2),
    "modern-qa": (1100, 2),
    "modern-summary": (1500, 2),
    "modern-data2txt": (1200, 1),
    "summedits": (700, 1),
    "lfqa": (400, 2),
    "factcg": (600, 1),
}
_CHANGED_SHARE = 0.3
_FIGURE = re.compile(r"(?<![\w.,:])\d+(?:[.,:]\d+)*(?!\w)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")
_AUXILIARY = re.compile(
    r"(?<=[a-z] )(?:is|are|was|were|can|will|should|could|would|must|(?:has|have|had)(?= been))(?= (?!not)\w)"
)
_NEGATION = re.compile(r"(?<=[a-z]) (?:not|never)(?= (?!only)\w)")


class Example(NamedTuple):
    pair: Pair
    label: Label


def asked(question: str, context: str | Sequence[str], answer: str) -> list[Query]:
    prompt, library = reading_of(question, context)
    return queries(checkable(Outline.of(Answer(text=answer), prompt).claims), prompt, library)


def reading_of(question: str, context: str | Sequence[str]) -> tuple[Prompt, Library]:
    return _read(question, context if isinstance(context, str) else tuple(context))


@lru_cache(maxsize=256)
def _read(question: str, context: str | tuple[str, ...]) -> tuple[Prompt, Library]:
    prompt = Prompt.of(question, context)
    return prompt, Library(prompt.sources)


def labelled(item: Item) -> list[tuple[Query, Label | None]]:
    """None where the labels do not say whether the sentence is at fault."""
    found, labels = asked(item.row["question"], item.row["context"], item.answer), item.labels
    if item.faithful:
        return [(query, "supported") for query in found]
    if "unsupported" in labels:
        faults = [
            (own["start"], own["end"], "conflict" if own["conflict"] else "addition") for own in labels["unsupported"]
        ]
    elif "sentences" in labels:
        places = [
            (item.answer.find(text.strip()), text, own)
            for text, own in zip(labels["sentences"], labels["labels"], strict=True)
        ]
        faults = [
            (at, at + len(text.strip()), "addition") for at, text, own in places if at >= 0 and own != "supported"
        ]
    elif "why" in labels:
        blamed = _blamed(found, labels["why"], item.row["context"])
        return [(query, "unfaithful" if query is blamed else None) for query in found]
    else:
        # An edited summary differs from its original in the sentence at fault, if it differs in just one.
        changed = [
            query
            for query in found
            if item.answer[query.claim.start : query.claim.end] not in item.row.get("original", "")
        ]
        return [(query, "unfaithful" if changed == [query] else None) for query in found]
    return [
        (
            query,
            next(
                (kind for start, end, kind in faults if start < query.claim.end and query.claim.start < end),
                "supported",
            ),
        )
        for query in found
    ]


def _blamed(found: Sequence[Query], why: str, context: str) -> Query | None:
    """The sentence that the publisher's reason quotes, or shares most words with that the context lacks."""
    complaint = re.split(r"\b(?:However|but|except)\b", why, maxsplit=1)[-1]
    quotes = [own.strip(" .,;").lower() for own in re.findall(r'["“]([^"“”]{4,200})["”]', complaint)]
    new = content_words(complaint) - content_words(context) - content_words("summary overview passage article source")

    def blame(query: Query) -> float:
        quoted = [own for own in quotes if own in query.claim.text.lower() and own not in context.lower()]
        return 3 * bool(quoted) + sum(len(own.split()) for own in quoted) / 3 + len(new & query.own.words)

    first, second = [*sorted(map(blame, found), reverse=True), 0, 0][:2]
    return max(found, key=blame) if first >= 3 and first >= 1.5 * second else None


def changed(item: Item, query: Query, chance: random.Random) -> Query | None:
    """A supported sentence with a figure or name from elsewhere in its context, or with a "not" more or less."""
    start, end = query.claim.start, query.claim.end
    text, context = item.answer[start:end], str(item.row["context"])
    edits = [
        [(verb, f"{verb[0]} not") for verb in _AUXILIARY.finditer(text)]
        + [(own, "") for own in _NEGATION.finditer(text)]
    ]
    for kind in (_FIGURE, _NAME):
        # Half the time from the very passages that the judge reads, which is the hard case.
        near = [own for own in kind.findall(query.premise.text) if own not in text]
        others = near if near and chance.random() < 0.5 else [own for own in kind.findall(context) if own not in text]
        others = [own for own in others if kind is _FIGURE or own.lower() not in context or rarity(own.lower()) == 1]
        given = [own for own in kind.finditer(text) if own[0] in query.premise.text and own[0] in query.claim.text]
        edits.append([(own, chance.choice(others)) for own in given if others])
    if not any(edits):
        return None
    old, new = chance.choice(chance.choice([own for own in edits if own]))
    answer = item.answer[: start + old.start()] + new + item.answer[start + old.end() :]
    again = [own for own in asked(item.row["question"], item.row["context"], answer) if own.claim.start == start]
    return again[0] if len(again) == 1 and again[0].hypothesis != query.hypothesis else None


def public_examples(data: Path, chance: random.Random) -> Iterator[Example]:
    for name, (supported, repeats) in MIX.items():
        if name == "factcg":  # It is not measured, so all of it may be trained on.
            rows = rows_of(data, name, "training", "fitting", "held")
            items = [Item(row, labels) for row in chance.sample(rows, supported) for labels in row["answers"]]
        else:
            items = items_of(data, name, "training", 700)
        found = {query.pair: (item, query, label) for item in items for query, label in labelled(item) if label}
        sound = [(item, query) for item, query, label in found.values() if label == "supported"]
        sound = chance.sample(sound, min(supported, len(sound)))
        yield from (Example(query.pair, "supported") for _, query in sound)
        yield from [Example(pair, label) for pair, (_, _, label) in found.items() if label != "supported"] * repeats
        made = (changed(*own, chance) for own in sound[: int(_CHANGED_SHARE * len(sound))])
        yield from (Example(query.pair, "conflict") for query in made if query)


def written_turns(part: str) -> Iterator[tuple[Row, Row]]:
    """The model-written answers of support bots and the like, each with faults that can be put into it."""
    rows = read(Path(__file__).parent / "data/documents.jsonl")
    return ((row, turn) for row in rows if row["part"] == part for turn in row["turns"])


def faulty_versions(context: str, turn: Row) -> Iterator[tuple[Query, Label]]:
    """The one sentence that each fault changes or adds."""
    sound = [query.own for query in asked(turn["question"], context, turn["answer"])]
    for fault in turn["faults"]:
        found = asked(turn["question"], context, turn["answer"].replace(fault["old"], fault["new"]))
        if len(new := [query for query in found if query.own not in sound]) == 1:
            yield new[0], fault["kind"]


def written_examples() -> Iterator[Example]:
    for row, turn in written_turns("training"):
        yield from (
            Example(query.pair, "supported") for query in asked(turn["question"], row["context"], turn["answer"])
        )
        yield from (Example(query.pair, label) for query, label in faulty_versions(row["context"], turn))


def changed_written(chance: random.Random) -> Iterator[Example]:
    for row, turn in written_turns("training"):
        item = Item({"question": turn["question"], "context": row["context"]}, turn)
        made = (changed(item, query, chance) for query in asked(turn["question"], row["context"], turn["answer"]))
        yield from (Example(query.pair, "conflict") for query in made if query)


def first_pass(data: Path) -> list[Example]:
    chance = random.Random(0)
    found = [*public_examples(data, chance), *written_examples()]
    return chance.sample(found, len(found))


def second_pass(data: Path) -> list[Example]:
    """Mostly the support bots' answers, whose wrong rows and figures are the hardest to learn."""
    chance = random.Random(1)
    public, written, made = list(public_examples(data, chance)), list(written_examples()), list(changed_written(chance))
    sound = [own for own in written if own.label == "supported"]
    found = [*chance.sample(public, 2000), *written, *chance.sample(made, 600), *chance.sample(sound, 1000)]
    return chance.sample(found, len(found))


def shorter_pass(data: Path) -> list[Example]:
    """The multilingual model is twice as deep, and learns the task from these English pairs."""
    return first_pass(data)[:2800]


def in_many_languages(data: Path) -> list[Example]:
    """Model-written pairs in the shipped languages and across them."""
    rows = read(Path(__file__).parent / "data/multilingual_documents.jsonl")
    found = [
        Example(Pair("", row["passage"], claim["text"]), claim["label"])
        for row in rows
        if row["part"] == "training"
        for claim in row["claims"]
    ]
    return random.Random(2).sample(found, len(found))


def answer_pairs(data: Path) -> list[Example]:
    """Model-written answers to one question, as the cascade would ask about them.

    Each wrong answer is set beside the right one that is most like it, which is the pair that the stock model fails.
    """
    chance, found = random.Random(3), []
    for row in read(Path(__file__).parent / "data/multilingual_answers.jsonl"):
        same = chance.sample(row["same"], len(row["same"]))
        pairs = [(one, other, "supported") for one, other in zip(same, [*same[1:], same[0]], strict=True)]
        for wrong in row["different"]:
            nearest = max(same, key=lambda own: SequenceMatcher(None, own, wrong).ratio())
            pairs.append((*chance.sample([nearest, wrong], 2), "conflict"))
        pairs.append((*chance.sample([same[0], row["unrelated"]], 2), "addition"))
        for one, other, label in pairs:
            with reading_in(row["language"]):
                question, *sides = Cascade(row["question"], None).pair(Statement(one), Statement(other))
            found.append(Example(Pair("", *(f"{question} {side}".strip() for side in sides)), label))
    return chance.sample(found, len(found))
