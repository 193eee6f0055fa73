"""The peak memory of `guard score` and `guard review` on many records, as a ratio of that on a tenth of them."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from guard import Guard
from tests.reviewing import reviewing

THINGS = ["car", "boat", "red kite", "old wooden chair", "automobile", "bicycle with a basket"]


def record(number: int, chance: random.Random) -> dict[str, object]:
    """Every question is new, so that caches fill. One in ten needs the judge, at varied lengths."""
    if number % 10:
        answers = [str(number + chance.randrange(3)) for _ in range(11)]
    else:
        answers = chance.choices(chance.sample(THINGS, chance.choice((2, 2, 3))), k=11)
    question = f"What did buyer {number} get{' at the fair' * chance.randrange(6)}?"
    return {"question": question, "answer": answers[0], "samples": answers[1:]}


def score(path: Path, count: int) -> int:
    chance = random.Random(0)
    path.write_text("".join(json.dumps(record(number, chance)) + "\n" for number in range(count)))
    process = subprocess.Popen([sys.executable, "-m", "guard", "score", path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("guard score failed.")
    return usage.ru_maxrss


def review(path: Path, count: int) -> int:
    """It opens the file, deals 200 records and searches it through. They have verdicts, so no judge is loaded."""
    chance, verdict = random.Random(0), Guard().score("When?", "1887", ["1887"] * 3).model_dump(mode="json")
    with path.open("w") as file:
        for number in range(count):
            print(json.dumps(record(number, chance) | {"verdict": verdict}), file=file)
    with reviewing(path) as page:
        for _ in range(200):
            page.label_next(chance.choice(["right", "wrong"]))
        page.post("find", view="edited")
        status = Path(f"/proc/{page.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0])


def main() -> None:
    parts = {"score": (score, 10_000), "review": (review, 100_000)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        peak, count = parts[name]
        with tempfile.TemporaryDirectory() as folder:
            few, many = (peak(Path(folder, f"{own}.jsonl"), own) for own in (count // 10, count))
        print(f"guard {name} on {count:,} records peaks at {many / 2**10:,.0f} MiB: {many / few:.2f} times a tenth's.")


if __name__ == "__main__":
    main()
