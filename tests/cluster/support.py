import json

from benchmarks.two_nodes import distance

# Other batches round differently, and bfloat16 has three digits.
ROUNDING = 0.03

# With no rule about vague requests, the `counted` records load no model.
PLAIN_POLICY = {"extends": "balanced", "rules": [{"when": {"confidence_below": 0.72}, "then": "abstain"}]}

JUDGED = [
    {"question": "What did Ada buy?", "answer": "A car", "samples": ["An automobile", "A boat", "A motor vehicle"]},
    {"question": "Where is the key?", "answer": "Under the mat", "samples": ["Beneath the doormat", "In the shed"]},
    {
        "question": "When does the shop open?",
        "answer": "The shop opens early in the morning. It sells bicycles.",
        "samples": ["It opens at dawn."],
        "context": "Our bakery welcomes customers from dawn. We make bread and cakes.",
    },
]


def counted(count):
    """Records that their wording settles, with no judge."""
    return [
        {"question": f"How many gates has town {n}?", "answer": "8", "samples": ["8"] * (1 + n % 5)}
        for n in range(count)
    ]


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def alike(first, second):
    return distance(first, second) < ROUNDING


def scored(guard, record):
    return guard.score(**record).revealed().model_dump(exclude={"cost"})
