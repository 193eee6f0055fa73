"""What other languages cost in memory and time, over English, in one process."""

import logging
import resource
import time
from pathlib import Path

from benchmarks.recordings import data_parser, table
from benchmarks.translations import turns_in
from guard import Guard

TURNS = 10


def measured(tag: str, data: Path) -> tuple[float, float]:
    """The peak of memory in GiB once its models are loaded and used, and the processor's seconds for the turns."""
    guard = Guard({"extends": "balanced", "languages": [tag]})
    guard.warm_up()
    began = time.process_time()
    for case in turns_in(tag, data)[2 : 2 + 4 * TURNS : 4]:
        guard.score(case["messages"], case["answer"], case["samples"], tools=case.get("tools"))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20, time.process_time() - began


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    logging.getLogger("guard").setLevel(logging.ERROR)
    (memory, seconds), (both, spanish) = (measured(tag, data) for tag in ("en", "es"))
    rows = [["English", memory, 1.0], ["Spanish too", both, spanish / seconds]]
    print(table(["Loaded for", "Peak GiB", "Time, over English"], rows))


if __name__ == "__main__":
    main()
