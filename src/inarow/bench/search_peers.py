"""The alpha-beta searches of easyAI and OpenSpiel, on the same task as ours.

Both are given our native board and its evaluation, so that their time is that of their own search.
"""

from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from time import perf_counter
from typing import Any

from inarow.bench.opponents import spiel_game
from inarow.bench.searchers import Searched, TimedSearch
from inarow.native import Board
from inarow.results import WIN, Stats


def installed_peers() -> list[TimedSearch]:
    peers: dict[str, TimedSearch] = {"easyAI": EasyAI(), "pyspiel": OpenSpiel()}
    return [peer for module, peer in peers.items() if find_spec(module)]


class EasyAI:
    """Its Negamax, with a transposition table and without copying the game."""

    name = "easyAI"

    def prepare(self, board: Board, depth: int, seconds: float) -> Callable[[], Searched | None]:
        from easyAI import Negamax, TranspositionTable

        def value(meter: _Meter) -> int:
            negamax = Negamax(depth, tt=TranspositionTable())
            negamax(_EasyGame(board.copy(), meter))
            found: float = negamax.alpha
            if abs(found) < WIN:
                return round(found)
            # It makes a win worth a thousandth more for each ply that was left unsearched.
            win = WIN - depth + round((abs(found) / WIN - 1) * 1000)
            return win if found > 0 else -win

        return lambda: _metered(value, seconds)


class OpenSpiel:
    """Its `alpha_beta_search`, which is written in Python."""

    name = "OpenSpiel"

    def prepare(self, board: Board, depth: int, seconds: float) -> Callable[[], Searched | None]:
        from open_spiel.python.algorithms.minimax import alpha_beta_search

        game = spiel_game(board.game)

        def value(meter: _Meter) -> int:
            root = _SpielState(board, board.ply, meter)
            return int(alpha_beta_search(game, root, _SpielState.player_return, depth)[0])

        return lambda: _metered(value, seconds)


class _Meter:
    def __init__(self, seconds: float) -> None:
        self.stats, self._deadline = Stats(nodes=1), perf_counter() + seconds

    def enter(self) -> None:
        self.stats.nodes += 1
        if not self.stats.nodes % 1024 and perf_counter() > self._deadline:
            raise TimeoutError


def _metered(value: Callable[[_Meter], int], seconds: float) -> Searched | None:
    meter = _Meter(seconds)
    with suppress(TimeoutError):
        return Searched(value(meter), meter.stats)
    return None


class _EasyGame:
    def __init__(self, board: Board, meter: _Meter) -> None:
        self._board, self._meter = board, meter
        self.possible_moves = board.legal_moves

    def make_move(self, move: int) -> None:
        self._meter.enter()
        self._board.push(move)

    def unmake_move(self, move: int) -> None:
        self._board.pop()

    def switch_player(self) -> None:
        """The board knows whose turn it is."""

    def is_over(self) -> bool:
        return self._board.is_over

    def ttentry(self) -> int:
        return self._board.key

    def scoring(self) -> int:
        self._meter.stats.leaves += 1
        return self._board.evaluate()


class _SpielState:
    """Player 0 is whoever moves at the root."""

    def __init__(self, board: Board, root_ply: int, meter: _Meter) -> None:
        self._board, self._root_ply, self._meter = board, root_ply, meter

    def clone(self) -> "_SpielState":
        return _SpielState(self._board.copy(), self._root_ply, self._meter)

    def apply_action(self, move: int) -> None:
        self._meter.enter()
        self._board.push(move)

    def legal_actions(self) -> list[int]:
        return self._board.legal_moves()

    def is_terminal(self) -> bool:
        return self._board.is_over

    def current_player(self) -> int:
        return (self._board.ply - self._root_ply) % 2

    def player_return(self, *_: Any) -> int:
        """For player 0, the only one that the search asks about."""
        self._meter.stats.leaves += 1
        plies = self._board.ply - self._root_ply
        value = plies - WIN if self._board.winner else self._board.evaluate()
        return -value if plies % 2 else value
