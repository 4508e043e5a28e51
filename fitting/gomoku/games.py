"""The self-play from which the network for five in a row learns."""

from contextlib import suppress
from random import Random
from typing import Any

import numpy as np
from compiling import WORK, compiled
from numpy.typing import NDArray
from playing import Player
from selfplay import GIVEN, ONLY, Played, Rows, SelfPlay

from inarow import Board, Game
from inarow.errors import IllegalMoveError

MOVES = 32  # A policy to learn has so many, the likeliest.
MAIN_SLIPS, SIDE_SLIPS = 0.03, 0.2  # the share of moves that are drawn from all that were searched
WILD = 0.1  # the share of side lines that start on any empty cell, such as the prover must refute
BRANCHING, SIDE_PLIES = 0.35, 7  # the side lines for each level position, and their mean length
LATE_PLY = 40  # After it, most games that look drawn are cut short.

lookahead = compiled("gomoku/lookahead.pyx")


class GomokuPlay(SelfPlay):
    """A game of short searches, with side lines such as a long search would visit."""

    def games_from(self, opening: Board, player: Player, rng: Random) -> Rows:
        looker = lookahead.Lookahead(player.searcher, rng.getrandbits(64))
        lines = [main := self._line(looker, opening.copy(), rng, is_main=True)]
        for ply, move, value in main[:-1, :3].tolist():  # The last may be a block that is forbidden.
            if value > ONLY and rng.random() < BRANCHING / (1 + (value / self.value_scale / 2) ** 2):
                board = opening.copy()
                with suppress(IllegalMoveError):
                    if rng.random() < WILD:
                        board.push(rng.randrange(board.game.cells))
                lines.append(self._line(looker, board, rng, is_main=False))
            if ply >= opening.ply:
                opening.push(move)
        return np.concatenate(lines)

    def _line(self, looker: Any, board: Board, rng: Random, is_main: bool) -> Rows:
        rows, start, quiet = np.zeros((board.game.cells, 4 + 2 * MOVES), np.int16), board.ply, 0
        rows[:, 0], rows[:start, 1], rows[:start, 2] = np.arange(len(rows)), board.moves, GIVEN
        patience = 8 + rng.expovariate(0.1)
        end = len(rows) if is_main else start + 2 + rng.expovariate(1 / (SIDE_PLIES - 2))
        while not board.is_over and board.ply < end and quiet < patience:
            row = rows[board.ply]
            slips = rng.random() < (MAIN_SLIPS if is_main else 1 if board.ply == start else SIDE_SLIPS)
            if not looker.look(board, slips, row):
                return rows[: board.ply + 1].copy()
            move, value = row[1:3].tolist()
            is_quiet = abs(value) < self.value_scale / 4 or value == ONLY
            quiet = quiet + 1 if board.ply > LATE_PLY and is_quiet else 0
            board.push(move)
        return rows[: board.ply].copy()


_SHARES = {"gomoku": 0.44, "gomoku:standard": 0.12, "renju": 0.22, "caro": 0.05, "mnk:20x20:5": 0.17}
GAMES = GomokuPlay(
    WORK / "gomoku-games",
    {Game.parse(name): share for name, share in _SHARES.items()},
    value_scale=200,  # as in evaluation.pxi
    trace=0.75,
)
NEVER = 1000  # the ply of a cell that stays empty


def orders_of(game: Game, played: Played) -> tuple[NDArray[np.int16], NDArray[np.int64]]:
    """By game and cell, the ply at which the cell is played. And for each move, the game that it is from."""
    games = np.cumsum(played.plies == 0) - 1
    orders = np.full(((played.plies == 0).sum(), game.cells), NEVER, np.int16)
    orders[games, played.moves] = played.plies
    return orders, games
