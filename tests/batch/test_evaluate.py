"""`batch.evaluate`: the engine's own policy and value."""

import numpy as np
import pytest

from inarow import Board, Engine, Game, OptionError, PositionError, batch, learn
from inarow._core.expected import expected_share, native_scale
from inarow.native.play.searcher import make_searcher
from inarow.native.tt.table import Table

SMALL = ["connect:4x4:3", "tictactoe", "mnk:4x4:3:standard", "mnk:3x1:2"]
FIVES = [f"mnk:7x7:5:{rule}" for rule in ("freestyle", "standard", "renju", "caro", "caro-exact")]


def random_positions(game, games):
    """Every position of so many random games, the last ones too."""
    boards, seen = batch.Boards(game, games), []
    seen.append(boards[0])
    while not boards.is_over.all():
        boards = boards[~boards.is_over]
        boards.step(boards.random_moves(seed=len(seen)))
        seen.extend(boards)
    return seen


@pytest.mark.parametrize("game", [*SMALL, *FIVES, "connect4", "connect:12x10:5", "mnk:9x9:6"])
def test_it_keeps_to_the_rules_and_sees_wins_in_one(game):
    boards = random_positions(game, 8)
    policy, value = batch.evaluate(game, boards)
    assert (policy.shape, value.shape) == ((len(boards), boards[0].game.move_count), (len(boards),))
    assert policy.dtype == value.dtype == np.float32
    assert np.abs(value).max() <= 1
    for board, odds, worth in zip(boards, policy, value, strict=True):
        moves, wins, safe = np.flatnonzero(odds).tolist(), board.winning_moves(), board.safe_moves()
        assert odds.sum() == pytest.approx(0 if board.is_over else 1)
        assert set(moves) <= set(wins or safe or board.legal_moves())
        if board.is_over:
            assert worth == (-1 if board.winner else 0)
        elif wins:
            assert (moves, worth) == (wins, 1)
        elif not safe:
            assert worth == -1


@pytest.mark.parametrize("game", [*SMALL, *FIVES])
def test_only_a_true_win_or_loss_gets_the_full_value(game):
    boards = random_positions(game, 12)
    value = batch.evaluate(game, boards).value
    sure = np.flatnonzero(np.abs(value) == 1)
    assert len(sure)
    assert (batch.solve(game, [boards[row] for row in sure], weak=True, hash_mb=1) == value[sure]).all()


@pytest.mark.parametrize(
    ("game", "moves", "block"), [("connect4", "12121", "1"), ("gomoku", "h8g8i8h9j8i9k8", "l8")]
)
def test_a_forced_block_is_worth_what_it_leads_to(game, moves, block):
    after = Board(game, moves + block)
    policy, value = batch.evaluate(game, [moves, after])
    assert policy[0, after.moves[-1]] == 1
    assert value[0] == -value[1]
    assert abs(value[0]) < 1


def test_against_two_threats_it_blocks_one():
    policy, value = batch.evaluate("connect4", ["44553"])
    assert (np.flatnonzero(policy[0]).tolist(), value[0]) == ([1, 5], -1)


def test_an_open_three_is_a_win_for_its_owner_and_is_met_by_the_other():
    policy, value = batch.evaluate("gomoku", ["h8a1i8a15j8o1", "h8a1i8a15j8"])
    ends = list(Board("gomoku", "g8k8").moves)
    assert (value[0], policy[0, ends].max()) == (1, 1)
    assert policy[1, ends].sum() > 0.9


def test_a_forbidden_move_gets_nothing():
    moves = "e8d8f8h12g8a1h9a15h10o1h11o15"
    (forbidden,) = Board("renju", moves).forbidden_moves()
    assert batch.evaluate("gomoku", [moves]).policy[0, forbidden] > 0.01
    assert batch.evaluate("renju", [moves]).policy[0, forbidden] == 0


@pytest.mark.parametrize("game", ["connect4", "tictactoe", "gomoku", "renju"])
def test_it_opens_in_the_centre(game):
    assert batch.evaluate(game, [""]).policy.argmax() == Game.parse(game).move_count // 2


def test_the_value_is_the_networks_on_the_scale_of_rank():
    board = Board("gomoku", "h8i9h9")
    searcher = make_searcher(board.game, Table(1 << 18))
    searcher.set_root(board)
    share = expected_share(searcher.estimate(), native_scale(board.game))
    assert batch.evaluate("gomoku", [board]).value[0] == pytest.approx(2 * share - 1)


def test_the_value_is_what_rank_sees_at_the_end_of_its_line():
    board = Board("connect:12x10", [5, 5, 6])
    best = Engine(1, book=False).rank(board, nodes=0)[0]
    assert best.depth == 2
    ends = [Board(board.game, [*board.moves, best.move, reply]) for reply in range(12)]
    assert batch.evaluate(board.game, ends).value.min() == pytest.approx(2 * best.expected - 1)


@pytest.mark.parametrize("game", ["connect4", "renju"])
def test_a_row_depends_on_neither_its_form_nor_its_neighbours_nor_the_threads(game):
    boards = batch.Boards(game, 300_000 // Game.parse(game).cells)  # More than one piece.
    for ply in range(9):
        boards.step(boards.random_moves(seed=ply))
    policy, value = batch.evaluate(game, boards, threads=1)
    for given in boards.cells[::-1], boards.planes[::-1]:
        other = batch.evaluate(game, given, threads=3)
        assert (other.policy[::-1] == policy).all()
        assert (other.value[::-1] == value).all()


def test_a_stated_turn_decides_whose_view_it_is():
    cells = Board("gomoku", "h8a1i8a15j8o1k8o15").to_array()
    boards = [Board.from_array("gomoku", cells, turn) for turn in (1, 2)]
    assert batch.evaluate("gomoku", boards).value.tolist() == [1, -1]


def test_as_a_network_it_makes_the_tree_search_better():
    def engines(planes):
        policy, value = batch.evaluate("connect4", planes)
        return np.log(policy + 1e-9), value

    def ignorant(planes):
        return np.zeros((len(planes), 7)), np.zeros(len(planes))

    test = learn.sample("connect4", 300, plies=[*range(2, 11), *range(22, 30)])
    policies = [learn.mcts("connect4", test, network, 16).policy for network in (engines, ignorant, None)]
    best, *others = (learn.grade("connect4", test, policy).mistake_rate for policy in policies)
    assert best < 0.7 * min(others)


def test_at_gomoku_its_policy_alone_beats_a_search_by_playouts():
    boards = batch.Boards("gomoku", 4)
    for ply in range(60):
        found = batch.evaluate("gomoku", boards) if ply % 2 else learn.mcts("gomoku", boards, None, 100, ply)
        boards.step(found.policy.argmax(axis=1))
    assert (boards.winner == 2).all()


def test_no_positions_and_bad_ones():
    assert [part.shape for part in batch.evaluate("connect4", [])] == [(0, 7), (0,)]
    with pytest.raises(PositionError, match=r"positions\[1\]"):
        batch.evaluate("connect4", np.array([np.zeros(42), np.ones(42)]))
    with pytest.raises(PositionError, match="these boards are of"):
        batch.evaluate("gomoku", batch.Boards("connect4", 1))
    with pytest.raises(OptionError, match="threads"):
        batch.evaluate("connect4", [""], threads=0)
