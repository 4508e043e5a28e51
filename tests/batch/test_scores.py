"""A batch gives the scores that an engine gives one by one."""

import numpy as np
import pytest

from inarow import Board, Engine, Game, OptionError, batch, reference
from tests.batch.samples import full_boards, grids, late_boards, move_rows
from tests.strategies import reachable


@pytest.mark.parametrize("game", ["tictactoe", "connect:4x3:3"])
@pytest.mark.parametrize("weak", [False, True])
def test_every_position_of_a_small_game_scores_as_the_reference_does(game, weak):
    boards = [board.copy() for board in reachable(reference.Board(game))]
    engine = reference.Engine()
    scores = batch.solve(game, grids(boards), weak=weak, threads=3)
    assert (scores.dtype, scores.shape) == (np.int16, (len(boards),))
    assert scores.tolist() == [engine.solve(board, weak=weak).score for board in boards]
    by_move = batch.analyse(game, grids(boards), weak=weak, threads=3)
    assert by_move.dtype == np.int16
    assert by_move.tolist() == move_rows(boards, engine, weak=weak)


@pytest.mark.parametrize("game", ["connect4", "connect:9x7", "connect:12x10:6", "mnk:5x4:4", "mnk:9x9:7"])
def test_larger_games_score_as_an_engine_does_in_every_orientation(game):
    game = Game.parse(game)
    cells = grids(full_boards(game, 20))
    images = [cells, cells[:, :, ::-1]]
    if not game.gravity:
        images += [image[:, ::-1] for image in images]
        images += [image.transpose(0, 2, 1) for image in images if game.width == game.height]
    cells = np.random.default_rng(0).permutation(np.concatenate(images))
    boards, engine = [Board.from_array(game, grid) for grid in cells], Engine(book=False)
    assert batch.solve(game, cells).tolist() == [engine.solve(board).score for board in boards]
    assert batch.analyse(game, cells).tolist() == move_rows(boards, engine)


def test_duplicates_and_mirror_images_are_solved_once():
    reports = []
    positions = ["4455", "4433", "4455", "5445", "dd ee", "44556", "44332"]
    scores = batch.solve("connect4", positions, progress=lambda *report: reports.append(report))
    assert reports[-1] == (3, 3)
    assert scores[[0, 1, 2, 4]].tolist() == [18] * 4


def test_a_finished_game_has_a_score_and_no_moves():
    assert batch.solve("connect4", ["1212121"]).tolist() == [-18]
    assert batch.analyse("connect4", ["1212121"]).tolist() == [[batch.ILLEGAL] * 7]
    assert batch.ILLEGAL == -1000


def test_many_threads_on_a_tiny_table_agree_with_one():
    boards = late_boards("connect:5x4", 400, left=20)
    alone = batch.analyse("connect:5x4", boards, threads=1)
    assert np.array_equal(batch.analyse("connect:5x4", boards, threads=8, hash_mb=0.01), alone)


@pytest.mark.parametrize("name", ["end-easy", "middle-easy"])
def test_published_scores(outside_data, name):
    lines = (outside_data / "connect4" / f"{name}.txt").read_text().splitlines()
    moves, scores = zip(*map(str.split, lines), strict=True)
    assert batch.solve("connect4", moves).tolist() == list(map(int, scores))


@pytest.mark.parametrize(("game", "weights"), [("connect:5x4", None), ("mnk:4x4:3", [0, 250, 1000])])
@pytest.mark.parametrize("depth", [0, 1, 3])
def test_search_values_are_the_references(game, weights, depth):
    boards, engine = late_boards(game, 25), reference.Engine()
    values = batch.search(game, boards, depth=depth, weights=weights, threads=3)
    assert values.dtype == np.int16
    assert values.tolist() == [engine.search(board, depth=depth, weights=weights).value for board in boards]

    by_move = batch.search(game, boards, depth=depth + 1, per_move=True, weights=weights)
    for board, found in zip(boards, by_move.tolist(), strict=True):
        expected = [None] * board.game.move_count
        for move in board.legal_moves():
            board.push(move)
            value = -engine.search(board, depth=depth, weights=weights).value
            board.pop()
            expected[move] = value - np.sign(value) * (abs(value) > 29_000)
        assert found == expected


def test_the_known_values_of_tictactoes_first_moves():
    values = batch.search("tictactoe", ["start"], depth=2, per_move=True)
    assert values.tolist() == [[-1, -2, -1, -2, 1, -2, -1, -2, -1]]
    with pytest.raises(OptionError, match="depth must be a whole number from 1"):
        batch.search("tictactoe", ["start"], depth=0, per_move=True)
