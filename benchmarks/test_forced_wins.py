"""Renju wins by threats, against the clock: `ci/dev pytest -s benchmarks/test_forced_wins.py`."""

from time import perf_counter

from inarow import Engine
from inarow.errors import SearchStopped
from tests.native.play.test_forced_wins import composed_puzzles, positions_from_games


def seconds_to_win(cases, limit):
    """The time of each win that is found within the limit."""
    engine, times = Engine(), []
    for board, fours in cases:
        engine.clear()
        start = perf_counter()
        try:
            line = engine.forced_win(board, threes=not fours, time=limit)
        except SearchStopped:
            continue
        if line:
            times.append(perf_counter() - start)
    print(f"\n{len(times)} of {len(cases)} within {limit} s, the slowest in {max(times):.3g} s")
    return times


def test_wins_by_fours_from_games(outside_data):
    cases = [(board, True) for board in positions_from_games(outside_data)]
    assert len(seconds_to_win(cases, 0.2)) >= 0.98 * len(cases)


def test_composed_puzzles(outside_data):
    assert len(seconds_to_win(list(composed_puzzles(outside_data)), 10)) >= 13
