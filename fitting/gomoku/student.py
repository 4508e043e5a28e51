"""The engine's network, as play/gomoku/network.h computes it, with the rounding that it will have there."""

from itertools import product

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gomoku.teacher import CANDIDATE, CELLS, DEVICE, SIDE, STONES, VARIANTS

CHANNELS, MIXED, HIDDEN = 64, 32, (64, 32)
FEATURES = CHANNELS + MIXED
UNIT, TOP = 32, 127 / 32  # An activation is a whole number of 32nds, up to TOP.
REACH, EDGE = 4, 3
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


def _rounded(values: Tensor, limit: float) -> Tensor:
    """To 32nds, passing the gradient straight through."""
    return values + ((values.clamp(-limit, limit) * UNIT).round() / UNIT - values).detach()


def _shifted(grid: Tensor, margin: int, down: int, across: int) -> Tensor:
    return grid[:, margin + down : margin + down + SIDE, margin + across : margin + across + SIDE]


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


class ByVariant(nn.Module):
    """Weights that all variants share, plus each one's own difference."""

    def __init__(self, start: Tensor) -> None:
        super().__init__()
        self.shared, self.own = nn.Parameter(start), nn.Parameter(torch.zeros(len(VARIANTS), *start.shape))

    def forward(self) -> Tensor:
        return self.shared + self.own / 2


class Student(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Codes come from a small network, so that rare shapes learn from common ones, plus a free part.
        shapes = torch.tensor(SHAPES)
        self.register_buffer(
            "planes", functional.one_hot(torch.stack([shapes, shapes.flip(1)])).flatten(2).float()
        )
        self.register_buffer("has_stones", (shapes % EDGE > 0).any(1, keepdim=True))
        self.first, self.last = nn.Linear(36, 256), nn.Linear(256, CHANNELS)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(256), nn.Linear(256, 256), nn.SiLU(), nn.Linear(256, 256))
            for _ in range(3)
        )
        self.free = nn.Parameter(torch.zeros(len(SHAPES), CHANNELS))
        starts = {"bias": torch.zeros(CHANNELS) + 0.1, "kernel": torch.randn(3, MIXED) / 5}
        starts["kernel_bias"] = torch.zeros(MIXED) + 0.1
        sizes = {"first": (FEATURES, HIDDEN[0]), "second": HIDDEN, "policy": (HIDDEN[1], FEATURES)}
        for name, (inputs, outputs) in (sizes | {"value": (HIDDEN[1], 1)}).items():
            starts[name], starts[f"{name}_bias"] = (
                torch.randn(inputs, outputs) / inputs**0.5,
                torch.zeros(outputs),
            )
        self.weights = nn.ModuleDict({name: ByVariant(start) for name, start in starts.items()})
        self.to(DEVICE)

    def codes(self) -> Tensor:
        hidden = self.first(self.planes)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return _rounded(self.last(hidden.mean(0)) / 2 + self.free, TOP) * self.has_stones

    def by_variant(self) -> dict[str, Tensor]:
        weights = {name: module() for name, module in self.weights.items()}
        # The limits keep a convolution's sum within 16 bits.
        limits = {"bias": TOP, "kernel": 27 / UNIT, "kernel_bias": 59 / UNIT}
        return weights | {name: _rounded(weights[name], limit) for name, limit in limits.items()}

    def forward(self, inputs: Tensor, variants: Tensor) -> tuple[Tensor, Tensor]:
        """As Teacher's. The batch is in equal slices, each of one of `variants`."""
        weights = {name: values[variants] for name, values in self.by_variant().items()}

        def each(name: str) -> Tensor:
            return weights[name].repeat_interleave(len(inputs) // len(variants), 0)[:, None, None]

        def layer(name: str, values: Tensor) -> Tensor:
            sliced = values.view(len(variants), -1, values.shape[-1])
            return torch.baddbmm(weights[f"{name}_bias"][:, None], sliced, weights[name]).flatten(0, 1)

        shapes = shapes_of((inputs & STONES).int().view(-1, SIDE, SIDE))
        # Shapes without stones have no code. Spare rows take their gradients, which would queue for one.
        codes = functional.pad(self.codes(), (0, 0, 0, 4096))
        spare = len(SHAPES) + torch.arange(shapes.numel(), device=DEVICE).view(shapes.shape) % 4096
        shapes = torch.where(self.has_stones[shapes, 0], shapes, spare)
        cells = (sum(codes[direction] for direction in shapes) + each("bias")).clamp(0, TOP)
        cells = cells - each("bias").clamp(0, TOP)

        grid, kernel = functional.pad(cells[..., :MIXED], (0, 0, 1, 1, 1, 1)), each("kernel")
        rings = [[(0, 0)], [(0, 1), (1, 0), (0, -1), (-1, 0)], [(1, 1), (1, -1), (-1, 1), (-1, -1)]]
        sums = each("kernel_bias")
        for ring, places in enumerate(rings):
            sums = sums + kernel[..., ring, :] * sum(_shifted(grid, 1, *place) for place in places)
        mixed = _rounded(sums + 1 / 2048, 1e4).clamp(0, TOP) - each("kernel_bias").clamp(0, TOP)

        totals = torch.cat([cells.sum((1, 2)), mixed.sum((1, 2))], 1) / 16
        hidden = layer("second", layer("first", totals).relu()).relu()
        chosen = layer("policy", hidden)[:, None, None] / 4
        policy = (cells * chosen[..., :CHANNELS]).sum(3) + (mixed * chosen[..., CHANNELS:]).sum(3)
        return layer("value", hidden)[:, 0], policy.view(-1, CELLS).masked_fill(inputs & CANDIDATE == 0, -1e4)

    @torch.no_grad()
    def stored(self) -> bytes:
        """The file: network.h's Network."""

        def packed(values: Tensor, unit: int, kind: str) -> bytes:
            limit = np.iinfo(kind).max
            return bytes((values * unit).round().clamp(-limit, limit).cpu().numpy().astype(kind).tobytes())

        parts, weights = [packed(self.codes(), UNIT, "i1")], self.by_variant()
        for variant in range(len(VARIANTS)):
            parts += [
                packed(weights[name][variant], UNIT, "<i2") for name in ("bias", "kernel", "kernel_bias")
            ]
            for name in "first", "second", "policy", "value":
                matrix, bias = weights[name][variant], weights[f"{name}_bias"][variant]
                if name == "value":  # A layer's outputs come in sixteens.
                    matrix, bias = functional.pad(matrix, (0, 15)), functional.pad(bias, (0, 15))
                parts += [
                    packed(matrix.unflatten(0, (-1, 2)).mT, 1 << 10, "<i2"),
                    packed(bias, 1 << 18, "<i4"),
                ]
        return b"".join(parts)
