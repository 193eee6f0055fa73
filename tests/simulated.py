"""Records of a made-up model whose chance of being right is known. Its answers are numbers, so no judge is needed."""

import json
import random

HEDGES = {"": 0.8, "I think it is ": 0.6, "It is definitely ": 0.15}
"""This model bluffs: it says "definitely" when it is least often right."""


def records(count, seed=0, samples=4, hedges=("",)):
    chance = random.Random(seed)
    for number in range(count):
        hedge = chance.choice(hedges)
        knows = chance.random() < HEDGES[hedge] if len(hedges) > 1 else chance.random() < 0.6
        right = 0.97 if knows else 0.1
        answer, *rest = (
            "100" if chance.random() < right else str(chance.randrange(101, 106)) for _ in range(samples + 1)
        )
        yield {
            "question": f"How many steps has the Varn tower {seed}-{number}?",
            "answer": f"{hedge}{answer}",
            "samples": rest,
            "model": "openai/scripted",
            "sampling": {"temperature": 1.0},
            "correct": answer == "100",
        }


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
