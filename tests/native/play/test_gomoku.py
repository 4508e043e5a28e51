"""The engine for five in a row, under every rule."""

import random
import threading

import pytest

from inarow import WIN, Board, Engine, Game
from inarow._core.evaluation import MAX_ESTIMATE
from inarow.game import RULES
from inarow.native.core.kernels import instruction_sets
from inarow.native.play.searcher import make_searcher
from inarow.native.play.weights import Weights
from inarow.native.tt.table import Table
from inarow.notation import format_move
from tests.core.rules.boards import crowded, twin


def searcher_at(board, searcher=None):
    searcher = searcher or make_searcher(board.game, Table(1 << 16))
    searcher.set_root(board)
    return searcher


def last_report(engine, board, **options):
    reports = []
    engine.play(board, seed=0, progress=reports.append, **options)
    return reports[-1] if reports else None


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("size", [(5, 5), (20, 6), (6, 20), (15, 15)])
def test_the_pattern_board_sees_the_references_fives(rule, size):
    game, rng, fives = Game(*size, 5, False, rule), random.Random(f"{rule}{size}"), 0
    for _ in range(15):
        board = crowded(game, min(25, game.cells // 3), rng, quiet=False)
        searcher, judge = searcher_at(board), twin(board)
        for player in 1, 2:
            wins = [
                cell for cell, stone in enumerate(board.cells) if not stone and judge._wins_at(cell, player)
            ]
            assert searcher.winning_moves(player) == wins, board
            fives += len(wins)
    assert fives


@pytest.mark.parametrize("rule", RULES)
def test_reported_wins_and_losses_agree_with_the_exact_score(rule):
    game, rng, proofs = Game(8, 7, 5, False, rule), random.Random(rule), 0
    engine, judge = Engine(4), Engine(4)
    for _ in range(250):
        board = crowded(game, rng.randint(6, 17), rng)
        report = None if board.is_over else last_report(engine, board, time=None, level=5)  # No solver helps.
        if report and abs(report.value) > MAX_ESTIMATE:
            proofs += 1
            after = twin(board).copy()
            for move in report.line:
                after.push(move)
            board.push(report.move)
            score = -judge.solve(board).score
            board.pop()
            assert score * report.value > 0, board
            assert game.plies_left(board.ply, score) <= WIN - abs(report.value), board
    assert proofs >= 20


@pytest.mark.parametrize("game", ["gomoku", "renju", "caro", "mnk:20x20:5:standard", "mnk:9x12:5"])
def test_every_kernel_plays_the_same_game(monkeypatch, game):
    def played(kernel):
        monkeypatch.setenv("INAROW_KERNEL", kernel)
        engine, board = Engine(4), Board(game, "e5f6")
        while not board.is_over and board.ply < 14:
            board.push(engine.play(board, time=None, level=4, seed=0))
        return board.moves, searcher_at(Board(game, board.moves[:8])).estimate()

    assert len({str(played(kernel)) for kernel in instruction_sets()}) == 1


def test_the_estimate_does_not_depend_on_the_positions_before():
    used, rng = searcher_at(Board("gomoku")), random.Random(1)
    for _ in range(20):
        board = Board("gomoku", rng.sample(range(225), rng.randint(1, 30)))
        assert searcher_at(board, used).estimate() == searcher_at(board).estimate()


def test_the_network_favours_the_side_with_the_better_shape():
    ahead, behind = (searcher_at(Board("gomoku", moves)).estimate() for moves in ["h8a1i8a15", "h8a1i8a15h9"])
    assert ahead > 200 > -200 > behind


def test_threads_prove_the_same_and_leave_none_running():
    alone, shared, before = Engine(8), Engine(8, threads=3), threading.active_count()
    for moves, is_won in ("h8i9", False), ("h8a1i8a15j7o1j6o15", True):
        board, limit = Board("gomoku", moves), {"time": 60} if is_won else {"time": None, "depth": 8}
        reports = [last_report(engine, board, **limit) for engine in (alone, shared)]
        assert [abs(report.value) > MAX_ESTIMATE for report in reports] == [is_won, is_won]
        if is_won:
            assert reports[0].value == reports[1].value
            board.push(reports[1].move)
            assert (reports[1].value > 0, alone.solve(board, weak=True).score) == (True, -1)
    for thread in threading.enumerate():
        if thread.name == "inarow":
            thread.join(10)
    assert threading.active_count() <= before


def test_a_network_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match="bytes, not 3"):
        make_searcher(Game.parse("gomoku"), Table(1 << 20)).configure(Weights(b"abc"))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("level", [None, "expert"])
def test_a_win_by_fours_is_played_whatever_the_policy_thinks_of_it(rule, level):
    board = Board(Game(15, 15, 5, gravity=False, rule=rule), "h8 a1 i8 a15 j8 o1")
    options = {"level": level} if level else {"nodes": 2000}
    assert format_move(board.game, Engine(1).play(board, time=None, seed=0, **options)) in ("g8", "k8")


@pytest.mark.parametrize("rule", RULES)
def test_the_first_stone_goes_in_the_centre(rule):
    board = Board(Game(15, 15, 5, gravity=False, rule=rule))
    assert format_move(board.game, Engine(1).play(board, time=None, nodes=2000)) == "h8"


@pytest.mark.parametrize("tiebreak", ["first", "random"])
def test_the_first_stone_is_central_whatever_the_tiebreak(tiebreak):
    move = Engine(1).play(Board("mnk:20x20:5"), tiebreak=tiebreak, seed=0, time=None)
    assert set(divmod(move, 20)) <= {9, 10}


def test_a_defence_that_is_interrupted_is_not_taken_for_a_loss():
    board = Board(
        "gomoku",
        "h8i9h10g9f9g8g6i10i8j9h9h11k8h6j7k6h5i6f7g12f13i4f8g10g11f6e9f10e11e8c11d10d11f11c10e12l8j8c12d13c14"
        "c13e10b13i7l6j6j5h7g7",
    )
    engine = Engine(1)
    for nodes in range(1, 300):
        [best] = engine.rank(board, time=None, nodes=nodes, top=1)
        assert best.upper >= 0
