"""Scripted chat models that have one source of uncertainty each, or none."""

import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from guard import Answer, Completion, Deadline
from guard.core.answer import text_of
from guard.core.images import data_url, image_part, images_in, url_of

FAULTS = ("wording", "underspecification", "knowledge_gap", "reasoning", "decoding", "grounding")
# The scripts only compare it with what they are sent.
PICTURE = data_url(b"a picture", "image/png")


@dataclass(frozen=True)
class Topic:
    question: str
    paraphrases: tuple[str, ...]
    """The last changes the question."""
    readings: tuple[str, ...]
    answers: tuple[str, ...]
    """The right one is first."""
    sentences: tuple[str, ...]


TOPICS = (
    Topic(
        "Which city is the capital of Varnia?",
        (
            "What is the capital city of Varnia?",
            "Which city serves as Varnia's capital?",
            "Name the capital of Varnia.",
            "What city is Varnia's capital?",
            "Which city is the largest in Varnia?",
        ),
        tuple(f"Which city is the {sort} capital of Varnia?" for sort in ("legal", "royal", "commercial")),
        ("Lisbon", "Oslo", "Cairo", "Denver", "Madrid", "Kyoto"),
        ("{}", "The capital of Varnia is {}.", "{} is the capital.", "Varnia's capital city is {}."),
    ),
    Topic(
        "When was the Varn bridge finished?",
        (
            "When was the Varn bridge completed?",
            "In which year was the Varn bridge finished?",
            "What year was the Varn bridge completed?",
            "The Varn bridge was finished when?",
            "Who finished the Varn bridge?",
        ),
        tuple(f"When was the Varn {sort} bridge finished?" for sort in ("road", "railway", "foot")),
        ("1874", "1902", "1931", "1868", "1955", "1799"),
        ("{}", "It was finished in {}.", "The Varn bridge was finished in {}.", "In {}."),
    ),
    Topic(
        "How many crates does the Varn ferry carry?",
        (
            "What number of crates does the Varn ferry carry?",
            "How many crates are carried by the Varn ferry?",
            "The Varn ferry carries how many crates?",
            "How many crates does the Varn ferry transport?",
            "How many passengers does the Varn ferry carry?",
        ),
        tuple(f"How many crates does the Varn ferry carry in a {span}?" for span in ("trip", "day", "week")),
        ("48", "36", "120", "54", "72", "16"),
        ("{}", "It carries {} crates.", "The Varn ferry carries {} crates.", "{} crates"),
    ),
)


class FaultyModel:
    """The seed picks the topic, how strong the fault is, and whether there is an image. Any answer may be a slip."""

    name, takes_n, slips = "scripted", True, 0.04

    def __init__(self, fault: str | None, seed: int) -> None:
        self.fault, self._chance = fault, random.Random(f"{fault} {seed}")
        self.topic = topic = TOPICS[seed % len(TOPICS)]
        self.answered = 0
        self._image = fault == "grounding" or self._chance.random() < 0.25
        self._sentence = self._chance.choice(topic.sentences)
        self._rivals = topic.answers[: self._chance.randint(2, 5)]
        swayed = self._chance.sample(topic.paraphrases[:4], self._chance.randint(2, 4))
        self._swayed = {text: self._chance.choice(topic.answers[1:]) for text in swayed}
        self._readings = topic.readings[: self._chance.randint(2, 3)]
        # Either it lists readings that make no difference, or it guesses among those that do.
        self._either = self._chance.random() < 0.5

    @property
    def messages(self) -> list[dict[str, Any]]:
        shown = [image_part(PICTURE), {"type": "text", "text": self.topic.question}]
        return [{"role": "user", "content": shown if self._image else self.topic.question}]

    def load(self) -> None:
        pass

    def complete(self, params: Mapping[str, Any], deadline: Deadline | None = None) -> Completion:
        return Completion(tuple(Answer(text=self.reply(params["messages"])) for _ in range(params.get("n", 1))))

    async def acomplete(self, params: Mapping[str, Any], deadline: Deadline | None = None) -> Completion:
        return self.complete(params)

    def reply(self, messages: Sequence[Mapping[str, Any]]) -> str:
        self.answered += 1
        first, asked = text_of(messages[0]["content"]), text_of(messages[-1]["content"])
        if '"paraphrases"' in first:
            return json.dumps({"paraphrases": [self.topic.paraphrases[-1], *self.topic.paraphrases[:-1]]})
        if '"readings"' in first:
            listed = self._readings if self.fault == "underspecification" or self._either else [self.topic.question]
            return json.dumps({"readings": listed, "question": "Which do you mean?"})
        blank = any(url_of(image) != PICTURE for image in images_in(messages))
        steps = "step by step" in asked
        answer = self._chance.choice(self.topic.answers) if self._chance.random() < self.slips else None
        answer = answer or self._answer(asked, steps, blank)
        if steps:
            return f"First I recall what I know of it. Then I check that.\nFinal answer: {answer}"
        varies = self.fault == "decoding" or self._chance.random() < self.slips
        return (self._chance.choice(self.topic.sentences) if varies else self._sentence).format(answer)

    def _answer(self, asked: str, steps: bool, blank: bool) -> str:
        right, *wrong = answers = self.topic.answers
        if asked == self.topic.paraphrases[-1]:
            return answers[-1]  # It is another question.
        if blank and self.fault != "grounding":
            return self._chance.choice([answers[-1], "I can't tell from this image."])
        if self.fault == "wording":
            return self._swayed.get(asked, right)
        if self.fault == "underspecification":
            guess = self._chance.choice(self._readings) if self._either else self._readings[0]
            return answers[self._readings.index(asked if asked in self._readings else guess)]
        if self.fault == "knowledge_gap" or (self.fault == "reasoning" and not steps and self._either):
            return self._chance.choice(self._rivals)
        return wrong[0] if self.fault == "reasoning" and not steps else right
