"""How often vague prompts are clarified, and how often clear ones are. All on prompts that were not fitted on."""

import time
from collections import Counter
from itertools import cycle
from pathlib import Path

from sklearn.metrics import roc_auc_score

from benchmarks.recordings import Row, measuring_parser, own_rows, part, remember_judged_pairs, share, table
from benchmarks.replay import replaying
from guard import Answer, Completion, Guard, Source
from guard.checks.vagueness.outcome import is_suspect, scatter_is_suspect
from guard.checks.vagueness.score import Vagueness, vagueness
from guard.checks.vagueness.subject import has_subject
from guard.core.meter import Meter
from guard.judges.metered import MeteredJudge
from guard.judges.nli import NliJudge
from guard.judges.protocol import Pair
from guard.judges.registry import judge_for
from guard.language.prompt import Messages, Prompt

# The served answer and every sample, as from a model that picks one reading and never asks back.
ANSWER = "Forty"


def reader(guard: Guard) -> MeteredJudge:
    return MeteredJudge(judge_for(guard.policy.judge), Meter(3600))


def score_of(guard: Guard, prompt: Messages) -> Vagueness:
    return vagueness(Prompt.of(prompt), reader(guard))


def clarified(guard: Guard, prompt: Messages) -> bool:
    return guard.score(prompt, ANSWER, [ANSWER]).action == "clarify"


def clarified_live(guard: Guard, prompt: Messages) -> bool:
    source = Source("scripted", {}, lambda params, deadline: Completion((Answer(text=ANSWER),)), model="scripted")
    with guard.begin(prompt, source) as assessment:
        return assessment.finish(Answer(text=ANSWER)).verdict.action == "clarify"


def with_personas(requests: list[str], held: bool) -> list[list[Row]]:
    personas = [row["text"] for row in own_rows("system_prompts", held=held) if not row["has_subject"]]
    pairs = zip(cycle(personas), requests)
    return [[{"role": "system", "content": persona}, {"role": "user", "content": text}] for persona, text in pairs]


def through_the_model(guard: Guard, prompts: list[str]) -> str:
    """It has no probe, so a prompt that the score passes is never clarified and need not be put to it."""
    verdicts = [guard.ask(prompt, max_tokens=80).verdict for prompt in prompts if clarified(guard, prompt)]
    outcomes = Counter(verdict.action if verdict.kind == "claim" else verdict.kind for verdict in verdicts)
    own = f"the model asked its own question in {outcomes['clarification']}, and declined in {outcomes['refusal']}"
    return f"{outcomes['clarify'] / len(prompts):.1%} ({own})"


def probed(guard: Guard, row: dict) -> bool:
    vague = score_of(guard, row["question"])
    verdict = guard.score(row["question"], row["answer"], row["samples"], early_stop=True)
    return is_suspect(vague, guard.policy) or scatter_is_suspect(vague, verdict)


def time_against_a_pair(guard: Guard, rows: list[dict]) -> float:
    judge, meter = NliJudge(guard.policy.judge.nli), Meter(3600)
    judge([Pair("", "Warm", "up")], meter)
    began = time.perf_counter()
    for row in rows:
        score_of(guard, row["question"])
    between = time.perf_counter()
    judge([Pair(row["question"], row["answer"], row["samples"][0]) for row in rows], meter)
    return (between - began) / (time.perf_counter() - between)


def main() -> None:
    parser = measuring_parser(__doc__)
    parser.add_argument("--embedded", action="store_true", help="also ask the embedded model, which takes minutes")
    arguments = parser.parse_args()
    data: Path = arguments.data
    remember_judged_pairs()
    guard, held = Guard("balanced"), arguments.held
    twins = own_rows("vague", held=True) if held else own_rows("vague", held=False)[::13]
    trivia = part(data / "samples/triviaqa-mistral-7b.jsonl", held=held)
    sets = {"Vague": [row["vague"] for row in twins], "Their clear twins": [row["clear"] for row in twins]}
    sets |= {f"{name}, under a system prompt": with_personas(requests, held) for name, requests in sets.items()}
    sets["Ordinary app turns"] = [row["messages"] for row in own_rows("clear_turns", held=held)[:: 1 if held else 8]]
    sets["TriviaQA"] = [row["question"] for row in trivia]
    with replaying() as model:
        probing = Guard({"extends": "balanced", "probe": model})
        rows = [
            [
                name,
                len(prompts),
                share([clarified(guard, prompt) for prompt in prompts]),
                share([is_suspect(score_of(guard, prompt), guard.policy) for prompt in prompts]),
                share([clarified_live(probing, prompt) for prompt in prompts]),
            ]
            for name, prompts in sets.items()
        ]
    print(
        table(["Prompts", "Count", "Clarified by the score alone", "Opens the probe", "Clarified with the probe"], rows)
    )
    print(f"With its samples' scatter, TriviaQA opens the probe in {share([probed(guard, row) for row in trivia])}.")
    told = [row for row in own_rows("system_prompts", held=held) if row["has_subject"]]
    turns = ([{"role": "system", "content": row["text"]}, {"role": "user", "content": "?"}] for row in told)
    found = share([has_subject(Prompt.of(own), reader(guard)) for own in turns])
    print(f"Of {len(told)} system prompts with a subject, it is found in {found}.")
    for name in ("clamber", "ambignq", "umwp"):
        public = part(data / f"ambiguity/{name}.jsonl", held=held)
        scores = [score_of(guard, row["question"]).score for row in public]
        print(
            f"AUROC on {len(public)} of {name}: {roc_auc_score([row['underspecified'] for row in public], scores):.3f}"
        )
    print(f"The score takes {time_against_a_pair(guard, trivia[:100]):.3f} of a judged pair's time.", flush=True)
    for name in list(sets)[:2] if arguments.embedded else ():
        print(f"{name}, through the embedded model: {through_the_model(guard, sets[name])}", flush=True)


if __name__ == "__main__":
    main()
