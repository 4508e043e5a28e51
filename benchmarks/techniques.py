"""What each technique of the gravity solver is worth: `ci/dev python benchmarks/techniques.py`.

It builds the AVX2 Connect Four kernel once without each. All then solve the same seeded positions, taking
turns, and each position counts with its best time.
"""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

from edited import build

from inarow import Game
from inarow.bench import solve_sets
from inarow.native.core.control import SearchControl
from inarow.native.solve.driver import Driver
from inarow.native.tt.table import Table

KERNEL = "-DINAROW_WORDS=1 -DINAROW_K=4 -DINAROW_WIDTH=7 -DINAROW_HEIGHT=6 -DINAROW_PACKED=0"
ROUNDS = 3
# The text that holds a technique, and what replaces it.
EDITS = {
    "nothing": ("", ""),
    "the network": ("if WORDS <= 2 and search.network != NULL", "if False"),
    "fitted weights": (
        "Layout(game, weights_for(game),",
        "Layout(game, {n: [(n == 'threats') * 9 - (n == 'off_centre')] * 4 for n in weights_for(game)},",
    ),
    "claimeven": ("cutoff = claimeven(masks, &after, even, present, guess)", "cutoff.score = guess"),
    "follow-up": ("and search.follows_up", "and False"),
    "parries": ("if_parried <= guess and", "False and"),
    "the shallow table": ("SHALLOW_HORIZON = 16", "SHALLOW_HORIZON = 0"),
    "votes and countermoves": ("deep.mask != search.tables[2].mask", "False"),
    "prefetching": ("fetch(table_for(search, horizon - 1), children.keys[count])", "pass"),
}


def run(kernel, boards):
    table = Table(64 << 20)
    solver = kernel(Game(), table, None)
    table.clear()
    driver = Driver(SearchControl(), lambda game: solver)
    return [driver.solve(board, False, math.inf, None) for board in boards]


def main() -> None:
    boards = [position.board for position in solve_sets.load("begin:60", Game()).positions]
    with TemporaryDirectory() as folder:
        kernels = {
            name: build("solve/gravity", Path(folder), f"k{i}", *edit, KERNEL).GravitySolver
            for i, (name, edit) in enumerate(EDITS.items())
        }
    rounds = [{name: run(kernel, boards) for name, kernel in kernels.items()} for _ in range(ROUNDS)]

    def cost(name):
        assert [each.score for each in rounds[0][name]] == [each.score for each in rounds[0]["nothing"]]
        repeats = zip(*(found[name] for found in rounds), strict=True)
        seconds = sum(min(each.stats.seconds for each in repeat) for repeat in repeats)
        return sum(each.stats.nodes for each in rounds[0][name]), seconds

    print(f"{'without':20}{'nodes':>7}{'time':>7}")
    for name in EDITS:
        nodes, seconds = (part / whole for part, whole in zip(cost(name), cost("nothing"), strict=True))
        print(f"{name:20}{nodes:7.2f}{seconds:7.2f}")


if __name__ == "__main__":
    main()
