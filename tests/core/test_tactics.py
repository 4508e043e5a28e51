"""What a `Board` offers to bots: wins in one, safe moves, playouts, FENs and pictures."""

import random
import xml.etree.ElementTree as ET

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inarow import Board, OptionError
from tests.core.rules.boards import GAMES, crowded, drawn, twin
from tests.strategies import EDGE_GAMES, games, random_game

SVG = "{http://www.w3.org/2000/svg}"


def after(board, move):
    child = board.copy()
    child.push(move)
    return child


def wins_by_trying(board):
    return [move for move in board.legal_moves() if after(board, move).winner]


def check(board):
    plain = twin(board)
    assert board.winning_moves() == plain.winning_moves() == wins_by_trying(board)
    assert board.winning_moves(3 - board.turn) == plain.winning_moves(3 - board.turn)
    assert board.safe_moves() == [m for m in board.legal_moves() if not after(board, m).winning_moves()]
    if len(board.legal_moves()) < 30:
        assert board.safe_moves() == plain.safe_moves()
    assert [board.playout(seed) for seed in range(4)] == [plain.playout(seed) for seed in range(4)]
    assert Board.from_diagram(board.game, board.to_fen()) == board == plain


@given(games(), st.integers(), st.integers(0, 6))
def test_the_backends_agree_near_the_end_of_random_games(game, seed, left):
    moves = random_game(game, random.Random(seed))
    check(Board(game, moves[: max(0, len(moves) - left)]))


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_the_backends_agree_on_crowded_boards_under_every_rule(game):
    rng = random.Random(1)
    for index in range(4 if game.cells > 200 else 16):
        check(crowded(game, min(2 + index, game.cells // 2), rng, quiet=game.k == 5 and index % 2))


@pytest.mark.parametrize("game", [*EDGE_GAMES, "connect4", "gomoku", "renju", "caro"], ids=str)
def test_a_seed_gives_both_backends_one_winner(game):
    board, seeds = Board(game), [0, 1, 2, 3, -1, 2**64 - 1, 10**30]
    assert [*map(board.playout, seeds)] == [*map(twin(board).playout, seeds)]


def test_a_win_a_block_and_a_cell_to_keep_clear_of(backend):
    board = backend.Board("connect4", "12121")
    assert (board.winning_moves(), board.winning_moves(1), board.safe_moves()) == ([], [0], [0])
    board.push(1)
    assert (board.winning_moves(), board.winning_moves(2), board.safe_moves()) == ([0], [1], [0, 1])
    board.push(0)
    assert board.winning_moves() == board.winning_moves(1) == board.safe_moves() == []
    assert board.playout() == 1
    board = backend.Board.from_diagram("connect4", "7/7/7/7/ooo4/xxo2xx x")
    assert board.safe_moves() == [0, 1, 2, 4, 5, 6]
    assert backend.Board("connect4", "44553").safe_moves() == []


def test_closing_the_far_end_is_safe_only_in_caro(backend):
    assert drawn(backend, "mnk:8x2:5:caro", "XOOOO").safe_moves() == [5, 6]
    assert drawn(backend, "mnk:8x2:5", "XOOOO").safe_moves() == [5]


def test_a_forbidden_block_is_not_safe(backend):
    board = drawn(backend, "mnk:7x7:5:renju", "XXX.XX", "...O", "...O", "...O", "...O", "...X")
    assert (board.winning_moves(), board.winning_moves(2), board.safe_moves()) == ([], [3], [])


def test_a_playout_is_drawn_where_x_has_only_forbidden_moves(backend):
    board = drawn(backend, "mnk:8x1:5:renju", "XXX.XX", turn=1)
    assert {board.playout(seed) for seed in range(30)} == {None}


def test_playouts_are_uniform():
    """Random tic-tac-toe is won by X 737 times in 1,260, and by O 363 times."""
    winners = [*map(Board("tictactoe").playout, range(40_000))]
    assert [winners.count(each) / 40_000 for each in (1, 2)] == pytest.approx(
        [737 / 1260, 363 / 1260], abs=0.01
    )
    assert {Board("tictactoe").playout() for _ in range(300)} == {1, 2, None}


def test_a_fen_states_the_turn(backend):
    assert backend.Board("connect4", "4453").to_fen() == "7/7/7/7/3o3/2oxx2 x"
    assert drawn(backend, "tictactoe", "XX", turn=1).to_fen() == "xx1/3/3 x"
    full = backend.Board("connect:4x1:3", "1234")
    assert backend.Board.from_diagram(full.game, full.to_fen()) == full


def numbers(svg):
    """The numbers on stones, from the top left."""
    bold = [text for text in ET.fromstring(svg).iter(f"{SVG}text") if text.get("font-weight")]
    return [int(text.text) for text in sorted(bold, key=lambda at: (float(at.get("y")), float(at.get("x"))))]


def test_pictures_number_the_moves_that_were_played(backend):
    board = backend.Board("connect4", "44534")
    assert board.to_svg() == board._repr_svg_()
    assert (numbers(board.to_svg()), numbers(board.to_svg(numbers=True))) == ([], [5, 2, 4, 1, 3])
    assert numbers(backend.Board.from_text("tictactoe", "x2/3/3 o moves a1 a2").to_svg(numbers=True)) == [
        2,
        1,
    ]


@pytest.mark.parametrize(
    ("method", "option", "value"),
    [
        ("winning_moves", "player", 0),
        ("winning_moves", "player", True),
        ("playout", "seed", 1.5),
        ("to_svg", "numbers", "no"),
    ],
)
def test_bad_options(backend, method, option, value):
    with pytest.raises(OptionError, match=f"{option} must be"):
        getattr(backend.Board(), method)(**{option: value})
