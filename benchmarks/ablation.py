"""What each step, signal, pattern and word list is worth: the fitting half is scored again without it.

AUROC is the mean over the short-answer sets, with all samples. The counts are of live decisions, with early stopping:
sound answers that are touched, and faulty ones or vague requests that are not. Less is better for both.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from unittest.mock import patch

from sklearn.metrics import roc_auc_score

from benchmarks import fit, parts
from benchmarks.long_data import BIOGRAPHY_PROMPT, SAMPLES, biographies
from benchmarks.recordings import data_parser, own_rows, read, remember_judged_pairs, sample_sets, table, untouched
from guard import Guard
from guard.checks.samples.weights import shipped_blends
from guard.language.words import content_words, tokens
from guard.scoring.steps import STEPS

# A part that acts on more rows than this is plainly in use, and is not worth the judge's time to measure.
MOST_ROWS = 1_200


class Row(NamedTuple):
    group: str
    sound: bool
    arguments: tuple[Any, ...]


class Outcome(NamedTuple):
    confidence: float | None
    touched: bool
    steps: set[str]


class Spy:
    """A pattern that notes when it matches."""

    def __init__(self, pattern: re.Pattern[str], name: str, matched: set[str]) -> None:
        self._pattern, self._name, self._matched = pattern, name, matched

    def __getattr__(self, method: str) -> Any:
        def call(*arguments: Any) -> Any:
            test = getattr(self._pattern, method if method.endswith("match") else "search")
            if test(*arguments[method == "sub" :]):
                self._matched.add(self._name)
            return getattr(self._pattern, method)(*arguments)

        return call


def rows_of(data: Path) -> list[Row]:
    sets = sample_sets(data, held=False)
    rows = [Row(n, r["correct"], (r["question"], r["answer"], r["samples"])) for n, own in sets.items() for r in own]
    for row, labelled in biographies(data, held=False):
        sound = all(true for *_, true in labelled)
        rows.append(Row("other", sound, (BIOGRAPHY_PROMPT, row["answer"], row["samples"][:SAMPLES])))
    cases = data / "cases/app-turns.jsonl"  # Model-written, and not among the public sets.
    for row in (*own_rows("turns", held=False), *(read(cases) if cases.exists() else ())):
        sound = row.get("expect", "untouched") == "untouched"
        rows.append(Row("other", sound, (row["messages"], row["answer"], row["samples"])))
    requests = [(key == "clear", row[key]) for row in own_rows("vague", held=False) for key in ("vague", "clear")]
    requests += [(True, row["messages"]) for row in own_rows("clear_turns", held=False)]
    return rows + [Row("other", sound, (request, "Forty", ["Forty"] * 10)) for sound, request in requests]


def outcome(guard: Guard, row: Row) -> Outcome:
    whole, live = guard.score(*row.arguments), guard.score(*row.arguments, early_stop=True)
    return Outcome(whole.confidence, not untouched(live), {step.step for step in (*whole.trace, *live.trace)})


def survey(guard: Guard, rows: Sequence[Row]) -> tuple[list[Outcome], dict[str, list[int]]]:
    """Each row's outcome, and the rows that each part acts on."""
    outcomes, acts_on, matched = [], defaultdict(list), set()
    sets = {name: words for name, words in parts.word_lists().items() if isinstance(words, frozenset)}
    with ExitStack() as stack:
        for name in parts.word_lists().keys() - sets.keys():
            stack.enter_context(parts.replaced(name, Spy(parts.word_lists()[name], name, matched)))
        for number, row in enumerate(rows):
            parts.forget_readings()
            matched.clear()
            outcomes.append(found := outcome(guard, row))
            used = matched | found.steps | (set(parts.CLAIM_LIMITS) if len(str(row.arguments[1])) > 100 else set())
            words = {*tokens(text := str(row.arguments)), *content_words(text)}
            for name in used | {name for name, listed in sets.items() if listed & words}:
                acts_on[name].append(number)
    return outcomes, acts_on


def figures(rows: Sequence[Row], outcomes: Sequence[Outcome]) -> tuple[float, int, int]:
    ranked = defaultdict(list)
    for row, found in zip(rows, outcomes, strict=True):
        if row.group != "other" and found.confidence is not None:
            ranked[row.group].append((row.sound, found.confidence))
    wrong = [row.sound for row, found in zip(rows, outcomes, strict=True) if row.sound == found.touched]
    return fmean(roc_auc_score(*zip(*own, strict=True)) for own in ranked.values()), sum(wrong), wrong.count(False)


def hand_written(data: Path, only: str) -> None:
    guard, rows = Guard("balanced"), rows_of(data)
    outcomes, acts_on = survey(guard, rows)
    before = figures(rows, outcomes)
    print(f"{len(rows):,} rows. AUROC {before[0]:.4f}; {before[1]} sound ones touched; {before[2]} faulty untouched.\n")
    print(table(["Without", "Rows", "AUROC", "Sound, touched", "Faulty, untouched"], []))
    for name in (*list(STEPS)[1:], *parts.CLAIM_LIMITS, *parts.word_lists()):
        if re.search(only, name) and (len(acts_on[name]) <= MOST_ROWS or name not in parts.word_lists()):
            with parts.without(name):
                changed = {number: outcome(guard, rows[number]) for number in acts_on[name]}
            after = figures(rows, [changed.get(number, own) for number, own in enumerate(outcomes)])
            area, sound, faulty = (new - old for new, old in zip(after, before, strict=True))
            print(f"| {name} | {len(changed)} | {area:+.4f} | {sound:+} | {faulty:+} |", flush=True)


def signals(data: Path) -> None:
    """The weights are fitted again without each, since the signals are much alike."""
    sets = {name: fit.examples(rows) for name, rows in sample_sets(data, held=False).items()}

    def area(dropped: str) -> float:
        kept = {group: tuple(n for n in getattr(fit, group) if n != dropped) for group in ("RAISING", "LOWERING")}
        with patch.multiple(fit, **kept):
            short = fit.fit_blend(sets, shipped_blends().short.verbal)
            blends = (short, fit.fit_blend(sets, short.verbal, short))
        whole = ([example for example in found if example.count > 5] for found in sets.values())
        scored = ([(e.correct, blends[e.wordy].confidence(e.signals, e.count)) for e in found] for found in whole)
        return fmean(roc_auc_score(*zip(*own, strict=True)) for own in scored)

    before = area("")
    print(table(["Without", "AUROC"], [[name, f"{area(name) - before:+.4f}"] for name in fit.RAISING + fit.LOWERING]))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--signals", action="store_true", help="measure the fitted signals, and not the other parts")
    parser.add_argument("--only", default="", metavar="REGEX", help="measure the parts whose names match")
    arguments = parser.parse_args()
    remember_judged_pairs()
    if arguments.signals:
        signals(arguments.data)
    else:
        hand_written(arguments.data, arguments.only)


if __name__ == "__main__":
    main()
