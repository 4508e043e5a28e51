"""Trains the network of the engine for five in a row, and writes gomoku.nnue.

    python fitting/gomoku_network.py teacher
    python fitting/gomoku_network.py student

It needs PyTorch, Cython, a GPU, and inarow for its tree search. It starts from random weights and the rules.

1. The teacher, a residual network, learns by self-play under all rules at once. After a stop, a second
   run carries on from the checkpoint in build/fitting.
2. The student, which the engine uses, learns the teacher's values and policies.
"""

import argparse
import math
from time import monotonic

import torch
from compiling import ROOT, WORK
from gomoku.distillation import train_student
from gomoku.reinforcement import load_teacher, train_teacher

NETWORK = ROOT / "src/inarow/native/play/gomoku/gomoku.nnue"
TEACHER_STEPS, STUDENT_STEPS = 48_000, 62_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stage", choices=["teacher", "student"])
    parser.add_argument("--steps", type=int, help="of training")
    parser.add_argument("--batches", type=int, default=12_800, help="of positions for the student")
    parser.add_argument(
        "--minutes", type=float, default=math.inf, help="a limit, within which to fit the training"
    )
    options = parser.parse_args()
    deadline = monotonic() + 60 * options.minutes
    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    if options.stage == "teacher":
        train_teacher(options.steps or TEACHER_STEPS, deadline)
    else:
        student = train_student(load_teacher()[0], options.batches, options.steps or STUDENT_STEPS, deadline)
        torch.save(student.state_dict(), WORK / "gomoku-student.pt")
        NETWORK.write_bytes(student.stored())


if __name__ == "__main__":
    main()
