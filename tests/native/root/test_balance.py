"""`balance`, and a choice of moves for `play` and `rank`."""

import json
import threading
from random import Random

import pytest

from inarow import Board, Engine, InputError
from inarow._core.balance import Balancer
from tests.pipes import run


@pytest.mark.parametrize("target", [0, 300])
@pytest.mark.parametrize("stones", [1, 2])
def test_it_finds_the_value_nearest_the_target(stones, target):
    def value(board, _=0):
        return board.canonical_key % 2001 - 1000

    board = Board("connect4", "12")
    values = [
        value(Board("connect4", [0, 1, first, second][: 2 + stones])) * (-1) ** stones
        for first in range(7)
        for second in range(7)
    ]
    found = Balancer(board, board.legal_moves(), stones, target, value, Random(0)).run(600, bool)
    assert abs(found.value - target) == min(abs(each - target) for each in values)


def test_proven_draws_are_level(backend):
    board = backend.Board("tictactoe", "b2")
    for stones in 1, 2:
        moves = backend.Engine(1).balance(board, stones=stones, time=600, seed=stones)
        assert (len(moves), Engine(1).solve(Board("tictactoe", [4, *moves])).score) == (stones, 0)


def test_the_seed_chooses_the_candidates():
    found = [tuple(Engine(1).balance(Board("gomoku"), stones=3, time=0, seed=seed)) for seed in (0, 0, 1)]
    assert found[0] == found[1] != found[2]


def test_without_a_limit_it_answers_at_a_stop(backend):
    engine, found = backend.Engine(1), []
    thread = threading.Thread(
        target=lambda: found.extend(engine.balance(backend.Board("gomoku"), stones=2, time=None))
    )
    thread.start()
    while thread.is_alive():
        engine.stop()
        thread.join(0.01)
    assert len(set(found)) == 2


def test_without_a_limit_it_ends_once_its_candidates_are_solved(backend):
    board = backend.Board("tictactoe", "b2a1c3")
    assert backend.Engine(1).balance(board, time=None)[0] in (0, 8)  # Only a corner draws.


def test_only_the_chosen_moves_are_played_or_ranked(backend):
    engine, board = backend.Engine(1), backend.Board("tictactoe", "a1b1a2b2")
    assert [(each.move, each.score) for each in engine.rank(board, time=None, moves=[2, 1])] == [
        (1, 0),
        (2, -2),
    ]
    assert engine.play(board, time=None, moves=iter([2, 1])) == 1


@pytest.mark.parametrize(
    ("call", "options", "cause"),
    [
        ("rank", {"moves": [4]}, "b2 is taken"),
        ("play", {"moves": []}, "at least one move"),
        ("rank", {"moves": "a1"}, "list of ints"),
        ("rank", {"moves": [1.0]}, "a move is an int"),
        ("balance", {"stones": 0}, "stones must be"),
        ("balance", {"stones": 9}, "no room for 9"),
    ],
)
def test_bad_options(backend, call, options, cause):
    with pytest.raises(InputError, match=cause):
        getattr(backend.Engine(1), call)(backend.Board("tictactoe", "b2"), **options)


def test_the_commands():
    ttt = "--game", "tictactoe", "b2", "--time", 600
    assert run("balance", *ttt).stdout.endswith("O can expect ~50% of the points.\n")
    assert json.loads(run("balance", *ttt, "--format", "json").stdout)["balance"][0] in (0, 2, 6, 8)
    assert (
        run("rank", *ttt, "--only", "a1,b1,c1", "--exclude", "c1 b2", "--format", "plain").stdout
        == "b2 a1:0.5 b1:0\n"
    )
    assert "3 = - =\n2 - X -\n" in run("rank", *ttt, "--map").stdout
    assert "b2 is taken" in run("rank", *ttt, "--only", "b2").stderr


def test_ctrl_c_prints_the_ranking_so_far(monkeypatch):
    def interrupt(self, text):
        if "depth 3" in text():
            raise KeyboardInterrupt

    monkeypatch.setattr("inarow.cli._status.Status.show_lines", interrupt)
    result = run("rank", "--game", "gomoku:standard", "h8i9j10", "--time", "inf")
    assert (result.exit_code, result.stdout.endswith("from a search to depth 3.\n")) == (130, True)
