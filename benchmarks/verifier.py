"""What a verifier adds to the judge and to the samples. Its replies are model-written, and replayed."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from sklearn.metrics import roc_auc_score

from benchmarks import biographies
from benchmarks.document_data import MEASURED, Item, items_of
from benchmarks.documents import lowest_support, scored
from benchmarks.everyday import at
from benchmarks.recordings import Row, print_parts, share, table, untouched
from benchmarks.replay import replaying
from guard import Answer, Guard, Verdict
from guard.checks.verifier.review import Opinion, Review
from guard.engine.recorded import Recording
from guard.language.prompt import Prompt
from guard.language.sentences import sentences

# Samples, and when the verifier is asked.
MIXES = ((0, "always"), (2, "doubtful"), (10, "doubtful"))


def document_sets(data: Path, held: bool) -> dict[str, list[Item]]:
    return {name: items_of(data, name, *(("held", 30) if held else ("fitting", 20))) for name in MEASURED}


def documents(guard: Guard, data: Path, held: bool) -> str:
    sets, rows = document_sets(data, held), []
    with replaying() as model:
        for when in (None, "always", "doubtful"):
            guard = Guard({"extends": "documents", "verifier": when and model | {"when": when}})
            found = {name: [(scored(guard, item), item.faithful) for item in items] for name, items in sets.items()}
            areas = [
                float(roc_auc_score([sound for _, sound in own], [lowest_support(verdict) for verdict, _ in own]))
                for own in found.values()
            ]
            every = [pair for own in found.values() for pair in own]
            altered = (share([not untouched(v) for v, sound in every if sound == side]) for side in (True, False))
            asked = share([verdict.cost.calls > 0 for verdict, _ in every])
            rows.append([when or "none", *areas, fmean(areas), *altered, asked, tokens([own for own, _ in every])])
    header = ["Mean", "Faithful, altered", "Unfaithful, altered", "Needed the call", "Tokens an answer"]
    return table(["Verifier", *MEASURED, *header], rows)


def tokens(verdicts: Sequence[Verdict]) -> int:
    return round(fmean(own.cost.prompt_tokens + own.cost.completion_tokens for own in verdicts))


def stated_review(row: Row) -> Review:
    """The answering model's own recorded confidence, as a verifier's. A sentence has that of its least sure claim."""
    stated = biographies.by_sentence(row, "stated_confidence")
    chances = {own.text: min(stated.get((own.start, own.end), [None])) for own in sentences(row["answer"])}
    opinions = [
        Opinion(claim=text, standing="unknown" if chance is None else chance > 0.5, probability=chance or 0.0)
        for text, chance in chances.items()
    ]
    return Review(model="same", claims=opinions)


def biography(guard: Guard, row: Row, samples: int, review: Review | None = None) -> Verdict:
    recording = Recording(
        Prompt.of(row["question"]), Answer(text=row["answer"]), row["samples"][:samples], {}, review=review
    )
    return guard._assessor.replay(recording, as_live=False)


def lives(guard: Guard, data: Path, held: bool) -> str:
    rows, found = biographies.rows_of(data, held=held), []

    def area(verdicts: Sequence[Verdict]) -> float:
        pairs = zip(rows, verdicts, strict=True)
        labelled = [(true, at(own, start, end)) for row, own in pairs for start, end, true in biographies.labelled(row)]
        return float(roc_auc_score(*zip(*labelled, strict=True)))

    with replaying() as model:
        for count, when in MIXES:
            policy = {"extends": "balanced", "sampling": {"max_samples": count}}
            named, same = (Guard(policy | {"verifier": own | {"when": when}}) for own in (model, {}))
            verified = [biography(named, row, count) for row in rows]
            stated = area([biography(same, row, count, stated_review(row)) for row in rows])
            alone = area([biography(guard, row, count) for row in rows]) if count else ""
            found.append([count, when, alone, area(verified), stated, share([own.cost.calls > 0 for own in verified])])
    return table(
        ["Samples", "When", "Samples alone", "With the verifier", "With stated confidence", "Needed the call"], found
    )


def main() -> None:
    print_parts(__doc__, documents, lives)


if __name__ == "__main__":
    main()
