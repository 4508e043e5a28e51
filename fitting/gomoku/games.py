"""Self-play in two groups of games: the processor searches in one while the GPU evaluates the other."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from random import Random

import torch
from compiling import compiled

from gomoku.teacher import CELLS, CHILDREN, DEVICE, Evaluator, as_graph

GAMES = 2048 if DEVICE == "cuda" else 32
RULE_SHARES = 56, 12, 24, 8  # freestyle, standard, renju, caro

selfplay = compiled("gomoku/selfplay.pyx", "-fopenmp")


class Group:
    def __init__(self, evaluator: Evaluator, seed: int) -> None:
        self.games = selfplay.Games(Random(seed).choices(range(4), RULE_SHARES, k=GAMES), seed)
        zeros = partial(torch.zeros, pin_memory=DEVICE == "cuda")
        self._inputs = zeros(GAMES, CELLS, dtype=torch.int32)
        self._answers = zeros(GAMES), zeros(GAMES, CHILDREN), zeros(GAMES, CHILDREN, dtype=torch.int32)
        self._evaluator = evaluator
        self._evaluate = as_graph(self._run)
        self._done = torch.cuda.Event() if DEVICE == "cuda" else None

    def advance(self) -> list[bytes]:
        """The records of the games that ended. `evaluated` then has the batch that was asked for."""
        if self._done:
            self._done.synchronize()
        finished: list[bytes] = self.games.advance(*(host.numpy() for host in (*self._answers, self._inputs)))
        self._evaluate()
        if self._done:
            self._done.record()
        return finished

    def _run(self) -> None:
        inputs = self._inputs.to(DEVICE, non_blocking=True)
        self.evaluated = inputs, *self._evaluator(inputs)
        for host, answer in zip(self._answers, self.evaluated[1:], strict=True):
            host.copy_(answer, non_blocking=True)


def groups(evaluator: Evaluator, rounds: list[tuple[int, int]], seed: int) -> Iterator[Group]:
    """The two groups by turns, for ever."""
    pair = [Group(evaluator, 2 * seed + index) for index in range(2)]
    for group in pair:
        group.games.search_with(rounds)
    return cycle(pair)
