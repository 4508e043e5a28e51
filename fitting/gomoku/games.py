"""Endless self-play under one rule, by the tree search of `learn.mcts`.

The search sees only the moves that the network likes best, and a win that the engine's quick VCF finds ends
a line or a game.
"""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np
from compiling import compiled
from numpy.typing import NDArray

from gomoku.teacher import CANDIDATE, CELLS, CHILDREN, SIDE
from inarow import Game
from inarow.batch.positions import Cells, Mask
from inarow.batch.runners import core_count
from inarow.native.mcts import Forest, Harvest

TEMPERATURE, LAMBDA = 1.35, 0.75
RECORD = np.dtype(
    [
        ("inputs", "i4", CELLS),
        ("cells", "i4", CHILDREN),
        ("policy", "f4", CHILDREN),
        ("value", "f4"),  # the mover's
        ("ply", "i4"),
    ]
)

features = compiled("gomoku/features.pyx", "-fopenmp")
_pool = ThreadPoolExecutor(core_count())


class Answers(NamedTuple):
    values: NDArray[np.float32]
    priors: NDArray[np.float32]
    cells: NDArray[np.int32]


Result = TypeVar("Result")
Records = NDArray[np.void]
Asking = Generator[tuple[NDArray[np.int32], Mask], Answers, Result]
"""It yields the network's inputs, with a mask of the rows that have no proof, and is sent the answers."""


@dataclass
class Episode:
    cells: Cells
    ply: int
    last_ply: int
    records: list[np.void] = field(default_factory=list)

    def push(self, cell: np.integer) -> None:
        self.cells[cell] = 1 + self.ply % 2
        self.ply += 1

    def targets(self, verdict: int) -> Records:
        """The records, with their values mixed with what followed by TD(lambda)."""
        records = np.array(self.records, RECORD)
        signs = 1 - 2 * (records["ply"] % 2)
        values = signs * records["value"]  # black's
        target = values[-1] if verdict == features.OPEN else verdict * (-1) ** self.ply
        for index in reversed(range(len(values))):
            target = values[index] = (1 - LAMBDA) * values[index] + LAMBDA * target
        records["value"] = signs * values
        return records


class Games:
    def __init__(self, rule: str, size: int, simulations: int, width: int, rng: Random) -> None:
        game = Game(SIDE, SIDE, 5, False, rule)
        self._forest = Forest(game, size, simulations, width, noise=True, narrow=True)
        self._describe, self._size, self._rng = features.Describer(rule, size), size, rng

    def play(self, finished: Callable[[Records], None]) -> Asking[None]:
        episodes, spare = list[Episode](), list[Episode]()
        while True:
            while len(episodes) + len(spare) < self._size:
                spare += yield from self._openings()
            episodes += [spare.pop() for _ in range(self._size - len(episodes))]
            cells = np.stack([episode.cells for episode in episodes])
            inputs, _ = self._describe(cells)
            _play_moves(episodes, inputs, (yield from self._search(cells)))
            before, episodes = episodes, []
            for episode, verdict in zip(before, self._settle(before), strict=True):
                if verdict == features.OPEN and episode.ply < episode.last_ply:
                    episodes.append(episode)
                elif episode.records:
                    finished(episode.targets(verdict))

    def _settle(self, episodes: list[Episode]) -> list[int]:
        """Plays the forced moves, and gives each game's verdict."""
        while True:
            inputs, verdicts = self._describe(np.stack([episode.cells for episode in episodes]))
            candidates = inputs & CANDIDATE > 0
            forced = np.flatnonzero((candidates.sum(axis=1) == 1) & (verdicts == features.OPEN))
            if not len(forced):
                return [*map(int, verdicts)]
            for row in forced:
                episodes[row].push(candidates[row].argmax())

    def _openings(self) -> Asking[list[Episode]]:
        """Most random openings are far from level, and few of those are kept."""
        drawn = [_random_opening(self._rng) for _ in range(self._size)]
        inputs, verdicts = self._describe(np.stack([episode.cells for episode in drawn]))
        answers = yield inputs, verdicts == features.OPEN
        odds = (0.01 + (1 - abs(answers.values)) ** 3) * (verdicts == features.OPEN)
        return [episode for episode, chance in zip(drawn, odds, strict=True) if self._rng.random() < chance]

    def _search(self, cells: Cells) -> Asking[Harvest]:
        self._forest.plant(cells, self._rng.getrandbits(64), np.arange(len(cells)))
        temperature = TEMPERATURE  # for the roots, which come first
        while len(leaves := self._forest.advance(_pool, core_count())[0]):
            inputs, verdicts = self._describe(leaves)
            proven = verdicts != features.OPEN
            answers = yield inputs, ~proven
            logits = np.full((len(leaves), CELLS), -np.inf, np.float32)
            with np.errstate(divide="ignore"):
                np.put_along_axis(logits, answers.cells, np.log(answers.priors) / temperature, axis=1)
            self._forest.answer(logits, np.where(proven, verdicts, answers.values), proven)
            temperature = 1
        return self._forest.harvest()


def _random_opening(rng: Random) -> Episode:
    below, cells, ply = rng.randrange, np.zeros((SIDE, SIDE), np.uint8), 0
    stones, spread = 1 + below(4) + below(5), 2 + below(3) + 6 * (below(8) == 0)
    x, y = below(SIDE), below(SIDE)
    while ply < stones:
        across, down = x + rng.randint(-spread, spread), y + rng.randint(-spread, spread)
        if 0 <= across < SIDE and 0 <= down < SIDE and not cells[down, across]:
            cells[down, across], ply = 1 + ply % 2, ply + 1
    return Episode(cells.ravel(), ply, last_ply=90 + below(150))


def _play_moves(episodes: list[Episode], inputs: NDArray[np.int32], found: Harvest) -> None:
    """It records the positions that left a choice."""
    candidates = inputs & CANDIDATE > 0
    records, policy = np.zeros(len(episodes), RECORD), found.policy * candidates
    records["inputs"], records["value"] = inputs, found.value
    records["cells"] = np.argpartition(-policy, CHILDREN)[:, :CHILDREN]
    records["policy"] = np.take_along_axis(policy, records["cells"], axis=1)
    records["ply"] = [episode.ply for episode in episodes]
    wanted = (candidates.sum(axis=1) > 1) & (records["policy"].sum(axis=1) > 0.999)
    for row, episode in enumerate(episodes):
        if wanted[row]:
            episode.records.append(records[row].copy())
        episode.push(found.moves[row])
