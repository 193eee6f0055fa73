"""Answers from documents, with no samples: how well `support` ranks them, and what the presets do."""

from pathlib import Path
from statistics import fmean

from sklearn.metrics import roc_auc_score

from benchmarks.document_data import MEASURED, Item, items_of
from benchmarks.everyday import case_table
from benchmarks.long_data import changed_answers, contexts, padded
from benchmarks.recordings import print_parts, share, table, untouched
from guard import Guard, Verdict

# The most faithful answers that are read from a set, and as many others.
MOST = 150
# About 4,000 tokens.
PADDED_CHARS = 18_000


def scored(guard: Guard, item: Item) -> Verdict:
    return guard.score(item.row["question"], item.answer, context=item.row["context"])


def lowest_support(verdict: Verdict) -> float:
    return min((span.support for span in verdict.spans if span.support is not None), default=1.0)


def ranking(guard: Guard, data: Path, held: bool) -> str:
    preset, rows = Guard("documents"), []
    for name in (*MEASURED, "ragtruth-qa"):
        items = items_of(data, name, "held" if held else "fitting", MOST if held else 30)
        verdicts = [scored(guard, item) for item in items]
        sound, faulty = (
            [lowest_support(v) for v, i in zip(verdicts, items, strict=True) if i.faithful == side]
            for side in (True, False)
        )
        tenth = sorted(sound)[len(sound) // 10]
        figures = [
            roc_auc_score([True] * len(sound) + [False] * len(faulty), sound + faulty),
            fmean(not untouched(own) for own, item in zip(verdicts, items, strict=True) if item.faithful),
            fmean(support < tenth for support in faulty),
            *(fmean(not untouched(scored(preset, i)) for i in items if i.faithful == side) for side in (True, False)),
        ]
        rows.append([name, len(items), *figures])
    rows.insert(len(MEASURED), ["Mean", "", *map(fmean, list(zip(*rows[: len(MEASURED)], strict=True))[2:])])
    header = ["Set", "Answers", "AUROC", "`balanced` alters, faithful", "Caught at 10% false alarms"]
    cells = [[*row[:2], float(row[2]), *(f"{own:.0%}" for own in row[3:])] for row in rows]
    return table([*header, "`documents` alters, faithful", "`documents` alters, unfaithful"], cells)


def changed(guard: Guard, data: Path, held: bool) -> str:
    """A sentence is flagged when its support is below 0.5, at which a rule marks or removes it by default."""
    results = []
    for how, length in (("foreign", 0), ("foreign", PADDED_CHARS), ("swapped", 0), ("negated", 0)):
        flagged, altered = [], []
        for rows in (contexts(data, name, held=held) for name in ("qa", "summary")):
            for row, (answer, position) in list(changed_answers(rows, 1, how))[:: 3 if length else 1]:
                verdict = guard.score(row["question"], answer, context=padded(row, rows, length))
                support = next((span.support for span in verdict.spans if span.start <= position < span.end), None)
                flagged.append(support is not None and support < 0.5)
                altered.append(not untouched(verdict))
        results.append([how + ", padded" * bool(length), len(flagged), share(flagged), share(altered)])
    return table(["Change", "Answers", "That sentence flagged", "Altered by `balanced`"], results)


def cases(guard: Guard, data: Path, held: bool) -> str:
    return case_table(guard, data, held, "document_cases", "1-rag")


def main() -> None:
    print_parts(__doc__, ranking, changed, cases)


if __name__ == "__main__":
    main()
