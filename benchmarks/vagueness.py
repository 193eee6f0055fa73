"""How often vague prompts are clarified, and how often clear ones are. All on prompts that were not fitted on."""

import time
from collections import Counter
from pathlib import Path

from sklearn.metrics import roc_auc_score

from benchmarks.recordings import data_parser, own_rows, part, remember_judged_pairs, share, table
from guard import Guard
from guard.checks.vagueness.outcome import is_suspect, scatter_is_suspect
from guard.checks.vagueness.score import vagueness
from guard.core.meter import Meter
from guard.judges.nli import NliJudge
from guard.judges.protocol import Pair
from guard.language.prompt import Prompt


def clarified(guard: Guard, prompt: object) -> bool:
    return guard.score(prompt, "Forty", ["Forty"]).action == "clarify"


def through_the_model(guard: Guard, prompts: list[str]) -> str:
    """It has no probe, so a prompt that the score passes is never clarified and need not be put to it."""
    verdicts = [guard.ask(prompt, max_tokens=80).verdict for prompt in prompts if clarified(guard, prompt)]
    outcomes = Counter(verdict.action if verdict.kind == "claim" else verdict.kind for verdict in verdicts)
    own = f"the model asked its own question in {outcomes['clarification']}, and declined in {outcomes['refusal']}"
    return f"{outcomes['clarify'] / len(prompts):.1%} ({own})"


def probed(guard: Guard, row: dict) -> bool:
    vague = vagueness(Prompt.of(row["question"]))
    verdict = guard.score(row["question"], row["answer"], row["samples"], early_stop=True)
    return is_suspect(vague, guard.policy) or scatter_is_suspect(vague, verdict)


def time_against_a_pair(guard: Guard, rows: list[dict]) -> float:
    judge, meter = NliJudge(guard.policy.judge.nli), Meter(3600)
    judge([Pair("", "Warm", "up")], meter)
    began = time.perf_counter()
    for row in rows:
        vagueness(Prompt.of(row["question"]))
    between = time.perf_counter()
    judge([Pair(row["question"], row["answer"], row["samples"][0]) for row in rows], meter)
    return (between - began) / (time.perf_counter() - between)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--embedded", action="store_true", help="also ask the embedded model, which takes minutes")
    arguments = parser.parse_args()
    data: Path = arguments.data
    remember_judged_pairs()
    guard, twins = Guard("balanced"), own_rows("vague", held=True)
    trivia = part(data / "samples/triviaqa-mistral-7b.jsonl", held=True)
    sets = {
        "Vague": [row["vague"] for row in twins],
        "Their clear twins": [row["clear"] for row in twins],
        "Ordinary app turns": [row["messages"] for row in own_rows("clear_turns", held=True)],
        "TriviaQA": [row["question"] for row in trivia],
    }
    rows = [
        [
            name,
            len(prompts),
            share([clarified(guard, prompt) for prompt in prompts]),
            share([is_suspect(vagueness(Prompt.of(prompt)), guard.policy) for prompt in prompts]),
        ]
        for name, prompts in sets.items()
    ]
    print(table(["Prompts", "Count", "Clarified by the score", "Score opens the probe"], rows))
    print(f"With its samples' scatter, TriviaQA opens the probe in {share([probed(guard, row) for row in trivia])}.")
    for name in ("ambignq", "umwp"):
        held = part(data / f"ambiguity/{name}.jsonl", held=True)
        scores = [vagueness(Prompt.of(row["question"])).score for row in held]
        print(f"AUROC on {len(held)} of {name}: {roc_auc_score([row['underspecified'] for row in held], scores):.3f}")
    print(f"The score takes {time_against_a_pair(guard, trivia[:100]):.3f} of a judged pair's time.", flush=True)
    for name in list(sets)[:2] if arguments.embedded else ():
        print(f"{name}, through the embedded model: {through_the_model(guard, sets[name])}", flush=True)


if __name__ == "__main__":
    main()
