"""An agent's steps: calls with an invented value, and model-written steps with faults of every kind."""

from pathlib import Path

from benchmarks.everyday import case_table
from benchmarks.recordings import Row, part, print_parts, share, table
from guard import Guard, Verdict

SAMPLES = 10


def scored(guard: Guard, row: Row) -> Verdict:
    """Every sample repeats the call, so that only the conversation can show what is wrong with it."""
    call = {"tool_calls": [row["call"]]}
    return guard.score(row["question"], call, [call] * SAMPLES, tools=row["tools"], model="openai/any")


def when2call(guard: Guard, data: Path, held: bool) -> str:
    found = [(scored(guard, row), row["invented"]) for row in part(data / "tools/when2call.jsonl", held=held)]
    sound = [verdict.action != "forward" for verdict, invented in found if not invented]
    stopped = [verdict.action != "forward" for verdict, invented in found if invented]
    named = [any(own.split("/")[1] == invented for own in verdict.invented) for verdict, invented in found if invented]
    rows = [
        ["With an invented value", len(stopped), share(stopped), share(named)],
        ["Sound", len(sound), share(sound), ""],
    ]
    return table(["Calls", "Count", "Stopped", "That value named"], rows)


def cases(guard: Guard, data: Path, held: bool) -> str:
    return case_table(guard, data, held, "agent_cases", "3-agent")


def main() -> None:
    print_parts(__doc__, when2call, cases)


if __name__ == "__main__":
    main()
