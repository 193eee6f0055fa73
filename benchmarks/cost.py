"""What leaving the guard on costs: samples, judging time beside UQLM's, added wait, and growth."""

import itertools
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import fmean, geometric_mean, median, quantiles

import openai

import guard_openai
from benchmarks import peer
from benchmarks.recordings import Row, data_parser, remember_judged_pairs, sample_sets, table
from guard import Guard
from guard.judges.nli import nli_judge
from tests.provider import Provider

KINDS = {
    "TriviaQA": ("triviaqa-llama2-7b", "triviaqa-mistral-7b"),
    "NQ": ("nq-llama2-7b", "nq-mistral-7b"),
    "Sentences": ("triviaqa-qwen2.5-3b-sentences", "nq-gpt3.5-sentences"),
}
TIMED_ROWS = 12
PROVIDER_S = 0.5
Sets = dict[str, list[Row]]


def timed(guard: Guard, row: Row) -> tuple[float, int]:
    """The seconds and the judged pairs for one question, with an empty cache."""
    judge = nli_judge(guard.policy.judge.nli)
    judge.queue.cache = {}
    began = time.perf_counter()
    guard.score(row["question"], row["answer"], row["samples"])
    return time.perf_counter() - began, len(judge.queue.cache)


def warm() -> Guard:
    guard = Guard("balanced")
    guard.score("What did Tom buy?", "A car", ["An automobile"])
    return guard


def stopping(sets: Sets) -> str:
    remember_judged_pairs()
    guard, rows = Guard("balanced"), []
    for name, records in sets.items():
        pairs = [
            [guard.score(row["question"], row["answer"], row["samples"], early_stop=early) for early in (True, False)]
            for row in records
        ]
        kept = fmean(early.action == whole.action for early, whole in pairs)
        rows.append([name, len(records), fmean(early.samples_used for early, _ in pairs), kept])
    counts, *columns = list(zip(*rows, strict=True))[1:]
    rows += [["Mean of the sets", "", *map(fmean, columns)], ["All rows", "", *(fmean(c, counts) for c in columns)]]
    return table(["Set", "Rows", "Samples drawn", "Actions kept"], rows)


def speed(sets: Sets) -> str:
    """Both take each question in turn, so that a change in the machine's speed falls on both."""
    guard, results = warm(), []
    for kind, names in KINDS.items():
        rows = [row for name in names for row in sets[name][:TIMED_ROWS]]
        theirs = peer.run([rows[-1], *rows], "--timed")
        next(theirs)  # Its first question pays for its start.
        seconds, pairs, peers = zip(
            *((*timed(guard, row), own["seconds"]) for row, own in zip(rows, theirs, strict=True)), strict=True
        )
        results.append(
            [
                kind,
                len(rows),
                fmean(pairs),
                round(1000 * fmean(seconds)),
                round(1000 * fmean(peers)),
                sum(peers) / sum(seconds),
            ]
        )
    mean = ["Geometric mean", "", "", "", "", geometric_mean(result[-1] for result in results)]
    return table(["Answers", "Rows", "Our pairs", "Our ms", "UQLM's ms", "Times faster"], [*results, mean])


@contextmanager
def slow_provider() -> Iterator[Callable[[Callable, Row], tuple[float, int]]]:
    provider, clients = Provider(), {}

    def call(kind: Callable, row: Row) -> tuple[float, int]:
        """The seconds, and the samples drawn."""
        provider.requests.clear()
        samples = itertools.cycle(row["samples"])
        provider.script = lambda request: (
            time.sleep(PROVIDER_S) or (next(samples) if request.is_sample else row["answer"])
        )
        client = clients.get(kind) or clients.setdefault(kind, kind(base_url=provider.url, api_key="none"))
        began = time.perf_counter()
        client.chat.completions.create(model="recorded", messages=[{"role": "user", "content": row["question"]}])
        return time.perf_counter() - began, len(provider.samples)

    try:
        yield call
    finally:
        provider.close()


def wait(sets: Sets) -> str:
    judge, recorded = nli_judge(warm().policy.judge.nli), sets["triviaqa-mistral-7b"][:100]
    agreeing = [{**row, "samples": [row["answer"]]} for row in recorded[:20]]
    two, one = (
        partial(guard_openai.OpenAI, policy={"extends": "balanced", "sampling": {"max_rounds": most}})
        for most in (2, 1)
    )
    with slow_provider() as call:
        call(two, agreeing[0]), call(one, agreeing[0])
        bare = median(call(openai.OpenAI, row)[0] for row in agreeing[:9])
        results = []
        for name, kind, rows, again in (
            ("Samples that agree", two, agreeing, False),
            ("Recorded TriviaQA samples", two, recorded, False),
            ("Again, with the judge's results cached", two, recorded, True),
            ("In one round", one, recorded, False),
            ("Again, with the judge's results cached", one, recorded, True),
        ):
            judge.queue.cache = judge.queue.cache if again else {}
            seconds, samples = zip(*(call(kind, row) for row in rows), strict=True)
            results.append(
                [name, len(rows), fmean(samples), median(seconds) / bare, quantiles(seconds, n=20)[-1] / bare]
            )
    return table(["Guarded call over a bare one", "Calls", "Samples", "Median", "95th percentile"], results)


def growth(sets: Sets) -> str:
    """No recording has 100 samples, so they are drawn again from both models' twenty for the question."""
    guard, chance = warm(), random.Random(0)
    other = {row["id"]: row["samples"] for row in sets["triviaqa-llama2-7b"]}
    rows = [row for row in sets["triviaqa-mistral-7b"] if row["id"] in other][:50]
    results = []
    for count in (5, 10, 20, 100):
        drawn = [{**row, "samples": chance.choices(row["samples"] + other[row["id"]], k=count)} for row in rows]
        seconds, pairs = zip(*(timed(guard, row) for row in drawn), strict=True)
        results.append([count, fmean(pairs), fmean(seconds)])
    return table(
        ["Samples", "Judged pairs", "Time, over that of 5"], [[*own[:2], own[2] / results[0][2]] for own in results]
    )


def main() -> None:
    parts = {part.__name__: part for part in (speed, wait, growth, stopping)}
    parser = data_parser(__doc__)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    sets = sample_sets(arguments.data, held=True)
    for name in [arguments.only] if arguments.only else parts:
        print(parts[name](sets), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
