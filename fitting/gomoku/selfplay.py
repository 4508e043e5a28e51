"""The engine's games against itself, each move with the value that its search found."""

import math
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from random import Random
from time import process_time, time, time_ns

import numpy as np
from compiling import WORK
from playing import Player, Version, random_opening

from inarow import Board, Game
from inarow._core.requests import Handicap
from inarow._io.atomic import replacing

FOLDER = WORK / "gomoku-games"
# Each game's share of the time.
GAMES = {
    Game.parse(name): share
    for name, share in {
        "gomoku": 0.46, "gomoku:standard": 0.12, "renju": 0.2, "caro": 0.05, "mnk:20x20:5": 0.17
    }.items()
}  # fmt: skip
VALUE_SCALE = 200  # as in evaluation.pxi
# In place of a move's value: it was not searched for, or it was the only one and its search was cut short.
GIVEN, ONLY = -32768, -32767
DEPTH, BLUR, SLIPS = 7, 3, 0.015
ROUND_SECONDS = 20


def play_games(network: Path, deadline: float, cores: int) -> int:
    """Writes games into FOLDER until `time()` is the deadline, and counts their moves.

    The network is read again every few seconds, so a training run may replace it meanwhile.
    """
    FOLDER.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(cores) as pool:
        return sum(pool.map(_work, repeat(network, cores), repeat(deadline)))


def _work(network: Path, deadline: float) -> int:
    rng, moves, spent = Random(), 0, dict.fromkeys(GAMES, 0.0)
    while (end := min(time() + ROUND_SECONDS, deadline)) > time():
        players = {game: Player(game, Version(network)) for game in GAMES}
        rows: dict[str, list[tuple[int, int, int]]] = {str(game): [] for game in GAMES}
        while time() < end:
            game, start = min(GAMES, key=lambda game: spent[game] / GAMES[game]), process_time()
            rows[str(game)] += _play(players[game], _opening(players[game], game, rng), rng)
            spent[game] += process_time() - start
        arrays = {name: np.array(found, np.int16).reshape(-1, 3).T.copy() for name, found in rows.items()}
        with replacing(FOLDER / f"{time_ns()}-{rng.getrandbits(24):06x}.npz") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)
        moves += sum(map(len, rows.values()))
    return moves


def _opening(player: Player, game: Game, rng: Random) -> Board:
    """Most random openings are far from level, and few of those are kept."""
    while True:
        player.searcher.set_root(board := random_opening(game, rng))
        if rng.random() < 0.03 + (1 - abs(math.tanh(player.searcher.estimate() / VALUE_SCALE / 2))) ** 3:
            return board


def _play(player: Player, board: Board, rng: Random) -> list[tuple[int, int, int]]:
    """Each move's ply, cell and value. Most games that look drawn are cut short."""
    values, quiet, patience = [GIVEN] * board.ply, 0, 8 + rng.expovariate(0.1)
    while not board.is_over and quiet < patience:
        slips = rng.random() < SLIPS
        move, value, depth = player.choose(
            board, 1, Handicap(DEPTH, blur=BLUR, slips=slips), rng.getrandbits(64)
        )
        is_deep = depth >= DEPTH - 2 or abs(value) > 20 * VALUE_SCALE
        values.append(GIVEN if slips else value if is_deep else ONLY)
        quiet = quiet + 1 if board.ply > 40 and (abs(value) < VALUE_SCALE / 4 or not is_deep) else 0
        board.push(move)
    return list(zip(range(board.ply), board.moves, values, strict=True))
