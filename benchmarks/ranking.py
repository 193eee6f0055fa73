"""How well our signals rank answers with no profile: beside UQLM's on the same rows, and with a panel."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

from sklearn.metrics import roc_auc_score

from benchmarks import fit, peer
from benchmarks.recordings import Row, data_parser, remember_judged_pairs, sample_sets, table, with_panels
from guard import Guard, Verdict
from guard.checks.samples.weights import shipped_blends
from guard.checks.signals import DOUBTS, ON_REQUEST

OURS = ("confidence", "semantic_entropy", "semantic_density", "lexical_similarity", "graph_entropy", "kernel_entropy")
THEIRS = ("noncontradiction", "entailment", "semantic_negentropy", "exact_match", "cosine_sim")
PAPER = (
    "The position paper, on TriviaQA with its own model and 20 samples: AUROC 0.54 for perplexity, and for semantic "
    "entropy 0.79 with DeBERTa as the judge and 0.81 with GPT-4o."
)


def auroc(rows: Sequence[Row], scores: Sequence[float]) -> float:
    return float(roc_auc_score([row["correct"] for row in rows], scores))


def scored(guard: Guard, rows: Sequence[Row]) -> list[Verdict]:
    return [guard.score(row["question"], row["answer"], row["samples"], panel=row.get("panel")) for row in rows]


def figure(verdict: Verdict, name: str) -> float | None:
    value = verdict.signals.get(name, getattr(verdict, name, None))
    return -value if name in DOUBTS and value is not None else value


def beside_the_peer(name: str, rows: list[Row], examples: dict[str, list[fit.Example]]) -> dict[str, Any]:
    """Over the rows that we give a confidence: the model's own refusals are left out for both."""
    # Two estimators judge every pair of samples, which only answers that seldom scatter make affordable.
    signals = list(ON_REQUEST) if name.startswith("triviaqa") and name.endswith("7b") else OURS[2:4]
    everything = zip(
        rows, scored(Guard({"extends": "balanced", "signals": signals}), rows), peer.scores(name, rows), strict=True
    )
    rows, ours, theirs = zip(*(found for found in everything if found[1].confidence is not None), strict=True)
    result: dict[str, Any] = {"Set": name, "Rows": len(rows)}
    for signal in OURS:
        known = [(row, value) for row, v in zip(rows, ours, strict=True) if (value := figure(v, signal)) is not None]
        result[signal] = auroc(*zip(*known, strict=True)) if known else ""
    result |= {scorer: auroc(rows, [scores[scorer] for scores in theirs]) for scorer in THEIRS}
    result["UQLM's best"] = max(result[scorer] for scorer in THEIRS)
    result["Lead"] = result["confidence"] - result["UQLM's best"]

    others, shipped = {other: found for other, found in examples.items() if other != name}, shipped_blends()
    short = fit.fit_blend(others, shipped.short.verbal)
    blends = shipped.model_copy(update={"short": short, "sentence": fit.fit_blend(others, short.verbal, short)})
    with patch("guard.checks.samples.check.shipped_blends", lambda: blends):
        result["Fitted without this set"] = auroc(rows, [v.confidence for v in scored(Guard("balanced"), rows)])
    return result


def with_a_panel(name: str, rows: list[Row]) -> dict[str, Any]:
    def confidences(own: int, theirs: int) -> list[float | None]:
        cut = [
            {**row, "samples": row["samples"][:own], "panel": {m: a[:theirs] for m, a in row["panel"].items()}}
            for row in rows
        ]
        return [verdict.confidence for verdict in scored(Guard("balanced"), cut)]

    columns = {"10 own": confidences(10, 0), "2 own": confidences(2, 0), "2 own + 2": confidences(2, 2)}
    columns["10 own + 2"] = confidences(10, 2)
    kept = [index for index in range(len(rows)) if all(column[index] is not None for column in columns.values())]
    areas = {title: auroc([rows[i] for i in kept], [column[i] for i in kept]) for title, column in columns.items()}
    return {"Served by": name, "Rows": len(kept), **areas}


def show(results: list[dict[str, Any]], columns: Sequence[str]) -> None:
    cells = [[result[column] for column in columns] for result in results]
    means = [fmean(own) if all(isinstance(cell, float) for cell in own) else "" for own in zip(*cells, strict=True)]
    print(table(list(columns), [*cells, ["Mean", *means[1:]]]), end="\n\n", flush=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", choices=["peer", "panel"])
    arguments = parser.parse_args()
    data: Path = arguments.data
    remember_judged_pairs()
    sets = sample_sets(data, held=True)
    if arguments.only != "panel":
        examples = {name: fit.examples(rows) for name, rows in sample_sets(data, held=False).items()}
        results = [beside_the_peer(name, rows[: peer.ROWS_A_SET], examples) for name, rows in sets.items()]
        show(results, ["Set", "Rows", "confidence", "UQLM's best", "Lead", "Fitted without this set"])
        show(results, ["Set", *OURS[1:], *THEIRS])
        print(PAPER, end="\n\n")
    if arguments.only != "peer":
        results = [with_a_panel(name, rows) for name, rows in with_panels(sets).items()]
        show(results, list(results[0]))


if __name__ == "__main__":
    main()
