"""What the release stored of caro games, when a six with both ends closed did not win.

It opens with a warning, and spoils no answer. What is stored today opens without one.
"""

import pickle
import shutil
from pathlib import Path

import pytest

from inarow import Board, Engine, Game, batch, book, evidence, reference
from inarow._io.journal import Journal
from inarow.evidence import EvidenceError
from tests.datasets.running import rows_of
from tests.pipes import run

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

GAME, NARROW = "mnk:8x3:5:caro", "mnk:8x1:5:caro"
# O is to move. It won by the old reading, and today cannot stop both of X's closed sixes.
TWO_SIXES, OLD_SCORE, SCORE = Board.from_diagram(GAME, "oxxx1xxo/oo1o1oo1/oxxx1xxo"), 2, -2
CLOSED_SIX = "b8a8c8h8d8a1f8c1g8e1e8"
WORDS = "old reading of caro"


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("stored") / "old-caro", tmp_path / "old"))


def warned(words=""):
    return pytest.warns(UserWarning, match=f"{WORDS}.*{words}")


def test_a_book_opens_whole_and_no_engine_uses_it(old, backend):
    with warned("no engine uses it"):
        stored = book.load(old / "one-position.book")
    assert stored.score(TWO_SIXES) == OLD_SCORE
    engine = backend.Engine(1, book=stored)
    assert engine.solve(TWO_SIXES).score == SCORE
    assert batch.solve(GAME, [TWO_SIXES], book=stored).tolist() == [SCORE]


def test_an_old_book_stays_old_when_it_is_saved_or_pickled(old):
    with warned():
        stored = book.load(old / "one-position.book")
    stored.save(old / "again.book")
    assert (old / "again.book").read_bytes() == (old / "one-position.book").read_bytes()
    with warned():
        assert Engine(1, book=pickle.loads(pickle.dumps(stored))).solve(TWO_SIXES).score == SCORE


def test_a_pickled_book_and_engines(old):
    with warned():
        stored, *engines = pickle.loads((old / "book-and-engines.pickle").read_bytes())
    assert stored.score(TWO_SIXES) == OLD_SCORE
    assert [engine.solve(TWO_SIXES).score for engine in engines] == [SCORE, SCORE]


def test_the_commands_warn_in_one_plain_line(old):
    for command in (
        ["book", "info", old / "8x1.book"],
        ["book", "verify", old / "8x1.book"],
        ["book", "info", old / "8x1.book.resume"],
        ["solve", "start", "--game", NARROW, "--book", old / "8x1.book"],
        ["evidence", "export", old / "sound.jsonl"],
    ):
        result = run(*command)
        assert result.exit_code == 0
        (line,) = result.stderr.splitlines()
        assert line.startswith(f"Warning: {old}")
        assert WORDS in line


def test_a_solve_starts_afresh_and_keeps_the_old_file(old, backend):
    path = old / "solve.resume"
    before = path.read_bytes()
    with warned("done again"):
        assert backend.Engine(1).solve(TWO_SIXES, resume=path).score == SCORE
    assert (old / "solve.resume.old-caro").read_bytes() == before
    assert backend.Engine(1).solve(TWO_SIXES, resume=path).score == SCORE


def test_work_on_a_board_with_no_room_for_a_closed_six_still_serves(old):
    with warned("too small"):
        found = Engine(1).solve(Board("mnk:7x1:5:caro"), resume=old / "no-room.resume")
    assert (found.score, found.stats.nodes) == (0, 0)


def test_labels_are_found_again(old):
    result = run("label", old / "positions.txt", "-o", old / "out.csv", "--game", GAME)
    assert (result.exit_code, WORDS in result.stderr) == (0, True)
    assert rows_of(old / "out.csv")[1][1] == str(SCORE)


def test_a_book_is_built_afresh(old):
    reports = []
    with warned("done again"):
        built = book.build(NARROW, 2, old / "8x1.book", progress=lambda done, _: reports.append(done))
    assert (reports[0], book.load(old / "8x1.book")) == (0, built)


def test_evidence_is_checked_by_todays_rule(old):
    with warned("today's rule"):
        assert evidence.check(old / "sound.jsonl").proven
    with warned():
        found = evidence.read(old / "past-a-six.jsonl")
    assert (found.score, [leaf.board for leaf in found.leaves]) == (OLD_SCORE, [TWO_SIXES] * 2)
    with warned(), pytest.raises(EvidenceError, match="is not at least 2"):
        evidence.check(old / "past-a-six.jsonl")


def test_a_pickled_game_ends_at_its_closed_six(old):
    with warned() as caught:
        native, plain, set_up = pickle.loads((old / "boards.pickle").read_bytes())
    assert (type(native), type(plain)) == (Board, reference.Board)
    assert native.moves == plain.moves == Board("caro", CLOSED_SIX).moves
    assert ["without the moves g1o15" in str(each.message) for each in caught] == [True, True, False]
    for board in native, plain, set_up:
        assert (board.winner, Engine(1).solve(board, weak=True).score, board.turn) == (1, -1, 2)


@pytest.mark.parametrize("rule", ["caro", "caro-exact"])
def test_what_is_stored_today_opens_in_silence_and_serves(tmp_path, monkeypatch, rule):
    monkeypatch.setattr(Journal, "remove", lambda _: None)
    board = Board(Game(8, 1, 5, False, rule))
    (tmp_path / "in").write_text("a1\n")
    for _ in range(2):
        found = Engine(1).solve(board, resume=tmp_path / "a", evidence=tmp_path / "b")
        book.build(board.game, 2, tmp_path / "c")
        assert (
            WORDS not in run("label", tmp_path / "in", "-o", tmp_path / "d.csv", "--game", board.game).stderr
        )
    assert found.stats.nodes == 0
    assert evidence.check(tmp_path / "b", sample=None).proven
    assert run("book", "info", tmp_path / "c.resume").stderr == ""
    stored, won = pickle.loads(pickle.dumps([book.load(tmp_path / "c"), Board("caro", CLOSED_SIX)]))
    assert (stored.version, won.winner) == (3, 1)
    assert Engine(1, book=stored).analyse(board, weak=True) == dict.fromkeys(range(8), 0)
    assert not list(tmp_path.glob("*.old-caro"))
