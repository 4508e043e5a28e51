"""Self-play in two groups of games: the processor searches in one while the GPU evaluates the other."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from random import Random

import numpy as np
import torch

from gomoku.games import Answers, Games, Records
from gomoku.teacher import CELLS, CHILDREN, DEVICE, Evaluator, as_graph

GAMES = 2048 if DEVICE == "cuda" else 32
RULE_SHARES = {"freestyle": 0.56, "standard": 0.12, "renju": 0.24, "caro": 0.08}


class Group:
    """Each rule's games have their own rows of one batch."""

    def __init__(self, evaluator: Evaluator, simulations: int, width: int, seed: int) -> None:
        rng, self._finished = Random(seed), list[Records]()
        sizes = [int(GAMES * share) for share in RULE_SHARES.values()]
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._questions = [
            Games(rule, size, simulations, width, rng).play(self._finished.append)
            for rule, size in zip(RULE_SHARES, sizes, strict=True)
        ]
        self._asked: list[slice] = []
        zeros = partial(torch.zeros, pin_memory=DEVICE == "cuda")
        self._inputs = zeros(GAMES, CELLS, dtype=torch.int32)
        self._answers = zeros(GAMES), zeros(GAMES, CHILDREN), zeros(GAMES, CHILDREN, dtype=torch.int32)
        self._evaluator = evaluator
        self._evaluate = as_graph(self._run)
        self._done = torch.cuda.Event() if DEVICE == "cuda" else None

    def advance(self) -> list[Records]:
        """The records of the games that ended.

        `evaluated` then has the batch that was asked for. `open_rows` marks the new positions in it that
        have no proof.
        """
        if self._done:
            self._done.synchronize()
        asked, self._asked, self.open_rows = self._asked, [], np.zeros(GAMES, np.bool_)
        self._finished.clear()
        for index, (questions, start) in enumerate(zip(self._questions, self._starts, strict=True)):
            inputs, is_open = questions.send(self._answers_to(asked[index])) if asked else next(questions)
            self._asked.append(rows := slice(start, start + len(inputs)))
            self._inputs.numpy()[rows], self.open_rows[rows] = inputs, is_open
        self._evaluate()
        if self._done:
            self._done.record()
        return self._finished.copy()

    def _answers_to(self, rows: slice) -> Answers:
        return Answers(*(host.numpy()[rows] for host in self._answers))

    def _run(self) -> None:
        inputs = self._inputs.to(DEVICE, non_blocking=True)
        self.evaluated = inputs, *self._evaluator(inputs)
        for host, answer in zip(self._answers, self.evaluated[1:], strict=True):
            host.copy_(answer, non_blocking=True)


def groups(evaluator: Evaluator, simulations: int, width: int, seed: int) -> Iterator[Group]:
    """The two groups by turns, for ever. `width` moves take part in the first round of each search."""
    return cycle([Group(evaluator, simulations, width, 2 * seed + index) for index in range(2)])
