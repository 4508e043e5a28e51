"""Native against the reference, on crowded set-up positions under every rule."""

from random import Random

import pytest

from inarow import Engine, Game, batch, reference
from inarow._core.board import unchecked
from inarow._core.evaluation import MAX_ESTIMATE
from inarow.results import WIN
from tests.core.rules.boards import GAMES, crowded, twin

each_game = pytest.mark.parametrize("game", GAMES, ids=str)


def sample(game, count, empty):
    rng = Random(str(game))
    quiet = game.k > 3
    return [crowded(game, rng.randint(2, empty), rng, quiet and index % 4 > 0) for index in range(count)]


def facts(board):
    state = board.turn, board.winner, board.is_over, board.key, board.canonical_key, board.evaluate()
    return *state, board.legal_moves(), board.forbidden_moves()


@each_game
def test_boards(game):
    rng = Random(str(game))
    for _ in range(8):
        board = crowded(game, min(game.cells // 2, 40), rng, quiet=game.k > 3)
        other, start = twin(board), facts(board)
        while not board.is_over:
            assert facts(board) == facts(other)
            move = rng.choice(board.legal_moves())
            board.push(move)
            other.push(move)
        assert facts(board) == facts(other) == facts(type(board).from_array(game, board.cells, board.turn))
        while board.moves:
            assert board.pop() == other.pop()
        assert facts(board) == facts(other) == start


def test_forbidden_moves_on_open_boards(backend):
    rng, found = Random(1), 0
    for _ in range(300):
        share = rng.uniform(0.15, 0.4)
        cells = rng.choices([0, 1, 2], [1 - share - 0.04, share, 0.04], k=121)
        board = backend.Board._restore("mnk:11x11:5:renju", tuple(cells), ())
        mirrored = reference.Board._restore(board.game, tuple(cells[::-1]), ())
        assert board.forbidden_moves() == [120 - cell for cell in reversed(mirrored.forbidden_moves())]
        found += len(board.forbidden_moves())
    assert found > 1000


@each_game
def test_exact_calls(game):
    engine, oracle = Engine(hash_mb=1), reference.Engine()
    for board in sample(game, 25, 8):
        scores = oracle.analyse(board)
        assert engine.analyse(board) == scores, board
        for weak in False, True:
            solution = engine.solve(board, weak=weak)
            outcomes = {move: max(-1, min(1, score)) if weak else score for move, score in scores.items()}
            assert solution.score == max(outcomes.values(), default=0) == outcomes.get(solution.move, 0)
        line, score = engine.best_line(board), max(scores.values(), default=0)
        end = twin(board)
        for move in line:
            end.push(move)
        assert end.is_over
        assert end.winner == (None if not score else board.turn if score > 0 else 3 - board.turn)
        assert not score or len(line) == game.plies_left(board.ply, score)


@each_game
def test_solve_matches_a_full_width_search_further_from_the_end(game):
    engines = Engine(hash_mb=1), Engine(hash_mb=0.001), Engine(hash_mb=1, threads=3)
    for board in sample(game, 40, min(13, game.cells)):
        value = engines[0].search(board, depth=game.cells - board.ply).value
        score = game.win_score(board.ply + WIN - abs(value)) * (1 if value > 0 else -1) if value else 0
        assert [engine.solve(board).score for engine in engines] == [score] * 3, board


@each_game
def test_search(game):
    engine, oracle = Engine(hash_mb=1), reference.Engine()
    weights = [0, 3, -7, 40, 900][: game.k]
    for index, board in enumerate(sample(game, 16, 9)):
        depth = index % 5
        found = engine.search(board, depth=depth, weights=weights)
        assert found.value == oracle.search(board, depth=depth, weights=weights).value, board
        end = twin(board)
        for move in found.line:
            end.push(move)
        if found.line and abs(found.value) <= MAX_ESTIMATE:
            assert end.evaluate(weights) * (-1) ** len(found.line) == found.value


@each_game
def test_batch(game):
    engine, boards = Engine(hash_mb=1), sample(game, 12, 8)
    boards += [type(board).from_array(game, board.cells[::-1], 3 - board.turn) for board in boards]
    assert batch.solve(game, boards, threads=1).tolist() == [engine.solve(board).score for board in boards]
    values = batch.search(game, boards, depth=2, per_move=True, threads=1)
    for board, scores, row in zip(boards, batch.analyse(game, boards, threads=1), values, strict=True):
        assert {move: score for move, score in enumerate(scores) if score != batch.ILLEGAL} == engine.analyse(
            board
        )
        assert (~row.mask).nonzero()[0].tolist() == board.legal_moves()


@each_game
def test_play_is_legal_and_its_claims_are_true(backend, game):
    engine, solver = backend.Engine(hash_mb=1), Engine(hash_mb=1)
    for index, board in enumerate(sample(game, 12, 9)):
        if board.is_over:
            continue
        scores, reports = solver.analyse(board), []
        level = [None, "club", "strong"][index % 3]
        move = engine.play(board, time=None, level=level, seed=index, progress=reports.append)
        assert move in scores
        assert level or scores[move] == max(scores.values()), board
        for report in reports:
            if abs(report.value) > MAX_ESTIMATE:
                assert scores[report.move] * report.value > 0, board


@each_game
def test_rank_bounds_hold(backend, game):
    engine, solver = backend.Engine(hash_mb=1), Engine(hash_mb=1)
    for index, board in enumerate(sample(game, 12, 7)):
        scores = solver.analyse(board)
        ranked = engine.rank(board, time=None, nodes=[30, 10**6][index % 2]) if scores else []
        assert sorted(each.move for each in ranked) == list(scores)
        assert all(each.lower <= scores[each.move] <= each.upper for each in ranked), board


@pytest.mark.parametrize("name", ["gomoku:standard", "renju", "caro", "caro:exact"])
def test_short_wins_on_an_open_board(name):
    game, rng, engine, decided = Game.parse(name), Random(name), Engine(), 0
    centre = [row * 15 + column for row in range(5, 10) for column in range(4, 11)]
    while decided < 6:
        cells = [0] * game.cells
        for cell in rng.sample(centre, 14):
            cells[cell] = rng.choice([1, 2])
        board = unchecked(reference.Board, game, tuple(cells), rng.choice([1, 2]))
        value = 0 if board.winner else engine.search(board, depth=4).value
        if MAX_ESTIMATE < abs(value) < WIN - 1:
            decided += 1
            assert engine.solve(board).plies == WIN - abs(value), board
