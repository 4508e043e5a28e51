"""Tests and tunes the engines for five in a row and for gravity, by quick games at equal time.

    ci/dev python fitting/search.py test futile_margin=50,late_pv=16
    ci/dev python fitting/search.py test network=build/fitting/gomoku.nnue --game renju
    ci/dev python fitting/search.py tune --pairs 10000 --game connect:9x7

`test` plays a changed engine against the shipped one, until a sequential probability ratio test (SPRT)
decides. `tune` is Spall's SPSA, and rewrites parameters.json. After a stop it carries on from build/fitting.
Each pair of games has an opening of its own.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from pathlib import Path
from random import Random
from statistics import fmean, stdev

from compiling import ROOT, WORK
from playing import TimeControl, Version, play_pair

from inarow import Game
from inarow._io.atomic import replacing
from inarow.arena.referee import Z_95, elo_of
from inarow.arena.sprt import Sprt
from inarow.native.core.kernels import is_gomoku

# How far SPSA nudges each parameter either way: enough to be worth a few Elo.
GOMOKU_NUDGES = {
    "quiet_cost": 3, "three_cost": 3, "four_cost": 5, "defence_cost": 4, "threat_horizon": 8,
    "overwrite_depth": 24, "window": 12,
    "futile_margin": 25, "futile_slope": 14, "futile_curve": 12, "futile_improving": 25,
    "futile_threatened": 35, "futile_doubt": 16, "razor_margin": 40, "razor_slope": 24, "razor_curve": 20,
    "fall_weight": 14, "rise_weight": 14, "swing_horizon": 14,
    "late_moves": 20, "late_slope": 8, "late_pv": 32,
    "unlikely_shortfall": 36, "unlikely_slope": 9, "unlikely_pv": 40, "unlikely_behind": 30,
    "behind_reduction": 10, "unknown_reduction": 10, "shortfall_reduction": 4,
    "order_reduction": 4, "history_reduction": 8, "pv_reduction": 8,
    "reduction_base": 16, "root_reduction": 20,
    "obvious_extension": 2, "singular_depth": 20, "singular_margin": 20, "singular_extension": 7,
}  # fmt: skip
GRAVITY_NUDGES = {
    "quiet_cost": 2, "obvious_extension": 2, "futile_margin": 40, "futile_slope": 16, "razor_margin": 50,
    "razor_slope": 24, "unlikely_shortfall": 36, "unlikely_slope": 10, "shortfall_reduction": 8,
    "order_reduction": 3, "pv_reduction": 4, "reduction_base": 16,
}  # fmt: skip
GAIN = 0.03  # the nudges that a point in one pair is worth at first

Versions = tuple[Version, Version]


def engine_of(game: Game) -> tuple[str, dict[str, int]]:
    """Its folder in native/play, and its nudges."""
    if not (game.gravity or is_gomoku(game)):
        raise SystemExit(f"the search for {game} has no parameters")
    return ("general", GRAVITY_NUDGES) if game.gravity else ("gomoku", GOMOKU_NUDGES)


def pairs(
    options: argparse.Namespace, seeds: range, draw: Callable[[int], Versions]
) -> Iterator[tuple[Versions, float]]:
    """Each pair's versions and the first one's points, as it ends. `draw` is asked as late as can be."""
    time = TimeControl(options.clock or options.time, bool(options.clock))
    with ProcessPoolExecutor(options.cores) as pool:
        running: dict[Future[float], Versions] = {}
        for seed in seeds:
            versions = draw(seed)
            running[pool.submit(play_pair, options.game, versions, time, seed)] = versions
            if len(running) > options.cores:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        yield from ((versions, future.result()) for future, versions in running.items())


def version_of(changes: str, game: Game) -> Version:
    settings = dict(change.split("=") for change in changes.split(",") if change)
    network, pace = settings.pop("network", None), float(settings.pop("pace", 1))
    threads, flat_clock = int(settings.pop("threads", 1)), settings.pop("clock", None) == "flat"
    if unknown := settings.keys() - engine_of(game)[1].keys():
        raise SystemExit(f"the search has no parameter {min(unknown)}")
    parameters = {name: int(value) for name, value in settings.items()}
    return Version(None if network is None else Path(network), parameters, pace, threads, flat_clock)


def test(options: argparse.Namespace) -> None:
    versions, shares = (version_of(options.changes, options.game), version_of(options.base, options.game)), []
    sprt = Sprt.checked([*map(float, options.sprt.split(","))])
    for _, points in pairs(options, range(options.seed, options.seed + options.pairs), lambda _: versions):
        sprt.add(points)
        shares.append(points / 2)
        if sprt.accepted is not None:
            break
    mean, margin = fmean(shares), Z_95 * stdev(shares) / len(shares) ** 0.5
    verdict = "no verdict" if sprt.accepted is None else f"SPRT accepts {sprt.accepted:+g}"
    print(
        f"{elo_of(mean):+.0f} Elo ({elo_of(mean - margin):+.0f} to {elo_of(mean + margin):+.0f})",
        f"in {2 * len(shares)} games, {verdict}; pairs by points {sprt.pairs}",
    )


def tune(options: argparse.Namespace) -> None:
    """The two sides of a pair have every parameter nudged opposite ways, and all move towards the winner."""
    folder, sizes = engine_of(options.game)
    shipped = ROOT / "src/inarow/native/play" / folder / "parameters.json"
    checkpoint = WORK / f"{folder}-spsa.json"
    done, values = json.loads(checkpoint.read_bytes()) if checkpoint.exists() else (0, None)
    values, base = values or json.loads(shipped.read_bytes()), version_of(options.base, options.game)

    def draw(seed: int) -> Versions:
        rng = Random(seed)
        nudges = {name: rng.choice([-1, 1]) * sizes[name] for name in values}
        centre = {name: int((value + rng.random()) // 1) for name, value in values.items()}
        first, second = ({name: centre[name] + sign * nudges[name] for name in values} for sign in (1, -1))
        return Version(base.network, first), Version(base.network, second)

    WORK.mkdir(parents=True, exist_ok=True)
    for (first, second), points in pairs(
        options, range(options.seed + done, options.seed + options.pairs), draw
    ):
        gain = GAIN * (1 - 0.8 * done / options.pairs) * (points - 1)
        for name in values:
            values[name] += gain * (first.parameters[name] - second.parameters[name]) / 2
        done += 1
        with replacing(checkpoint) as file:
            file.write(json.dumps([done, values]).encode())
    shipped.write_text(json.dumps({name: round(value) for name, value in values.items()}, indent=2) + "\n")
    checkpoint.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["test", "tune"])
    parser.add_argument(
        "changes",
        nargs="?",
        default="",
        help="parameters, network=FILE, pace=FACTOR, threads=N or clock=flat",
    )
    parser.add_argument("--base", default="", help="changes for the other side")
    parser.add_argument("--game", type=Game.parse, default="gomoku")
    parser.add_argument("--time", type=float, default=0.01, help="seconds for a move")
    parser.add_argument("--clock", type=float, help="instead, seconds for each side's whole game")
    parser.add_argument("--pairs", type=int, default=10_000, help="the most to play")
    parser.add_argument("--sprt", default="0,10", help="the two Elo differences to decide between")
    parser.add_argument("--seed", type=int, default=0, help="of the first opening")
    parser.add_argument("--cores", type=int, default=2)
    options = parser.parse_args()
    (test if options.action == "test" else tune)(options)


if __name__ == "__main__":
    main()
