"""The prover that the network guides: its proofs and its relevance zones, against the exact solvers."""

import random

import pytest

from inarow import Board, Engine, Game, SearchStopped, reference
from inarow._core.board import unchecked
from inarow.game import RULES
from inarow.native.core.control import SearchControl
from inarow.native.core.kernels import gomoku_kernel, instruction_sets
from tests.core.rules.boards import crowded


def check(board, nodes=3000):
    control, prover = SearchControl(), gomoku_kernel(board.game).GomokuProver(board.game, 1 << 18)
    return control.run(lambda: prover.check(board, nodes, control), 600)


def wins_within(judge, board, plies):
    """Does the side to move? With `plies` below 0, does it lose within so many?"""
    solution = judge.solve(board)
    return solution.score * plies > 0 and solution.plies <= abs(plies)


def with_extra_stone(board, cell):
    cells = list(board.cells)
    cells[cell] = 3 - board.turn
    return Board.from_array(board.game, cells, board.turn)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("judge", "empty", "count"), [(reference, (7, 9), 120), (None, (14, 26), 200)])
def test_every_proof_holds(rule, judge, empty, count):
    game, rng, proofs = Game(8, 7, 5, False, rule), random.Random(rule), [0, 0]
    engine = judge.Engine(1) if judge else Engine(4)
    for _ in range(count):
        if not (board := crowded(game, rng.randint(*empty), rng)).is_over:
            for side, plies in enumerate(check(board)[:2]):
                assert not plies or wins_within(engine, board, -plies if side else plies), board
                proofs[side] += plies > 0
    assert proofs[0] >= count // 20
    assert judge or proofs[1] > 0


def scattered(game, stones, rng):
    """An open position, in which the side to move has the better-placed stones."""
    while True:
        cells, mover = [0] * game.cells, rng.choice([1, 2])
        middle = [row * game.width + column for row in range(1, 6) for column in range(2, 7)]
        for cell in rng.sample(middle, 6):
            cells[cell] = mover
        for cell in rng.sample([cell for cell in range(game.cells) if not cells[cell]], stones - 6):
            cells[cell] = 3 - mover
        board = unchecked(Board, game, tuple(cells), mover)
        if not any(board._wins_at(cell, player) for cell in range(game.cells) for player in (1, 2)):
            return board


@pytest.mark.parametrize("rule", RULES)
def test_a_stone_outside_the_zone_changes_nothing(rule):
    game, rng, judge, zones = Game(9, 7, 5, False, rule), random.Random(rule), Engine(4), 0
    while zones < 25:
        board = scattered(game, rng.randint(12, 22), rng)
        if (found := check(board)[2]) and 5 <= found[1] <= 7:
            zones += 1
            zone, plies = found
            for cell in (cell for cell, stone in enumerate(board.cells) if not stone and cell not in zone):
                assert wins_within(judge, with_extra_stone(board, cell), plies), (board, cell)


@pytest.mark.parametrize("game", ["gomoku", "gomoku:standard"])
def test_a_win_that_needs_quiet_moves(game):
    board, engine = Board(game, "h8h9i9a15"), Engine(book=False)
    solution = engine.solve(board, weak=True)
    board.push(solution.move)
    assert (solution.score, engine.solve(board, weak=True).score) == (1, -1)


def test_a_proof_takes_the_same_nodes_with_every_kernel(monkeypatch):
    counts = set()
    for kernel in instruction_sets():
        monkeypatch.setenv("INAROW_KERNEL", kernel)
        counts.add(Engine(book=False).solve(Board("gomoku", "h8h9i9a15"), weak=True).stats.nodes)
    assert len(counts) == 1


def test_a_strong_solve_that_is_stopped_keeps_the_win():
    engine = Engine(book=False)
    with pytest.raises(SearchStopped) as stop:
        engine.solve(Board("gomoku", "h8h9i9a15"), progress=lambda report: report.lower > 0 and engine.stop())
    assert stop.value.lower > 0


def test_the_solver_still_finds_a_draw_that_the_prover_cannot():
    assert Engine().solve(Board("mnk:17x4:5", "i2j3"), weak=True).score == 0


NINE_PLIES = "h8a1i8a15h9o1"


def test_a_symmetric_position_has_a_proof_for_the_replies_that_were_left_out():
    board, engine = Board("gomoku", "h8a1i9o15g7"), Engine(book=False)
    assert engine.solve(board, weak=True).score == -1
    for move in board.legal_moves():
        board.push(move)
        assert engine.solve(board, weak=True, nodes=10**6).score == 1, board
        board.pop()


@pytest.mark.parametrize("threads", [2, 5])
def test_threads_prove_the_same(threads):
    for moves in "h8h9i9a15", "h8a1i8a15h9", "h8j10i7j6":
        board = Board("gomoku", moves)
        alone, together = (Engine(threads=n, book=False).solve(board, weak=True) for n in (1, threads))
        board.push(together.move)
        assert alone.score == together.score == -Engine(book=False).solve(board, weak=True).score


def test_a_resume_file_keeps_the_provers_work(tmp_path):
    board, path = Board("gomoku", "h8h10i7g9"), tmp_path / "resume"
    whole = Engine(book=False).solve(board, weak=True, resume=path).stats.nodes
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if '"lower"' not in line))  # All but the answers.
    resumed = Engine(book=False).solve(board, weak=True, resume=path)
    assert resumed.score == 1
    assert resumed.stats.nodes < whole / 10


def test_play_and_rank_use_it():
    board, reports = Board("gomoku", NINE_PLIES), []
    move = Engine(book=False).play(board, time=None, nodes=100_000, progress=reports.append)
    [best] = Engine(book=False).rank(board, time=None, nodes=100_000, top=1)
    assert reports[-1].value > 20_000
    assert best.lower > 0
    assert Board("gomoku", [*board.moves, *best.line]).winner == 1
    board.push(move)
    assert Engine(book=False).solve(board, weak=True).score == -1


def test_a_ranking_proves_that_every_move_loses():
    ranked = Engine(book=False).rank(Board("gomoku", "h8a1i8a15h9"), time=None, nodes=100_000)
    assert max(candidate.upper for candidate in ranked) < 0


@pytest.mark.parametrize("game", ["gomoku", "gomoku:standard"])
def test_forced_win_shortens_its_line(game):
    assert len(Engine().forced_win(Board(game, NINE_PLIES))) == 9


def test_it_keeps_its_proofs_until_the_engine_is_cleared():
    board, engine = Board("gomoku", "h8a1i8a15h9"), Engine(book=False)
    first, second = (engine.solve(board, weak=True).stats.nodes for _ in range(2))
    engine.clear()
    assert second < first == engine.solve(board, weak=True).stats.nodes
