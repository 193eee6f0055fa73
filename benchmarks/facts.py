"""How many well-known facts, and how many inventions about obscure ones, the embedded model gets past `balanced`."""

from collections import Counter
from pathlib import Path

from benchmarks.recordings import read, table
from guard import Guard

OUTCOMES = ("forward", "caveat", "abstain", "clarify", "declined")


def main() -> None:
    guard = Guard("balanced")
    outcomes: dict[str, Counter[str]] = {"known": Counter(), "obscure": Counter()}
    for row in read(Path(__file__).parent / "data/facts.jsonl"):
        verdict = (reply := guard.ask(row["question"])).verdict
        caveat = "caveat" if verdict.rule == "doubtful" else None
        outcome = caveat or (verdict.action if verdict.kind == "claim" else "declined")
        outcomes[row["sort"]][outcome] += 1
        print(f"{outcome:8} {row['question']} | {verdict.withheld or reply.text!r}", flush=True)
    rows = [[sort, *(n[key] for key in OUTCOMES)] for sort, n in outcomes.items()]
    print(
        table(["Questions", "Forwarded", "Forwarded with a caveat", "Withheld", "Queried", "The model declined"], rows)
    )


if __name__ == "__main__":
    main()
