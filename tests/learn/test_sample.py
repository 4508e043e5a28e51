"""`learn.sample`."""

import numpy as np
import pytest

from inarow import Board, Game, OptionError, batch, learn, reference


def boards_of(game, cells):
    return [Board.from_array(game, each) for each in cells]


def plies_of(cells):
    return np.count_nonzero(cells, axis=(1, 2))


@pytest.fixture(scope="module")
def connect4():
    return learn.sample("connect4", 600, plies=[*range(10), *range(18, 42)])


def test_positions_are_distinct_and_the_move_matters(connect4):
    boards = boards_of("connect4", connect4)
    assert (connect4.dtype, connect4.shape) == (np.int8, (600, 6, 7))
    assert len({board.canonical_key for board in boards}) == 600
    outcomes = np.sign(np.ma.masked_equal(batch.analyse("connect4", connect4), batch.ILLEGAL))
    assert (outcomes.min(axis=1) < outcomes.max(axis=1)).tolist() == [True] * 600


def test_plies_share_equally_what_the_first_few_cannot_give(connect4):
    counts = np.bincount(plies_of(connect4), minlength=42)
    assert counts[[0, 1, 41]].tolist() == [1, 3, 0]
    assert set(counts[[*range(2, 10), *range(18, 41)]].tolist()) == {19, 20}
    assert (np.diff(plies_of(connect4)) < 0).mean() > 0.4  # They are shuffled.


def test_few_positions_have_a_win_in_one(connect4):
    wins = batch.solve("connect4", connect4) == (43 - plies_of(connect4)) // 2
    assert 0 < wins.mean() < 0.2


def test_a_seed_repeats_a_sample_whatever_the_threads():
    one, three, other = (
        learn.sample("connect:6x4", 150, plies=range(8, 24), seed=seed, threads=threads)
        for seed, threads in ((1, 1), (1, 3), (2, 1))
    )
    assert one.tolist() == three.tolist() != other.tolist()


@pytest.mark.parametrize(("matters", "kind"), [("outcome", np.sign), ("score", int)])
def test_all_of_a_small_game_and_no_more(matters, kind):
    engine, seen, expected, waiting = reference.Engine(), set(), set(), [Board("tictactoe")]
    while waiting:
        board = waiting.pop()
        if board.canonical_key not in seen and not board.is_over:
            seen.add(board.canonical_key)
            if len({kind(score) for score in engine.analyse(board).values()}) > 1:
                expected.add(board.canonical_key)
            waiting += [Board("tictactoe", (*board.moves, move)) for move in board.legal_moves()]
    cells = learn.sample("tictactoe", len(expected), matters=matters)
    assert {board.canonical_key for board in boards_of("tictactoe", cells)} == expected
    assert (-1 in learn.targets("tictactoe", cells).value) == (matters == "score")
    with pytest.raises(OptionError, match=f"has at most {len(expected)} positions"):
        learn.sample("tictactoe", len(expected) + 1, matters=matters)


@pytest.mark.parametrize("game", ["gomoku", "renju", "connect:12x10"])
def test_games_beyond_the_solver(game):
    boards = boards_of(game, learn.sample(game, 12, plies=range(3, 9)))
    assert sorted(board.ply for board in boards) == sorted([*range(3, 9)] * 2)
    assert not any(board.is_over for board in boards)


def test_a_ply_that_no_game_reaches_gives_its_share_to_the_others():
    game = Game(8, 8, 2, False)
    assert plies_of(learn.sample(game, 4, plies=[2, 50])).tolist() == [2] * 4
    with pytest.raises(OptionError, match=r"yielded only 0|at most 0"):
        learn.sample(game, 4, plies=50)


def test_progress_is_reported_and_can_stop_the_work():
    calls = []
    learn.sample("connect:5x4", 50, progress=lambda *call: calls.append(call))
    assert (calls[0], calls[-1]) == ((0, 50), (50, 50))

    def press(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn.sample("connect4", 1000, progress=press)


def test_an_empty_sample():
    assert learn.sample("connect4", 0).shape == (0, 6, 7)


@pytest.mark.parametrize(
    ("n", "options", "message"),
    [
        (-1, {}, "n must be"),
        (10**6, {"plies": range(5)}, "has at most 719"),
        (1, {"plies": 41}, "has at most 0"),
        (1, {"plies": range(10**12)}, "a ply must be a whole number from 0 to 42"),
        (1, {"plies": "8-20"}, "range"),
        (1, {"plies": []}, "empty"),
        (1, {"matters": True}, "matters must be"),
        (1, {"progress": "yes"}, "progress must be"),
    ],
)
def test_bad_requests_are_refused(n, options, message):
    with pytest.raises(OptionError, match=message):
        learn.sample("connect4", n, **options)
