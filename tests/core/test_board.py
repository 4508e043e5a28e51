import copy
import pickle

import numpy as np
import pytest

import inarow
from inarow import Game, IllegalMoveError, NotationError, reference

DRAWN = "b2a1a2c2b1b3c1a3c3"


def state(board):
    return board.game, board.cells, board.moves, board.turn, board.ply, board.winner, board.key


def test_a_new_board(backend):
    board = backend.Board()
    assert (board.game, board.turn, board.ply, board.winner, board.is_over) == (Game(), 1, 0, None, False)
    assert board.legal_moves() == list(range(7))


def test_moves_come_as_text_or_as_any_sequence_of_ints(backend):
    for moves in "4453", [3, 3, 4, 2], iter((3, 3, 4, 2)), np.array([3, 3, 4, 2], np.uint8):
        board = backend.Board("connect4", moves)
        assert board.moves == (3, 3, 4, 2)
        assert {type(move) for move in [*board.moves, *board.legal_moves(), board.pop()]} == {int}
    assert backend.Board(Game(), "3342", base=0).moves == (3, 3, 4, 2)


@pytest.mark.parametrize(
    "moves", [4453, None, b"44", bytearray(b"\3"), {3, 4}, {3: 4}, np.array(3)], ids=repr
)
def test_other_moves_are_refused(backend, moves):
    with pytest.raises(NotationError, match="sequence of moves"):
        backend.Board("connect4", moves)


@pytest.mark.parametrize(
    ("game", "moves", "winner"),
    [
        ("connect4", "1122334", 1),
        ("connect4", "12121232", 2),
        ("connect4", "12233434474", 1),
        ("connect4", "76655454414", 1),
        ("tictactoe", "a1a2b2a3c3", 1),
        ("gomoku", "a1a3b1c3c1e3e1g3f1i3d1", 1),  # six in a row
        ("tictactoe", DRAWN, None),
    ],
)
def test_the_end_of_a_game_and_taking_it_back(backend, game, moves, winner):
    board = backend.Board(game, moves)
    assert (board.winner, board.is_over, board.legal_moves()) == (winner, True, [])
    last = board.pop()
    assert (board.winner, board.is_over) == (None, False)
    assert last in board.legal_moves()
    assert state(board) == state(backend.Board(game, board.moves))


@pytest.mark.parametrize(
    ("game", "moves"), [("connect4", "11121121232"), ("mnk:4x4:3", "c4a1d4c1a3"), ("mnk:4x4:3", "a3c1a4d1b1")]
)
def test_a_line_does_not_wrap_round_an_edge(backend, game, moves):
    assert backend.Board(game, moves).winner is None


@pytest.mark.parametrize(
    ("game", "moves", "move", "message"),
    [
        ("connect4", "444444", 3, "move 7: column 4 is full (index 3)"),
        ("tictactoe", "b2", 4, "move 2: b2 is taken (index 4)"),
        ("connect4", "1122334", 6, "move 8: the game is over: player 1 has won"),
        ("tictactoe", DRAWN, 0, "move 10: the game is over: the board is full"),
        ("connect4", "4", -1, "move 2: -1 is off the board: moves run from 0 to 6"),
        ("connect4", "4", 7, "move 2: 7 is off the board: moves run from 0 to 6"),
        ("tictactoe", "", 9, "move 1: 9 is off the board: moves run from 0 to 8"),
        ("connect4", "4", 2**32, "move 2: 4294967296 is off the board: moves run from 0 to 6"),
        ("connect4", "4", 2**200, "move 2: a huge number is off the board: moves run from 0 to 6"),
        ("connect4", "4", 1.0, "move 2: a move is an int, not 1.0"),
        ("connect4", "4", True, "move 2: a move is an int, not True"),
        ("connect4", "4", np.True_, f"move 2: a move is an int, not {np.True_!r}"),
        ("connect4", "4", "4", "move 2: a move is an int, not '4'"),
        ("connect4", "4", None, "move 2: a move is an int, not None"),
    ],
)
def test_an_illegal_move_is_explained_and_changes_nothing(backend, game, moves, move, message):
    board = backend.Board(game, moves)
    before = state(board)
    with pytest.raises(IllegalMoveError) as refusal:
        board.push(move)
    assert str(refusal.value) == message
    assert state(board) == before


def test_an_illegal_move_in_text_is_named_as_it_was_written(backend):
    with pytest.raises(IllegalMoveError, match=r"^move 7: column 4 is full$"):
        backend.Board("connect4", "4444444")
    with pytest.raises(IllegalMoveError, match=r"^move 7: column 3 is full$"):
        backend.Board("connect4", "3333333", base=0)


def test_only_played_moves_can_be_taken_back(backend):
    with pytest.raises(IllegalMoveError, match=r"no move to take back$"):
        backend.Board().pop()
    board = backend.Board.from_array("connect4", backend.Board("connect4", "44").to_array())
    board.push(0)
    assert board.pop() == 0
    with pytest.raises(IllegalMoveError, match="was set up"):
        board.pop()
    assert board == backend.Board("connect4", "44")


def test_boards_compare_by_game_and_cells(backend):
    board = backend.Board("connect4", "1234")
    assert board == inarow.Board("connect4", "3412") == reference.Board("connect4", "3214") == board
    assert board != backend.Board("connect4", "2143")
    assert board != backend.Board("connect:7x6:5", "1234")
    assert board != "1234"
    with pytest.raises(TypeError, match="unhashable"):
        hash(board)


@pytest.mark.parametrize(
    "clone",
    [lambda board: board.copy(), copy.copy, copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board))],
    ids=["method", "copy", "deepcopy", "pickle"],
)
def test_a_copy_keeps_the_history_and_goes_its_own_way(backend, clone):
    set_up = backend.Board.from_array("gomoku", backend.Board("gomoku", "h8h9a1").to_array())
    set_up.push(0)
    for board in backend.Board("connect4", "1122334"), set_up:
        before, twin = state(board), clone(board)
        assert (type(twin), state(twin)) == (backend.Board, before)
        assert twin.pop() == board.moves[-1]
        assert state(board) == before


@pytest.mark.parametrize(("module", "kind"), [("native", inarow.Board), ("reference", reference.Board)])
def test_stored_pickles_keep_opening(module, kind):
    method = f"c__builtin__\ngetattr\n(cinarow.{module}.board\nBoard\nV_restore\ntR"
    board = pickle.loads(f"{method}(Vconnect4\n(t(I3\nI2\nttR.".encode())
    assert (type(board), board.moves) == (kind, (3, 2))


def test_a_repr_rebuilds_the_board(backend):
    board = backend.Board("tictactoe", "b2a1")
    assert repr(board) == "Board('tictactoe', 'b2a1')"
    assert eval(repr(backend.Board.from_array("tictactoe", board.cells)), vars(backend).copy()) == board


def test_a_board_prints_with_the_labels_of_its_moves(backend):
    assert str(backend.Board("tictactoe", "b2a1")) == "3 . . .\n2 . X .\n1 O . .\n  a b c"
    assert str(backend.Board("connect:4x2", "221")) == ". O . .\nX X . .\n1 2 3 4"
