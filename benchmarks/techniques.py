"""What each technique of the gravity solver is worth: `ci/dev python benchmarks/techniques.py`.

It builds the AVX2 Connect Four kernel once without each, from an edited copy of the source, so the search
itself carries no switches. All then solve the same seeded positions, taking turns, and each
position counts with its best time.
"""

import math
import shutil
import subprocess
import sys
import sysconfig
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from inarow import Game
from inarow.bench import solve_sets
from inarow.native.core.control import SearchControl
from inarow.native.solve.driver import Driver
from inarow.native.tt.table import Table

SOURCE = Path(__file__).parents[1] / "src"
FLAGS = (
    "-O3 -std=c++17 -DNDEBUG -shared -fPIC -fvisibility=hidden "
    "-mcx16 -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt -mtune=icelake-server"
)
KERNEL = "-DINAROW_WORDS=1 -DINAROW_K=4 -DINAROW_WIDTH=7 -DINAROW_HEIGHT=6"
ROUNDS = 3
# The text that holds a technique, and what replaces it.
EDITS = {
    "nothing": ("", ""),
    "the network": ("if WORDS <= 2 and search.network != NULL", "if False"),
    "fitted weights": (
        "Layout(game, WEIGHTS,",
        "Layout(game, {n: [(n == 'threats') * 9 - (n == 'off_centre')] * 4 for n in WEIGHTS},",
    ),
    "claimeven": ("guess < CLAIMEVEN_LIMIT", "False"),
    "parries": ("if_parried <= guess and", "False and"),
    "the shallow table": ("horizon < SHALLOW_HORIZON", "0"),
    "prefetching": ("fetch(table_for(search, horizon - 1), children.keys[count])", "pass"),
}


def build(folder: Path, name: str, old: str, new: str):
    shutil.copytree(
        SOURCE / "inarow/native/solve/gravity", folder / name, ignore=shutil.ignore_patterns("*.so")
    )
    files = [path for path in (folder / name).glob("*.pxi") if old in path.read_text()]
    assert files, f"the source no longer has {old!r}"
    files[0].write_text(files[0].read_text().replace(old, new))
    stub = folder / f"{name}_kernel.pyx"
    stub.write_text(f'include "{name}/kernel.pxi"\n')
    directives = "cdivision=True,boundscheck=False,wraparound=False,auto_pickle=False"
    subprocess.run(["cython", "--cplus", "-3", "-X", directives, "-I", SOURCE, stub], check=True)
    includes = [f"-I{SOURCE / 'inarow/native'}", f"-I{sysconfig.get_paths()['include']}"]
    files = [stub.with_suffix(".cpp"), "-o", stub.with_suffix(".so")]
    subprocess.run(["g++", *FLAGS.split(), *KERNEL.split(), *includes, *files], check=True)
    return import_module(stub.stem).Kernel


def run(kernel, boards):
    table = Table(64 << 20)
    solver = kernel(Game(), table, None)
    table.clear()
    driver = Driver(SearchControl(), lambda game: solver)
    return [driver.solve(board, False, math.inf, None) for board in boards]


def main() -> None:
    boards = [position.board for position in solve_sets.load("begin:60", Game()).positions]
    with TemporaryDirectory() as folder:
        sys.path.insert(0, folder)
        kernels = {name: build(Path(folder), f"k{i}", *edit) for i, (name, edit) in enumerate(EDITS.items())}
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
