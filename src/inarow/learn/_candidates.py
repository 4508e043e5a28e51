"""Where a sample's positions come from: a list of all there are, or games of good and poor play."""

from collections.abc import Callable, Iterator
from math import inf

import numpy as np

from inarow._core.requests import Handicap, play_request
from inarow.batch.positions import Cells, Positions
from inarow.batch.runners import Runner
from inarow.game import Game
from inarow.native.bulk import PlayedMove

_GOOD = Handicap(depth=3, nodes=1_000, blur=24, slips=0, sees_threats=False)
_POOR = Handicap(depth=1, nodes=500, blur=1_000, slips=0.05, sees_threats=False)
_LISTING_BYTES = 200 << 20
_LAST_CELLS = 6


def every_position(game: Game, most: float) -> Iterator[Cells]:
    """The unfinished positions of each ply in turn, distinct up to symmetry, until one has over `most`."""
    cells = np.zeros((1, game.cells), np.uint8)
    while len(cells) <= most:
        yield cells
        if cells.size * game.move_count > _LISTING_BYTES:
            return
        cells = _children(game, cells)


def self_play(
    runner: Runner, games: int, rng: np.random.Generator, tick: Callable[[int], object]
) -> Iterator[Cells]:
    """The positions of these games at each ply in turn.

    A game has its own odds that a move is a good one. Few last to the late plies, so one that ends is
    replaced by a copy of another, and the last few cells are filled in every order.
    """
    game, skills = runner.question.game, rng.random(games)
    cells = np.zeros((games, game.cells), np.uint8)
    for empty in range(game.cells, 0, -1):
        yield cells
        if not len(cells):
            return
        if empty <= _LAST_CELLS:
            cells = rng.permutation(_children(game, cells))[: 3 * games]
            continue
        rows = np.concatenate([np.arange(len(cells)), rng.integers(len(cells), size=games - len(cells))])
        positions, skills = Positions.survey(game, cells[rows]), skills[rows]
        good, moves = rng.random(games) < skills, np.zeros((games, 1), np.int16)
        for handicap, movers in (_GOOD, good), (_POOR, ~good):
            choice = PlayedMove(game, request=play_request(inf, handicap, int(rng.integers(1 << 63))))
            runner.asking(choice).run(positions.cells, np.flatnonzero(movers), moves, tick)
        positions = positions.after(np.arange(games), moves[:, 0])
        going = positions.playable
        cells, skills = positions.cells[going], skills[going]


def _children(game: Game, cells: Cells) -> Cells:
    """The unfinished positions one move on, distinct up to symmetry."""
    parents = Positions.survey(game, cells)
    children = parents.after(*np.nonzero(parents.legal))
    return children.cells[children.distinct[children.playable[children.distinct]]]
