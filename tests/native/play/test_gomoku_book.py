"""The top of the proof of the empty board. Its evidence is too large for a test, so these sample it."""

import random
from pathlib import Path

import pytest

import inarow
from inarow import Board, Engine, SearchStopped

PROOF_NODES = 300_000


def is_in_book(board):
    """The book answers without a search."""
    try:
        return Engine(1).solve(board, weak=True, nodes=3).score != 0
    except SearchStopped:
        return False


def test_its_keys_are_in_order_and_it_is_small():
    book = (Path(inarow.__file__).parent / "data" / "gomoku.wins").read_bytes()
    keys = [book[start : start + 12] for start in range(0, len(book), 12)]
    assert keys == sorted(set(keys))
    assert len(book) <= 3_000_000


def test_it_answers_every_second_move_at_once():
    board, engine = Board("gomoku"), Engine(1)
    solution = engine.solve(board, weak=True, nodes=3)
    board.push(solution.move)
    assert (solution.score, engine.solve(board, weak=True, nodes=3).score) == (1, -1)
    for move in board.legal_moves():
        board.push(move)
        assert engine.solve(board, weak=True, nodes=3).score == 1
        board.pop()


def test_it_serves_only_its_own_game_and_can_be_turned_off():
    for game, book in ("gomoku", False), ("renju", True), ("caro", True), ("mnk:14x14:5", True):
        with pytest.raises(SearchStopped):
            Engine(1, book=book).solve(Board(game, "h8"), weak=True, nodes=100)
    assert not is_in_book(Board("gomoku", "a1"))


@pytest.mark.parametrize("seed", range(6))
def test_x_wins_against_a_defender_and_the_prover_takes_over_where_the_book_ends(seed):
    board, rng, engine, defender = Board("gomoku"), random.Random(seed), Engine(), Engine(book=False)
    while not board.is_over:
        solution = engine.solve(board, weak=True, nodes=PROOF_NODES)
        assert solution.score == 1, board
        board.push(solution.move)
        if not board.is_over:
            board.push(defender.play(board, time=None, level=rng.choice([2, 4, 4]), seed=seed))
    assert board.winner == 1


def test_play_follows_it_only_at_full_strength():
    board, engine = Board("gomoku", "h8i9"), Engine()
    for limits, is_proven in ({"time": 0.01}, True), ({"level": "strong", "seed": 0}, False):
        reports = []
        engine.play(board, progress=reports.append, **limits)
        assert (reports[-1].value > 20_000) == is_proven


def test_the_side_that_it_shows_to_lose_defends_as_well_as_without_it():
    board = Board("gomoku", "h8")
    with_book, without = (
        Engine(book=book).rank(board, time=None, nodes=3000, top=1)[0] for book in (True, False)
    )
    assert (with_book.move, with_book.depth) == (without.move, without.depth)
    assert with_book.upper < 0 < without.upper
