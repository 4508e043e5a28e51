"""`Engine.rank`: its proofs against the solver's, its order, and its limits."""

import random
from itertools import pairwise

import pytest

from inarow import WIN, Board, Engine, Game, InputError
from inarow.notation import format_move
from tests.core.rules.boards import GAMES, crowded
from tests.strategies import EDGE_GAMES, random_board


def outcome(candidate):
    return 1 if candidate.lower > 0 else -1 if candidate.upper < 0 else 0


def late_board(game, fewest, most, rng):
    while (board := random_board(game, rng.randint(fewest, most), rng)).ply < fewest:
        pass
    return board


def check_form(board, ranked, top=None):
    """What holds of any answer, however little time it had."""
    legal = board.legal_moves()
    assert len({each.move for each in ranked}) == len(ranked) == min(top or len(legal), len(legal))
    for each in ranked:
        assert each.score == (each.lower if each.lower == each.upper else None)
        assert (each.expected == 1, each.expected == 0) == (each.lower > 0, each.upper < 0)
        assert each.lower < 0 or each.expected >= 0.5
        assert each.upper > 0 or each.expected <= 0.5
        after = board.copy()
        for move in each.line:
            after.push(move)
        assert each.line[0] == each.move
    for better, worse in pairwise(ranked):
        assert better.expected >= worse.expected
        assert better.upper >= worse.lower


SMALL = [("tictactoe", 0, 8), ("connect:4x4:3", 2, 14), ("connect4", 32, 41), ("mnk:4x3:3", 3, 11)]


@pytest.mark.parametrize(("game", "fewest", "most"), SMALL)
@pytest.mark.parametrize("top", [None, 1, 3])
def test_without_a_limit_the_scores_are_exact_and_the_lines_perfect(backend, game, fewest, most, top):
    rng, engine, judge = random.Random(game), backend.Engine(1), Engine(1)
    for _ in range(8):
        board = late_board(game, fewest, most, rng)
        scores, ranked = judge.analyse(board), engine.rank(board, time=None, top=top)
        check_form(board, ranked, top)
        assert [each.score for each in ranked] == sorted(scores.values(), reverse=True)[:top]
        for each in ranked:
            assert each.score == scores[each.move]
            assert len(each.line) == board.game.plies_left(board.ply, each.score)
            after = Board(game, [*board.moves, *each.line])
            assert after.winner == {1: board.turn, 0: None, -1: 3 - board.turn}[outcome(each)]


@pytest.mark.parametrize(
    ("game", "fewest", "most"),
    [("connect4", 16, 30), ("connect:8x7", 36, 50), ("mnk:5x5:4", 9, 18), ("mnk:6x6:5", 22, 28)],
)
@pytest.mark.parametrize("top", [None, 2])
def test_short_of_nodes_every_bound_holds(game, fewest, most, top):
    rng, judge = random.Random(game), Engine(1)
    for nodes in [0, 100, 1000, 5000] * 6:
        board = late_board(game, fewest, most, rng)
        scores, ranked = judge.analyse(board), Engine(1).rank(board, time=None, nodes=nodes, top=top)
        check_form(board, ranked, top)
        for each in ranked:
            assert each.lower <= scores[each.move] <= each.upper, board
        if outcome(ranked[-1]) < 0:  # A lost move is listed only after all that may not be.
            assert all(scores[move] < 0 for move in scores.keys() - {each.move for each in ranked})


@pytest.mark.parametrize("game", [game for game in GAMES if game.width < 9], ids=str)
def test_every_rule_in_set_up_positions(backend, game):
    rng, engine, judge = random.Random(str(game)), backend.Engine(1), Engine(1)
    for quiet in [True, False] * 5:
        board = crowded(game, 7, rng, quiet)
        scores, ranked = judge.analyse(board), engine.rank(board, time=None)
        check_form(board, ranked)
        assert {each.move: each.score for each in ranked} == scores, board


@pytest.mark.parametrize("game", [*EDGE_GAMES, Game(5, 5, 2, False), Game(5, 5, 3, False)], ids=str)
def test_any_game_is_ranked(game):
    rng, engine = random.Random(str(game)), Engine(1)
    for stones in 0, game.cells // 3, game.cells - 1:
        board = random_board(game, stones, rng)
        for top, nodes in (None, 0), (3, 2000):
            check_form(board, engine.rank(board, time=None, nodes=nodes, top=top), top)


def test_the_moves_that_lose_come_last(backend):
    ranked = backend.Engine(1).rank(backend.Board("connect:9x7", "556"), time=None, nodes=3000)
    assert {each.move + 1 for each in ranked[:2]} == {4, 7}
    assert [(each.expected, each.value) for each in ranked[2:]] == [(0, 4 - WIN)] * 7


def test_open_moves_are_searched_to_one_depth():
    ranked = Engine(1).rank(Board("connect:9x7", "5546"), time=None, nodes=100_000)
    assert len({each.depth for each in ranked}) == 1
    assert ranked[0].depth > 4


def test_gomoku_starts_in_the_centre_and_meets_an_open_three():
    engine = Engine(1)
    assert format_move("gomoku", engine.rank(Board("gomoku"), time=0, top=3)[0].move) == "h8"
    ranked = engine.rank(Board("gomoku", "h8 h9 i8 i10 j8"), time=None, nodes=20_000, top=2)
    assert {format_move("gomoku", each.move) for each in ranked} == {"g8", "k8"}


def test_a_count_of_nodes_repeats_itself():
    board = Board("gomoku", "h8 i9 h9 h7")
    assert Engine(1).rank(board, time=None, nodes=9000, top=3) == Engine(1).rank(
        board, time=None, nodes=9000, top=3
    )


def test_progress_hears_of_each_depth_and_may_stop_it(backend):
    engine, board, reports = backend.Engine(1), backend.Board("connect:9x7", "5546"), []

    def note(ranked):
        reports.append(ranked)
        if ranked[0].depth == 3:
            engine.stop()

    ranked = engine.rank(board, time=None, top=3, progress=note)
    check_form(board, ranked, 3)
    assert ranked == reports[-1]
    assert {each[0].depth for each in reports} == {2, 3}


def test_a_finished_game_has_no_moves(backend):
    assert backend.Engine(1).rank(backend.Board("connect4", "1212121")) == []


@pytest.mark.parametrize("option", [{"time": -1}, {"top": 0}, {"nodes": 1.5}, {"progress": 1}], ids=str)
def test_bad_options(backend, option):
    with pytest.raises(InputError, match=next(iter(option))):
        backend.Engine(1).rank(backend.Board(), **option)


def test_an_empty_board_of_a_short_game_is_searched():
    assert Engine(4).rank(Board("mnk:15x15:4"), time=None, nodes=20_000, top=1)[0].depth > 1
