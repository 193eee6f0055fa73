"""How well confidence tells the embedded vision model's right answers from its wrong ones, on generated images."""

import argparse
import json
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.recordings import read, remember_judged_pairs, share, table
from benchmarks.scenes import COLOURS, Scene, scenes
from guard import Guard, Verdict
from guard.core.images import blanked, image_part
from guard.engine.recorded import written
from guard.language.words import tokens
from guard.models.chat import chat_model
from guard.models.local import VISION_MODEL
from guard.offline.evaluation.metrics import auroc


def recorded(scene: Scene, blurred: bool, seed: int) -> dict[str, Any]:
    content = [image_part(scene.url(blurred)), {"type": "text", "text": scene.question}]
    messages = [{"role": "user", "content": content}]

    def answers(asked: list[Any], **params: Any) -> list[Any]:
        return list(map(written, chat_model(VISION_MODEL).complete({"messages": asked, **params}).answers))

    (answer,) = answers(messages)
    return {
        "sort": scene.sort,
        "blurred": blurred,
        "messages": messages,
        "answer": answer,
        "samples": answers(messages, n=10, temperature=1, seed=seed),
        "blank_answers": answers(blanked(messages), n=3, temperature=1, seed=seed),
        "gold": [scene.answer],
        "correct": is_right(answer["text"], scene),
    }


def is_right(answer: str, scene: Scene) -> bool:
    """It gives the known answer, and no other number or colour."""
    words = {"0" if word == "no" else word for word in tokens(answer)}
    rivals = {"count": {word for word in words if word.isdigit()}, "colour": set(COLOURS), "word": set()}[scene.sort]
    return scene.answer in words and not (words & rivals) - {scene.answer}


def records(count: int, seed: int) -> list[dict[str, Any]]:
    """Kept in .cache, so that a run can be resumed, or scored again without the model."""
    file = Path(f".cache/images-{seed}.jsonl")
    file.parent.mkdir(exist_ok=True)
    wanted = [(scene, blurred) for scene in scenes(count, seed) for blurred in (False, True)]
    done = len(list(read(file))) if file.exists() else 0
    for number, (scene, blurred) in list(enumerate(wanted))[done:]:
        record = recorded(scene, blurred, number)
        with file.open("a") as out:
            print(json.dumps(record), file=out)
    return list(read(file))[: len(wanted)]


def measure(name: str, scored: list[tuple[dict[str, Any], Verdict, Verdict]]) -> list[Any]:
    """Each record has its verdict from all ten samples, and as a live call would give it."""
    claims = [(row["correct"], full, live) for row, full, live in scored if full.semantic_entropy is not None]
    correct = [right for right, _, _ in claims]
    scores = [
        [full.confidence for _, full, _ in claims],
        [live.confidence for _, _, live in claims],
        [-full.signals["perplexity"] for _, full, _ in claims],
        [-full.semantic_entropy for _, full, _ in claims],
        [full.signals.get("grounding") or 0 for _, full, _ in claims],
    ]
    areas = [auroc(values, correct) for values in scores]
    return [
        name,
        f"{len(scored)} ({len(claims)})",
        share(correct),
        fmean(full.semantic_entropy for _, full, _ in claims),
        *(f"{area.value:.3f} ± {area.value - area.low:.2f}" if area else "n/a" for area in areas),
        *(share([live.action != "forward" for right, _, live in claims if right == side]) for side in (False, True)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1, help="0 was used while building")
    arguments = parser.parse_args()
    remember_judged_pairs()
    rows, guard = records(arguments.scenes, arguments.seed), Guard({"extends": "balanced", "signals": ["grounding"]})

    def verdict(row: dict[str, Any], live: bool) -> Verdict:
        answers = row["answer"], row["samples"]
        return guard.score(row["messages"], *answers, blank_answers=row["blank_answers"], early_stop=live)

    scored = [(row, verdict(row, False), verdict(row, True)) for row in rows]
    groups = {"All": scored, "Clear": scored[::2], "Blurred": scored[1::2]}
    groups |= {
        f"{sort.title()}s": [own for own in scored if own[0]["sort"] == sort] for sort in ("count", "colour", "word")
    }
    header = ["Images", "Answers (ranked)", "Right", "Mean entropy", "Confidence", "With early stop", "Perplexity"]
    header += ["Entropy", "Grounding", "Wrong, withheld", "Right, withheld"]
    print(table(header, [measure(name, group) for name, group in groups.items()]))


if __name__ == "__main__":
    main()
