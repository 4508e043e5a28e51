"""A sample of positions, spread evenly over the plies."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from inarow import _checks
from inarow._core.evaluation import checked_weights
from inarow._core.geometry import symmetries
from inarow._core.limits import solvable_cells
from inarow._core.requests import any_seed
from inarow._io.progress import Report, reporting
from inarow.batch.positions import Cells, Mask, Positions
from inarow.batch.runners import Runner
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.learn._candidates import every_position, self_play
from inarow.native.bulk import Matters, Question

_MAX_POSITIONS = 100_000_000
_USUAL_PLIES = 64  # Games on larger boards seldom last longer.
_FEWEST_GAMES, _MOST_GAMES = 32, 50_000  # in a round of self-play
_PATIENCE = 2_000  # After this many games that bring a ply nothing, it is taken to have no more.


def sample(
    game: Game | str,
    n: int,
    *,
    plies: int | Iterable[int] | None = None,
    seed: int | None = 0,
    matters: Literal["outcome", "score"] = "outcome",
    threads: int | None = None,
    progress: Report | bool = True,
    hash_mb: float = 64,
) -> NDArray[np.int8]:
    """Shape (n, height, width): unfinished positions that differ even under symmetry, in random order.

    Each of `plies` has an equal share, or all that it has. A seed repeats the sample, whatever the threads.

    In each position, some move has a worse outcome than another, so none is lost. With `matters="score"` a
    worse score is enough, and all three outcomes occur. Where a position does not look solvable, a search
    of two plies must tell its moves apart.
    """
    game, n = Game.parse(game), _checks.whole("n", n, 0, _MAX_POSITIONS)
    if not isinstance(matters, str) or matters not in ("outcome", "score"):
        raise OptionError(f"matters must be 'outcome' or 'score', not {brief(matters)}")
    runner = Runner(Matters(game, weak=matters == "outcome"), threads, hash_mb, True)
    wanted, rng = _checked_plies(game, plies), np.random.default_rng(any_seed(seed) % 2**64)
    with reporting("sampling", progress) as report:
        cells = rng.permutation(_Sampler(runner, n, wanted, rng, report).run())
    # `every_position` always gives the same image of a position, so each is turned at random.
    images = np.array(symmetries(game))
    drawn = rng.integers(len(images), size=n)
    for number, image in enumerate(images):
        cells[drawn == number] = cells[drawn == number][:, image]
    return cells.view(np.int8).reshape(n, game.height, game.width)


def _checked_plies(game: Game, plies: int | Iterable[int] | None) -> list[int]:
    if plies is None:
        return list(range(min(game.cells, _USUAL_PLIES)))
    if isinstance(plies, str | bytes):
        raise OptionError(f"plies must be a number or several, such as range(8, 21), not {brief(plies)}")
    given = [plies] if _checks.as_int(plies) is not None or not isinstance(plies, Iterable) else plies
    if numbers := sorted({_checks.whole("a ply", ply, 0, game.cells) for ply in given}):
        return numbers
    raise OptionError("plies is empty")


class _Pool:
    """The positions of one ply."""

    def __init__(self, game: Game) -> None:
        self._game, self._seen = game, set[bytes]()
        self.kept = self.untried = np.empty((0, game.cells), np.uint8)
        self.tried = self.games = self.fruitless_games = 0
        self.listed = False

    @property
    def capacity(self) -> float:
        """The most that it may come to hold."""
        if self.listed or self.fruitless_games >= _PATIENCE:
            return len(self.kept) + len(self.untried)
        return math.inf

    def offer(self, cells: Cells) -> None:
        """Adds the new positions of these games to the untried."""
        keys, rows = Positions.survey(self._game, cells).keys.view("V16").ravel().tolist(), []
        for row, key in enumerate(keys):
            if key not in self._seen:
                self._seen.add(key)
                rows.append(row)
        self.untried = np.concatenate([self.untried, cells[rows]])

    def take(self, need: int) -> Cells:
        """About as many of the untried as should meet the need."""
        count = math.ceil(need * (self.tried + 1) / (len(self.kept) + 1))
        taken, self.untried = self.untried[:count], self.untried[count:]
        self.tried += len(taken)
        return taken

    def keep(self, cells: Cells) -> None:
        self.kept = np.concatenate([self.kept, cells])
        self.fruitless_games *= not len(cells)

    def games_for(self, need: int) -> float:
        return 1.2 * need * (self.games + 3) / (len(self.kept) + 1)


class _Sampler:
    def __init__(self, runner: Runner, n: int, plies: list[int], rng: np.random.Generator, report: Report):
        self._game, self._runner, self._n, self._rng = runner.question.game, runner, n, rng
        self._report, self._done = report, 0
        # Any remainder goes to the first of these, so that it favours no part of the game.
        self._pools = {int(ply): _Pool(self._game) for ply in rng.permutation(plies)}
        for ply, pool in self._pools.items():
            pool.listed = self._game.cells - ply < 2  # There is no choice of move.
        # Play would be slow to find the last positions of a ply that has few more than its share.
        lists = every_position(self._game, 1_000 + 4 * n / len(plies))
        for ply, cells in enumerate(islice(lists, min(plies[-1] + 1, self._game.cells - 1))):
            if ply in self._pools:
                self._pools[ply].untried, self._pools[ply].listed = rng.permutation(cells), True

    def run(self) -> Cells:
        while True:
            shares = self._shares()
            needs = {
                ply: need for ply, share in shares.items() if (need := share - len(self._pools[ply].kept)) > 0
            }
            self._done = self._n - sum(needs.values())
            self._report(self._done, self._n)
            if not needs:
                return np.concatenate([self._pools[ply].kept[:share] for ply, share in shares.items()])
            if any(len(self._pools[ply].untried) for ply in needs):
                self._try(needs)
            else:
                self._play(needs)

    def _shares(self) -> dict[int, int]:
        """How many positions each ply should give, as equally as their capacities allow."""
        left, shares = self._n, {}
        for index, ply in enumerate(sorted(self._pools, key=lambda ply: self._pools[ply].capacity)):
            shares[ply] = int(min(self._pools[ply].capacity, math.ceil(left / (len(self._pools) - index))))
            left -= shares[ply]
        if left:
            certain = all(pool.listed for pool in self._pools.values())
            raise OptionError(
                f"cannot sample {self._n:,}: at these plies, {self._game} "
                f"{'has at most' if certain else 'yielded only'} {self._n - left:,} positions "
                "that differ under symmetry and in which the move matters"
            )
        return shares

    def _play(self, needs: dict[int, int]) -> None:
        wanted = max(self._pools[ply].games_for(need) for ply, need in needs.items())
        games = int(min(max(wanted, _FEWEST_GAMES), _MOST_GAMES))
        by_ply = self_play(self._runner, games, self._rng, lambda _: self._report(self._done, self._n))
        for ply, cells in enumerate(islice(by_ply, max(needs) + 1)):
            if ply in self._pools and not self._pools[ply].listed:
                self._pools[ply].offer(self._rng.permutation(cells))
        for ply, pool in self._pools.items():
            pool.games += games * (ply <= max(needs))
            pool.fruitless_games += games * (ply in needs)

    def _try(self, needs: dict[int, int]) -> None:
        for ply in sorted(needs, reverse=True):  # Proofs of later positions serve those of earlier ones.
            pool = self._pools[ply]
            if len(cells := pool.take(needs[ply])):
                matters = self._matters(cells, ply)
                pool.keep(cells[matters])
                self._done += min(int(matters.sum()), needs[ply])

    def _matters(self, cells: Cells, ply: int) -> Mask:
        game, positions = self._game, Positions.survey(self._game, cells)
        runner, exact = self._runner, game.cells - ply <= solvable_cells(game)
        if not exact:
            runner = runner.asking(
                Question(game, per_move=True, depth=2, weights=checked_weights(game, None))
            )
        scores = runner.score(positions, lambda _: self._report(self._done, self._n))
        if exact:
            return np.asarray(scores[:, 0] == 1)
        values = np.ma.MaskedArray(scores, ~positions.legal)
        return np.asarray(values.min(axis=1) < values.max(axis=1))
