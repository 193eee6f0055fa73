"""A shortcut for DeBERTa judges that changes no result."""

from typing import Any


def read_only_needed_positions(model: Any) -> None:
    """Make a DeBERTa-v2 or -v3 model attend over the relative positions that each batch has.

    transformers projects and multiplies all 512 position embeddings in every layer, though a pair of L tokens
    looks up only the middle 2L. Other architectures are left alone. Batches must not run concurrently.
    """
    encoder: Any = getattr(getattr(model, "deberta", None), "encoder", None)
    if not hasattr(encoder, "get_rel_embedding"):
        return
    attentions = [layer.attention.self for layer in encoder.layer]
    if not all(hasattr(attention, "pos_ebd_size") for attention in attentions):
        return
    embeddings = encoder.get_rel_embedding().detach()
    middle = attentions[0].pos_ebd_size

    def narrow(_module: Any, _args: Any, inputs: dict[str, Any]) -> None:
        reach = min(middle, inputs["input_ids"].shape[1])
        encoder.get_rel_embedding = lambda: embeddings[middle - reach : middle + reach]
        for attention in attentions:
            attention.pos_ebd_size = reach

    model.register_forward_pre_hook(narrow, with_kwargs=True)
