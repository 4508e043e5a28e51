"""Each pruning rule of the free-placement solver leaves every score, and every best move, right."""

import random
from functools import cache

import pytest

from inarow import WIN, Board, Engine, Game, reference
from tests.native.solve.free.kernels import MIXES, RUNNABLE, TECHNIQUES, Solver, check, quiet_position, sign

SMALL = ["3x3:2", "3x3:3", "5x2:3", "4x3:3", "1x10:3", "5x2:4", "1x10:5"]
# Each with the number of empty cells that the reference, and then the native minimax search, has time for.
SAMPLED = {
    "4x4:3": (9, 13),
    "8x2:3": (9, 13),
    "5x4:4": (9, 13),
    "5x5:4": (9, 13),
    "7x4:4": (9, 13),
    "6x5:4": (9, 13),
    "6x6:5": (9, 13),
    "7x7:5": (9, 13),
    "8x8:6": (8, 12),
    "9x9:5": (8, 12),
    "12x11:7": (8, 12),
}


@cache
def every_position(size):
    """All unfinished positions up to symmetry, each with the reference's score for every move."""
    engine, board = reference.Engine(), reference.Board(f"mnk:{size}")
    scores, cases = {}, []

    def visit():
        key = board.canonical_key
        if key not in scores:
            scores[key] = engine.solve(board).score
            moves = {}
            for move in board.legal_moves():
                board.push(move)
                moves[move] = -visit()
                board.pop()
            if moves:
                cases.append((Board(board.game, board.moves), moves))
        return scores[key]

    visit()
    return cases


def minimax_scores(engine, board):
    """The score of each move, from a search to the end of the game that knows none of the solver's rules."""
    scores = {}
    for move in board.legal_moves():
        board.push(move)
        value = engine.search(board, depth=board.game.cells - board.ply).value
        scores[move] = -sign(value) * board.game.win_score(board.ply + WIN - abs(value))
        board.pop()
    return scores


@cache
def samples(size):
    game, rng, (few, many) = Game.parse(f"mnk:{size}"), random.Random(size), SAMPLED[size]
    plain, engine = reference.Engine(), Engine(hash_mb=8)
    shallow = [quiet_position(game, rng.randint(few - 2, few), rng) for _ in range(6)]
    deep = [quiet_position(game, rng.randint(many - 2, many), rng) for _ in range(16)]
    return [(board, plain.analyse(board)) for board in shallow] + [
        (board, minimax_scores(engine, board)) for board in deep
    ]


@cache
def openings():
    """Positions with room for long proofs, scored by the bare search that the other tests vouch for."""
    rng, bare = random.Random(1), Solver(without=TECHNIQUES, table_bytes=1 << 24)
    sizes = {"5x4:4": 16, "5x5:4": 17, "7x4:4": 17, "6x5:4": 18, "6x6:5": 16, "7x7:5": 17, "8x2:3": 14}
    boards = [
        quiet_position(Game.parse(f"mnk:{size}"), empty, rng)
        for size, empty in sizes.items()
        for _ in range(8)
    ]
    return [(board, bare.analyse(board)) for board in boards]


@pytest.mark.parametrize("mix", [mix for mix in MIXES if not mix.startswith("no ")])
def test_every_position_of_small_boards(mix):
    solver = Solver(MIXES[mix])
    for size in SMALL:
        for board, scores in every_position(size):
            check(solver, board, scores)


@pytest.mark.parametrize("mix", MIXES)
def test_samples_of_larger_boards(mix):
    solver = Solver(MIXES[mix])
    for size in SAMPLED:
        for board, scores in samples(size):
            check(solver, board, scores)
            assert solver.analyse(board) == scores, board


@pytest.mark.parametrize("mix", ["all", "only zones", *(f"no {name}" for name in TECHNIQUES)])
def test_long_proofs(mix):
    solver = Solver(MIXES[mix])
    for board, scores in openings():
        check(solver, board, scores)
        assert solver.analyse(board) == scores, board


def test_the_samples_hold_long_wins_draws_and_losses():
    cases = [case for size in SAMPLED for case in samples(size)]
    for group in cases, openings():
        best = [(board, max(scores.values())) for board, scores in group]
        assert {sign(score) for _, score in best} == {-1, 0, 1}
        assert any(score and board.game.plies_left(board.ply, score) >= 7 for board, score in best)


@pytest.mark.parametrize("variant", RUNNABLE, ids=lambda variant: variant.name)
@pytest.mark.parametrize("table_bytes", [64, 1 << 20])
def test_each_build_with_a_table_of_any_size(variant, table_bytes):
    solver = Solver(variants=[variant], table_bytes=table_bytes)
    for board, scores in [*every_position("3x3:3"), *samples("5x5:4"), *samples("8x8:6"), *openings()]:
        check(solver, board, scores)


def test_builds_of_several_words_search_alike():
    board = Board("mnk:11x6:5", "a1f3k1f4a6e3k6g4")
    solvers = [Solver(variants=[variant]) for variant in RUNNABLE if variant.words > 1]
    for solver in solvers:
        for sample, scores in samples("9x9:5"):
            check(solver, sample, scores)
    assert len({(each.score, each.stats.nodes) for each in (one.solve(board) for one in solvers)}) == 1


@pytest.mark.parametrize("name", TECHNIQUES)
def test_each_technique_is_at_work_in_these_tests(name):
    def nodes(mix):
        solver = Solver(MIXES[mix])
        return sum(solver.solve(board).stats.nodes for board, _ in every_position("3x3:3") + samples("5x5:4"))

    assert nodes(f"only {name}") != nodes("none")


def test_a_user_can_leave_out_zones_and_domination(monkeypatch):
    def nodes(rules):
        monkeypatch.setenv("INAROW_WITHOUT", rules)
        solution = Engine(book=False).solve(Board("mnk:5x5:4"), weak=True)
        assert solution.score == 0
        return solution.stats.nodes

    assert nodes("") < nodes("domination") < nodes("domination,zones")
