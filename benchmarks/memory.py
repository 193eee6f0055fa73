"""The peak memory of `guard score` on 10,000 records, as a ratio of that on 1,000."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

THINGS = ["car", "boat", "red kite", "old wooden chair", "automobile", "bicycle with a basket"]


def record(number: int, chance: random.Random) -> dict[str, object]:
    """Every question is new, so that caches fill. One in ten needs the judge, at varied lengths."""
    if number % 10:
        answers = [str(number + chance.randrange(3)) for _ in range(11)]
    else:
        answers = chance.choices(chance.sample(THINGS, chance.choice((2, 2, 3))), k=11)
    question = f"What did buyer {number} get{' at the fair' * chance.randrange(6)}?"
    return {"question": question, "answer": answers[0], "samples": answers[1:]}


def peak(count: int) -> int:
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "records.jsonl")
        path.write_text("".join(json.dumps(record(number, chance)) + "\n" for number in range(count)))
        process = subprocess.Popen([sys.executable, "-m", "guard", "score", path], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("guard score failed.")
    return usage.ru_maxrss


if __name__ == "__main__":
    few, many = peak(1_000), peak(10_000)
    print(f"The peak on 10,000 records is {many / 2**20:.2f} GiB, or {many / few:.3f} times that on 1,000.")
