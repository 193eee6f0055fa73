"""DeBERTa-v3's forward pass with the work left out that a classifier does not need. It changes no result."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import pad
from torch.nn.functional import scaled_dot_product_attention as attend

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
        self._scale = (3 * model.config.hidden_size / self._heads) ** -0.5
        encoder = model.deberta.encoder
        positions = encoder.get_rel_embedding()
        self._layers = [
            (layer, *(self._scale * self._by_head(project(positions)) for project in (own.key_proj, own.query_proj)))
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
        # Each distance from a query to a key that the batch can have, in rising order, as its row of the positions.
        apart = model.deberta.encoder.get_rel_pos(steps[None, :, None])[0]
        distances = (torch.cat([apart[0, 1:].flip(0), apart[:, 0]]) + self._middle).clamp(0, 2 * self._middle - 1)
        padding = torch.zeros(real.shape, device=device).masked_fill(~real, -torch.inf)[:, None]

        packed = [token for ids in batch for token in ids]
        packed += [0] * (-len(packed) % _STEP)
        owners, offsets = pad(real.nonzero().T, (0, -int(lengths.sum()) % _STEP))
        states = model.deberta.embeddings(torch.tensor([packed], device=device))[0]
        for number, (layer, position_keys, position_queries) in enumerate(self._layers, 1):
            own, last = layer.attention.self, number == len(self._layers)
            keys, values = (self._by_head(project(states))[:, places] for project in (own.key_proj, own.value_proj))
            states = states[starts] if last else states
            queries = self._by_head(own.query_proj(states))
            queries = queries[:, :, None] if last else queries[:, places]

            bias = _at_each_distance(queries, position_keys[:, distances.flip(0)], len(steps)) + padding
            bias += _at_each_distance(keys, position_queries[:, distances], len(steps)).mT[:, :, : queries.shape[2]]
            mixed = attend(queries, keys, values, bias, scale=self._scale).permute(1, 2, 0, 3)
            mixed = mixed[:, 0] if last else mixed[owners, offsets]

            states = layer.attention.output(mixed.flatten(1).to(states.dtype), states)
            states = layer.output(layer.intermediate(states), states)
            if number == depth:
                return states[: int(lengths.sum())]
        return model.classifier(model.pooler(states[:, None]))

    def _by_head(self, states: Any) -> Any:
        return states.float().unflatten(-1, (self._heads, -1)).transpose(0, 1)


def _at_each_distance(tokens: Any, positions: Any, length: int) -> Any:
    """[head, pair, i, j]: token i times the position at `length - 1 - i + j`. Shifting the rows copies nothing."""
    products = tokens.flatten(1, 2) @ positions.mT
    (heads, pairs, rows, _), width = tokens.shape, products.shape[-1]
    strides = (pairs * rows * width, rows * width, width - 1, 1)
    return products.as_strided((heads, pairs, rows, length), strides, length - 1)
