"""Fits the scale by which `rank` turns an engine's value into expected points, or checks the one in use.

    ci/dev python fitting/expected.py gravity            # Put the scale in src/inarow/_core/expected.py.
    ci/dev python fitting/expected.py gravity --check    # Check it on other games.

From random openings, both sides take the first move of `rank`. Each estimate is paired with the points that
its mover went on to score. Proofs are left out, since they would flatter the fit. Everything is seeded, and
counts nodes, not time.
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import numpy as np

from inarow import Board, Game
from inarow._backends import engine_class
from inarow._core.geometry import central_first

TOLERANCE = 0.1
FEWEST_GAMES = 25  # in one of the ten bins, for its mean to say anything


class Setting(NamedTuple):
    games: tuple[str, ...]
    total: int
    nodes: int
    backend: str = "native"


SETTINGS = {
    "gravity": Setting(("connect:9x7", "connect:8x7", "connect:9x7", "connect:10x8"), 300, 10_000),
    "short": Setting(("mnk:7x7:4", "mnk:6x6:4", "mnk:8x5:4"), 4000, 2_000),
    "five": Setting(("gomoku", "gomoku:standard", "gomoku", "renju", "gomoku", "caro"), 1000, 10_000),
    "long": Setting(("mnk:12x12:6",), 30, 3_000),
    "reference": Setting(("connect:7x7", "connect:8x6", "mnk:9x9:5"), 300, 0, "reference"),
}


class Sample(NamedTuple):
    game: int
    value: int
    expected: float
    points: float


def opening(game: Game, rng: Random) -> Board:
    """Up to 12 random moves, near the centre if there is no gravity. Many are lopsided, as is wanted."""
    while True:
        board = Board(game)
        for _ in range(rng.randint(1, 12)):
            moves = sorted(board.legal_moves(), key=central_first(game).index)
            board.push(rng.choice(moves[:49]))
            if board.winning_moves():
                break
        else:
            return board


def self_play(setting: Setting, seed: int) -> Iterator[Sample]:
    rng, engine = Random(seed), engine_class(setting.backend)(4, 1, False)
    for number, name in enumerate(islice(cycle(setting.games), setting.total)):
        board, said = opening(Game.parse(name), rng), []
        engine.clear()
        while not board.is_over:
            best = engine.rank(board, time=None, nodes=setting.nodes, top=1)[0]
            if best.expected in (0, 1):
                winner: int | None = board.turn if best.expected else 3 - board.turn
                break
            if best.score is None:
                said.append((board.turn, best))
            board.push(best.move)
        else:
            winner = board.winner
        for turn, best in said:
            yield Sample(number, best.value, best.expected, 0.5 if winner is None else float(winner == turn))


def fit(samples: list[Sample]) -> int:
    """The scale of least cross-entropy. Where every game is drawn, that is the largest one tried."""
    _, values, _, points = np.array(samples).T
    scales = np.unique(np.geomspace(5, 1000, 400).round())
    losses = [(np.logaddexp(0, values / scale) - points * values / scale).sum() for scale in scales]
    return int(scales[np.argmin(losses)])


def check(samples: list[Sample]) -> bool:
    games, _, expected, points = np.array(samples).T
    tenths, met = np.minimum(expected * 10, 9).astype(int), True
    print("tenth    games  positions  expected  scored")
    for tenth in np.unique(tenths):
        inside = tenths == tenth
        count, said, scored = len(set(games[inside])), expected[inside].mean(), points[inside].mean()
        note = "too few games" if count < FEWEST_GAMES else "MISSED" * int(abs(said - scored) > TOLERANCE)
        met &= note != "MISSED"
        span = f"{tenth / 10:.1f}-{(tenth + 1) / 10:.1f}"
        print(f"{span}  {count:>5}  {inside.sum():>9}  {said:>8.3f}  {scored:>6.3f}  {note}")
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine", choices=SETTINGS)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--game", action="append", help="Play this game instead. It may be repeated.")
    parser.add_argument("--games", type=int, help="How many to play.")
    parser.add_argument("--nodes", type=int, help="For each move.")
    options = parser.parse_args()
    usual = SETTINGS[options.engine]
    setting = Setting(
        options.game or usual.games, options.games or usual.total, options.nodes or usual.nodes, usual.backend
    )
    samples = list(self_play(setting, seed=options.check))
    print(f"{len(samples):,} estimates in {setting.total} games fit a scale of {fit(samples)}")
    if options.check and not check(samples):
        sys.exit(1)


if __name__ == "__main__":
    main()
