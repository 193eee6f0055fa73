"""DeBERTa-v3's forward pass with the work left out that a classifier does not need. It changes no result."""

from collections.abc import Sequence
from typing import Any

import torch

# On a CPU, bfloat16 kernels are compiled for each shape, so the count of tokens is rounded up to a multiple of this.
_STEP = 8


def is_supported(config: Any) -> bool:
    wanted = {"model_type": "deberta-v2", "relative_attention": True, "share_att_key": True, "type_vocab_size": 0}
    return (
        all(getattr(config, name, None) == value for name, value in wanted.items())
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not (config.position_biased_input or getattr(config, "conv_kernel_size", 0))
    )


class QuickDeberta:
    """Unlike transformers, it projects the relative positions once and not in every call, sends no padding through
    the dense layers, and works the last layer out for the first token alone."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._heads = model.config.num_attention_heads
        encoder = model.deberta.encoder
        positions = encoder.get_rel_embedding()
        self._layers = [
            (layer, *(self._by_head(project(positions)).permute(1, 2, 0) for project in (own.key_proj, own.query_proj)))
            for layer in encoder.layer
            for own in [layer.attention.self]
        ]
        self._middle = len(positions) // 2

    def __call__(self, batch: Sequence[Sequence[int]], depth: int | None = None) -> Any:
        """The logits for each list of token ids; or with `depth`, the state of each token after that inner layer."""
        model, device = self._model, self._model.device
        lengths = torch.tensor([len(ids) for ids in batch], device=device)
        steps = torch.arange(max(map(len, batch)), device=device)
        real = steps < lengths[:, None]
        starts = lengths.cumsum(0) - lengths
        places = (starts[:, None] + steps) * real  # Where each pair's tokens lie in the packed row.
        distance = model.deberta.encoder.get_rel_pos(steps[None, :, None])[0] + self._middle
        distance = distance.clamp(0, 2 * self._middle - 1)
        low, high = int(distance.min()), int(distance.max()) + 1

        packed = [token for ids in batch for token in ids]
        packed += [0] * (-len(packed) % _STEP)
        states = model.deberta.embeddings(torch.tensor([packed], device=device))[0]
        for number, (layer, position_keys, position_queries) in enumerate(self._layers, 1):
            own, last = layer.attention.self, number == len(self._layers)
            keys, values = (
                self._by_head(project(states))[places].transpose(1, 2) for project in (own.key_proj, own.value_proj)
            )
            states = states[starts] if last else states
            queries = self._by_head(own.query_proj(states))
            queries = (queries[:, None] if last else queries[places]).transpose(1, 2)

            index = (distance[: queries.shape[2]] - low).expand(len(batch), self._heads, -1, -1)
            scores = queries @ keys.mT + (queries @ position_keys[..., low:high]).gather(-1, index)
            scores += (keys @ position_queries[..., low:high]).gather(-1, index.mT).mT
            scores = (scores / (3 * keys.shape[-1]) ** 0.5).masked_fill(~real[:, None, None], -torch.inf)
            mixed = (scores.softmax(-1) @ values).transpose(1, 2).flatten(2)
            mixed = (
                mixed[:, 0]
                if last
                else torch.nn.functional.pad(mixed[real], (0, 0, 0, len(states) - int(lengths.sum())))
            )

            states = layer.attention.output(mixed.to(states.dtype), states)
            states = layer.output(layer.intermediate(states), states)
            if number == depth:
                return states[: int(lengths.sum())]
        return model.classifier(model.pooler(states[:, None]))

    def _by_head(self, states: Any) -> Any:
        return states.float().unflatten(-1, (self._heads, -1))
