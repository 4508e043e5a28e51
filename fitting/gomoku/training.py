"""The network learns the value and the policy that each search of the engine's games found."""

from collections.abc import Iterator
from time import time

import torch
from learning import value_losses
from torch import Tensor, nn

from gomoku.games import GAMES
from gomoku.lessons import DEVICE, SIZE_SHARES, Lessons, Pool, add_games
from gomoku.network import Network

BATCH, RATE, DECAY = 4096, 0.001, 0.01
CAPACITY = 8 << 20  # lessons
POLICY_WEIGHT, TAIL_WEIGHT, SWING_WEIGHT = 0.12, 0.002, 0.005
REPORT_SECONDS = 20


def train(stored: bytes, seconds: float) -> Iterator[bytes]:
    """The rate falls by the clock. At each report it yields its weights, and takes in any new games."""
    network, seen = Network(stored), set(files := GAMES.files())
    pools = {cells: Pool(cells, int(CAPACITY * share)) for cells, share in SIZE_SHARES.items()}
    adam = torch.optim.AdamW(network.parameters(), RATE, (0.9, 0.99), weight_decay=DECAY, fused=True)
    add_games(pools, files)
    steps, losses, reported = 0, list[Tensor](), time()
    deadline = reported + seconds
    while (now := time()) < deadline:
        steps += 1
        adam.param_groups[0]["lr"] = RATE * min(steps / 200, 1.4 * (deadline - now) / seconds, 1)
        adam.zero_grad()
        batches = [pools[cells].draw(int(BATCH * share)) for cells, share in SIZE_SHARES.items()]
        losses.append((backward_by_hand if DEVICE == "cpu" else backward_by_autograd)(network, batches))
        nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        adam.step()
        if time() >= min(reported + REPORT_SECONDS, deadline):
            lessons, means = sum(pool.added for pool in pools.values()), torch.stack(losses).mean(0)
            print(f"{steps} steps, {lessons:,} positions, losses {means.cpu().numpy()}", flush=True)
            yield network.stored()
            add_games(pools, news := sorted(set(GAMES.files()) - seen))
            seen.update(news)
            losses, reported = [], time()


def backward_by_hand(network: Network, batches: list[Lessons]) -> Tensor:
    """Finds the gradient, and returns the mean losses. On a CPU, this is far quicker than autograd."""
    return network.backward(batches, (POLICY_WEIGHT, TAIL_WEIGHT, SWING_WEIGHT)).mean(0)


def backward_by_autograd(network: Network, batches: list[Lessons]) -> Tensor:
    outputs = zip(network([lessons.inputs for lessons in batches]), batches, strict=True)
    losses = torch.cat([_losses(value, policy, lessons) for (value, policy), lessons in outputs]).mean(0)
    (losses[0] + POLICY_WEIGHT * losses[1] + SWING_WEIGHT * losses[2]).backward()
    return losses.detach()


def _losses(outputs: Tensor, policy: Tensor, lessons: Lessons) -> Tensor:
    """For each lesson, the loss of the value, of the policy, and of the swings."""
    value, swings, priors = outputs[:, 0], outputs[:, 1:], lessons.priors
    value_loss = value_losses(value, lessons.value, TAIL_WEIGHT)
    policy_loss = torch.xlogy(priors, priors) - priors * policy.log_softmax(1).gather(1, lessons.cells)
    error = value.detach() - lessons.value
    swung = torch.stack([error, -error], 1).clamp(0, 2) + 0.02
    swing_loss = swung * (-swings.clamp(min=-5)).exp() + swings  # of an exponential distribution
    return torch.stack([value_loss, policy_loss.sum(1), swing_loss.sum(1)], 1)
