import csv
import itertools

import numpy as np
import pytest

import inarow
from inarow import Board, PositionError, reference
from tests.strategies import reachable


def grid(picture):
    return [[int(cell) for cell in row] for row in picture.split()]


AFTER_4453 = grid("0000000 0000000 0000000 0000000 0002000 0021100")


def test_an_array_has_the_top_row_first_and_is_the_callers_own(backend):
    board = backend.Board("connect4", "4453")
    board.to_array()[:] = 0
    assert board.to_array().tolist() == AFTER_4453
    assert board.to_array().dtype == np.int8


@pytest.mark.parametrize(
    "cells",
    [
        AFTER_4453,
        tuple(itertools.chain(*AFTER_4453)),
        list(np.array(AFTER_4453)),
        list(np.ravel(AFTER_4453)),
        *(np.array(AFTER_4453, dtype) for dtype in ("u1", ">i8", "f4", object)),
        np.asfortranarray(AFTER_4453),
        np.flipud(AFTER_4453[::-1]),
    ],
)
def test_any_layout_and_number_type_is_read(backend, cells):
    board, played = backend.Board.from_array("connect4", cells), backend.Board("connect4", "4453")
    assert board == played
    assert (board.turn, board.ply, board.key, board.moves) == (1, 4, played.key, ())


@pytest.mark.parametrize(
    ("game", "cells", "message"),
    [
        ("connect4", np.zeros((7, 6)), r"shape \(6, 7\) or \(42,\), not \(7, 6\)"),
        ("connect4", range(10**12), "not 1,000,000,000,000 items"),
        ("connect4", None, "shape"),
        ("tictactoe", "000000000", "shape"),
        ("tictactoe", [[0, 0, 0], [0, 0], [0, 0, 0]], "the rows differ"),
        *(
            ("tictactoe", [0, 0, 0, 0, 0, cell, 0, 0, 0], "row 1, column 2 holds .*: cells must be 0, 1 or 2")
            for cell in [1.7, -2, 3, 257, 10**30, float("nan"), None, True, "1", 1j]
        ),
        ("tictactoe", np.zeros(9, bool), "holds False"),
        ("connect:4x3:3", grid("0000 0100 2000"), "row 1, column 1 is floating$"),
        ("connect4", AFTER_4453[::-1], "upside down"),
        ("tictactoe", grid("110 000 000"), "player 1 has 2 and player 2 has 0"),
        ("tictactoe", grid("200 000 000"), "player 1 has 0 and player 2 has 1"),
        ("tictactoe", grid("111 222 000"), "both players"),
        ("tictactoe", grid("111 220 200"), "player 1 .* play went on"),
        ("tictactoe", grid("222 110 110"), "player 2 .* play went on"),
        ("mnk:4x4:3", grid("1110 2202 2200 0111"), "player 1 .* play went on"),
        ("connect:5x3:3", grid("00000 21200 11120"), "player 1 .* play went on"),
    ],
)
def test_cells_that_break_the_rules_are_refused(backend, game, cells, message):
    with pytest.raises(PositionError, match=message):
        backend.Board.from_array(game, cells)


def test_the_accepted_tic_tac_toe_grids_are_exactly_the_reachable_ones():
    accepted = set()
    for cells in itertools.product(range(3), repeat=9):
        try:
            accepted.add(inarow.Board.from_array("tictactoe", cells).cells)
        except PositionError:
            continue
    assert accepted == {board.cells for board in reachable(inarow.Board("tictactoe"))}


def test_every_reachable_position_with_gravity_is_accepted():
    for board in reachable(inarow.Board("connect:4x3:3")):
        assert inarow.Board.from_array(board.game, board.cells).winner == board.winner


def test_published_final_tic_tac_toe_boards(backend, outside_data):
    for *cells, verdict in csv.reader((outside_data / "boards/tic-tac-toe.data").read_text().split()):
        board = backend.Board.from_array("tictactoe", ["bxo".index(cell) for cell in cells])
        assert board.is_over
        assert (board.winner == 1) == (verdict == "positive")


def test_published_gomoku_games_end_with_their_last_move(backend, outside_data):
    for line in (outside_data / "boards/gomocup2010_freestyle.txt").read_text().splitlines():
        points = [map(int, point.split(",")) for point in line.split()[1:]]
        board = backend.Board("mnk:20x20:5", [(y - 1) * 20 + x - 1 for x, y in points])
        assert board.winner == backend.Board.from_array(board.game, board.cells).winner == 3 - board.turn


def reading(kind, game, cells, turn):
    try:
        board = kind.from_array(game, cells, turn)
    except PositionError as error:
        return str(error)
    return (
        board.cells,
        board.turn,
        board.ply,
        board.winner,
        board.key,
        board.canonical_key,
        board.legal_moves(),
    )


@pytest.mark.parametrize("game", ["connect:4x3:3", "mnk:4x3:3", "mnk:5x3:3:standard", "mnk:7x2:5:caro"])
def test_the_native_reader_agrees_with_the_reference_on_any_cells(game):
    rng, shape = np.random.default_rng(0), Board(game).to_array().shape
    kinds = [
        np.int8,
        np.uint8,
        np.int16,
        np.int32,
        np.int64,
        np.uint64,
        np.float32,
        float,
        ">i4",
        bool,
        "M8[s]",
    ]
    accepted = 0
    for trial in range(1200):
        board = Board(game)
        while not board.is_over and rng.random() < 0.92:
            board.push(rng.choice(board.legal_moves()))
        cells = board.to_array().astype(float)
        if trial % 5 == 0:
            cells[cells == 2] = -1
        for _ in range(rng.integers(3)):
            cells[tuple(rng.integers(shape))] = rng.choice([0, 1, 2, 0, 1, 2, -1, 3, 5, 257, 0.5])
        cells = cells.astype(int).astype(kinds[trial % len(kinds)]) if trial % 7 else cells
        forms = cells, cells.ravel(), np.asfortranarray(cells), cells[::-1].copy()[::-1], cells.tolist()
        given, turn = (*forms, cells.ravel().tolist())[rng.integers(6)], (None, None, 1, 2)[rng.integers(4)]
        expected = reading(reference.Board, game, given, turn)
        assert reading(Board, game, given, turn) == expected
        accepted += not isinstance(expected, str)
    assert 200 < accepted < 1000
