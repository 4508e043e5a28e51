"""What a batch takes as positions and options, and how it refuses the rest."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inarow import Board, Game, IllegalMoveError, InputError, OptionError, PositionError, batch, reference
from inarow.batch.positions import Positions
from inarow.notation import format_moves
from tests.batch.samples import full_boards, grids
from tests.strategies import EDGE_GAMES, games, random_game

BOARDS = full_boards("connect4", 12)
CELLS = grids(BOARDS)
MOVES = [format_moves("connect4", board.moves) for board in BOARDS]
FORMS = {
    **{kind: CELLS.astype(kind) for kind in ["u1", "i2", "u4", "i8", "u8", ">i4", "f2", "f4", "f8", "O"]},
    "flat": CELLS.reshape(12, 42),
    "fortran": np.asfortranarray(CELLS),
    "strided": np.repeat(CELLS, 2, axis=0)[::2],
    "read-only": np.frombuffer(CELLS.tobytes(), np.int8).reshape(12, 42),
    "nested lists": CELLS.tolist(),
    "list of arrays": list(CELLS),
    "moves": MOVES,
    "spaced moves": [" ".join(moves) for moves in MOVES],
    "array of moves": np.array(MOVES),
    "reference boards": [reference.Board("connect4", moves) for moves in MOVES],
    "mixed": [*MOVES[:4], *BOARDS[4:8], *CELLS[8:]],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_same_positions_scores_the_same(form):
    assert np.array_equal(batch.analyse("connect4", FORMS[form]), batch.analyse("connect4", iter(BOARDS)))


def test_zero_based_moves():
    moves = [format_moves("connect4", board.moves, base=0) for board in BOARDS]
    assert np.array_equal(batch.analyse("connect4", moves, base=0), batch.analyse("connect4", BOARDS))
    with pytest.raises(InputError, match="base=0"):
        batch.solve("connect4", moves)


@pytest.mark.parametrize("nothing", [[], np.array([]), np.empty((0, 6, 7), int), np.empty((0, 42))])
def test_no_positions(nothing):
    assert batch.solve("connect4", nothing).shape == (0,)
    assert batch.analyse("connect4", nothing).shape == (0, 7)


@pytest.mark.parametrize(
    ("kind", "value"),
    [("i1", -2), ("u1", 3), ("i2", 256), ("i8", 2**32), ("f4", 0.5), ("f8", np.nan), ("f8", np.inf)],
)
def test_a_bad_cell_is_named_before_any_work(kind, value):
    cells = np.zeros((30_000, 6, 7), kind)  # The empty board would take seconds to solve.
    cells[[20_000, 25_000], 5, 2] = value
    with pytest.raises(PositionError, match=r"positions\[20000\]: row 5, column 2 holds"):
        batch.solve("connect4", cells, book=False, progress=lambda *_: pytest.fail("work began"))


@pytest.mark.parametrize(
    ("positions", "error", "message"),
    [
        (["4455", "4444444"], IllegalMoveError, r"positions\[1\]: move 7: column 4 is full"),
        (["12121212"], IllegalMoveError, "the game is over"),
        ([Board("tictactoe")], PositionError, "of tictactoe, not connect4"),
        ([None], PositionError, "a move string, a Board or a grid"),
        ("4455", PositionError, "a list of move strings"),
        (Board(), PositionError, "a list of move strings"),
        (CELLS[0], PositionError, r"not \(6, 7\); for one board, pass \[board\]"),
        (CELLS.transpose(0, 2, 1), PositionError, r"\(n, 6, 7\) or \(n, 42\), not \(12, 7, 6\)"),
        (CELLS[:, ::-1], PositionError, "upside down"),
        (CELLS > 0, PositionError, "not bool"),
        (np.array(3), PositionError, r"not \(\)"),
    ],
)
def test_bad_positions(positions, error, message):
    with pytest.raises(error, match=message):
        batch.solve("connect4", positions)


@pytest.mark.parametrize(
    "option",
    [{"threads": 0}, {"errors": "skip"}, {"base": 2}, {"progress": 1}, {"executor": 2}, {"hash_mb": -1}],
    ids=str,
)
def test_bad_options(option):
    with pytest.raises(OptionError, match=next(iter(option))):
        batch.solve("connect4", MOVES, **option)


@pytest.mark.parametrize("score", [batch.solve, batch.analyse])
def test_bad_rows_are_masked_on_request(score):
    cells = CELLS.copy()
    cells[[0, 5], 5, 0] = 7
    moves = ["x" if row in (0, 5) else text for row, text in enumerate(MOVES)]
    good = np.isin(range(12), [0, 5], invert=True)
    for positions in cells, moves:
        scores = score("connect4", positions, errors="mask")
        assert scores.mask[~good].all()
        assert not scores.mask[good].any()
        assert (scores.filled()[~good] == batch.ILLEGAL).all()
        assert np.array_equal(scores.data[good], score("connect4", CELLS[good]))


def assert_survey_agrees_with_the_reference(game, rows):
    found = Positions.survey(game, np.array(rows))
    for cells, winner, (low, high) in zip(rows, found.winners, found.keys.tolist(), strict=True):
        try:
            board = reference.Board.from_array(game, cells)
        except PositionError:
            assert winner == -1, cells
        else:
            assert (winner, high << 64 | low) == (board.winner or 0, board.canonical_key), cells


@pytest.mark.parametrize("game", [Game(3, 3, 3, False), Game(4, 2, 2), Game(2, 4, 3)], ids=str)
def test_native_checks_agree_on_every_grid(game):
    assert_survey_agrees_with_the_reference(game, list(itertools.product(range(3), repeat=game.cells)))


@given(games() | st.sampled_from(EDGE_GAMES), st.integers(0, 2**32))
def test_native_checks_agree_on_finished_games_with_cells_swapped(game, seed):
    rng = random.Random(seed)
    rows = [list(Board(game, random_game(game, rng)).cells)]
    for _ in range(4):
        cells = rows[-1].copy()
        stones = [cell for cell, player in enumerate(cells) if player]
        one, other = rng.choice(stones), rng.choice(rng.choice([stones, range(game.cells)]))
        cells[one], cells[other] = cells[other], cells[one]
        rows.append(cells)
    assert_survey_agrees_with_the_reference(game, rows)


@pytest.mark.parametrize("dtype", ["i1", "i8", "f4"])
def test_boards_of_plus_and_minus_one(dtype):
    boards = [Board("connect4", moves) for moves in ("4453", "4455", "")]
    signed = np.array([0, 1, -1], dtype)[np.array([board.to_array() for board in boards])]
    assert [Board.from_array("connect4", grid) for grid in signed] == boards
    assert (
        batch.solve("connect4", signed).tolist()
        == batch.solve("connect4", list(signed)).tolist()
        == [-2, 18, 1]
    )
    signed[0, 5, 2] = 2
    assert batch.solve("connect4", signed, errors="mask").tolist() == [None, 18, 1]
