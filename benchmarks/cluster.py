"""Two Ray nodes beside one process: verdicts, what a kill loses, an app's memory, and judged pairs a second."""

import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.recordings import data_parser
from benchmarks.two_nodes import actors, command, distance, kill_one, pool, two_nodes, verdicts, wait_until, written
from guard import Judge
from guard.core.meter import SCORING_DEADLINE_S, Meter
from guard.judges.protocol import Pair
from guard.judges.registry import judge_for
from guard.policy.schema import JudgeSettings

SOURCES = ("triviaqa-llama2-7b", "nq-mistral-7b", "nq-gpt3.5-sentences")
CALLERS, PAIRS_A_CALL, CALLS = 16, 4, 160
# The peak that `getrusage` gives for a child starts at this process's size, so the app reads its own.
APP = """
import json, os, re, sys
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
from pathlib import Path
import guard
if sys.argv[3] == "clients":
    import guard_openai, litellm
    client = guard_openai.OpenAI(api_key="unused", policy=sys.argv[1])
scorer = guard.Guard(sys.argv[1])
scorer.warm_up()
for path in Path(sys.argv[2]).iterdir():
    for record in map(json.loads, path.read_bytes().splitlines()):
        assert scorer.score(record["question"], record["answer"], record["samples"]).error is None
peak = int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
print(f"{peak * 1024 / 1e6:.0f} MB at its peak, {'with' if 'torch' in sys.modules else 'without'} torch")
"""


def compared(title: str, out: Path, expected: list[dict[str, Any]]) -> None:
    found = verdicts(out)
    places, wanted = ({(row["file"], row["line"]): row for row in rows} for rows in (found, expected))
    shared = [(places[place], wanted[place]) for place in places.keys() & wanted.keys()]
    gaps = [distance(*both) for both in shared]
    print(
        f"{title}: {len(found)} verdicts, {len(wanted.keys() - places.keys())} lost, "
        f"{len(found) - len(places)} doubled, {sum(a['action'] != b['action'] for a, b in shared)} other actions, "
        f"{gaps.count(float('inf'))} that differ in more than a figure, "
        f"figures within {max((gap for gap in gaps if gap != float('inf')), default=0):.1g}.",
        flush=True,
    )


def pairs_a_second(judge: Judge, records: list[dict[str, Any]]) -> float:
    """Each pair is new, so no cache answers."""
    found = (Pair(f"Quiz: {one['question']}", one["answer"], other) for one in records for other in one["samples"])
    pairs = list(islice(dict.fromkeys(found), CALLS * PAIRS_A_CALL))
    calls = [pairs[start : start + PAIRS_A_CALL] for start in range(0, len(pairs), PAIRS_A_CALL)]
    judge([Pair("", "It is loaded.", "It is ready.")], Meter(SCORING_DEADLINE_S))
    began = time.perf_counter()
    with ThreadPoolExecutor(CALLERS) as callers:
        list(callers.map(lambda call: judge(call, Meter(SCORING_DEADLINE_S)), calls))
    return len(pairs) / (time.perf_counter() - began)


def finish(process: subprocess.Popen[str]) -> None:
    if process.wait():
        raise SystemExit("guard score failed.")


def on_ray_data(cluster: Any, logs: Path, expected: list[dict[str, Any]]) -> None:
    out = logs.with_name("ray.jsonl")
    with command("score", logs, "--out", out, "--ray", cluster.address) as process:
        wait_until(lambda: written(out) and len(actors(cluster, "_Worker")) == 2, process)
        nodes, done = {actor["Address"]["NodeID"] for actor in actors(cluster, "_Worker")}, written(out)
        kill_one(cluster, "_Worker")
        finish(process)
    compared(f"Ray Data on {len(nodes)} nodes, a worker killed after {done}", out, expected)

    out = logs.with_name("resumed.jsonl")
    with command("score", logs, "--out", out, "--ray", cluster.address) as process:
        wait_until(lambda: written(out), process)
        process.kill()
    done = written(out)
    with command("score", logs, "--out", out, "--ray", cluster.address) as process:
        finish(process)
    compared(f"Ray Data, the command killed after {done} and run again", out, expected)


def through_a_pool(cluster: Any, logs: Path, expected: list[dict[str, Any]], records: list[dict[str, Any]]) -> None:
    out, policy = logs.with_name("pool.jsonl"), logs.with_name("policy.yaml")
    with pool(cluster.address, "--replicas", 2) as url:
        rate = pairs_a_second(judge_for(JudgeSettings(url=url)), records)
        print(f"A pool of two replicas with a core each judges {rate:.0f} pairs a second.", flush=True)
        policy.write_text(json.dumps({"extends": "balanced", "judge": {"url": url}}))
        with command("score", logs, "--out", out, "--policy", policy) as process:
            wait_until(lambda: written(out) >= len(expected) // 5, process)
            nodes, done = {actor["Address"]["NodeID"] for actor in actors(cluster, "Replica")}, written(out)
            kill_one(cluster, "Replica")
            finish(process)
        compared(f"A pool on {len(nodes)} nodes, a replica killed after {done}", out, expected)
        for kind, title in (
            ("guard", "An app with judge.url"),
            ("clients", "The same with the OpenAI client and LiteLLM"),
        ):
            report = subprocess.check_output([sys.executable, "-c", APP, policy, logs, kind], text=True)
            print(f"{title}: {report.strip()}.", flush=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--records", type=int, default=40, help="From each of three sets.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        logs, alone, records = Path(folder, "logs"), Path(folder, "alone.jsonl"), []
        logs.mkdir()
        for name in SOURCES:
            lines = (arguments.data / "samples" / f"{name}.jsonl").read_bytes().splitlines(keepends=True)
            (logs / f"{name}.jsonl").write_bytes(b"".join(lines[: arguments.records]))
            records += map(json.loads, lines)
        with command("score", logs, "--out", alone) as process:
            finish(process)
        rate = pairs_a_second(judge_for(JudgeSettings()), records)
        threads = sys.modules["torch"].get_num_threads()
        print(f"One process with {threads} of torch's threads judges {rate:.0f} pairs a second.", flush=True)
        with two_nodes() as cluster:
            on_ray_data(cluster, logs, verdicts(alone))
            through_a_pool(cluster, logs, verdicts(alone), records)


if __name__ == "__main__":
    main()
