"""Trains the network of the engine for games with gravity, carrying on from the shipped weights.

    ci/dev python fitting/gravity_network.py play --minutes 5
    ci/dev python fitting/gravity_network.py train --minutes 2

play:   The engine plays itself on boards of many sizes, and keeps the value of each search.
train:  The network learns from the latest of those games. This needs PyTorch, and uses one core.

Repeat the two. Each carries on from what is in build/fitting, and the result is gravity.nnue there. Test it
with fitting/search.py, and if it is stronger, copy it over the shipped file.
"""

import argparse
from time import time

from compiling import working_copy
from gravity.games import GAMES

from inarow._io.atomic import replacing
from inarow.batch.runners import core_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stage", choices=["play", "train"])
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--cores", type=int, default=core_count(), help="for `play`")
    options = parser.parse_args()
    seconds, latest = 60 * options.minutes, working_copy("play/general/gravity.nnue")
    if options.stage == "play":
        print(f"{GAMES.play(latest, time() + seconds, options.cores):,} positions")
        return

    from gravity.training import train

    stored = train(latest.read_bytes(), seconds)
    with replacing(latest) as file:
        file.write(stored)


if __name__ == "__main__":
    main()
