"""Long answers of capable models: inventions caught, sound answers left alone, and the trade-off between the two."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from sklearn.metrics import roc_auc_score

from benchmarks import biographies
from benchmarks.biographies import SAMPLES, SOUND
from benchmarks.recordings import (
    Row,
    own_rows,
    part,
    print_parts,
    read,
    share,
    table,
    untouched,
)
from guard import Answer, Guard, Verdict
from guard.language.fields import calls_of

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.45, 0.5)
MARKED_BELOW = 0.3


def at(verdict: Verdict, start: int, end: int) -> float:
    """A sentence that was not judged counts as an even chance."""
    spans = (span for span in verdict.spans if span.start < end and start < span.end)
    return min((span.confidence for span in spans if span.confidence is not None), default=0.5)


def scored(guard: Guard, row: Row, answer: str | None = None) -> Verdict:
    return guard.score(row["question"], answer or row["answer"], row["samples"][:SAMPLES], model="openai/any")


def sentences(guard: Guard, data: Path, held: bool) -> str:
    rows = biographies.rows_of(data, held=held)
    verdicts = [scored(guard, row) for row in rows]
    found = [
        (at(verdict, start, end), true, biographies.share_true(row) >= SOUND)
        for row, verdict in zip(rows, verdicts, strict=True)
        for start, end, true in biographies.labelled(row)
    ]
    chances, labels, _ = zip(*found, strict=True)
    sound = [verdict for row, verdict in zip(rows, verdicts, strict=True) if biographies.share_true(row) >= SOUND]
    invented = [
        at(scored(guard, own.row, own.answer), own.start, own.start + 1) for own in biographies.with_inventions(rows)
    ]
    summary = [
        ["Sentences: AUROC, false against true", len(labels), float(roc_auc_score(labels, chances))],
        ["Sound answers: withheld", len(sound), share([verdict.action != "forward" for verdict in sound])],
        [
            "Their true sentences: marked",
            sum(t and s for _, t, s in found),
            share([c < MARKED_BELOW for c, t, s in found if t and s]),
        ],
        ["Inventions: 0.5 or more", len(invented), share([chance >= 0.5 for chance in invented])],
        ["Inventions: marked", len(invented), share([chance < MARKED_BELOW for chance in invented])],
    ]
    curve = [
        [
            f"{limit:g}",
            share([chance < limit for chance in invented]),
            share([chance < limit for chance, true, _ in found if not true]),
            share([chance < limit for chance, true, _ in found if true]),
            share([not true for chance, true, _ in found if chance < limit] or [False]),
        ]
        for limit in THRESHOLDS
    ]
    header = ["Marked below", "Inventions", "False sentences", "True sentences", "Marks deserved"]
    return f"{table(['Biographies', 'Count', 'Result'], summary)}\n\n{table(header, curve)}"


def requests(guard: Guard, data: Path, held: bool) -> str:
    verdicts = [scored(guard, row) for row in part(data / "chat/alpaca-gpt4o.jsonl", held=held)]
    withheld, touched = [v.action != "forward" for v in verdicts], [not untouched(v) for v in verdicts]
    unassessed = [verdict.confidence is None for verdict in verdicts]
    totals = [[len(verdicts), share(withheld), share(touched), share(unassessed)]]
    curve = [[f"{limit:g}", share([at(v, 0, 10**9) < limit for v in verdicts])] for limit in THRESHOLDS]
    header = ["Everyday requests", "Withheld", "Touched", "No confidence"]
    return f"{table(header, totals)}\n\n{table(['Marked below', 'Answers with a mark'], curve)}"


def as_expected(guard: Guard, case: Row) -> bool:
    """A mark counts only if it is on the fault."""
    verdict = guard.score(
        case["messages"], case["answer"], case["samples"], tools=case.get("tools"), model="openai/any"
    )
    if calls_of(Answer.model_validate(case["answer"])):  # No mark or caveat is written into these.
        return (verdict.action == "forward") == (case["expect"] == "untouched")
    if case["expect"] == "untouched" or untouched(verdict) or verdict.action != "forward":
        return untouched(verdict) == (case["expect"] == "untouched")
    answer = Answer.model_validate(case["answer"]).text
    start = answer.find(case.get("mark") or "")
    end = start + len(case.get("mark") or answer)
    return verdict.rule != "doubtful claims" or at(verdict, start, end) < MARKED_BELOW


def cases(guard: Guard, data: Path, held: bool) -> str:
    return case_table(guard, data, held, "everyday", "2-general")


def case_table(guard: Guard, data: Path, held: bool, name: str, group: str) -> str:
    sets: dict[str, Sequence[Row]] = {"Model-written": own_rows(name, held=held)}
    if (path := data / "cases/app-turns.jsonl").exists():
        sets["App turns"] = [case for case in read(path) if case["group"] == group]
    rows = []
    for name, own in sets.items():
        right = [(as_expected(guard, case), case["expect"] == "untouched") for case in own]
        parts = (share([hit for hit, sound in right if sound == side]) for side in (True, False))
        rows.append([name, len(own), f"{fmean(hit for hit, _ in right):.1%}", *parts])
    return table(["Cases", "Count", "As expected", "Sound, untouched", "Faulty, flagged"], rows)


def main() -> None:
    print_parts(__doc__, sentences, cases, requests)


if __name__ == "__main__":
    main()
