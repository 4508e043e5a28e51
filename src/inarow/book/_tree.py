"""Every position of a game down to some depth, one for each set of mirror images and rotations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inarow._core.geometry import symmetries
from inarow.batch.positions import Cells, Positions, Rows, Scores, legal_moves
from inarow.errors import OptionError
from inarow.game import Game

_MEMORY_LIMIT = 4 << 30
_BYTES_BESIDE_CELLS = 80


@dataclass(frozen=True)
class Layer:
    """The positions with one number of stones."""

    cells: Cells
    keys: NDArray[np.uint64]
    won: NDArray[np.bool_]
    # The moves that lead here, from a position of the layer before to one of this.
    parents: Rows
    children: Rows

    def key_list(self, rows: Rows | slice = slice(None)) -> list[int]:
        return [high << 64 | low for low, high in self.keys[rows].tolist()]

    def images(self, game: Game) -> NDArray[np.int64]:
        """How many distinct positions each row stands for."""
        fixed = sum((self.cells[:, image] == self.cells).all(axis=1) for image in symmetries(game))
        return len(symmetries(game)) // np.asarray(fixed, np.int64)


def grow(game: Game, depth: int) -> list[Layer]:
    """The layers from the empty board to `depth` stones, finished games included."""
    empty = Positions.survey(game, np.zeros((1, game.cells), np.uint8))
    no_moves = np.empty(0, np.int64)
    layers = [Layer(empty.cells, empty.keys, empty.winners > 0, no_moves, no_moves)]
    for ply in range(depth):
        layers.append(_next_layer(game, layers[-1], ply))
    return layers


def back_up(game: Game, layers: list[Layer], deepest: Scores) -> list[Scores]:
    """Every layer's scores, from those of the last: a position is worth its best move."""
    scores = [deepest]
    for ply in reversed(range(len(layers) - 1)):
        below = layers[ply + 1]
        # The start is the score of a game already lost, and any move does better.
        best = np.full(len(layers[ply].cells), -game.win_score(ply), np.int16)
        best[~layers[ply].won & ~np.isin(np.arange(len(best)), below.parents)] = 0  # It has no legal move.
        np.maximum.at(best, below.parents, -scores[0][below.children])
        scores.insert(0, best)
    return scores


def _next_layer(game: Game, layer: Layer, ply: int) -> Layer:
    open_moves = legal_moves(game, layer.cells, ~layer.won)
    if (count := np.count_nonzero(open_moves)) * (2 * game.cells + _BYTES_BESIDE_CELLS) > _MEMORY_LIMIT:
        raise OptionError(
            f"a book of {game} can be at most {ply} plies deep: "
            f"the {count:,} moves of the next ply would take over {_MEMORY_LIMIT >> 30} GB to list"
        )
    parents, targets = np.nonzero(open_moves)
    if game.gravity:
        room = (layer.cells == 0).reshape(-1, game.height, game.width).sum(axis=1)
        targets = targets + (room[parents, targets] - 1) * game.width
    cells = layer.cells[parents]
    cells[np.arange(len(cells)), targets] = 1 + ply % 2
    reached = Positions.survey(game, cells)
    kept = reached.distinct
    children = np.searchsorted(kept, reached.firsts)
    return Layer(cells[kept], reached.keys[kept], reached.winners[kept] > 0, parents, children)
