"""How the time to score grows with ten times the answer, and with ten times the context."""

import time
from itertools import islice

from benchmarks.long_data import BIOGRAPHY_PROMPT, biographies, contexts, padded
from benchmarks.recordings import data_parser, table
from guard import Guard, Policy
from guard.judges.nli import nli_judge

SENTENCES = 5
SAMPLES = 3


def seconds(guard: Guard, question: str, answer: str, samples: list[str], context: str | None = None) -> float:
    for role in ("samples", "adapted"):
        nli_judge(Policy().judge.nli, role).queue.cache.clear()
    began = time.perf_counter()
    guard.score(question, answer, samples, context=context)
    return time.perf_counter() - began


def main() -> None:
    data, guard = data_parser(__doc__).parse_args().data, Guard("balanced")
    guard.warm_up()

    # The first sentences of ten passages: each alone, then all as one answer with samples ten times as long.
    rows = list(islice((row for row, _ in biographies(data, held=True) if len(row["sentences"]) >= SENTENCES), 10))
    answers = [" ".join(row["sentences"][:SENTENCES]) for row in rows]
    apart = sum(
        seconds(guard, BIOGRAPHY_PROMPT, a, row["samples"][:SAMPLES]) for a, row in zip(answers, rows, strict=True)
    )
    samples = ["\n".join(row["samples"][index] for row in rows) for index in range(SAMPLES)]
    answer_ratio = seconds(guard, BIOGRAPHY_PROMPT, "\n".join(answers), samples) / (apart / len(rows))

    rows = contexts(data, "summary", held=True)
    short, long = (
        sum(
            seconds(
                guard, row["question"], row["answers"][0]["answer"], [], padded(row, rows, times * len(row["context"]))
            )
            for row in rows[:8]
        )
        for times in (1, 10)
    )
    print(
        table(["Ten times the", "Times as long"], [["answer and its samples", answer_ratio], ["context", long / short]])
    )


if __name__ == "__main__":
    main()
