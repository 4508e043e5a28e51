"""Trains the teacher on its own games, from random weights."""

from time import monotonic

import numpy as np
import torch
from compiling import WORK
from torch import Tensor

from gomoku.games import RECORD, Records
from gomoku.groups import GAMES, groups
from gomoku.teacher import CELLS, DEVICE, HALF, SIDE, Evaluator, Teacher, as_graph, loss_of

CHECKPOINT = WORK / "gomoku-teacher.pt"
BATCH = GAMES // 2
CAPACITY = 1200 * BATCH
REUSE = 4  # how often a position is learnt from, on average
RATE, DECAY, VALUE_WEIGHT = 0.003, 0.1, 2.0
SIMULATIONS, WIDTH = 20, 8


class Replay:
    """The latest positions, each drawn under a random symmetry."""

    def __init__(self) -> None:
        self.parts = [
            torch.from_numpy(np.zeros(CAPACITY, RECORD)[name].copy()).to(DEVICE)
            for name in ("inputs", "value", "policy", "cells")
        ]
        self.added = 0
        self._window = torch.ones(2, device=DEVICE)  # its end and its length
        grid = torch.arange(CELLS, device=DEVICE).view(SIDE, SIDE)
        self._images = torch.stack(
            [side.rot90(turns).flatten() for side in (grid, grid.T) for turns in range(4)]
        )
        self._inverses = self._images.argsort(1)

    def add(self, games: list[Records]) -> int:
        records = np.concatenate(games)
        places = torch.arange(self.added, self.added + len(records), device=DEVICE) % CAPACITY
        for part, name in zip(self.parts, ("inputs", "value", "policy", "cells"), strict=True):
            part[places] = torch.from_numpy(records[name].copy()).to(DEVICE)
        self.added += len(records)
        length = min(self.added, 50 * BATCH + self.added // 4, CAPACITY)
        self._window.copy_(torch.tensor([self.added % CAPACITY, length]))
        return len(records)

    def draw(self) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        ages = (torch.rand(BATCH, device=DEVICE) * self._window[1]).long()
        inputs, values, priors, cells = (
            part[(self._window[0].long() - 1 - ages) % CAPACITY] for part in self.parts
        )
        turns = torch.randint(8, (BATCH,), device=DEVICE)
        return (
            inputs.gather(1, self._images[turns]),
            values,
            priors,
            self._inverses[turns].gather(1, cells.long()),
        )


class Learner:
    """Muon (Jordan and others, 2024) for the trunk's convolutions, and AdamW for the rest."""

    def __init__(self, teacher: Teacher, replay: Replay) -> None:
        self._teacher, self._replay = teacher, replay
        self.rate, self.losses = torch.zeros((), device=DEVICE), torch.zeros(2, device=DEVICE)
        self._trunk = [layer.weight for layer in teacher.convolutions[1:]]
        self._momentum = torch.zeros_like(torch.stack(self._trunk).flatten(2))
        rest = [weight for weight in teacher.parameters() if all(weight is not own for own in self._trunk)]
        self._adam = torch.optim.AdamW(rest, self.rate, (0.9, 0.99), fused=True, capturable=DEVICE == "cuda")
        self.step = as_graph(self._step)

    def _step(self) -> None:
        self._teacher.zero_grad()
        inputs, *targets = self._replay.draw()
        with torch.autocast(DEVICE, torch.bfloat16, enabled=torch.float16 == HALF, cache_enabled=False):
            outputs = self._teacher(inputs)
        losses = loss_of(*outputs, *targets)
        (VALUE_WEIGHT * losses[0] + losses[1]).backward()
        with torch.no_grad():
            self.losses.lerp_(losses, 0.01)
            self._adam.step()
            gradient = torch.stack([weight.grad for weight in self._trunk]).flatten(2)
            update = _orthogonalised(gradient.lerp(self._momentum.lerp_(gradient, 0.05), 0.95))
            for weight, change in zip(self._trunk, update * 0.2 * update.shape[2] ** 0.5, strict=True):
                weight -= self.rate * (change.view(weight.shape) + DECAY * weight)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        square = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * square @ square - 4.775 * square) @ matrices
    return matrices


def load_teacher() -> tuple[Teacher, int]:
    """And the steps that it has had."""
    teacher = Teacher()
    if not CHECKPOINT.exists():
        return teacher, 0
    weights, step = torch.load(CHECKPOINT, map_location=DEVICE)
    teacher.load_state_dict(weights)
    return teacher, step


def _save(teacher: Teacher, step: int) -> None:
    torch.save((teacher.state_dict(), step), draft := CHECKPOINT.with_suffix(".draft"))
    draft.replace(CHECKPOINT)


def train_teacher(steps: int, deadline: float) -> None:
    """If the deadline would cut it short, the learning rate falls by the clock instead."""
    teacher, step = load_teacher()
    evaluator, replay = Evaluator(teacher), Replay()
    learner, first_step, start = None, step, monotonic()
    owed, games, finished = -100.0, 0, list[Records]()
    for batches, group in enumerate(groups(evaluator, SIMULATIONS, WIDTH, step), 1):
        done = max(step / steps, (monotonic() - start) / (deadline - start))
        if done >= 1:
            break
        finished += group.advance()
        if batches % 32 == 0 and finished:
            owed += replay.add(finished) * REUSE / BATCH
            games, finished = games + len(finished), []
            evaluator.refresh(teacher)
        if owed >= 1:
            learner = learner or Learner(teacher, replay)
            learner.rate.fill_(RATE * min((step - first_step + 1) / 100, 1, 0.02 + 1.6 * (1 - done)))
            learner.step()
            owed, step = owed - 1, step + 1
        if learner and batches % 4096 == 0:
            print(
                f"{monotonic() - start:.0f} s: step {step}, {batches * GAMES:,} evaluations,",
                f"{games:,} games, {replay.added:,} positions;",
                f"value and policy loss {learner.losses.cpu().numpy().round(4)}",
                flush=True,
            )
            _save(teacher, step)
    _save(teacher, step)
    print(f"The teacher has had {step} steps of {steps}; {games:,} games in this run.")
