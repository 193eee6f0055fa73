"""The presets side by side on the model-written cases: what each catches, and its calls, tokens and wait."""

from itertools import cycle
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.recordings import Row, own_rows, print_parts, share, table, untouched
from benchmarks.replay import Replies, answering, text_of
from guard import Answer, Completion, Deadline, Guard, Source, Verdict
from guard.engine.sampler import ThreadSampler
from guard.models.prices import CHARS_A_TOKEN

PRESETS = ("single-call", "documents", "balanced", "strict", "thorough")
SETS = {"everyday": "everyday", "document_cases": "from documents"}


def live(guard: Guard, case: Row, replies: Replies) -> tuple[Verdict, int]:
    """With the times that it waited for the provider after the served answer."""
    samples, waits, collect = cycle(case["samples"]), [], ThreadSampler.collect

    def send(params: Row, deadline: Deadline) -> Completion:
        said = next(samples) if params["messages"] == case["messages"] else replies(params)
        answer = Answer.model_validate(said or "")
        sizes = (round(len(text) / CHARS_A_TOKEN) for text in (text_of(params["messages"]), answer.shown))
        return Completion((answer,), None, *sizes)

    def counting(sampler: ThreadSampler, asked: object) -> object:
        before = sum(pool._asked for pool in sampler._pools)
        drawn = collect(sampler, asked)
        waits.append(sum(pool._asked for pool in sampler._pools) > before)
        return drawn

    params = {"messages": case["messages"]} | ({"tools": case["tools"]} if case.get("tools") else {})
    source = Source("cases", params, send, model="openai/any", connection={"api_base": "http://127.0.0.1"})
    with patch.object(ThreadSampler, "collect", counting), guard.begin(case["messages"], source) as assessment:
        return assessment.finish(Answer.model_validate(case["answer"])).verdict, sum(waits)


def presets(guard: Guard, data: Path, held: bool) -> str:
    cases, rows = {name: own_rows(name, held=held) for name in SETS}, []
    with answering() as replies:
        for preset in PRESETS:
            guard = Guard(preset)
            found = [(name, case, *live(guard, case, replies)) for name, own in cases.items() for case in own]
            acted = [(name, case["expect"], bool(own.repaired) or not untouched(own)) for name, case, own, _ in found]
            caught = [
                share([did for own, expect, did in acted if own == name and expect != "untouched"]) for name in SETS
            ]
            altered = share([did for _, expect, did in acted if expect == "untouched"])
            costs = [verdict.cost for *_, verdict, _ in found]
            calls, tokens = fmean(c.calls for c in costs), fmean(c.prompt_tokens + c.completion_tokens for c in costs)
            rows.append(
                [preset, *caught, altered, f"{calls:.1f}", round(tokens), f"{fmean(own[-1] for own in found):.1f}"]
            )
    caught = [f"Faults caught, {name}" for name in SETS.values()]
    return table(["Preset", *caught, "Sound answers altered", "Calls", "Tokens", "Waits"], rows)


if __name__ == "__main__":
    print_parts(__doc__, presets)
