"""What the trainers of the engines' networks share."""

import numpy as np
from torch import Tensor
from torch.nn import functional


def value_losses(value: Tensor, target: Tensor, tail_weight: float) -> Tensor:
    """Each share's divergence from its target's. Both are logits.

    The error in the logit counts for `tail_weight`, since it alone tells a short win from a long one.
    """
    divergence = (
        functional.softplus(value) - functional.softplus(target) - target.sigmoid() * (value - target)
    )
    return divergence + tail_weight * functional.huber_loss(value, target, reduction="none")


def packed(values: Tensor, unit: int, kind: str) -> bytes:
    """As whole numbers of this NumPy kind, where 1 is `unit`."""
    limit = np.iinfo(kind).max
    return bytes((values * unit).round().clamp(-limit, limit).cpu().numpy().astype(kind).tobytes())


def packed_layer(weights: Tensor, bias: Tensor) -> bytes:
    """As play/layer.h's Layer. The weights have a row for each input."""
    return packed(weights.unflatten(0, (-1, 2)).mT, 1 << 10, "<i2") + packed(bias, 1 << 18, "<i4")
