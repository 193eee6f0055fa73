"""A loaded NLI model. It is not for two threads at once: a fast tokenizer cannot be shared."""

from collections.abc import Sequence
from typing import Any

import torch

from guard.core.errors import ModelError, first_line
from guard.judges.deberta import QuickDeberta, is_supported
from guard.judges.protocol import Entailment, Pair
from guard.models.loading import load_pretrained

_MAX_TOKENS = 512
# No token is longer than this on average, so cutting here only spares the tokenizer.
_MAX_CHARS = 8 * _MAX_TOKENS


class Classifier:
    def __init__(self, name: str) -> None:
        self._name = name
        self._tokenizer, self._model = load_pretrained("AutoModelForSequenceClassification", name, "judge")
        labels = self._model.config.id2label
        index = {label.lower()[:6]: number for number, label in labels.items()}
        if "entail" not in index:
            raise ModelError(
                f"{name!r} is not an NLI model: its labels are {', '.join(labels.values())}. "
                "Set judge.nli to a model that has an entailment label."
            )
        self._entails, self._contradicts = index["entail"], index.get("contra")
        self._quick = QuickDeberta(self._model) if is_supported(self._model.config) else None
        self._words = self._model.get_input_embeddings().weight.detach()
        self._mean_word = self._words[::20].float().mean(0)

    def encode(self, pair: Pair) -> Any:
        sides = (f"{pair.question} {side[:_MAX_CHARS]}".strip() for side in (pair.premise, pair.hypothesis))
        # A model's text must not be read as the judge's own separator tokens.
        return self._tokenizer(*map(_valid, sides), truncation=True, max_length=_MAX_TOKENS, split_special_tokens=True)

    def run(self, encoded: Sequence[Any]) -> list[Entailment]:
        try:
            with torch.inference_mode():
                if self._quick:
                    logits = self._quick([pair["input_ids"] for pair in encoded])
                else:
                    inputs = self._tokenizer.pad(list(encoded), return_tensors="pt")
                    logits = self._model(**inputs.to(self._model.device)).logits
                rows = logits.float().softmax(-1).tolist()
        except (RuntimeError, ValueError, IndexError) as error:
            raise ModelError(f"The judge {self._name!r} failed: {first_line(error)}.") from error
        # A model with two labels cannot tell contradiction from silence; take the worse.
        return [
            Entailment(
                row[self._entails], 1 - row[self._entails] if self._contradicts is None else row[self._contradicts]
            )
            for row in rows
        ]

    def likeness(self, first: str, second: str) -> float:
        """By its word vectors alone: the mean cosine from each token of one text to its nearest in the other."""
        ours, theirs = (
            torch.nn.functional.normalize(self._words[ids].float() - self._mean_word)
            for ids in self._tokenizer([_valid(first), _valid(second)], add_special_tokens=False)["input_ids"]
        )
        if not (len(ours) and len(theirs)):
            return 1.0
        cosines = ours @ theirs.T
        return float(max(cosines.amax(0).mean(), cosines.amax(1).mean()))


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()
