"""The network learns the value of each position of the engine's games, and the move that was played."""

from time import time

import numpy as np
import torch
from learning import value_losses
from selfplay import GIVEN, Played
from torch import Tensor
from torch.nn import functional

from gravity.games import GAMES
from gravity.network import Network, drops
from inarow import Game

BATCH, RATE, DECAY = 1024, 0.003, 0.05
POLICY_WEIGHT = 0.06
TAIL_WEIGHT = 0.001
LATEST_FILES = 150  # of games
REPORT_STEPS = 2000


class Lessons:
    def __init__(self, game: Game, played: Played) -> None:
        safe, *self._features = drops.describe(game, played.plies, played.moves)
        logits, is_safe = GAMES.targets(played), safe[np.arange(len(safe)), played.moves]
        self.rows = np.flatnonzero(is_safe & (played.values != GIVEN) & np.isfinite(logits))
        self._safe, self._moves, self._logits = safe, played.moves, logits.astype(np.float32)

    def losses(self, network: Network, rng: np.random.Generator) -> Tensor:
        """Of the value and of the policy, on a random batch. Newer positions are likelier."""
        rows = self.rows[(rng.random(BATCH) ** 0.7 * len(self.rows)).astype(int)]
        safe, moves, logits = (
            torch.from_numpy(part[rows]) for part in (self._safe, self._moves, self._logits)
        )
        value, policy = network((*self._features, rows), safe.shape[1])
        value_loss = value_losses(value, logits, TAIL_WEIGHT).mean()
        return torch.stack([value_loss, functional.cross_entropy(policy.masked_fill(~safe, -1e4), moves)])


def train(stored: bytes, seconds: float) -> bytes:
    """Each batch is from one size of board. The rate falls by the clock."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    lessons = [Lessons(*games) for games in GAMES.read(GAMES.files()[-LATEST_FILES:]).items()]
    counts, rng = np.array([len(each.rows) for each in lessons]), np.random.default_rng()
    network, means, steps, deadline = Network(stored), torch.zeros(2), 0, time() + seconds
    adam = torch.optim.AdamW(network.parameters(), RATE, (0.9, 0.995), weight_decay=DECAY, fused=True)
    while (left := deadline - time()) > 0:
        steps += 1
        adam.param_groups[0]["lr"] = RATE * min(steps / 200, left / seconds)
        adam.zero_grad()
        losses = lessons[rng.choice(len(lessons), p=counts / counts.sum())].losses(network, rng)
        (losses[0] + POLICY_WEIGHT * losses[1]).backward()
        adam.step()
        means += losses.detach()
        if steps % REPORT_STEPS == 0:
            print(
                f"{steps} steps, {counts.sum():,} positions, losses {means.numpy() / REPORT_STEPS}",
                flush=True,
            )
            means.zero_()
    return bytes(network.stored())
