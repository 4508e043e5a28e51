"""The engine's games against itself, each move with the value that its search found."""

import math
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from random import Random
from time import process_time, time, time_ns
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from playing import Player, Version, random_opening

from inarow import WIN, Board, Game
from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.requests import Handicap
from inarow._io.atomic import replacing

# In place of a move's value: it was not searched for, or it was the only one and its search was cut short.
GIVEN, ONLY = -32768, -32767
LAMBDA = 0.85
ROUND_SECONDS = 20


class Played(NamedTuple):
    """Games of one kind, with a row for each move."""

    plies: NDArray[np.int64]
    moves: NDArray[np.int64]
    values: NDArray[np.int64]


class SelfPlay(NamedTuple):
    """The games from which one network learns."""

    folder: Path
    shares: dict[Game, float]
    """Of the time."""
    value_scale: int
    """The engine's value for one logit of the mover's share of the points."""
    handicap: Handicap
    late_ply: int
    """After it, most games that look drawn are cut short."""

    def play(self, network: Path, deadline: float, cores: int) -> int:
        """Writes games into the folder until `time()` is the deadline, and counts their moves.

        The network is read again every few seconds, so a training run may replace it meanwhile.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        with ProcessPoolExecutor(cores) as pool:
            return sum(pool.map(self._work, repeat(network, cores), repeat(deadline)))

    def files(self) -> list[Path]:
        """Oldest first."""
        if not (paths := sorted(self.folder.glob("*.npz"))):
            raise SystemExit(f"there are no games in {self.folder}: run the stage `play` first")
        return paths

    def read(self, paths: list[Path]) -> dict[Game, Played]:
        files = [dict(np.load(path)) for path in paths]
        return {
            game: Played(*np.concatenate([file[str(game)] for file in files], 1).astype(np.int64))
            for game in self.shares
        }

    def targets(self, played: Played) -> NDArray[np.float64]:
        """Each search's value as a logit, mixed by TD(lambda) with the later ones, up to any given move.

        A proof counts for less the longer the win, which is how the prover comes to prefer short ones.
        """
        size, estimated = abs(played.values), (played.values / self.value_scale).clip(-12, 12)
        proven = np.sign(played.values) * (14 - 1.5 * np.log2(np.maximum(WIN - size - played.plies, 1)))
        shares = 1 / (1 + np.exp(-np.where(size > MAX_ESTIMATE, proven, estimated)))
        shares[played.values <= ONLY] = np.nan
        for ply in range(played.plies.max(initial=0), 0, -1):
            rows = np.flatnonzero(played.plies == ply) - 1
            own, later = shares[rows], 1 - shares[rows + 1]
            mixed = np.where(np.isnan(later), own, (1 - LAMBDA) * own + LAMBDA * later)
            shares[rows] = np.where(played.values[rows] == ONLY, later, mixed)
        return np.asarray(np.log(shares / (1 - shares)))

    def _work(self, network: Path, deadline: float) -> int:
        rng, moves, spent = Random(), 0, dict.fromkeys(self.shares, 0.0)
        while (end := min(time() + ROUND_SECONDS, deadline)) > time():
            players = {game: Player(game, Version(network)) for game in spent}
            rows: dict[str, list[tuple[int, int, int]]] = {str(game): [] for game in spent}
            while time() < end:
                game, start = min(spent, key=lambda game: spent[game] / self.shares[game]), process_time()
                rows[str(game)] += self._game(players[game], self._opening(players[game], game, rng), rng)
                spent[game] += process_time() - start
            arrays = {name: np.array(found, np.int16).reshape(-1, 3).T.copy() for name, found in rows.items()}
            with replacing(self.folder / f"{time_ns()}-{rng.getrandbits(24):06x}.npz") as file:
                np.savez_compressed(file, allow_pickle=False, **arrays)
            moves += sum(map(len, rows.values()))
        return moves

    def _opening(self, player: Player, game: Game, rng: Random) -> Board:
        """Most random openings are far from level, and few of those are kept."""
        while True:
            player.searcher.set_root(board := random_opening(game, rng))
            lead = math.tanh(player.searcher.estimate() / self.value_scale / 2)
            if rng.random() < 0.03 + (1 - abs(lead)) ** 3:
                return board

    def _game(self, player: Player, board: Board, rng: Random) -> list[tuple[int, int, int]]:
        """Each move's ply, move and value."""
        values, quiet, patience = [GIVEN] * board.ply, 0, 8 + rng.expovariate(0.1)
        while not board.is_over and quiet < patience:
            slips = rng.random() < self.handicap.slips
            move, value, depth = player.choose(
                board, 1, self.handicap._replace(slips=slips), rng.getrandbits(64)
            )
            is_deep = depth >= min(self.handicap.depth - 2, board.game.cells - board.ply)
            is_deep |= abs(value) > 20 * self.value_scale
            values.append(GIVEN if slips else value if is_deep else ONLY)
            is_quiet = abs(value) < self.value_scale / 4 or not is_deep
            quiet = quiet + 1 if board.ply > self.late_ply and is_quiet else 0
            board.push(move)
        return list(zip(range(board.ply), board.moves, values, strict=True))
