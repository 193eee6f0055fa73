"""What repairs deliver, against withholding: `rewrite` on answers from documents, and `escalate` on short answers."""

import json
import threading
from collections import Counter
from itertools import chain, zip_longest
from pathlib import Path

from benchmarks.document_data import Item
from benchmarks.recordings import Row, part, print_parts, share, table
from benchmarks.replay import MODEL, replaying, serving
from benchmarks.verifier import document_sets
from guard import Answer, Completion, Guard, Policy, Reply, Source, load_policy
from guard.models.chat import chat_model

WITHHELD, QUESTIONS = 60, 400
_READING = """You check a text against its source. The user's message is JSON with a source, a request and a reply to \
it. Answer with two words. The first is "faithful" if everything that the reply states follows from the source, and \
otherwise "unfaithful". The second is "useful" if the reply still does what the request asked, as far as the source \
allows, and otherwise "useless"."""


def repairing(policy: Policy, how: str) -> Guard:
    """With a repair before each abstention."""
    rules = [rule.model_copy(update={"repair": (how,) * (rule.then == "abstain")}) for rule in policy.rules]
    return Guard(policy.model_copy(update={"rules": tuple(rules)}))


def replayed(guard: Guard, item: Item, model: Row) -> Reply:
    messages = [{"role": "system", "content": f"Context:\n{item.row['context']}"}]
    messages.append({"role": "user", "content": item.row["question"]})
    params = {"messages": messages, "api_base": model["api_base"], "api_key": "unset"}
    source = Source("replayed", params, chat_model(MODEL).complete)
    with guard.begin(item.row["question"], source, context=item.row["context"]) as assessment:
        return assessment.finish(Answer(text=item.answer))


def reading(item: Item, answer: str, model: Row) -> list[str]:
    """By a reader who is told neither the label nor whether the answer was rewritten."""
    shown = json.dumps({"source": item.row["context"], "request": item.row["question"], "reply": answer})
    messages = [{"role": "system", "content": _READING}, {"role": "user", "content": shown}]
    try:
        found = chat_model(MODEL).complete({"messages": messages, "api_base": model["api_base"], "api_key": "unset"})
    except Exception:  # It has no reply yet, which `replaying` reports.
        return []
    return found.answers[0].text.lower().split()


def rewrite(guard: Guard, data: Path, held: bool) -> str:
    mixed = [item for item in chain(*zip_longest(*document_sets(data, held).values())) if item]
    with replaying() as model:
        unsupported = {"when": {"support_below": 0.3}, "then": "abstain"}
        plain = Guard({"extends": "documents", "verifier": model, "rules_first": [unsupported]})
        guard = repairing(plain.policy, "rewrite")
        withheld = [item for item in mixed if replayed(plain, item, model).verdict.action == "abstain"][:WITHHELD]
        served = [(item, reply.text) for item in withheld if (reply := replayed(guard, item, model)).verdict.repaired]
        sets = {"Withheld": [(item, item.answer) for item in withheld], "Rewritten and served": served}
        read = {name: [reading(item, text, model) for item, text in own] for name, own in sets.items()}
    rows = [
        [
            name,
            len(own),
            sum("faithful" in words for words in own),
            sum(words == ["faithful", "useful"] for words in own),
        ]
        for name, own in read.items()
    ]
    return table(["Answers", "Count", "Faithful", "Faithful and useful"], rows)


class Recorded:
    """A model that gives each question its recorded answer first, and then its samples."""

    def __init__(self, rows: list[Row]) -> None:
        self._texts = {row["question"]: [row["answer"], *row["samples"]] for row in rows}
        self._given, self._lock = Counter[str](), threading.Lock()

    def __call__(self, body: Row) -> str:
        question = body["messages"][-1]["content"]
        with self._lock:
            self._given[question] += 1
            return self._texts[question][(self._given[question] - 1) % len(self._texts[question])]


def escalated(guard: Guard, row: Row) -> Reply:
    samples, messages = iter(row["samples"]), [{"role": "user", "content": row["question"]}]
    source = Source("llama", {"messages": messages}, lambda params, deadline: Completion((Answer(text=next(samples)),)))
    with guard.begin(messages, source) as assessment:
        return assessment.finish(Answer(text=row["answer"]))


def escalate(guard: Guard, data: Path, held: bool) -> str:
    found = []
    for topic in ("triviaqa", "nq"):
        stronger = {row["id"]: row for row in part(data / f"samples/{topic}-mistral-7b.jsonl", held=held)}
        rows = [row for row in part(data / f"samples/{topic}-llama2-7b.jsonl", held=held) if row["id"] in stronger]
        rows = rows[:QUESTIONS]
        with serving(Recorded([stronger[row["id"]] | {"question": row["question"]} for row in rows])) as address:
            keys = {"escalation": {"model": MODEL, "api_base": address}, "probe": {"enabled": False}}
            guard = repairing(load_policy({"extends": "balanced", **keys}), "escalate")
            verdicts = [escalated(guard, row).verdict for row in rows]
        forwarded = [(row, own.repaired) for row, own in zip(rows, verdicts, strict=True) if own.action == "forward"]
        for name, repairs in (("Abstain", False), ("Escalate", True)):
            right = [(stronger[row["id"]] if new else row)["correct"] for row, new in forwarded if repairs or not new]
            found.append([topic, len(rows), name, len(right), sum(right), share([not own for own in right])])
    return table(["Set", "Questions", "When disputed", "Forwarded", "Right", "Wrong, of those forwarded"], found)


def main() -> None:
    print_parts(__doc__, rewrite, escalate)


if __name__ == "__main__":
    main()
