"""Train a low-rank adapter over a default NLI model. Each takes up to an hour or two on two cores."""

import random
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import torch
import transformers
from safetensors.torch import save_file

from benchmarks.judge_examples import Example, answer_pairs, first_pass, in_many_languages, second_pass, shorter_pass
from benchmarks.recordings import data_parser
from guard import Policy
from guard.judges.adapter import ADAPTERS, BASE
from guard.judges.deberta import QuickDeberta
from guard.models.loading import placement

RANK, SCALE = 24, 2.0
BATCH, RATE, WARM_UP = 16, 7e-4, 40
MOST_TOKENS = 288
# The labels of the public sets miss some faults and overstate others.
SMOOTHING = 0.02
# Each adapter's key, the top layers that it changes, and its passes. Who does what is settled lower down in a model.
JOBS = {
    "documents": (("nli", "adapted"), 4, (first_pass, second_pass)),
    "multilingual-documents": (("multilingual", "adapted"), 4, (shorter_pass, in_many_languages)),
    "multilingual-answers": (("multilingual", "answers"), 6, (answer_pairs,)),
}


class LowRank(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(RANK, frozen.in_features) / (3 * frozen.in_features) ** 0.5)
        self.up = torch.nn.Parameter(torch.zeros(frozen.out_features, RANK))
        self.shift = torch.nn.Parameter(torch.zeros(frozen.out_features))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.frozen(states) + torch.nn.functional.linear(SCALE * (states @ self.down.T), self.up, self.shift)


def with_adapters(model: torch.nn.Module, layers: int) -> dict[str, LowRank]:
    count = model.config.num_hidden_layers
    trained = (*(f"deberta.encoder.layer.{number}." for number in range(count - layers, count)), "pooler", "classifier")
    linear = [name for name, own in model.named_modules() if isinstance(own, torch.nn.Linear)]
    adapters = {name: LowRank(model.get_submodule(name)) for name in linear if name.startswith(trained)}
    for name, adapter in adapters.items():
        model.set_submodule(name, adapter)
    return adapters


def loss_of(logits: torch.Tensor, batch: Sequence[Example], labels: dict[str, int]) -> torch.Tensor:
    """Log loss on "supported or not", and at less weight on "conflict or addition" where the label says which."""
    entails, against, neither = (logits[:, labels[name]] for name in ("entailment", "contradiction", "neutral"))
    supported, conflict, addition = (
        logits.new_tensor([own.label == name for own in batch]) for name in ("supported", "conflict", "addition")
    )
    log_loss = torch.nn.functional.binary_cross_entropy_with_logits
    whether = log_loss(entails - torch.logaddexp(against, neither), supported * (1 - 2 * SMOOTHING) + SMOOTHING)
    return whether + 0.3 * log_loss(against - neither, conflict, conflict + addition)


def train(model: torch.nn.Module, adapters: dict[str, LowRank], found: Sequence[Example]) -> None:
    """One pass, with a rate that rises and falls to zero."""
    print(len(found), "pairs:", dict(Counter(own.label for own in found)), flush=True)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.name_or_path)
    encoded = [
        (tokenizer(own.pair.premise, own.pair.hypothesis, truncation=True, max_length=MOST_TOKENS)["input_ids"], own)
        for own in found
    ]
    # Pairs of like length go together, so that attention spends little on padding.
    chunks = (
        sorted(encoded[at : at + 8 * BATCH], key=lambda own: len(own[0])) for at in range(0, len(found), 8 * BATCH)
    )
    batches = [chunk[at : at + BATCH] for chunk in chunks for at in range(0, len(chunk), BATCH)]
    random.Random(0).shuffle(batches)
    print(sum(len(ids) for ids, _ in encoded), "tokens", flush=True)

    weights = [own for own in model.parameters() if own.requires_grad]
    optimiser = torch.optim.AdamW(weights, RATE, betas=(0.9, 0.98), weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / WARM_UP, 1 - n / len(batches)))
    losses, started, (device, dtype) = [], time.monotonic(), placement()
    for step, batch in enumerate(batches, 1):
        ids, own = zip(*batch, strict=True)
        with torch.autocast(device, torch.bfloat16, enabled=dtype == torch.bfloat16):
            logits = QuickDeberta(model)(ids)
        loss = loss_of(logits.float(), own, model.config.label2id)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step in {10, len(batches)} or step % 50 == 0:
            minutes = (time.monotonic() - started) / 60
            print(f"step {step} of {len(batches)}, {minutes:.1f} min: loss {fmean(losses[-50:]):.3f}", flush=True)


def save(adapters: dict[str, LowRank], path: Path) -> None:
    parts = {name: {"up": SCALE * own.up, "down": own.down, "shift": own.shift} for name, own in adapters.items()}
    tensors = {f"{name}.{part}": own[part] for name, own in parts.items() for part in own}
    tensors[BASE] = adapters["classifier"].frozen.weight
    save_file({key: tensor.detach().half().cpu() for key, tensor in tensors.items()}, path)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--job", choices=JOBS, default="documents")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    key, layers, passes = JOBS[arguments.job]
    name = getattr(Policy().judge, key[0])
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32)
    adapters = with_adapters(model.eval().requires_grad_(False), layers)
    model.to(placement()[0])
    for examples in passes:
        train(model, adapters, examples(arguments.data))
        save(adapters, ADAPTERS[key])


if __name__ == "__main__":
    main()
