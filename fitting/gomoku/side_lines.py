"""A network's opinions of positions such as a search visits: a few doubtful moves away from a game."""

from collections.abc import Generator, Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from selfplay import Played
from torch import Tensor, nn

from gomoku.games import MOVES, NEVER, orders_of
from gomoku.lessons import CANDIDATE, DEVICE, STONES, Lessons, Pool, features
from inarow import Game

TEMPERATURE = 1.5
WILD = 0.02  # the share of moves on any empty cell, such as the prover must refute
RESTARTS = 0.17  # the share of lines that end at each step
PROVEN_LOGIT = 10.5
# A look ahead adds each move's value to its logit, as Gumbel MCTS does (Danihelka and others, 2022).
# Keeping only a part of the logit stops the policy from sharpening without end.
KEPT, VALUE_WEIGHT = 0.75, 3.0


class SideLines:
    """So many lines at once, from games of one kind."""

    def __init__(self, game: Game, played: Played, count: int) -> None:
        self._played_orders, self._played_games = orders_of(game, played)
        self._played_plies, self._rng = played.plies, np.random.default_rng()
        self._describe = features.Describer(game, count)
        self._rows, self._plies = np.arange(count), np.zeros(count, np.int64)
        self._orders = np.zeros((count, game.cells), np.int16)
        self._restart(self._rows)

    @torch.no_grad()
    def teach(self, judge: nn.Module, pool: Pool, width: int) -> Iterator[None]:
        """Adds lessons without end. With a `width`, they come from the judge's look at so many moves.

        It yields before and after each use of the GPU, which can do other work in between.
        """
        while True:
            found, states, sides = self._describe(self._orders, self._rows, self._plies)
            yield
            [(value, policy)] = judge([inputs := _sent(found)])
            value = value[:, 0]
            if width:
                value, policy = yield from self._look_ahead(judge, policy, sides, width)
                policy = policy.masked_fill(inputs & CANDIDATE == 0, -1e4)
            rows = _sent(np.flatnonzero(states == features.OPEN))
            pool.add(Lessons(inputs[rows], value[rows], *policy[rows].softmax(1).topk(MOVES)))
            is_wild = torch.rand(len(inputs), 1, device=DEVICE) < WILD
            moves = _drawn(torch.where(is_wild, -1e4 * (inputs & STONES), policy / TEMPERATURE), 1)
            self._orders[self._rows, moves[:, 0].cpu().numpy()] = self._plies
            yield
            self._plies += 1
            ended = (states > features.FORCED) | (self._rng.random(len(self._rows)) < RESTARTS)
            self._restart(np.flatnonzero(ended))

    def _look_ahead(
        self, judge: nn.Module, policy: Tensor, movers: NDArray[np.int8], width: int
    ) -> Generator[None, None, tuple[Tensor, Tensor]]:
        moves = _drawn(1.5 * policy, width)
        rows, cells = self._rows.repeat(width), moves.flatten().cpu().numpy()
        yield
        found, states, sides = self._describe(self._orders, rows, self._plies[rows], cells)
        yield
        [(values, _)] = judge([_sent(found)])
        values = torch.where(
            _sent(states == features.OPEN), values[:, 0], PROVEN_LOGIT * _sent(states - features.DRAWN)
        )
        values = torch.where(_sent(sides == movers[rows]), values, -values).view(-1, width)
        is_move = policy.gather(1, moves) > -1e3  # There may be fewer than the width.
        best = values.masked_fill(~is_move, -1e4).amax(1, keepdim=True)
        gains = (values - best) * VALUE_WEIGHT / (1 + best.abs() / 3)  # Large values are less exact.
        gains = gains.clamp(-6, 0) * is_move
        others = gains.sum(1, keepdim=True) / is_move.sum(1, keepdim=True).clamp(min=1)
        policy = KEPT * policy + others.expand_as(policy).scatter(1, moves, gains)
        return (policy.gather(1, moves).softmax(1) * values).sum(1), policy

    def _restart(self, rows: NDArray[np.int64]) -> None:
        drawn = self._rng.integers(len(self._played_plies), size=len(rows))
        orders, self._plies[rows] = self._played_orders[self._played_games[drawn]], self._played_plies[drawn]
        self._orders[rows] = np.where(orders < self._plies[rows, None], orders, NEVER)


def _sent(values: NDArray[Any]) -> Tensor:
    return torch.from_numpy(values).to(DEVICE)


def _drawn(logits: Tensor, count: int) -> Tensor:
    """So many different moves for each row, by the Gumbel trick."""
    return (logits - torch.empty_like(logits).exponential_().clamp(min=1e-20).log()).topk(count).indices
