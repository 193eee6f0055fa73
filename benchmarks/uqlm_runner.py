"""Runs in UQLM's own environment: rows in on standard input, one line of its scores out for each.

With --timed only its semantic entropy is run, as shipped, and the seconds are given in place of scores.
"""

import json
import sys
import time

import torch
from uqlm import SemanticEntropy
from uqlm.black_box import ConsistencyScorer, CosineScorer, MatchScorer
from uqlm.longform.luq.unit_response import UnitResponseScorer
from uqlm.nli.nli import NLI

JUDGE = "cross-encoder/nli-deberta-v3-base"


def read_only_needed_positions(model: torch.nn.Module) -> None:
    """A pair of L tokens looks up only the middle 2L of DeBERTa's 512 relative positions. No result changes."""
    encoder = model.deberta.encoder
    embeddings = encoder.get_rel_embedding().detach()
    middle = len(embeddings) // 2

    def narrow(_module: object, _args: object, inputs: dict) -> None:
        reach = min(middle, inputs["input_ids"].shape[1])
        encoder.get_rel_embedding = lambda: embeddings[middle - reach : middle + reach]
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = reach

    model.register_forward_pre_hook(narrow, with_kwargs=True)


def judge(hastened: bool) -> NLI:
    """Where only its scores matter, the peer is hastened."""
    nli = NLI(nli_model_name=JUDGE, device="cpu")
    index = {name: number for number, name in nli.model.config.id2label.items()}
    order = [index[name] for name in nli.label_mapping]
    predict = nli.predict_batch
    nli.predict_batch = lambda pairs: predict(pairs)[:, order]
    if hastened:
        if torch.cpu.get_capabilities().get("avx512_bf16"):
            nli.model.to(torch.bfloat16)
        read_only_needed_positions(nli.model)
    return nli


def negentropy(nli: NLI, row: dict, with_question: bool) -> float:
    scored = SemanticEntropy(nli=nli, use_best=False).score(
        [row["question"]] if with_question else None, [row["answer"]], [row["samples"]], show_progress_bars=False
    )
    return -scored.data["discrete_entropy_values"][0]


def time_paragraphs() -> None:
    """Its long-text scorer, on sentences that it is given, so that no chat model has to split them."""
    scorer = UnitResponseScorer(JUDGE, device="cpu")
    for row in map(json.loads, sys.stdin):
        began = time.perf_counter()
        scorer.evaluate([row["sentences"]], [row["samples"]])
        print(json.dumps({"seconds": time.perf_counter() - began}), flush=True)


def main() -> None:
    time.sleep = lambda seconds: None  # UQLM pauses for its progress bars.
    if "--paragraphs" in sys.argv:
        time_paragraphs()
        return
    timed = "--timed" in sys.argv
    nli, cosine = judge(hastened=not timed), None if timed else CosineScorer()
    for row in map(json.loads, sys.stdin):
        nli.probabilities.clear()
        if timed:
            began = time.perf_counter()
            negentropy(nli, row, with_question=True)
            scores = {"seconds": time.perf_counter() - began}
        else:
            answers = [row["answer"]], [row["samples"]]
            consistency = ConsistencyScorer(nli=nli).evaluate(*answers)
            scores = {
                "noncontradiction": consistency["noncontradiction"][0],
                "entailment": consistency["entailment"][0],
                "exact_match": MatchScorer().evaluate(*answers)[0],
                "cosine_sim": cosine.evaluate(*answers)[0],
                "semantic_negentropy": negentropy(nli, row, with_question=False),
            }
        print(json.dumps({name: float(value) for name, value in scores.items()}), flush=True)


if __name__ == "__main__":
    main()
