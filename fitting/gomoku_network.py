"""Trains the network of the engine for five in a row, carrying on from the shipped weights.

    ci/dev python fitting/gomoku_network.py play --minutes 60
    ci/dev python fitting/gomoku_network.py train --minutes 60

play:   The engine plays itself, and keeps the value and the policy that each search found.
train:  The network learns from those games. This needs PyTorch, and uses a GPU if there is one.

Each carries on from what is in build/fitting, and the result is gomoku.nnue there. Test it with
fitting/search.py, and if it is stronger, copy it over the shipped file.

Start `train` a few minutes after `play`, and let both run. `train` takes in new games as they are written,
and `play` takes up the latest weights.
"""

import argparse
from time import time

from compiling import working_copy
from gomoku.games import GAMES

from inarow._io.atomic import replacing
from inarow.batch.runners import core_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stage", choices=["play", "train"])
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--cores", type=int, default=core_count(), help="for `play`")
    options = parser.parse_args()
    seconds, latest = 60 * options.minutes, working_copy("play/gomoku/gomoku.nnue")
    if options.stage == "play":
        print(f"{GAMES.play(latest, time() + seconds, options.cores):,} positions")
        return

    from gomoku.training import train

    for stored in train(latest.read_bytes(), seconds):
        with replacing(latest) as file:
            file.write(stored)


if __name__ == "__main__":
    main()
