"""How often grading agrees with EVOUNA's annotators, beside plain containment."""

import re
from collections.abc import Sequence

from benchmarks.recordings import measuring_parser, part, remember_judged_pairs, share, table
from guard import Policy
from guard.judges.registry import judge_for
from guard.offline.evaluation.grading import grade


def contains(answer: str, gold: Sequence[str]) -> bool:
    """The usual test, after SQuAD's normalisation: lower case, and no punctuation or articles."""

    def plain(text: str) -> str:
        return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", re.sub(r"[^\w\s]", "", text.lower())).split())

    return any(plain(text) in plain(answer) for text in gold)


def main() -> None:
    parser = measuring_parser(__doc__)
    parser.add_argument("--questions", type=int, help="only the first so many of each set")
    options = parser.parse_args()
    remember_judged_pairs()
    judge, lines = judge_for(Policy().judge), []
    for name in ("evouna-nq", "evouna-triviaqa"):
        rows = part(options.data / "grading" / f"{name}.jsonl", held=options.held)[: options.questions]
        answers = [(row, given["answer"], given["correct"]) for row in rows for given in row["answers"]]
        plain = [contains(answer, row["gold"]) == label for row, answer, label in answers]
        ours = [(grade(row["question"], answer, row["gold"], judge), label) for row, answer, label in answers]
        agrees = share([graded == label for graded, label in ours])
        passed = share([graded for graded, label in ours if not label])
        failed = share([not graded for graded, label in ours if label])
        lines.append([name, len(rows), len(answers), share(plain), agrees, passed, failed])
    print(table(["Set", "Questions", "Answers", "Containment", "Ours", "Wrong, passed", "Right, failed"], lines))


if __name__ == "__main__":
    main()
