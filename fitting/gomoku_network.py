"""Trains the network of the engine for five in a row, carrying on from the shipped weights.

    ci/dev python fitting/gomoku_network.py play --minutes 60
    ci/dev python fitting/gomoku_network.py teacher --minutes 10
    ci/dev python fitting/gomoku_network.py student --minutes 10

play:     The engine plays itself, and keeps the value and the policy that each search found.
teacher:  A large network learns from those games. This needs a GPU: without one, leave it out.
student:  The engine's network learns from the teacher, or if there is none, from the games.

The last two need PyTorch. Every stage carries on from what is in build/fitting, and the result is
gomoku.nnue there. Test it with fitting/search.py, and if it is stronger, copy it over the shipped file.

On a CPU, start `student` a few minutes after `play`, and let both run. The student takes in new games as
they are written, and `play` takes up the student's latest weights.
"""

import argparse
from time import time

from compiling import working_copy
from gomoku.games import GAMES

from inarow._io.atomic import replacing
from inarow.batch.runners import core_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stage", choices=["play", "teacher", "student"])
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--cores", type=int, default=core_count(), help="for `play`")
    options = parser.parse_args()
    seconds, latest = 60 * options.minutes, working_copy("play/gomoku/gomoku.nnue")
    if options.stage == "play":
        print(f"{GAMES.play(latest, time() + seconds, options.cores):,} positions")
        return

    import torch
    from gomoku.training import train_student, train_teacher

    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    if options.stage == "teacher":
        train_teacher(latest.read_bytes(), seconds)
    else:
        for stored in train_student(latest.read_bytes(), seconds):
            with replacing(latest) as file:
                file.write(stored)


if __name__ == "__main__":
    main()
