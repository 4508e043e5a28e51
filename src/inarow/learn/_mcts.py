"""Monte Carlo tree search around the user's network, and self-play by it."""

import math
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inarow import _checks
from inarow._core.requests import any_seed
from inarow._io.progress import Report, reporting
from inarow._io.threads import thread_pool
from inarow.batch.positions import Cells, Mask, Positions, Rows
from inarow.batch.runners import thread_count
from inarow.errors import PositionError
from inarow.game import Game
from inarow.learn._arrays import Targets, planes_of
from inarow.learn._network import Floats, Network, ask
from inarow.learn._solving import AnyPositions, read
from inarow.native.mcts import Forest, Harvest, tree_bytes

_MOST_SIMULATIONS = 10_000_000
_FOREST_BYTES = 1 << 29
_PLAYOUTS_A_THREAD = 50_000  # in one batch. More trees than that would only leave the cache.


class Estimates(Targets):
    """A pair (policy, value), as from `targets`, which also tells how the search came by each row."""

    policy: Floats
    """Shape (n, moves): the search's probability for each move."""
    value: Floats
    """Shape (n,): from -1 to 1 for the side to move. It is exact only where `proven`."""
    proven: Mask
    """Shape (n,): whether the value is exact. The policy then holds only moves that keep it."""
    simulations: Rows
    """Shape (n,): the simulations made. A search ends early once it has a proof."""


class Examples(NamedTuple):
    """The positions of whole games: one game after another, each in the order of play."""

    planes: Floats
    policy: Floats
    """The search's."""
    value: Floats
    """How the game ended for the side to move: 1, 0 or -1."""


def mcts(
    game: Game | str,
    positions: AnyPositions,
    network: Network | None = None,
    simulations: int = 64,
    seed: int | None = 0,
    *,
    batch_size: int = 1024,
    threads: int | None = None,
    progress: Report | bool = True,
    base: int = 1,
) -> Estimates:
    """The policy and value that Monte Carlo tree search finds for each position.

    `network` is a function from a batch of `planes` to (logits, value), and gets at most `batch_size` at
    once. None means random playouts. A value is exactly 1 or -1 only if it is proven.
    """
    rows = read(game, positions, base)
    count = len(rows.cells)
    search = _Search(rows.game, network, simulations, seed, count, batch_size, threads, noise=False)
    found = Estimates(np.empty((count, rows.game.move_count), np.float32), np.empty(count, np.float32))
    found.proven, found.simulations = np.empty(count, np.bool_), np.empty(count, np.int64)
    with thread_pool(search.threads) as pool, reporting("searching", progress) as report:
        for start in range(0, count, search.size):
            report(start, count)
            part = np.arange(start, min(start + search.size, count))
            harvest = search.run(rows.cells[part], part, pool)
            found.policy[part], found.value[part], found.proven[part], found.simulations[part], _ = harvest
        report(count, count)
    return found


def selfplay(
    game: Game | str,
    network: Network | None,
    games: int,
    simulations: int = 64,
    seed: int | None = 0,
    *,
    openings: AnyPositions = ("",),
    batch_size: int = 1024,
    threads: int | None = None,
    progress: Report | bool = True,
    base: int = 1,
) -> Examples:
    """Plays whole games by the search of `mcts`, with Gumbel noise at its root, and gives their positions.

    The games start from each of the `openings` in turn.
    """
    starts, games = read(game, openings, base), _checks.whole("games", games, 1, 100_000_000)
    if not len(starts.cells):
        raise PositionError("there are no openings to start from")
    starts.require_moves()
    game = starts.game
    search = _Search(game, network, simulations, seed, games, batch_size, threads, noise=True)
    cells, numbers, begun = starts.cells[:0], np.arange(0), 0  # of the games in play
    plies: list[tuple[NDArray[Any], ...]] = []
    winners = np.zeros(games, np.int8)
    with thread_pool(search.threads) as pool, reporting("playing", progress) as report:
        while len(numbers) or begun < games:
            report(begun - len(numbers), games)
            new = np.arange(begun, min(begun + search.size - len(numbers), games))
            numbers, begun = np.concatenate([numbers, new]), begun + len(new)
            cells = np.concatenate([cells, starts.cells[new % len(starts.cells)]])
            rows = Positions.survey(game, cells, packed=True)
            harvest = search.run(cells, numbers * game.cells + rows.plies, pool)
            plies.append((numbers, rows.stones, rows.turns, harvest.policy))
            rows = rows.after(np.arange(len(cells)), harvest.moves)
            winners[numbers], playing = rows.winners, rows.playable
            cells, numbers = rows.cells[playing], numbers[playing]
        report(games, games)
    return _examples(game, plies, winners)


def _examples(game: Game, plies: list[tuple[NDArray[Any], ...]], winners: NDArray[np.int8]) -> Examples:
    numbers, stones, turns, policy = (np.concatenate(part) for part in zip(*plies, strict=True))
    value = (winners[numbers] == turns).astype(np.float32) - (winners[numbers] == 3 - turns)
    order = np.argsort(numbers, kind="stable")
    return Examples(planes_of(game, stones[order], turns[order]), policy[order], value[order])


class _Search:
    """Checked options, and a forest with room for `size` of the `count` positions at a time."""

    def __init__(
        self,
        game: Game,
        network: Network | None,
        simulations: object,
        seed: object,
        count: int,
        batch_size: object,
        threads: object,
        *,
        noise: bool,
    ) -> None:
        _checks.callback("network", network)
        simulations = _checks.whole("simulations", simulations, 1, _MOST_SIMULATIONS)
        self._game, self._network, self._seed = game, network, any_seed(seed) % 2**64
        self.threads = thread_count(threads)
        fitting = _FOREST_BYTES // tree_bytes(game, simulations)
        self.size = min(_checks.whole("batch_size", batch_size, 1, 1 << 20), max(count, 1), fitting)
        width = min(math.isqrt(4 * simulations), simulations)  # 16 of 64, as in the paper
        if network is None:  # With no policy to trust, it looks at more moves.
            width = max(width, simulations // 3)
            self.size = min(self.size, self.threads * math.ceil(_PLAYOUTS_A_THREAD / simulations))
        self._forest = Forest(game, self.size, simulations, width, playouts=network is None, noise=noise)

    def run(self, cells: Cells, streams: Rows, pool: Executor) -> Harvest:
        self._forest.plant(cells, self._seed, streams)
        while True:
            stones, turns = self._forest.advance(pool, self.threads)
            if self._network is None or not (count := len(turns)):
                return self._forest.harvest()
            # A compiled network is compiled again for each size of batch, so repeats pad it to one of a few.
            if (padded := min(1 << (count - 1).bit_length(), self.size)) > count:
                stones, turns = np.resize(stones, (padded, self._game.cells)), np.resize(turns, padded)
            logits, value = ask(self._network, self._game, planes_of(self._game, stones, turns))
            self._forest.answer(logits[:count], value[:count])
