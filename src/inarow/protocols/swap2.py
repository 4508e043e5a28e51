"""Swap2: one player places three stones. The other picks a colour, or adds two and lets the first pick."""

from collections.abc import Callable
from random import Random
from time import perf_counter

from inarow.game import Game
from inarow.native import Board
from inarow.results import SearchResult

_ROUNDS = range(1, 7)
_SHORTEST_LOOK = 0.01  # seconds: what each candidate should get in the first round
_SPREAD = 4  # The stones lie within this many cells of one point.

Play = Callable[..., int]
"""An engine's `play`, with any options but `time` and `progress` already given."""


def level_opening(play: Play, game: Game, seconds: float, rng: Random) -> tuple[int, ...]:
    """Three moves that leave the opponent the least to gain by its choice of colour.

    Random candidates are searched in rounds of equal length, each of which keeps the more level half.
    """
    deadline = perf_counter() + seconds
    rounds = max((count for count in _ROUNDS if count * 2**count * _SHORTEST_LOOK <= seconds), default=1)
    boards = [_candidate(game, rng) for _ in range(2**rounds)]
    for rounds_left in range(rounds, 0, -1):
        until, leans = perf_counter() + (deadline - perf_counter()) / rounds_left, {}
        for index, board in enumerate(boards):
            share = max(0.0, until - perf_counter()) / (len(boards) - index)
            leans[board.moves] = abs(_search(play, board, share)[1])
        boards = sorted(boards, key=lambda board: leans[board.moves])[: len(boards) // 2]
    return boards[0].moves


def move_or_swap(play: Play, board: Board, seconds: float) -> int | None:
    """A move for the side to move, or None to take the other side.

    Adding two stones is never better: the opponent would then take whatever lead is left.
    """
    move, value = _search(play, board, seconds)
    return move if value >= 0 else None


def _search(play: Play, board: Board, seconds: float) -> tuple[int, int]:
    """The engine's move, and the last value that it reported."""
    reports: list[SearchResult] = []
    move = play(board, time=seconds, progress=reports.append)
    return move, reports[-1].value if reports else 0


def _candidate(game: Game, rng: Random) -> Board:
    row, column = divmod(rng.randrange(game.cells), game.width)
    near = [
        cell
        for cell in range(game.cells)
        if max(abs(cell // game.width - row), abs(cell % game.width - column)) <= _SPREAD
    ]
    return Board(game, rng.sample(near, 3))
