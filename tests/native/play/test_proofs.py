"""The selective search skips most moves, but a win or a loss that it reports is real."""

import random

import pytest

from inarow import WIN, Board, Engine, Game, reference
from inarow._core.evaluation import MAX_ESTIMATE
from inarow.arena.openings import quiet_positions


def last_report(engine, board, level, depth=None):
    reports = []
    engine.play(board, time=None, level=level, depth=depth, seed=0, progress=reports.append)
    return reports[-1] if reports else None  # A slip is made without a search.


@pytest.mark.parametrize(
    ("game", "stones", "judge"),
    [
        ("mnk:4x4:3", range(4, 9), reference.Engine),
        ("connect:5x4:3", range(6, 12), reference.Engine),
        ("mnk:5x5:4", range(8, 14), Engine),
        ("mnk:6x5:4", range(14, 20), Engine),
        ("mnk:7x5:5", range(18, 24), Engine),
        ("connect4", range(16, 28), Engine),
        ("connect:8x6:5", range(30, 36), Engine),
    ],
)
def test_reported_wins_and_losses_agree_with_the_exact_score(game, stones, judge):
    game, engine, judge, proofs = Game.parse(game), Engine(), judge(4), 0
    for board in quiet_positions(game, stones, 60, random.Random(str(game))):
        for limits in (3, None), (5, None), (None, 10):  # Neither these levels nor a depth call the solver.
            report = last_report(engine, board, *limits)
            if report and abs(report.value) > MAX_ESTIMATE:
                proofs += 1
                board.push(report.move)
                score = -judge.solve(board).score
                board.pop()
                assert score * report.value > 0, board
                assert game.plies_left(board.ply, score) <= WIN - abs(report.value), board
    assert proofs >= 10


def test_each_gomocup_game_is_seen_to_be_won_seven_plies_before_its_end(outside_data):
    engine, games = Engine(), (outside_data / "boards" / "gomocup2010_freestyle.txt").read_text().splitlines()
    assert len(games) == 5
    for line in games:
        points = [map(int, point.split(",")) for point in line.split("\t")[1].split()]
        moves = [(y - 1) * 20 + x - 1 for x, y in points]
        for plies in 5, 7:
            board = Board("mnk:20x20:5", moves[:-plies])
            winner, report = board.turn, last_report(engine, board, "expert")
            assert winner == Board(board.game, moves).winner
            assert report.value > MAX_ESTIMATE
            if plies == 5:  # Plain alpha-beta, which skips nothing, can confirm a win so near.
                board.push(report.move)
                assert engine.search(board, depth=4).value == 4 - WIN
                board.pop()
            while not board.is_over:
                board.push(engine.play(board, time=None, level="expert", seed=0))
            assert board.winner == winner
