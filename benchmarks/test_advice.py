"""Advice, held to its targets: `ci/dev pytest -s benchmarks/test_advice.py`.

These run against the clock, so they want a quiet machine. `fitting/expected.py --check` tests `expected`.
"""

import os

import pytest

from inarow import Board, Engine
from inarow.arena.referee import MatchScore, play_match
from inarow.review import review

GAMES = int(os.environ.get("INAROW_GAMES", "100"))
MOVE_SECONDS = 0.1


@pytest.mark.parametrize(("game", "opening_plies"), [("connect:9x7", 4), ("gomoku", 3)])
def test_the_first_of_three_ranked_moves_holds_its_own_against_play(game, opening_plies):
    adviser, player = Engine(), Engine()
    games = play_match(
        game,
        lambda board: adviser.rank(board, time=MOVE_SECONDS, top=3)[0].move,
        lambda board: player.play(board, time=MOVE_SECONDS),
        games=GAMES,
        opening_plies=opening_plies,
    )
    played = list(games)
    score = MatchScore.of(played)
    print(f"\n{game}: rank takes {score.share:.1%} of the points: {score}")
    assert [each.forfeit for each in played if each.forfeit] == []
    assert score.share >= 0.4


@pytest.mark.parametrize("number", range(5))
def test_a_review_marks_the_move_that_lost_the_game(outside_data, number):
    """It is the loser's last move from an open position, which a longer search cannot prove lost."""
    line = (outside_data / "boards" / "gomocup2010_freestyle.txt").read_text().splitlines()[number]
    points = [point.split(",") for point in line.split("\t")[1].split()]
    board = Board("mnk:20x20:5", [20 * (int(y) - 1) + int(x) - 1 for x, y in points])
    losers = [row for row in review(board) if row.player != board.winner]
    fatal = [row for row in losers if row.expected_before > 0][-1]
    print(f"\n{line.split()[0]}: lost at ply {fatal.ply} of {board.ply}, from {fatal.expected_before:.0%}")
    assert (fatal.verdict, fatal.expected_after) == ("blunder", 0)
    assert all(row.expected_after == 0 for row in losers if row.ply > fatal.ply)
    before = Board(board.game, board.moves[: fatal.ply - 1])
    assert Engine().rank(before, time=5, top=1)[0].upper >= 0
