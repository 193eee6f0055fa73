"""What a profile gives: a learned lookup, calibrated confidence, and a guarantee. Even ids fit, odd ids measure."""

import json
import random
import tempfile
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.recordings import Row, data_parser, part, remember_judged_pairs, sample_sets, share, table
from guard import Guard
from guard.cli.calibrate import calibrate
from guard.language.markers import Lookup, shipped_lookup
from guard.offline.calibration.guarantee import Labelled, certify
from guard.offline.calibration.vocal.learning import SMOOTHING, learn
from guard.offline.calibration.vocal.mining import Said
from guard.offline.evaluation.metrics import auroc, ece

LARGE = 1_000
DRAWS = 5


def said(rows: list[Row]) -> list[Said]:
    return [Said(row["question"], row["answer"], row["correct"]) for row in rows if row["correct"] is not None]


def measured(lookup: Lookup, held: list[Said]) -> tuple[float, float]:
    values = [lookup.value(marker.phrase for marker in lookup.find(answer.text, answer.question)) for answer in held]
    correct = [answer.correct for answer in held]
    return auroc(values, correct).value, ece(values, correct)


def lookups(path: Path) -> str:
    """With fewer than all labels, the mean over several draws of them."""
    fitting, held = said(part(path, held=False)), said(part(path, held=True))
    rows = [["As people read it", *measured(shipped_lookup(), held), "", ""]]
    for size in (100, 300, len(fitting)):
        draws = (
            [random.Random(seed).sample(fitting, size) for seed in range(DRAWS)] if size < len(fitting) else [fitting]
        )
        row = [f"{size} labels"]
        for smoothing in (SMOOTHING, (0.0,)):
            learned = (learn(labels, shipped_lookup(), smoothing).lookup for labels in draws)
            row += map(fmean, zip(*(measured(Lookup(own.values, own.no_marker), held) for own in learned), strict=True))
        rows.append(row)
    return table([f"Lookup, on {len(held)} answers", "AUROC", "ECE", "AUROC, unsmoothed", "ECE, unsmoothed"], rows)


def guard_fitted_on(rows: list[Row], max_error: float | None = None) -> Guard:
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        records, profile = Path(folder, "records.jsonl"), Path(folder, "profile.json")
        records.write_text("".join(json.dumps(row) + "\n" for row in rows))
        calibrate(str(records), profile, max_error)
        return Guard("balanced", profile=profile)


def claims(guard: Guard, rows: list[Row]) -> list:
    verdicts = ((guard.score(row["question"], row["answer"], row["samples"]), row["correct"]) for row in rows)
    return [(verdict, correct) for verdict, correct in verdicts if verdict.confidence is not None]


def calibration(name: str, fitting: list[Row], held: list[Row]) -> list:
    row = [name, len(held)]
    for guard in (Guard("balanced"), guard_fitted_on(fitting)):
        confidences, correct = zip(
            *((verdict.confidence, right) for verdict, right in claims(guard, held)), strict=True
        )
        row += [ece(confidences, correct), auroc(confidences, correct).value]
    return row


def guarantee(name: str, fitting: list[Row], held: list[Row], max_error: float) -> list:
    found = claims(guard_fitted_on(fitting, max_error), held)
    wrong = [not correct for verdict, correct in found if verdict.action == "forward"]
    calibration_error = ece([verdict.confidence for verdict, _ in found], [correct for _, correct in found])
    unguarded = share([not correct for _, correct in found])
    return [name, len(fitting), max_error, unguarded, f"{len(wrong) / len(found):.1%}", share(wrong), calibration_error]


def simulation(skew: float, runs: int = 200, labels: int = 800, max_error: float = 0.2) -> list:
    """Scores are uniform, and an answer is right with the chance score ** skew, so the true error is known."""
    chance = np.random.default_rng(0)

    def drawn(count: int) -> Labelled:
        scores = chance.uniform(size=count)
        return Labelled(chance.uniform(size=count) < scores**skew, lambda threshold: scores)

    found = filter(
        None, (certify(drawn(round(0.35 * labels)), drawn(round(0.65 * labels)), max_error) for _ in range(runs))
    )
    errors = [1 - (1 - own.threshold ** (skew + 1)) / (skew + 1) / (1 - own.threshold) for own in found]
    return [skew, runs, len(errors), f"{sum(error > max_error for error in errors) / runs:.1%}"]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", choices=["lookup", "calibration", "guarantee", "simulation"])
    arguments = parser.parse_args()
    remember_judged_pairs()
    fitting, held = (sample_sets(arguments.data, held=side) for side in (False, True))
    if arguments.only in {None, "lookup"}:
        print(lookups(arguments.data / "hedges/simpleqa-gpt5-mini.jsonl"), end="\n\n", flush=True)
    if arguments.only in {None, "simulation"}:
        print(
            table(["Skew", "Runs", "Certified", "Promise broken"], list(map(simulation, (0.5, 1.0, 1.5)))), end="\n\n"
        )
    if arguments.only in {None, "guarantee"}:
        rows = [
            guarantee(name, fitting[name], held[name], 0.2) for name in ("triviaqa-mistral-7b", "triviaqa-llama2-7b")
        ]
        header = ["Set", "Labels", "--max-error", "Wrong, unguarded", "Forwarded", "Wrong, of those", "ECE"]
        print(table(header, rows), end="\n\n", flush=True)
    if arguments.only in {None, "calibration"}:
        rows = [calibration(name, own, held[name]) for name, own in fitting.items() if len(own + held[name]) > LARGE]
        print(table(["Set", "Rows", "ECE, no profile", "AUROC", "ECE, profile", "AUROC"], rows))


if __name__ == "__main__":
    main()
