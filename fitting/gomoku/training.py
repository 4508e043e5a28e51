"""The teacher learns from the games, and the student from the teacher, or without one from the games too."""

from collections.abc import Callable, Iterator
from pathlib import Path
from time import time

import torch
from compiling import WORK
from learning import value_losses
from torch import Tensor, nn

from gomoku.games import GAMES
from gomoku.lessons import DEVICE, SIZE_SHARES, Lessons, Pool, add_games
from gomoku.side_lines import SideLines
from gomoku.student import Student
from gomoku.teacher import Teacher
from inarow._io.atomic import replacing

TEACHER = WORK / "gomoku-teacher.pt"
ON_GPU = DEVICE == "cuda"
TEACHER_BATCH, STUDENT_BATCH, CAPACITY = (1024, 4096, 24 << 20) if ON_GPU else (32, 4096, 8 << 20)
TEACHER_RATE, STUDENT_RATE = 0.002, 0.0015 if ON_GPU else 0.001
TEACHER_POLICY_WEIGHT, STUDENT_POLICY_WEIGHT = 0.25, 0.12
TAIL_WEIGHT, SWING_WEIGHT = 0.002, 0.005
TEACHER_STEPS, STUDENT_STEPS = 20, 16  # for each step of the side lines
WIDTH = 6  # the moves in a look ahead
REPORT_SECONDS = 20

Pools = dict[int, Pool]  # by the board's cells


def train_teacher(stored: bytes, seconds: float) -> None:
    """Half of its lessons come from the games, which it takes in as they are written.

    The others come from a look one ply ahead: by the engine's network in the first run, and then by its own.
    """
    teacher, average = load_teacher(), load_teacher()
    from_games, from_lines = _pools(CAPACITY // 2), _pools(CAPACITY // 16)
    rate, momentum = torch.zeros((), device=DEVICE), torch.zeros_like(teacher.trunk)
    adam = _adam([weight for weight in teacher.parameters() if weight is not teacher.trunk], rate)

    def descend() -> None:
        """Muon (Jordan and others, 2024) for the trunk, and AdamW for the rest."""
        adam.step()
        gradient = teacher.trunk.grad
        update = _orthogonalised(gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95))
        teacher.trunk.sub_(rate * (0.2 * update.shape[2] ** 0.5 * update + 0.1 * teacher.trunk))
        for mean, weight in zip(average.parameters(), teacher.parameters(), strict=True):
            mean.lerp_(weight, 0.005)

    read_news = _reading(from_games)
    teach = _teaching(average if TEACHER.exists() else Student(stored), from_lines, 8 * TEACHER_BATCH, WIDTH)
    learner = Learner(teacher, [from_games, from_lines], TEACHER_BATCH, TEACHER_POLICY_WEIGHT, descend)
    for _ in learner.steps(rate, TEACHER_RATE, seconds, teach, TEACHER_STEPS):
        read_news()
        with replacing(TEACHER) as file:
            torch.save({name: weight.half() for name, weight in average.state_dict().items()}, file)


def train_student(stored: bytes, seconds: float) -> Iterator[bytes]:
    """It yields its weights now and then. Without a teacher, it takes in the games as they are written."""
    student, rate, pools = Student(stored), torch.zeros((), device=DEVICE), _pools(CAPACITY)
    teach = _teaching(load_teacher(), pools, 4 * STUDENT_BATCH, 0) if TEACHER.exists() else _reading(pools)
    adam = _adam(list(student.parameters()), rate)
    learner = Learner(student, [pools], STUDENT_BATCH, STUDENT_POLICY_WEIGHT, adam.step)
    for _ in learner.steps(rate, STUDENT_RATE, seconds, teach, STUDENT_STEPS):
        yield student.stored()


def _reading(pools: Pools) -> Callable[[], None]:
    """A function that adds any new games to the pools. It has added those that there are."""
    seen = set[Path]()

    def read_news() -> None:
        add_games(pools, news := sorted(set(GAMES.files()) - seen))
        seen.update(news)

    read_news()
    return read_news


def _teaching(judge: nn.Module, pools: Pools, count: int, width: int) -> Callable[[], None]:
    """A function that takes so many side lines a step further. It has put a first stock in the pools."""
    lines = [
        SideLines(game, played, int(count * GAMES.shares[game])).teach(judge, pools[game.cells], width)
        for game, played in GAMES.read(GAMES.files()[-8:]).items()
    ]

    def teach() -> None:
        for line in 2 * lines:  # The processor's part of each, and then the GPU's.
            next(line)

    for _ in range(24):
        teach()
    return teach


class Learner:
    """Each of the sources gives an equal part of a batch."""

    def __init__(
        self,
        network: nn.Module,
        sources: list[Pools],
        batch: int,
        policy_weight: float,
        descend: Callable[[], object],
    ) -> None:
        self._sources, self._means = sources, torch.zeros(len(sources), 3, device=DEVICE)
        forward = torch.compile(network, dynamic=False, disable=not ON_GPU)

        def draw(cells: int, count: int) -> Lessons:
            parts = zip(*(pools[cells].draw(count // len(sources)) for pools in sources), strict=True)
            return Lessons(*map(torch.cat, parts))

        def backward(drawn: list[Lessons]) -> Tensor:
            if isinstance(network, Student) and not ON_GPU:
                return network.backward(drawn, (policy_weight, TAIL_WEIGHT, SWING_WEIGHT)).mean(0)
            outputs = zip(forward([lessons.inputs for lessons in drawn]), drawn, strict=True)
            each = [
                _losses(value, policy, lessons).view(len(sources), -1, 3)
                for (value, policy), lessons in outputs
            ]
            losses = torch.cat(each, 1).mean(1)
            (losses[:, 0] + policy_weight * losses[:, 1] + SWING_WEIGHT * losses[:, 2]).mean().backward()
            return losses

        def step() -> None:
            network.zero_grad()
            losses = backward([draw(cells, int(batch * share)) for cells, share in SIZE_SHARES.items()])
            with torch.no_grad():
                nn.utils.clip_grad_norm_(network.parameters(), 0.5)
                descend()
                self._means.lerp_(losses, 0.01)

        self._step = _as_graph(step)

    def steps(
        self, rate: Tensor, top_rate: float, seconds: float, teach: Callable[[], object], run: int
    ) -> Iterator[None]:
        """Learns for so long, at a rate that falls by the clock. It yields at each report.

        `teach` is called before each `run` of steps.
        """
        start = reported = time()
        taken, deadline = 0, start + seconds
        while (now := time()) < deadline:
            teach()
            rate.fill_(top_rate * min((taken + 1) / 200, 1.4 * (deadline - now) / seconds, 1))
            for _ in range(run):
                self._step()
            taken += run
            if now > reported + REPORT_SECONDS or time() >= deadline:
                reported, lessons = (
                    now,
                    [sum(pool.added for pool in pools.values()) for pools in self._sources],
                )
                losses = self._means.cpu().numpy().round(4).flatten()
                print(f"{now - start:.0f} s: {taken} steps, lessons {lessons}, losses {losses}", flush=True)
                yield


def load_teacher() -> Teacher:
    teacher = Teacher()
    if TEACHER.exists():
        teacher.load_state_dict(torch.load(TEACHER, map_location=DEVICE))
    return teacher


def _pools(capacity: int) -> Pools:
    return {cells: Pool(cells, int(capacity * share)) for cells, share in SIZE_SHARES.items()}


def _adam(weights: list[Tensor], rate: Tensor) -> torch.optim.AdamW:
    return torch.optim.AdamW(weights, rate, (0.9, 0.99), weight_decay=0.01, fused=True, capturable=ON_GPU)


def _losses(outputs: Tensor, policy: Tensor, lessons: Lessons) -> Tensor:
    """For each lesson, the loss of the value, of the policy, and of any swings."""
    value, swings, priors = outputs[:, 0], outputs[:, 1:], lessons.priors
    value_loss = value_losses(value, lessons.value, TAIL_WEIGHT)
    policy_loss = torch.xlogy(priors, priors) - priors * policy.log_softmax(1).gather(1, lessons.cells)
    error = value.detach() - lessons.value
    swung = torch.stack([error, -error], 1)[:, : swings.shape[1]].clamp(0, 2) + 0.02
    swing_loss = swung * (-swings.clamp(min=-5)).exp() + swings  # of an exponential distribution
    return torch.stack([value_loss, policy_loss.sum(1), swing_loss.sum(1)], 1)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        square = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * square @ square - 4.775 * square) @ matrices
    return matrices


def _as_graph(step: Callable[[], object]) -> Callable[[], object]:
    """The step as a CUDA graph, since launching its kernels one by one takes longer than running them."""
    if not ON_GPU:
        return step
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph):
        step()
    replay: Callable[[], object] = graph.replay
    return replay
