"""Positions with a value and a policy to learn, and those that the engine's games give."""

from math import isqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from compiling import compiled
from selfplay import ONLY
from torch import Tensor

from gomoku.games import GAMES, MOVES, orders_of

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# A cell's input has a bit for the mover's stone, the opponent's, and a move to consider. The head follows.
STONES, CANDIDATE, FLAGS = 3, 4, 3
HEADS = "freestyle", "standard", "renju, black", "renju, white", "caro", "freestyle, large"
SIZE_SHARES = {225: 7 / 8, 400: 1 / 8}  # of a batch, by cells

features = compiled("gomoku/features.pyx")


class Lessons(NamedTuple):
    inputs: Tensor
    value: Tensor
    """The logit of the mover's share of the points."""
    priors: Tensor
    cells: Tensor
    """The moves that have those probabilities."""


class Pool:
    """The latest lessons on one size of board."""

    def __init__(self, cells: int, capacity: int) -> None:
        shapes = [
            ((cells,), torch.uint8),
            ((), torch.float32),
            ((MOVES,), torch.half),
            ((MOVES,), torch.int16),
        ]
        self._parts = [torch.empty(capacity, *shape, dtype=kind, device=DEVICE) for shape, kind in shapes]
        self.added, self._capacity = 0, capacity
        grid = torch.arange(cells, device=DEVICE).view(isqrt(cells), -1)
        self._images = torch.stack(
            [side.rot90(turn).flatten() for side in (grid, grid.T) for turn in range(4)]
        )
        self._inverses = self._images.argsort(1)

    def add(self, lessons: Lessons) -> None:
        places = torch.arange(self.added, self.added + len(lessons.value), device=DEVICE) % self._capacity
        for part, values in zip(self._parts, lessons, strict=True):
            part[places] = values.to(DEVICE, part.dtype)
        self.added += len(places)

    def draw(self, count: int) -> Lessons:
        """Each under a random symmetry. Newer ones are likelier, as they have been drawn less."""
        ages = (1 - torch.rand(count, device=DEVICE) ** 0.7) * min(self.added, self._capacity)
        places = (self.added - 1 - ages.long()).clamp(min=0) % self._capacity
        inputs, value, priors, cells = (part[places] for part in self._parts)
        turns = torch.randint(8, (count,), device=DEVICE)
        cells = self._inverses[turns].gather(1, cells.long())
        return Lessons(inputs.gather(1, self._images[turns]), value, priors.float(), cells)


def add_games(pools: dict[int, Pool], paths: list[Path]) -> None:
    for start in range(0, len(paths), 4):
        for game, played in GAMES.read(paths[start : start + 4]).items():
            (orders, games), rows = orders_of(game, played), np.flatnonzero(played.values > ONLY)
            inputs, is_open = features.Describer(game)(orders, games[rows], played.plies[rows])
            inputs, rows = inputs[is_open], rows[is_open]
            cells, priors = played.policies[rows, :MOVES], played.policies[rows, MOVES:] / np.float32(32767)
            priors *= np.take_along_axis(inputs, cells, 1) & CANDIDATE > 0
            parts = inputs, GAMES.targets(played)[rows], priors, cells
            pools[game.cells].add(Lessons(*map(torch.from_numpy, parts)))
