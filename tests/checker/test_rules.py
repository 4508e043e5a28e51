"""The checker's own rules, strategies and zones, against the engine, with which it shares nothing."""

import random

import pytest

from inarow import Board, Engine, Game, checker
from inarow._core.board import unchecked
from inarow._proofs.complete import Writer
from inarow._proofs.prover import with_prover
from inarow.game import RULES
from tests.checker.proofs import checker_board
from tests.core.rules.boards import crowded
from tests.native.play.test_prover import scattered


@pytest.mark.parametrize("rule", RULES)
def test_wins_and_legal_moves(rule):
    game, rng, wins, fouls = Game(9, 8, 5, False, rule), random.Random(rule), 0, 0
    for _ in range(300):
        if (board := crowded(game, rng.randint(15, 50), rng, quiet=False)).is_over:
            continue
        own = checker_board(board)
        assert [cell for cell in range(game.cells) if own.is_legal(cell, board.turn)] == board.legal_moves()
        for player in 1, 2:
            gaps = {cell for line in own.threats(player) for cell in line.cells if not board.cells[cell]}
            assert sorted(gaps) == board.winning_moves(player), board
            wins += len(gaps)
        forbidden = [cell for cell in range(game.cells) if own.has_room(cell) and not own.is_legal(cell, 1)]
        assert forbidden == board.forbidden_moves(), board
        fouls += len(forbidden)
    assert wins > 50
    assert (fouls > 50) == (rule == "renju")


def test_forbidden_moves_among_many_threes():
    rng, fouls = random.Random(1), 0
    for _ in range(400):
        cells = [rng.choices(range(3), [66, 29, 5])[0] for _ in range(100)]
        board = unchecked(Board, Game(10, 10, 5, False, "renju"), tuple(cells), 1)
        own = checker_board(board)
        if not own.lacking(1, 0) and not own.lacking(2, 0):
            forbidden = [cell for cell in range(100) if own.has_room(cell) and not own.is_legal(cell, 1)]
            assert forbidden == board.forbidden_moves(), board
            fouls += len(forbidden)
    assert fouls > 1000


@pytest.mark.parametrize("name", ["connect4", "connect:5x5", "connect:6x5", "connect:7x5:5", "connect:6x6:5"])
def test_strategies_with_gravity_hold(name):
    game, rng, engine, found = Game.parse(name), random.Random(name), Engine(4, book=False), [0, 0, 0]
    for _ in range(1200):
        board = Board(game)
        for _ in range(game.cells - rng.randint(6, 19)):
            if safe := [move for move in board.safe_moves() if move not in board.winning_moves()]:
                board.push(rng.choice(safe))
        if board.is_over or board.winning_moves() or game.cells - board.ply > 19:
            continue
        own, hero = checker_board(board), 3 - board.turn
        claims = (
            checker.claimeven(own, hero, True),
            checker.claimeven(own, hero, False),
            checker.follow_up(own, hero),
        )
        if any(claims):
            assert engine.solve(board, weak=True).score <= -claims[0], board
        found = [count + claim for count, claim in zip(found, claims, strict=True)]
    assert min(found) > 0


@pytest.mark.parametrize(
    ("name", "moves", "pairs", "holds"),
    [
        ("mnk:4x1:3", "", [(1, 2)], True),
        ("mnk:4x1:3", "", [(0, 1)], False),
        ("mnk:4x1:3", "", [(0, 1), (1, 2)], False),
        ("mnk:4x1:3", "", [(1, 1), (2, 2)], False),
        ("mnk:5x1:3", "b1 e1", [(1, 2)], False),
        ("mnk:6x1:5:renju", "a1", [(2, 3)], False),
        ("mnk:6x1:5:renju", "", [(2, 3)], True),
        ("connect:4x1:3", "", [(1, 2)], False),
    ],
)
def test_pairings(name, moves, pairs, holds):
    board = Board(name, moves)
    assert checker.pairing(checker_board(board), 3 - board.turn, pairs) is holds


class Passed(Exception):
    pass


class PassesFirst(Writer):
    """Passes at the root, and then raises Passed with the replies that the checker still wants."""

    def __init__(self, prover, empty):
        super().__init__(prover, lambda _: None)
        self.empty = empty

    def reply(self, proof, replies, is_first, is_forced):
        if proof.board.empty < self.empty:
            return super().reply(proof, replies, is_first, is_forced)
        if is_first and not is_forced:
            return checker.PASS
        raise Passed(set(replies))


def replies_left(board):
    """None if the side to move does not lose even after a pass."""

    def walk(prover):
        own = checker_board(board)
        if not prover.wins_by_threats(own.stones, 3 - board.turn):
            return None
        try:
            checker.Proof(own, 3 - board.turn, True, PassesFirst(prover, own.empty)).prove(board.turn)
        except Passed as passed:
            return passed.args[0]
        return set()

    return with_prover(Engine(1), board, 600, walk)


@pytest.mark.parametrize("rule", RULES)
def test_every_reply_that_the_checker_leaves_out_loses(rule):
    game, rng, judge, zones = Game(10, 7, 5, False, rule), random.Random(rule), Engine(1), 0
    while zones < 30:
        passed = scattered(game, rng.randint(14, 24), rng)
        board = unchecked(Board, game, passed.cells, 3 - passed.turn)
        if (left := replies_left(board)) is not None and len(left) < 30:
            zones += 1
            for move in set(board.legal_moves()) - left:
                board.push(move)
                assert judge.solve(board, weak=True).score == 1, board
                board.pop()
