"""Sentence confidence on WikiBio, and how often `balanced` touches an ordinary app turn."""

from collections import Counter
from pathlib import Path

from sklearn.metrics import average_precision_score

from benchmarks.long_data import BIOGRAPHY_PROMPT, SAMPLES, biographies
from benchmarks.recordings import print_parts, read, table, untouched
from guard import Guard


def wikibio(guard: Guard, data: Path, held: bool) -> str:
    scores, labels = [], []
    for row, labelled in biographies(data, held=held):
        spans = guard.score(BIOGRAPHY_PROMPT, row["answer"], row["samples"][:SAMPLES]).spans
        for start, end, true in labelled:
            found = [s.confidence for s in spans if s.start < end and start < s.end and s.confidence is not None]
            scores.append(min(found, default=0.5))  # A sentence that was not judged still counts.
            labels.append(true)
    false = average_precision_score([not true for true in labels], [-score for score in scores])
    rows = [["False", len(labels) - sum(labels), false], ["True", sum(labels), average_precision_score(labels, scores)]]
    return table(["WikiBio sentences", "Count", "AUC-PR"], rows)


def turns(guard: Guard, data: Path, held: bool) -> str:
    counts: dict[str, Counter[str]] = {}
    for row in read(Path(__file__).parent / "data/turns.jsonl"):
        if (row["part"] == "held") == held:
            verdict = guard.score(row["messages"], row["answer"], row["samples"])
            outcome = "altered" if not untouched(verdict) else "none" if verdict.confidence is None else "confident"
            counts.setdefault(row["category"], Counter())[outcome] += 1
    counts = {**dict(sorted(counts.items())), "all": sum(counts.values(), Counter())}
    rows = [[name, count.total(), count["altered"], count["none"]] for name, count in counts.items()]
    return table(["Ordinary turns", "Count", "Withheld or altered", "Forwarded with no confidence"], rows)


def main() -> None:
    print_parts(__doc__, wikibio, turns)


if __name__ == "__main__":
    main()
