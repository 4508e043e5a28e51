"""The engine's network, as play/general/network.h computes it."""

from io import BytesIO
from typing import Any

import numpy as np
import torch
from compiling import compiled
from learning import packed, packed_layer
from numpy.typing import NDArray
from torch import Tensor, nn

drops = compiled("gravity/drops.pyx")

FEATURES, CHANNELS = drops.SHAPE
UNIT, TOP = 256, 1023 / 256
LAYERS = {"first": (CHANNELS, 32), "second": (32, 32), "policy": (32, CHANNELS), "value": (32, 16)}

Batch = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int64]]  # starts, features and chosen rows


class _ColumnSums(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, codes: Tensor, batch: Batch, width: int) -> Tensor:
        context.batch, columns = batch, torch.zeros(len(batch[2]), width, CHANNELS)
        drops.exchange(*batch, codes.detach().numpy(), columns.numpy(), False)
        return columns

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        codes = torch.zeros(FEATURES, CHANNELS)
        drops.exchange(*context.batch, codes.numpy(), gradients[0].contiguous().numpy(), True)
        return codes, None, None


class Network(nn.Module):
    """It starts as the network in `stored`, which is network.h's Network."""

    def __init__(self, stored: bytes) -> None:
        super().__init__()
        file = BytesIO(stored)

        def read(unit: int, kind: str, count: int) -> Tensor:
            return torch.tensor(
                np.frombuffer(file.read(count * np.dtype(kind).itemsize), kind) / unit
            ).float()

        self.own = nn.Parameter(read(UNIT, "<i2", FEATURES * CHANNELS).view(2, -1, CHANNELS))
        self.shared = nn.Parameter(torch.zeros_like(self.own[0]))  # What is learnt whoever is to move.
        self.layers = nn.ModuleDict()
        for name, (inputs, outputs) in LAYERS.items():
            self.layers[name] = layer = nn.Linear(inputs, outputs)
            weights = read(1 << 10, "<i2", inputs * outputs).view(-1, outputs, 2)
            layer.weight.data = weights.mT.flatten(0, 1).T.contiguous()
            layer.bias.data = read(1 << 18, "<i4", outputs)

    def forward(self, batch: Batch, width: int) -> tuple[Tensor, Tensor]:
        """The logits of the mover's share, and of each column."""
        columns = nn.functional.hardtanh(_ColumnSums.apply(self._codes(), batch, width), 0, TOP)
        hidden = self.layers["second"](self.layers["first"](columns.sum(1)).relu()).relu()
        return self.layers["value"](hidden)[:, 0], (columns * self.layers["policy"](hidden)[:, None]).sum(2)

    def _codes(self) -> Tensor:
        return (self.own + self.shared).flatten(0, 1)

    @torch.no_grad()
    def stored(self) -> bytes:
        layers = [packed_layer(layer.weight.T, layer.bias) for layer in self.layers.values()]
        return b"".join([packed(self._codes(), UNIT, "<i2"), *layers])
