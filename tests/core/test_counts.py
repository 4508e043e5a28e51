"""The boards' rules against published counts of games and positions."""

import csv
from collections import Counter

import inarow
from inarow import Game
from tests.strategies import reachable


def layers(board):
    """For each ply, its distinct positions, each with the number of move orders that reach it."""
    layer = [[board, 1]]
    while layer:
        yield layer
        following = {}
        for parent, paths in layer:
            for move in parent.legal_moves():
                parent.push(move)
                if parent.key in following:
                    following[parent.key][1] += paths
                else:
                    following[parent.key] = [parent.copy(), paths]
                parent.pop()
        layer = list(following.values())


def table(path):
    rows = csv.DictReader(path.read_text().splitlines(), delimiter="\t")
    return [{name: int(value) for name, value in row.items()} for row in rows]


def test_tic_tac_toe(backend):
    positions = [entry for layer in layers(backend.Board("tictactoe")) for entry in layer]
    results = Counter()
    for board, paths in positions:
        results[board.winner] += paths * board.is_over
    assert sum(paths for _, paths in positions) == 549_946
    assert results == {1: 131_184, 2: 77_904, None: 46_080}
    assert len(positions) == 5_478
    assert len({board.canonical_key for board, _ in positions}) == 765


def test_connect_four_perft(backend):
    perft = [7, 49, 343, 2_401, 16_807, 117_649, 823_536, 5_673_234, 39_394_572]
    depth = 9 if backend is inarow else 7
    for expected, layer in zip(perft[:depth], layers(backend.Board()), strict=False):
        assert sum(paths * len(board.legal_moves()) for board, paths in layer) == expected


def test_connect_four_positions_by_ply(outside_data):
    rows = table(outside_data / "counts/connect4_per_ply.tsv")[:8]
    for row, layer in zip(rows, layers(inarow.Board()), strict=False):
        assert (len(layer), sum(board.is_over for board, _ in layer)) == (row["total"], row["terminal"])


def test_positions_by_size(backend, outside_data):
    most = 50_000 if backend is inarow else 7_000
    rows = table(outside_data / "counts/connect_totals_by_size.tsv")
    rows = [row for row in rows if max(row["width"], row["height"]) >= 4 and row["positions"] <= most]
    assert len(rows) > 20
    for row in rows:
        board = backend.Board(Game(row["width"], row["height"]))
        assert sum(1 for _ in reachable(board)) == row["positions"], board.game
