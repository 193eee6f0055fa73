"""Sentence confidence on WikiBio, support on RAGTruth, and how often `balanced` touches an ordinary app turn."""

from collections import Counter
from pathlib import Path

from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.long_data import BIOGRAPHY_PROMPT, SAMPLES, biographies, changed_answers, contexts, padded
from benchmarks.recordings import print_parts, read, share, table, untouched
from guard import Guard, Verdict

# About 4,000 tokens.
PADDED_CHARS = 18_000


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


def lowest_support(verdict: Verdict) -> float:
    return min((span.support for span in verdict.spans if span.support is not None), default=1.0)


def ragtruth(guard: Guard, data: Path, held: bool) -> str:
    rows = []
    for name in ("qa", "summary"):
        items = [(row, item) for row in contexts(data, name, held=held) for item in row["answers"]]
        verdicts = [guard.score(row["question"], item["answer"], context=row["context"]) for row, item in items]
        faulty = [bool(item["unsupported"]) for _, item in items]
        by_support = roc_auc_score(faulty, [-lowest_support(verdict) for verdict in verdicts])
        by_length = roc_auc_score(faulty, [len(item["answer"]) for _, item in items])
        altered = [not untouched(verdict) for verdict, fault in zip(verdicts, faulty, strict=True) if not fault]
        flagged = [lowest_support(verdict) < 0.5 for verdict, fault in zip(verdicts, faulty, strict=True) if not fault]
        rows.append([name, len(items), float(by_support), float(by_length), share(altered), share(flagged)])
    header = ["RAGTruth", "Answers", "AUROC of lowest support", "AUROC of length"]
    return table([*header, "Faithful, altered", "Faithful, a sentence flagged"], rows)


def changed(guard: Guard, data: Path, held: bool) -> str:
    """The change is in the answer and in every sample. A sentence is flagged when its support is below 0.5, at which
    a rule marks or removes it."""
    results = []
    for how, length in (("foreign", 0), ("foreign", PADDED_CHARS), ("swapped", 0), ("negated", 0)):
        flagged, lowest, altered = [], [], []
        for rows in (contexts(data, name, held=held) for name in ("qa", "summary")):
            for row, (answer, position) in changed_answers(rows, 2 if how == "foreign" else 1, how):
                verdict = guard.score(row["question"], answer, [answer] * 3, context=padded(row, rows, length))
                support = next((span.support for span in verdict.spans if span.start <= position < span.end), None)
                flagged.append(support is not None and support < 0.5)
                lowest.append(flagged[-1] and support == lowest_support(verdict))
                altered.append(not untouched(verdict))
        results.append([how + ", padded" * bool(length), len(flagged), share(flagged), share(lowest), share(altered)])
    return table(["Change", "Answers", "That sentence flagged", "And lowest of all", "Altered by balanced"], results)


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
    print_parts(__doc__, wikibio, ragtruth, changed, turns)


if __name__ == "__main__":
    main()
