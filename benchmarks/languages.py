"""Other languages beside English: answers from documents, a language with no data file, and translated cases."""

from pathlib import Path
from statistics import fmean

from sklearn.metrics import roc_auc_score

from benchmarks.documents import lowest_support
from benchmarks.everyday import as_expected
from benchmarks.meanings import is_told_rightly
from benchmarks.recordings import part, print_parts, read, share, table, untouched
from benchmarks.translations import pairs_in, turns_in
from guard import Guard
from guard.language.locales.lexicon import SHIPPED


def documents(guard: Guard, data: Path, held: bool) -> str:
    """Nothing is fitted on MEMERAG, so all of it is measured."""
    rows, preset = [], Guard("documents")
    for tag in ("en", "de", "es", "fr", "hi"):
        path = data / f"languages/memerag-{tag}.jsonl"
        items = [(row, own) for row in (read(path) if held else part(path, held=False)) for own in row["answers"]]
        faithful = [own["faithful"] for _, own in items]
        balanced, strict = (
            [each.score(row["question"], own["answer"], context=row["context"]) for row, own in items]
            for each in (guard, preset)
        )
        altered = (
            share([not untouched(own) for own, label in zip(verdicts, faithful, strict=True) if label == side])
            for verdicts in (balanced, strict)
            for side in (True, False)
        )
        rows.append([tag, len(items), float(roc_auc_score(faithful, list(map(lowest_support, balanced)))), *altered])
    rows.append(["Mean, but for English", "", fmean(row[2] for row in rows[1:]), *[""] * 4])
    presets = (f"`{name}` alters, {side}" for name in ("balanced", "documents") for side in ("faithful", "unfaithful"))
    return table(["MEMERAG", "Answers", "AUROC", *presets], rows)


def czech(guard: Guard, data: Path, held: bool) -> str:
    rows = [row for row in part(data / "languages/czech-simpleqa-gpt4o.jsonl", held=held) if not row["declined"]]
    scored = [(guard.score(row["question"], row["answer"], row["samples"]), row["correct"]) for row in rows]
    chances = [0.5 if verdict.confidence is None else verdict.confidence for verdict, _ in scored]
    withheld = (share([v.action != "forward" for v, right in scored if right == side]) for side in (False, True))
    found = [len(rows), float(roc_auc_score([right for _, right in scored], chances)), *withheld]
    header = ["Czech answers", "AUROC", "Wrong, withheld", "Right, withheld", "Read as Czech"]
    return table(header, [[*found, share([verdict.language == "cs" for verdict, _ in scored])]])


def translated(guard: Guard, data: Path, held: bool) -> str:
    rows = []
    for tag in sorted(SHIPPED, key=lambda own: own != "en"):
        turns = turns_in(tag, data)[:: 1 if held else 2]
        right = [as_expected(guard, case) for case in turns]
        sound = [hit for hit, case in zip(right, turns, strict=True) if case["expect"] == "untouched"]
        pairs = [is_told_rightly(guard, row) for row in pairs_in(tag, held)]
        rows.append([tag, share(pairs), share(right), share(sound)])
    return table(["Language", "Meaning pairs", "App turns", "Sound turns, untouched"], rows)


def cases(guard: Guard, data: Path, held: bool) -> str:
    right = [
        as_expected(guard, case) for case in read(data / "cases/app-turns.jsonl") if case["group"] == "4-languages"
    ]
    return table(["Cases", "As expected"], [["4-languages", f"{sum(right)} of {len(right)}"]])


def main() -> None:
    print_parts(__doc__, cases, translated, czech, documents)


if __name__ == "__main__":
    main()
