"""A loaded NLI model. Only one thread at a time may `run` it."""

import threading
from collections.abc import Sequence
from typing import Any, Self

import torch

from guard.core.errors import ModelError, first_line
from guard.judges.adapter import ADAPTERS, adapted, default_model
from guard.judges.forward import Forward, verified_forward
from guard.judges.protocol import Entailment, Pair
from guard.models.loading import load_pretrained

_MAX_TOKENS = 512
# No token is longer than this on average, so cutting here only spares the tokenizer.
_MAX_CHARS = 8 * _MAX_TOKENS
_INNER_TOKENS = 64
_SUPPORTED = ("entail", "suppor", "consis")


class Classifier:
    def __init__(
        self, name: str, tokenizer: Any, model: Any, forward: Forward, is_checker: bool, tokenizing: threading.Lock
    ) -> None:
        """`tokenizing` guards the tokenizer, since a fast one cannot be shared between threads."""
        self._name, self._tokenizer, self._model, self._tokenizing = name, tokenizer, model, tokenizing
        labels = model.config.id2label
        index = {label.lower()[:6]: number for number, label in labels.items()}
        # Checkers such as MiniCheck have two labels, which they seldom name. The second is "supported".
        fallback = 1 if is_checker and len(labels) == 2 else None
        entails = next((index[label] for label in _SUPPORTED if label in index), fallback)
        if entails is None:
            raise ModelError(
                f"{name!r} is not an NLI model: its labels are {', '.join(labels.values())}. "
                f"Set judge.{'documents' if is_checker else 'nli'} to a model that has an entailment label."
            )
        self._entails, self._contradicts = entails, index.get("contra")
        # Two labels cannot tell contradiction from silence. Between samples take the worse; for documents, half each.
        self._against = 0.5 if is_checker else 1.0
        self._default = default_model(model)
        self._forward = forward
        self._words = self._model.get_input_embeddings().weight.detach()
        self._mean_word = self._words[::20].float().mean(0)

    @classmethod
    def load(cls, name: str, is_checker: bool = False) -> Self:
        tokenizer, model = load_pretrained("AutoModelForSequenceClassification", name, "judge")
        model.requires_grad_(False)
        return cls(name, tokenizer, model, verified_forward(name, tokenizer, model), is_checker, threading.Lock())

    def has_adapter(self, role: str) -> bool:
        return (self._default, role) in ADAPTERS

    def adapted(self, role: str) -> "Classifier":
        """Itself, if no adapter was trained over it for the role."""
        path = ADAPTERS.get((self._default or "", role))
        if path is None:
            return self
        model = adapted(self._model, path)
        # Only weights differ, so the forward pass that was verified for this model holds for that one.
        forward = type(self._forward)(self._tokenizer, model)
        return Classifier(self._name, self._tokenizer, model, forward, False, self._tokenizing)

    def encode(self, pair: Pair) -> Any:
        sides = (f"{pair.question} {side[:_MAX_CHARS]}".strip() for side in (pair.premise, pair.hypothesis))
        # A model's text must not be read as the judge's own separator tokens.
        with self._tokenizing:
            return self._tokenizer(
                *map(_valid, sides), truncation=True, max_length=_MAX_TOKENS, split_special_tokens=True
            )

    def run(self, encoded: Sequence[Any]) -> list[Entailment]:
        try:
            with torch.inference_mode():
                rows = self._forward.logits(encoded).float().softmax(-1).tolist()
        except (RuntimeError, ValueError, IndexError) as error:
            raise ModelError(f"The judge {self._name!r} failed: {first_line(error)}.") from error
        if self._contradicts is None:
            return [Entailment(row[self._entails], self._against * (1 - row[self._entails])) for row in rows]
        return [Entailment(row[self._entails], row[self._contradicts]) for row in rows]

    def inner_states(self, text: str) -> list[float] | None:
        """The mean and the maximum over its tokens, at an inner layer. Only the default model's mean anything to us."""
        if self._default != "nli":
            return None
        with self._tokenizing:
            ids = self._tokenizer(_valid(text), truncation=True, max_length=_INNER_TOKENS, split_special_tokens=True)
        with torch.inference_mode():
            states = self._forward.inner_states(ids).float()
        return [*states.mean(0).tolist(), *states.amax(0).tolist()]

    def likeness(self, first: str, second: str) -> float:
        """By its word vectors alone: the mean cosine from each token of one text to its nearest in the other."""
        with self._tokenizing:
            encoded = self._tokenizer([_valid(first), _valid(second)], add_special_tokens=False)["input_ids"]
        ours, theirs = (torch.nn.functional.normalize(self._words[ids].float() - self._mean_word) for ids in encoded)
        if not (len(ours) and len(theirs)):
            return 1.0
        cosines = ours @ theirs.T
        return float(max(cosines.amax(0).mean(), cosines.amax(1).mean()))


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()
