"""Other projects' players, as `inarow.arena.referee` takes them."""

import io
import math
from contextlib import redirect_stdout
from types import SimpleNamespace
from typing import Any

from inarow.arena.referee import Player
from inarow.game import Game
from inarow.native import Board


def spiel_game(game: Game) -> Any:
    import pyspiel

    if game.gravity:
        return pyspiel.load_game(f"connect_four(columns={game.width},rows={game.height},x_in_row={game.k})")
    if game == Game.parse("gomoku"):
        return pyspiel.load_game("gomoku")
    return pyspiel.load_game(f"mnk(m={game.width},n={game.height},k={game.k})")


def openspiel_mcts(game: Game, seconds: float, seed: int) -> Player:
    """OpenSpiel's C++ tree search with its usual settings: random playouts, and proven results backed up.

    It crashes the process if its time is up after one playout. So below 20 ms it gets a count, not a clock.
    """
    import pyspiel

    theirs = spiel_game(game)
    bot = pyspiel.MCTSBot(
        theirs,
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=math.sqrt(2),
        max_simulations=100,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=seconds if seconds >= 0.02 else -1,
    )

    def play(board: Board) -> int:
        state = theirs.new_initial_state()
        for move in board.moves:
            state.apply_action(move)
        return int(bot.step(state))

    return play


def kaggle_negamax() -> Player:
    """ConnectX's own agent. It has a fixed depth, and takes whatever time that needs."""
    with redirect_stdout(io.StringIO()):  # The package reports on every environment that it loads.
        from kaggle_environments.envs.connectx.connectx import negamax_agent

    def play(board: Board) -> int:
        game = board.game
        observation = SimpleNamespace(board=list(board.cells), mark=board.turn)
        return int(
            negamax_agent(observation, SimpleNamespace(rows=game.height, columns=game.width, inarow=game.k))
        )

    return play
