"""The Connect Four book in the package, against published results.

Set INAROW_FULL_TESTS=1 to verify the whole book, and to check every board of the ConnectX set.
"""

import json
import os

import numpy as np
import pytest

from inarow import Board, Engine, Game, batch, book
from inarow._core.book import _SHIPPED

FULL = bool(os.environ.get("INAROW_FULL_TESTS"))


@pytest.fixture(scope="module")
def shipped():
    return book.shipped()


@pytest.fixture(scope="module")
def tromp(outside_data):
    """John Tromp's 8-ply boards, and the result of each for the first player, who is to move."""
    table = np.loadtxt(outside_data / "boards" / "connect_4.tsv.gz", np.int8, skiprows=1)
    up_each_column = np.array([0, 2, 1], np.int8)[table[:, :42]].reshape(-1, 7, 6)
    return up_each_column.transpose(0, 2, 1)[:, ::-1], np.array([0, -1, 1])[table[:, 42]]


def test_it_is_deep_and_small(shipped):
    assert (shipped.game, shipped.depth) == (Game(), 12)
    assert _SHIPPED[Game()].stat().st_size < 5_000_000


@pytest.mark.skipif(not FULL, reason="it visits every position of the book: set INAROW_FULL_TESTS=1")
def test_it_is_complete_and_consistent(shipped):
    assert [row.stored for row in book.counts(shipped)[8::4]] == [92_244, 6_118_941]
    assert book.verify(shipped, sample=200, seed=0) == 200


def test_known_scores_come_without_a_search(shipped):
    engine = Engine()
    assert list(engine.analyse(Board(), time=5).values()) == [-2, -1, 0, 1, 0, -1, -2]
    assert list(engine.analyse(Board("connect4", "4455"), time=5).values()) == [-4, -3, 18, 2, 2, 18, -3]
    known = {"45461667": 11, "35333571": -3, "13333111": 0}
    assert {moves: shipped.score(Board("connect4", moves)) for moves in known} == known
    assert engine.solve(Board()).stats.nodes < 100_000


def test_all_of_tromps_labels(shipped, tromp):
    boards, results = tromp
    assert len(boards) == 67_557
    assert np.array_equal(np.sign(batch.solve("connect4", boards)), results)


def test_a_few_of_tromps_labels_without_the_book(tromp):
    boards, results = tromp
    rows = [np.flatnonzero(results == result)[0] for result in (-1, 0, 1)]
    assert batch.solve("connect4", boards[rows], weak=True, book=False).tolist() == [-1, 0, 1]


def test_the_wins_draws_and_losses_at_each_ply(shipped, outside_data):
    published = np.loadtxt(outside_data / "counts" / "connect4_per_ply.tsv", np.int64, skiprows=1)
    assert [list(row[:4]) for row in book.counts(shipped)] == published[:13, :4].tolist()


def test_published_scores_of_early_positions(shipped, outside_data):
    lines = [
        line.split() for path in outside_data.glob("connect4/*.txt") for line in path.read_text().splitlines()
    ]
    early = {moves: int(score) for moves, score in lines if len(moves) <= 12}
    assert len(early) > 400
    assert {moves: shipped.score(Board("connect4", moves)) for moves in early} == early


def test_the_scores_and_move_scores_of_the_connectx_set(outside_data):
    lines = (outside_data / "boards" / "refmoves.jsonl").read_text().splitlines()
    rows = [json.loads(line) for line in lines[:: 1 if FULL else 30]]
    boards = np.array([row["board"] for row in rows])
    assert batch.solve("connect4", boards).tolist() == [row["score"] for row in rows]
    by_move = batch.analyse("connect4", boards)
    assert np.where(by_move == batch.ILLEGAL, -99, by_move).tolist() == [row["move score"] for row in rows]
