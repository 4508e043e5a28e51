"""Proofs of wins at five in a row, against the clock: `ci/dev pytest -s benchmarks/test_forced_wins.py`."""

from math import inf
from statistics import median
from time import perf_counter

from inarow import Board, Engine
from inarow.errors import SearchStopped
from tests.native.play.test_forced_wins import composed_puzzles, positions_from_games


def seconds_to_win(cases, limit):
    """The time of each win that is found within the limit.

    `forced_win` is not told the limit, because it would spend the rest of that time on shortening the win.
    """
    engine, times = Engine(), []
    for board, fours in cases:
        engine.clear()
        start = perf_counter()
        if engine.forced_win(board, threes=not fours) and perf_counter() - start <= limit:
            times.append(perf_counter() - start)
    print(f"\n{len(times)} of {len(cases)} within {limit} s, the slowest in {max(times):.3g} s")
    return times


def test_wins_by_fours_from_games(outside_data):
    cases = [(board, True) for board in positions_from_games(outside_data)]
    assert len(seconds_to_win(cases, 0.2)) >= 0.98 * len(cases)


def test_composed_puzzles(outside_data):
    assert len(seconds_to_win(list(composed_puzzles(outside_data)), 10)) >= 14


def test_won_positions_from_games(outside_data):
    times = []
    for moves in (outside_data / "gomoku" / "won_positions.txt").read_text().split():
        board, start = Board("gomoku", moves), perf_counter()
        try:
            assert Engine(book=False).solve(board, weak=True, time=1).score == 1
            times.append(perf_counter() - start)
        except SearchStopped:
            times.append(inf)
    proven = sum(time < inf for time in times)
    print(f"\n{proven} of {len(times)} within 1 s, with a median of {1000 * median(times):.1f} ms")
    assert proven >= 0.95 * len(times)
