"""Each rule on positions whose answers are known, and what is stored of it."""

import json
import pickle
from random import Random

import pytest

import inarow
from inarow import Engine, Game, GameError, IllegalMoveError, batch, book
from inarow._io.journal import Journal, ResumeError, resume_path
from inarow.game import RULES
from inarow.notation import parse_moves
from tests.core.rules.boards import crowded, drawn

NAMES = ["gomoku", "gomoku:standard", "renju", "caro", "caro:exact"]
# Player 1 has only c3 left, which makes six.
STALEMATE = "mnk:6x5:5:renju", "OOXXOO", "XXOOXX", "XX.XXX", "OOXOOX", "XOOXOO"


def test_names():
    assert [Game.parse(name) for name in NAMES] == [Game(15, 15, 5, False, rule) for rule in RULES]
    for rule, name in zip(RULES, NAMES, strict=True):
        assert str(Game.parse(f"mnk:15x15:5:{rule}")) == str(Game.parse(f"gomoku:{rule}")) == name
        game = Game(20, 9, 5, False, rule)
        assert Game.parse(str(game)) == eval(repr(game)) == pickle.loads(pickle.dumps(game)) == game
    assert len(set(map(Game.parse, NAMES))) == 5


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("connect:7x6:4:standard", "without gravity"),
        ("connect4:renju", "without gravity"),
        ("mnk:9x9:4:renju", "five in a row"),
        ("mnk:9x9:6:caro", "five in a row"),
        ("mnk:9x9:5:pente", "rule must be one of"),
        ("renju:caro", "unknown game"),
    ],
)
def test_rules_that_do_not_suit_the_board_are_refused(name, cause):
    with pytest.raises(GameError, match=cause):
        Game.parse(name)


def test_a_game_pickled_without_a_rule_is_freestyle():
    stored = b"\x80\x02cinarow.game\nGame\n)\x81](K\x0fK\x0fK\x05\x89eb."
    assert pickle.loads(stored) == Game.parse("gomoku")
    assert hash(pickle.loads(stored)) == hash((15, 15, 5, False))


@pytest.mark.parametrize(
    ("row", "turn", "wins"),
    [
        (".XX*XX.", 1, "11111"),
        ("XX*XXO", 1, "11111"),  # The edge closes no end.
        ("OXX*XXO", 1, "11100"),
        ("OXX*XX.O", 1, "11111"),
        (".XX*XXX.", 1, "10-10"),
        ("OXX*XXXO", 1, "10-10"),  # Nothing closes a six.
        ("XOOO*OOOX", 2, "10110"),
        (".OO*OOO.", 2, "10110"),
        ("XOO*OOX", 2, "11100"),
    ],
)
def test_which_lines_win(backend, row, turn, wins):
    for name, verdict in zip(NAMES, wins, strict=True):
        board = drawn(backend, name, row.replace("*", "."), turn=turn)
        if verdict == "-":
            with pytest.raises(IllegalMoveError, match="is forbidden"):
                board.push(row.index("*"))
        else:
            board.push(row.index("*"))
            assert board.winner == (turn if verdict == "1" else None), name


@pytest.mark.parametrize(
    ("rows", "forbidden"),
    [
        (["", "...X", "...X", ".XX*"], True),  # two threes
        (["...O", "...X", "...X", ".XX*"], False),  # One cannot become a straight four.
        (["...X", "...X", "...X", "XXX*"], True),  # two fours
        (["X.X*X.X"], True),  # two fours on one line
        ([".XX*X."], False),  # a straight four
        (["", "....X", "....X", ".XXX*"], False),  # a four and a three
        (["....X", "XXXX*", "....X", "....X", "....X", "....X"], False),  # five, and an overline
    ],
)
def test_forbidden_moves(backend, rows, forbidden):
    cell = next(15 * index + row.index("*") for index, row in enumerate(rows) if "*" in row)
    rows = [row.replace("*", ".") for row in rows]
    first, second = (drawn(backend, "renju", *rows, turn=turn) for turn in (1, 2))
    assert first.forbidden_moves() == second.forbidden_moves()
    assert (cell in first.forbidden_moves()) == (cell not in first.legal_moves()) == forbidden
    assert cell in second.legal_moves()
    assert drawn(backend, "gomoku:standard", *rows).forbidden_moves() == []


def test_published_verdicts(backend, outside_data):
    lines = (outside_data / "gomoku" / "renju_forbidden.jsonl").read_text().splitlines()
    assert lines
    for record in map(json.loads, lines):
        found = set(backend.Board.from_diagram("renju", "\n".join(record["board"]), 1).forbidden_moves())
        forbidden, allowed = (
            set(parse_moves("renju", " ".join(record[key]))) for key in ("forbidden", "allowed")
        )
        assert found == forbidden if record["complete"] else found >= forbidden
        assert not found & allowed


def test_a_side_with_no_legal_move_draws(backend):
    board, engine = drawn(backend, *STALEMATE), backend.Engine()
    assert (board.is_over, board.winner, board.legal_moves(), board.evaluate()) == (True, None, [], 0)
    assert (engine.solve(board).score, engine.search(board, depth=2).value, engine.analyse(board)) == (
        0,
        0,
        {},
    )
    assert batch.solve(board.game, [board]).tolist() == [0]
    with pytest.raises(inarow.PositionError, match="only forbidden moves"):
        engine.play(board)
    assert not drawn(backend, *STALEMATE, turn=2).is_over


def test_plies_end_where_x_runs_out_of_moves(backend):
    board = backend.Board.from_text("mnk:6x6:5:renju", "xoooxx/xxx.xx/xxxoox/xoooxx/.oxxxo/xxxooo:o")
    solution = backend.Engine().solve(board)
    board.push(solution.move)
    assert (solution.score, solution.plies, board.is_over) == (0, 1, True)
    assert backend.Engine().solve(board).plies == 0


def test_searches_see_the_draw_from_the_move_before(backend):
    board = drawn(backend, STALEMATE[0], "OOXXOO", "XXOOXX", "XX.XXX", "OOXOOX", "XOOXO.", turn=2)
    engine = backend.Engine()
    assert engine.analyse(board) == {14: 0, 29: 0}
    assert [engine.search(board, depth=depth).value for depth in (1, 2)] == [0, 0]


def test_a_four_whose_block_is_forbidden_wins(backend):
    board = drawn(backend, "mnk:6x5:5:renju", "XX.XXX", *["..O"] * 4)
    engine = backend.Engine()
    assert engine.solve(board).plies == 2
    assert engine.play(board, time=0.05) in board.legal_moves()


def test_in_caro_closing_the_far_end_stops_a_five(backend):
    # X may block at f6. Closing at g6 stops the five too, and makes two fours.
    board = drawn(backend, "mnk:7x6:5:caro", "XOOOO..", ".....XX", "....X.X", "...X..X")
    engine = backend.Engine()
    assert (engine.solve(board).move, engine.solve(board).plies) == (6, 3)
    assert engine.play(board, time=None, level="club", seed=1) == engine.play(board, time=None) == 6


@pytest.mark.parametrize(("rule", "lost"), [("caro", True), ("caro-exact", False)])
def test_in_caro_a_closed_six_must_be_blocked(backend, rule, lost):
    board, engine = drawn(backend, f"mnk:8x2:5:{rule}", "XOO.OOOX", "X..X..XO"), backend.Engine()
    assert [move for move, score in engine.analyse(board).items() if score >= 0] == (
        [3] if lost else board.legal_moves()
    )
    open_board = drawn(backend, f"mnk:15x15:5:{rule}", "XOO.OOOX", *[""] * 6, "......XXX")
    assert (engine.play(open_board, time=None, depth=2) == 3) == lost
    threat = drawn(backend, open_board.game, "XOO.OOOX", turn=2)
    assert engine.forced_win(threat, threes=False) == ([3] if lost else None)


@pytest.mark.parametrize("name", ["mnk:4x3:3:standard", "mnk:8x1:2:standard"])
def test_a_book_keeps_its_rule_and_serves_no_other(backend, name, tmp_path):
    game, path = Game.parse(name), tmp_path / "standard.book"
    built = book.build(game, 3, path, threads=1)
    assert (book.load(path), book.load(path).game, built.version) == (built, game, 3)
    assert book.verify(built, sample=None, threads=1) > 0
    board = backend.Board(game, [1])
    assert backend.Engine(book=path).analyse(board) == Engine().analyse(board)
    freestyle = backend.Board(name.removesuffix(":standard"), [1])
    assert (built.score(board), built.score(freestyle)) == (Engine().solve(board).score, None)
    wrong = book.Book.from_scores(freestyle.game, 1, {board.canonical_key: 1 - built.score(board)})
    assert backend.Engine(book=wrong).solve(board).score == built.score(board)


def test_a_resume_file_of_one_rule_is_refused_by_another(tmp_path):
    path = tmp_path / "one.book"
    with Journal(
        resume_path(path), {"job": "book", "game": "mnk:4x3:3", "depth": 1, "positions": 4}
    ) as journal:
        journal.append({"scores": {}, "seconds": 1.0})
    with pytest.raises(ResumeError, match="game"):
        book.build("mnk:4x3:3:standard", 1, path, threads=1)


def test_one_engine_keeps_the_rules_apart():
    rng, engine, differing = Random(3), Engine(hash_mb=1), 0
    for _ in range(60):
        start = crowded(Game(7, 7, 5, False, "freestyle"), 9, rng, quiet=False)
        boards = [
            inarow.Board.from_array(Game(7, 7, 5, False, rule), start.cells, start.turn) for rule in RULES
        ]
        found = [(engine.solve(board).score, engine.search(board, depth=3).value) for board in boards]
        assert found == [
            (Engine(1).solve(board).score, Engine(1).search(board, depth=3).value) for board in boards
        ]
        differing += len(set(found)) > 1
    assert differing > 5
