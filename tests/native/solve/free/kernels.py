"""The free-placement solver with techniques left out, and positions to try it on."""

import math
from importlib import import_module

from inarow import Board
from inarow._core.geometry import lines_through
from inarow.native.core.control import SearchControl
from inarow.native.core.kernels import fastest, instruction_sets
from inarow.native.core.variants import FREE
from inarow.native.solve.driver import Driver
from inarow.native.solve.kernels import words_for
from inarow.native.tt.table import Table

TECHNIQUES = import_module(FREE[-1].module).TECHNIQUES
RUNNABLE = [variant for variant in FREE if variant.instructions in instruction_sets()]
# What to leave out. A rule is tried alone, where no other can hide its fault, and missing from the rest.
MIXES = {
    "all": (),
    "none": TECHNIQUES,
    **{f"only {name}": tuple(other for other in TECHNIQUES if other != name) for name in TECHNIQUES},
    **{f"no {name}": (name,) for name in TECHNIQUES},
}


def make(game, table_bytes, without, variants=FREE):
    kernel = import_module(fastest(variants, game, words_for(game)).module).FreeSolver
    return kernel(game, Table(table_bytes), None, without)


class Solver:
    def __init__(self, without=(), variants=FREE, table_bytes=1 << 20):
        self._driver = Driver(SearchControl(), lambda game: make(game, table_bytes, without, variants))

    def solve(self, board, weak=False):
        return self._driver.solve(board, weak, math.inf, None)

    def analyse(self, board, weak=False):
        return self._driver.analyse(board, weak, math.inf, None)


def sign(score):
    return max(-1, min(1, score))


def check(solver, board, scores):
    """Compares a solver's weak and strong answers, and their moves, with the true score of each move."""
    best = max(scores.values())
    weak, strong = solver.solve(board, weak=True), solver.solve(board)
    assert weak.score == sign(best) == sign(scores[weak.move]), board
    assert strong.score == best == scores[strong.move], board


def quiet_position(game, empty, rng):
    """A board with this many empty cells on which neither side has a win in one.

    Random play nearly always leaves such a win, and then no rule is needed.
    """
    through = lines_through(game)
    while True:
        cells, moves = [0] * game.cells, []
        spare = rng.sample(range(game.cells), game.cells)
        while len(spare) > empty:
            player = 1 + len(moves) % 2
            for cell in spare:
                if not any(_is_ready(line, cells, player) for line in through[cell]):
                    break
            else:
                break
            cells[cell] = player
            moves.append(cell)
            spare.remove(cell)
        else:
            return Board(game, moves)


def _is_ready(line, cells, player):
    stones = [cells[cell] for cell in line]
    return 3 - player not in stones and stones.count(0) <= 2
