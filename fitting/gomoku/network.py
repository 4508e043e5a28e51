"""The engine's network, as play/gomoku/network.h computes it, with the rounding that it will have there."""

from io import BytesIO
from itertools import product
from math import isqrt, prod

import numpy as np
import torch
from compiling import compiled
from learning import packed, packed_layer
from torch import Tensor, nn
from torch.nn import functional

from gomoku.lessons import CANDIDATE, DEVICE, FLAGS, HEADS, STONES, Lessons

CHANNELS, MIXED, HIDDEN = 64, 32, (64, 32)
FEATURES = CHANNELS + MIXED
UNIT, TOP = 32, 127 / 32  # An activation is a whole number of 32nds, up to TOP.
REACH, EDGE = 4, 3
WINDOWS = (0, 5), (1, 6), (2, 7), (1, 8)
# A head's parts in the file's order: the shapes of those that count 32nds, and the sizes of the layers.
ROUNDED = {"bias": (CHANNELS,), "kernel": (3, MIXED), "kernel_bias": (MIXED,)}
LAYERS = {
    "first": (FEATURES, HIDDEN[0]),
    "second": HIDDEN,
    "policy": (HIDDEN[1], FEATURES),
    "value": (HIDDEN[1], 16),
}
DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)

# The cells on one side of a line's centre, nearest first, in the order of their indices.
HALVES = [
    (*cells[::-1], *[EDGE] * (REACH - room)) for room in range(5) for cells in product(range(3), repeat=room)
]
SHAPES = [
    (*HALVES[high][::-1], centre, *HALVES[low])
    for high in range(len(HALVES))
    for low in range(high + 1)
    for centre in range(3)
]

backward = compiled("gomoku/backward.pyx", "-ffast-math")


def _rounded(values: Tensor, limit: float) -> Tensor:
    """To 32nds, passing the gradient straight through."""
    return values + ((values.clamp(-limit, limit) * UNIT).round() / UNIT - values).detach()


def _shifted(grid: Tensor, margin: int, down: int, across: int) -> Tensor:
    side = grid.shape[1] - 2 * margin
    return grid[:, margin + down : margin + down + side, margin + across : margin + across + side]


def shapes_of(stones: Tensor) -> Tensor:
    """Each cell's four indices in SHAPES."""
    grid = functional.pad(stones, (REACH,) * 4, value=EDGE)
    found = []
    for down, across in DIRECTIONS:
        halves = []
        for sign in 1, -1:
            cells = [
                _shifted(grid, REACH, sign * steps * down, sign * steps * across) for steps in range(1, 5)
            ]
            halves.append(sum((cell + 1) % 4 * 3**place for place, cell in enumerate(cells)))
        high, low = torch.maximum(*halves), torch.minimum(*halves)
        found.append((high * (high + 1) // 2 + low) * 3 + stones)
    return torch.stack(found)


class ByHead(nn.Module):
    """Weights that all heads share, plus each one's own difference."""

    def __init__(self, start: Tensor) -> None:
        super().__init__()
        self.shared, self.own = nn.Parameter(start[0].clone()), nn.Parameter(2 * (start - start[0]))

    def forward(self) -> Tensor:
        return self.shared + self.own / 2


class Windows(nn.Module):
    """A code for each run of cells, added to every shape that has it. So rare shapes learn from others."""

    def __init__(self) -> None:
        super().__init__()
        shapes, indices, rows = torch.tensor(SHAPES), [], 0
        for start, end in WINDOWS:
            places = 4 ** torch.arange(end - start)
            indices += [rows + (side[:, start:end] * places).sum(1) for side in (shapes, shapes.flip(1))]
            rows += 4 ** (end - start)
        used, renumbered = torch.stack(indices, 1).unique(return_inverse=True)
        self.register_buffer("indices", renumbered)
        self.codes = nn.Parameter(torch.zeros(len(used), CHANNELS))

    def forward(self) -> Tensor:
        return functional.embedding_bag(self.indices, self.codes, mode="sum") / 4


class Network(nn.Module):
    """It starts as the network in `stored`, which is network.h's Network."""

    def __init__(self, stored: bytes) -> None:
        super().__init__()
        file = BytesIO(stored)

        def read(unit: int, kind: str, *shape: int) -> Tensor:
            values = np.frombuffer(file.read(prod(shape) * np.dtype(kind).itemsize), kind)
            return torch.tensor(values / unit).float().view(shape)

        self.register_buffer("has_stones", (torch.tensor(SHAPES) % EDGE > 0).any(1, keepdim=True))
        self.free, heads = nn.Parameter(2 * read(UNIT, "i1", len(SHAPES), CHANNELS)), []
        for _ in HEADS:
            heads.append(head := {name: read(UNIT, "<i2", *shape) for name, shape in ROUNDED.items()})
            for name, (inputs, outputs) in LAYERS.items():
                head[name] = read(1 << 10, "<i2", inputs // 2, outputs, 2).mT.flatten(0, 1)
                head[f"{name}_bias"] = read(1 << 18, "<i4", outputs)
        self.weights = nn.ModuleDict(
            {name: ByHead(torch.stack([head[name] for head in heads])) for name in heads[0]}
        )
        self.windows = Windows()
        self.to(DEVICE)

    def codes(self) -> Tensor:
        return _rounded(self.free / 2 + self.windows(), TOP) * self.has_stones

    def by_head(self) -> dict[str, Tensor]:
        weights = {name: module() for name, module in self.weights.items()}
        # The limits keep a convolution's sum within 16 bits.
        limits = {"bias": TOP, "kernel": 27 / UNIT, "kernel_bias": 59 / UNIT}
        return weights | {name: _rounded(weights[name], limit) for name, limit in limits.items()}

    def backward(self, batches: list[Lessons], loss_weights: tuple[float, ...]) -> Tensor:
        """On a CPU, finds the gradient of the mean loss, and returns the losses of each lesson."""
        weights = self.codes(), torch.cat([part.flatten(1) for part in self.by_head().values()], 1)
        gradients = [torch.zeros_like(weight) for weight in weights]
        arrays = [[part.detach().numpy() for part in parts] for parts in (weights, gradients, *batches)]
        losses = np.concatenate(
            [backward.learn(*arrays[:2], lessons, *loss_weights) for lessons in arrays[2:]]
        )
        torch.autograd.backward(weights, [gradient.div_(len(losses)) for gradient in gradients])
        return torch.from_numpy(losses)

    def forward(self, batches: list[Tensor]) -> list[tuple[Tensor, Tensor]]:
        """For a batch of each size of board: the value's logit with two swings, and each cell's logit.

        The swings are the logarithms of how far a search is likely to lower the value, and to raise it.
        """
        # Shapes without stones have no code. Spare rows take their gradients, which would queue for one.
        codes, weights = functional.pad(self.codes(), (0, 0, 0, 4096)), self.by_head()
        return [self._judge(inputs, codes, weights) for inputs in batches]

    def _judge(self, inputs: Tensor, codes: Tensor, weights: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        heads = (inputs[:, :1] >> FLAGS == torch.arange(len(HEADS), device=DEVICE)).float()

        def each(name: str) -> Tensor:
            return torch.tensordot(heads, weights[name], 1)[:, None, None]

        def layer(name: str, values: Tensor) -> Tensor:
            return ((values @ weights[name] + weights[f"{name}_bias"][:, None]) * heads.T[..., None]).sum(0)

        shapes = shapes_of((inputs & STONES).int().view(len(inputs), isqrt(inputs.shape[1]), -1))
        spare = len(SHAPES) + torch.arange(shapes.numel(), device=DEVICE).view(shapes.shape) % 4096
        shapes = torch.where(self.has_stones[shapes, 0], shapes, spare)
        bias, kernel, kernel_bias = map(each, ROUNDED)
        cells = (sum(codes[direction] for direction in shapes) + bias).clamp(0, TOP) - bias.clamp(0, TOP)

        grid, sums = functional.pad(cells[..., :MIXED], (0, 0, 1, 1, 1, 1)), kernel_bias
        rings = [[(0, 0)], [(0, 1), (1, 0), (0, -1), (-1, 0)], [(1, 1), (1, -1), (-1, 1), (-1, -1)]]
        for ring, places in enumerate(rings):
            sums = sums + kernel[..., ring, :] * sum(_shifted(grid, 1, *place) for place in places)
        mixed = _rounded(sums + 1 / 2048, 1e4).clamp(0, TOP) - kernel_bias.clamp(0, TOP)

        totals = torch.cat([cells.sum((1, 2)), mixed.sum((1, 2))], 1) / 16
        hidden = layer("second", layer("first", totals).relu()).relu()
        chosen = layer("policy", hidden)[:, None, None] / 4
        policy = (cells * chosen[..., :CHANNELS]).sum(3) + (mixed * chosen[..., CHANNELS:]).sum(3)
        return layer("value", hidden)[:, :3], policy.flatten(1).masked_fill(inputs & CANDIDATE == 0, -1e4)

    @torch.no_grad()
    def stored(self) -> bytes:
        parts, weights = [packed(self.codes(), UNIT, "i1")], self.by_head()
        for head in range(len(HEADS)):
            parts += [packed(weights[name][head], UNIT, "<i2") for name in ROUNDED]
            parts += [packed_layer(weights[name][head], weights[f"{name}_bias"][head]) for name in LAYERS]
        return b"".join(parts)
