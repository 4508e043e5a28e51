"""Wins by threats: their lines replay under the reference's rules, and on small boards the solver agrees."""

import json
import os
import random
import re

import pytest

from inarow import Board, Engine, Game, reference
from inarow.errors import InputError, SearchStopped
from inarow.game import RULES
from inarow.notation import parse_moves
from tests.core.rules.boards import crowded, twin

LONG_VCF = (
    "G14B13J13H13C12G12F12I12D11E11H11F11M11G11C10J11E10L11I10D10J10H10L10M10D9C9F9H9G9I9L9G8E8K8H8F7J8I7"
)


def replay(board, line, fours=False):
    board, attacker = twin(board).copy(), board.turn
    for move in line:
        board.push(move)
        if fours and board.turn != attacker and not board.is_over:
            gaps = [cell for cell, stone in enumerate(board.cells) if not stone]
            assert any(board._wins_at(cell, attacker) for cell in gaps), board
    assert board.winner == attacker


@pytest.mark.parametrize("rule", RULES)
def test_a_win_is_one_and_the_reference_finds_no_more(rule):
    game, rng, found = Game(8, 7, 5, False, rule), random.Random(rule), []
    engine, judge = Engine(1), reference.Engine(1)
    for _ in range(60):
        board = crowded(game, rng.randint(8, 15), rng)
        by_fours, by_any = engine.forced_win(board, threes=False), engine.forced_win(board)
        assert bool(by_fours) == bool(judge.forced_win(board, threes=False)), board
        assert by_any or not judge.forced_win(board), board
        for line in filter(None, [by_fours, by_any]):
            replay(board, line, fours=line is by_fours)
            board.push(line[0])
            assert engine.solve(board, weak=True).score == -1, board
            board.pop()
        found.append(bool(by_any))
    assert 10 <= sum(found) <= 55


@pytest.mark.parametrize("rule", RULES)
def test_wins_that_need_more_than_fours_are_real(rule):
    game, rng, engine, found = Game(7, 7, 5, False, rule), random.Random(rule), Engine(4), 0
    while found < 12:
        board = crowded(game, rng.randint(18, 26), rng)
        if not engine.forced_win(board, threes=False) and (line := engine.forced_win(board)):
            found += 1
            replay(board, line)
            board.push(line[0])
            assert engine.solve(board, weak=True).score == -1, board


@pytest.mark.parametrize(
    ("game", "moves"), [("connect4", "4455"), ("tictactoe", "a1b1"), ("mnk:6x6:4", "c3a1d3a6")]
)
def test_other_games(backend, game, moves):
    board = backend.Board(game, moves)
    replay(board, backend.Engine(1).forced_win(board))


def test_none_where_there_is_no_win(backend):
    engine = backend.Engine(1)
    assert engine.forced_win(backend.Board("gomoku", "h8i9")) is None
    assert engine.forced_win(backend.Board("gomoku", "h8a1i8a15h9o1"), threes=False) is None
    assert engine.forced_win(backend.Board("connect4", "1212121")) is None


@pytest.mark.parametrize(
    ("moves", "threes", "ruled_out"),
    [
        ("b4a1c4a7d4g1", False, []),
        ("c4a1d4a7e3g1e2g7", False, ["fours"]),
        ("c4a1d4a7e3g1e5g7", True, ["fours"]),
        ("d4e5", True, ["fours", "fours and threes"]),
    ],
)
def test_progress_gets_what_is_ruled_out(backend, moves, threes, ruled_out):
    reports = []
    backend.Engine(1).forced_win(backend.Board("mnk:7x7:5", moves), threes=threes, progress=reports.append)
    assert reports == ruled_out


def test_out_of_time_and_bad_input(backend):
    engine, board = backend.Engine(1), backend.Board("gomoku", LONG_VCF)
    with pytest.raises(SearchStopped):
        engine.forced_win(board, time=0)
    with pytest.raises(InputError, match="threes"):
        engine.forced_win(board, threes="no")


def test_solve_asks_it_first():
    solution = Engine(1).solve(Board("gomoku", LONG_VCF), weak=True)
    assert solution.score == 1
    assert solution.stats.nodes < 10_000


def positions_from_games(outside_data):
    for text in (outside_data / "gomoku" / "renju_vcf.txt").read_text().split():
        names, cells = re.findall(r"[a-o]\d+", text), [0] * 225
        for ply, name in enumerate(names):
            cells[parse_moves("renju", name)[0]] = 1 + ply % 2
        yield Board.from_array("renju", cells, turn=1 + len(names) % 2)


def composed_puzzles(outside_data):
    """Each board, and whether fours alone win it."""
    for line in (outside_data / "gomoku" / "renju_threats.jsonl").read_text().splitlines():
        puzzle = json.loads(line)
        turn = 1 + (puzzle["attacker"] == "white")
        yield Board.from_diagram("renju", "\n".join(puzzle["board"]), turn), puzzle["kind"] == "VCF"


def test_renju_positions_from_games(outside_data):
    engine = Engine(1)
    for number, board in enumerate(positions_from_games(outside_data)):
        replay(board, engine.forced_win(board, threes=False), fours=not number % 20)


@pytest.mark.parametrize("number", range(14))
def test_composed_renju_puzzles(outside_data, number):
    if number == 13 and not os.environ.get("INAROW_FULL_TESTS"):
        pytest.skip("it takes 5 s: set INAROW_FULL_TESTS=1")
    board, fours = list(composed_puzzles(outside_data))[number]
    replay(board, Engine(16).forced_win(board, threes=not fours), fours)


def test_the_last_puzzle_is_won_from_further_on(outside_data):
    """It needs a quiet move if the 20th ply is j7. From its start, the searches spend their nodes in vain."""
    number, plies = 14, 14
    board, _ = list(composed_puzzles(outside_data))[number]
    puzzle = (outside_data / "gomoku" / "renju_threats.jsonl").read_text().splitlines()[number]
    for move in parse_moves("renju", " ".join(json.loads(puzzle)["line"][:plies])):
        board.push(move)
    replay(board, Engine(16).forced_win(board))
