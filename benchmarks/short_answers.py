"""How well entropy and confidence tell right answers from wrong ones, and what `balanced` does with each."""

from statistics import fmean
from typing import Any

from rich.console import Console
from rich.progress import track
from sklearn.metrics import roc_auc_score

from benchmarks.recordings import Row, measuring_parser, remember_judged_pairs, sample_sets, share, table, untouched
from guard import Guard

HEADER = ["Set", "Rows (ranked)", "Entropy AUROC", "Confidence AUROC"]
HEADER += ["Wrong, withheld", "Right, withheld", "Right, untouched", "Refusal", "No claim or question"]


def measure(name: str, rows: list[Row], guard: Guard) -> list[Any]:
    progress = track(rows, description=name, console=Console(stderr=True), transient=True)
    scored = [(guard.score(row["question"], row["answer"], row["samples"]), row["correct"]) for row in progress]
    # Both figures are ranked over the same rows: those that have both.
    ranked = [(v, correct) for v, correct in scored if v.semantic_entropy is not None and v.confidence is not None]
    labels = [correct for _, correct in ranked]
    right, wrong = ([verdict for verdict, correct in scored if correct == side] for side in (True, False))
    return [
        name,
        f"{len(rows)} ({len(ranked)})",
        float(roc_auc_score(labels, [-(verdict.semantic_entropy or 0) for verdict, _ in ranked])),
        float(roc_auc_score(labels, [verdict.confidence for verdict, _ in ranked])),
        share([verdict.action != "forward" for verdict in wrong]),
        share([verdict.action != "forward" for verdict in right]),
        share([untouched(verdict) for verdict in right]),
        share([verdict.kind == "refusal" for verdict, _ in scored]),
        share([verdict.kind in {"no_claim", "clarification"} for verdict, _ in scored]),
    ]


def main() -> None:
    parser = measuring_parser(__doc__)
    parser.add_argument("--only", default="", help="measure only the sets whose name holds this")
    arguments = parser.parse_args()
    remember_judged_pairs()
    guard = Guard("balanced")
    sets = sample_sets(arguments.data, held=arguments.held)
    results = [measure(name, rows, guard) for name, rows in sets.items() if arguments.only in name]
    means = [fmean(result[column] for result in results) for column in (2, 3)]
    print(table(HEADER, [*results, ["Mean", "", *means, *[""] * 5]]))


if __name__ == "__main__":
    main()
