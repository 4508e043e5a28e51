"""Trains the student on the teacher's opinions of the positions that its searches visit."""

from itertools import islice
from time import monotonic

import torch
from torch import Tensor

from gomoku.groups import GAMES, groups
from gomoku.student import Student
from gomoku.teacher import CANDIDATE, DEVICE, FLAGS, STONES, VARIANTS, Evaluator, Teacher, as_graph, loss_of

SLICES = [0] * 9 + [1, 1, 2, 2, 3, 3, 4]  # of a batch: the variant of each
SLICE = GAMES // 8
RATE, DECAY, POLICY_WEIGHT = 0.002, 0.02, 0.1
# Wide and shallow, for many games and for the poor moves that alpha-beta meets.
SIMULATIONS, WIDTH = 15, 10


def lessons(teacher: Teacher, batches: int) -> tuple[list[Tensor], Tensor]:
    """Inputs, values, priors and cells; and each position's variant."""
    kept, wanted = [], []
    for group in islice(groups(Evaluator(teacher), SIMULATIONS, WIDTH, 1 << 20), batches):
        group.advance()
        inputs, values, priors, cells = group.evaluated
        flags, variants = inputs & (STONES | CANDIDATE), inputs[:, 0] >> FLAGS
        kept.append((flags.byte(), values.clone(), priors.half(), cells.byte(), variants))
        wanted.append(torch.from_numpy(group.open_rows))
    rows = torch.cat(wanted).to(DEVICE)
    *parts, variants = (torch.cat(part)[rows] for part in zip(*kept, strict=True))
    return parts, variants


def train_student(teacher: Teacher, batches: int, steps: int, deadline: float) -> Student:
    """If the deadline would cut it short, the learning rate falls by the clock instead."""
    parts, variants = lessons(teacher, batches)
    order, counts = variants.argsort(), variants.bincount(minlength=len(VARIANTS))
    slices = torch.tensor(SLICES, device=DEVICE)
    firsts, sizes = (counts.cumsum(0) - counts)[slices, None], counts[slices, None]
    student, rate = Student(), torch.zeros((), device=DEVICE)
    adam = torch.optim.AdamW(
        student.parameters(), rate, (0.9, 0.99), weight_decay=DECAY, fused=True, capturable=DEVICE == "cuda"
    )
    means, forward = torch.zeros(2, device=DEVICE), torch.compile(student, disable=DEVICE != "cuda")

    def learn() -> None:
        drawn = order[firsts + torch.randint(1 << 40, (len(SLICES), SLICE), device=DEVICE) % sizes].flatten()
        inputs, values, priors, cells = (part[drawn] for part in parts)
        adam.zero_grad()
        value, policy = forward(inputs, slices)
        losses = loss_of(value, policy, values, priors.float(), cells)
        (losses[0] + POLICY_WEIGHT * losses[1]).backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 0.5)
        adam.step()
        means.lerp_(losses.detach(), 0.01)

    print(f"{len(order):,} positions; {deadline - monotonic():.0f} s left", flush=True)
    step, start = as_graph(learn), monotonic()
    for taken in range(steps):
        done = max(taken / steps, (monotonic() - start) / (deadline - start))
        if done >= 1:
            break
        rate.fill_(RATE * min((taken + 1) / 300, 1.25 * (1 - done), 1))
        step()
        if taken % 4000 == 0:
            print(
                f"{monotonic() - start:.0f} s: step {taken}; losses {means.cpu().numpy().round(4)}",
                flush=True,
            )
    print(f"The student has had {taken} steps; losses {means.cpu().numpy().round(4)}")
    return student
