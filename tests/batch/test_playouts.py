"""`batch.playouts`."""

import signal
import threading

import pytest

from inarow import Board, IllegalMoveError, OptionError, batch
from inarow.batch import _playouts


def odds(board):
    """The exact chances that random play gives the mover a win, a draw and a loss."""
    if board.is_over:
        return [0, 0, 1] if board.winner else [0, 1, 0]
    children = []
    for move in board.legal_moves():
        board.push(move)
        children.append(odds(board)[::-1])
        board.pop()
    return [sum(each) / len(children) for each in zip(*children, strict=True)]


@pytest.mark.parametrize(
    ("game", "position"),
    [
        ("tictactoe", "b2 a1"),
        ("tictactoe", "x2/1x1/o2 x"),
        ("connect:3x3:3", "2"),
        ("connect:4x4", "12341234"),
        ("mnk:7x2:5:renju", "xxx1xx1/1ooo2x x"),
        ("mnk:7x2:5:caro", "oxx1xx1/1ooo3 o"),
        ("mnk:6x2:3:standard", "xx1x2/o1oo1x o"),
    ],
)
def test_the_counts_follow_the_exact_odds(game, position):
    [counts] = batch.playouts(game, [position], 30_000, seed=0)
    assert counts.sum() == 30_000
    assert counts / 30_000 == pytest.approx(odds(Board.from_text(game, position)), abs=0.012)


def test_finished_games_and_nothing_to_do():
    over = ["a1 b1 a2 b2 a3", "xox/xoo/oxx o"]
    assert batch.playouts("tictactoe", over, 5).tolist() == [[0, 0, 5], [0, 5, 0]]
    assert batch.playouts("tictactoe", over, 0).tolist() == [[0, 0, 0]] * 2
    assert batch.playouts("tictactoe", [], 5).shape == (0, 3)


@pytest.mark.parametrize("count", [3, 1000])
def test_a_seed_repeats_whatever_the_threads_and_the_pieces(count, monkeypatch):
    def run(threads, seed=7):
        return batch.playouts("connect4", ["44"] * 20, count, seed=seed, threads=threads).tolist()

    whole = run(1)
    monkeypatch.setattr(_playouts, "_PIECE_CELLS", 42 * 17)
    assert whole == run(1) == run(3) != run(3, seed=8)
    assert {sum(row) for row in whole} == {count}
    assert len({tuple(row) for row in whole}) > 1


@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_ends_every_thread(threads, monkeypatch):
    real, before = _playouts.tally_playouts, threading.active_count()

    def tally(*given):
        if threading.current_thread() is threading.main_thread():
            signal.raise_signal(signal.SIGINT)
        return real(*given)

    monkeypatch.setattr(_playouts, "tally_playouts", tally)
    with pytest.raises(KeyboardInterrupt):
        batch.playouts("gomoku", [""] * 100, 10**9, threads=threads)
    assert threading.active_count() == before


@pytest.mark.parametrize(
    "options", [{"count": -1}, {"count": 1.5}, {"seed": "a"}, {"threads": 0}, {"base": 2}]
)
def test_bad_options(options):
    with pytest.raises(OptionError, match=f"{next(iter(options))} must be"):
        batch.playouts("connect4", [""], **{"count": 1} | options)


def test_a_bad_position_is_named():
    with pytest.raises(IllegalMoveError, match=r"positions\[1\]"):
        batch.playouts("connect4", ["4", "48"], 1)
