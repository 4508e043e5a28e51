"""The engine's games against itself, each move with the value that its search found."""

import math
from abc import ABC, abstractmethod
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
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
from inarow._io.atomic import replacing

# In place of a move's value: it was not searched for, or it was the only one and its search was cut short.
GIVEN, ONLY = -32768, -32767
ROUND_SECONDS = 20

Rows = NDArray[np.int16]


class Played(NamedTuple):
    """Games of one kind, with a row for each move."""

    plies: NDArray[np.int64]
    moves: NDArray[np.int64]
    values: NDArray[np.int64]
    regrets: NDArray[np.int64]
    """By how much the move that was played fell short of that value."""
    policies: Rows
    """Any further columns: some moves, and then their probabilities in 32767ths."""


@dataclass(frozen=True)
class SelfPlay(ABC):
    """The games from which one network learns."""

    folder: Path
    shares: dict[Game, float]
    """Of the time."""
    value_scale: int
    """The engine's value for one logit of the mover's share of the points."""
    trace: float
    """The lambda of TD(lambda): how much of a target comes from the later moves."""

    @abstractmethod
    def games_from(self, opening: Board, player: Player, rng: Random) -> Rows:
        """One game or more, as the rows of `Played`."""

    def play(self, network: Path, deadline: float, cores: int) -> int:
        """Writes games into the folder until `time()` is the deadline, and counts their searches.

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
        tables = {game: np.concatenate([file[str(game)] for file in files]) for game in self.shares}
        return {
            game: Played._make([*rows[:, :4].T.astype(np.int64, "C"), rows[:, 4:]])
            for game, rows in tables.items()
        }

    def targets(self, played: Played) -> NDArray[np.float64]:
        """Each search's value as a logit, mixed by TD(lambda) with the later ones, up to any given move.

        What follows a bad move counts for little, as in tree backup (Precup, Sutton and Singh, 2000).
        """
        shares = self._shares(played.values, played.plies)
        foreseen = self._shares(played.values - played.regrets, played.plies)
        traces = self.trace * np.exp(-((2 * played.regrets / self.value_scale) ** 2))
        shares[played.values <= ONLY] = np.nan
        for ply in range(played.plies.max(initial=0), 0, -1):
            rows = np.flatnonzero(played.plies == ply) - 1
            own, later = shares[rows], 1 - shares[rows + 1]
            mixed = np.where(np.isnan(later), own, own + traces[rows] * (later - foreseen[rows]))
            shares[rows] = np.where(played.values[rows] == ONLY, later, mixed.clip(1e-6, 1 - 1e-6))
        return np.asarray(np.log(shares / (1 - shares)))

    def _shares(self, values: NDArray[np.int64], plies: NDArray[np.int64]) -> NDArray[np.float64]:
        """A proof counts for less the longer the win, which is how the prover comes to prefer short ones."""
        estimated = (values / self.value_scale).clip(-12, 12)
        proven = np.sign(values) * (14 - 1.5 * np.log2(np.maximum(WIN - abs(values) - plies, 1)))
        return np.asarray(1 / (1 + np.exp(-np.where(abs(values) > MAX_ESTIMATE, proven, estimated))))

    def _work(self, network: Path, deadline: float) -> int:
        rng, moves, spent = Random(), 0, dict.fromkeys(self.shares, 0.0)
        while (end := time() + ROUND_SECONDS) < deadline:
            players = {game: Player(game, Version(network)) for game in spent}
            rows: dict[Game, list[Rows]] = {game: [] for game in spent}
            while time() < end or not all(rows.values()):
                game, start = min(spent, key=lambda game: spent[game] / self.shares[game]), process_time()
                rows[game].append(
                    self.games_from(self._opening(players[game], game, rng), players[game], rng)
                )
                spent[game] += process_time() - start
            tables = {str(game): np.concatenate(found) for game, found in rows.items()}
            with replacing(self.folder / f"{time_ns()}-{rng.getrandbits(24):06x}.npz") as file:
                np.savez_compressed(file, allow_pickle=False, **tables)
            moves += sum(int((table[:, 2] > ONLY).sum()) for table in tables.values())
        return moves

    def _opening(self, player: Player, game: Game, rng: Random) -> Board:
        """Most random openings are far from level, and few of those are kept."""
        while True:
            player.searcher.set_root(board := random_opening(game, rng))
            lead = math.tanh(player.searcher.estimate() / self.value_scale / 2)
            if rng.random() < 0.03 + (1 - abs(lead)) ** 3:
                return board
