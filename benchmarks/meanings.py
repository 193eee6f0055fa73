"""How often the cascade is right about whether two answers mean the same, on model-labelled pairs held apart."""

from collections import defaultdict
from pathlib import Path

from benchmarks.recordings import Row, read, table
from guard import Guard


def is_told_rightly(guard: Guard, row: Row) -> bool:
    return (len(guard.score(row["question"], row["a"], [row["b"]]).meanings) == 1) == row["same"]


def main() -> None:
    guard = Guard("balanced")
    right = defaultdict(list)
    for row in read(Path(__file__).parent / "data/pairs.jsonl"):
        if row["part"] == "held":
            right[row["category"], "join" if row["same"] else "tell apart"].append(is_told_rightly(guard, row))
    print(table(["Pairs", "Should", "Right"], [[*key, f"{sum(hits)} of {len(hits)}"] for key, hits in right.items()]))


if __name__ == "__main__":
    main()
