"""Node-count signatures. A change that alters a search alters these. If it was meant to, put in the new."""

from inarow import Board, Engine


def test_solve(monkeypatch):
    monkeypatch.setenv("INAROW_KERNEL", "portable")
    positions = [
        ("connect4", "35333571"),
        ("connect:6x5", ""),
        ("connect:10x6", "jfedbjiibdbbeibgfaeefeiggddc"),
        ("connect:6x6:5", ""),
        ("mnk:5x5:4", ""),
        ("mnk:7x7:5", ""),
    ]
    counts = [Engine(hash_mb=4, book=False).solve(Board(*position)).stats.nodes for position in positions]
    assert counts == [553_878, 81_664, 117_887, 121_725, 9_113, 7_144]


def test_search():
    cases = [(Board("connect4", "4453"), 9), (Board("gomoku", "h8i9"), 4), (Board("tictactoe"), 9)]
    assert [Engine(4).search(board, depth=depth).stats.nodes for board, depth in cases] == [
        9_073,
        96_806,
        679,
    ]


def test_play():
    """It counts nodes and not time. Each iteration's count goes in, since the last may be the limit."""

    def counts(*position):
        reports = []
        move = Engine(4).play(Board(*position), time=None, nodes=30_000, progress=reports.append)
        return move, sum(report.stats.nodes for report in reports)

    found = [counts("connect4", "4453"), counts("connect:9x7", "55"), counts("gomoku", "h8i9h9h7")]
    assert found == [(3, 117054), (3, 91299), (111, 80675)]
