"""Solves that keep their work in a file."""

import json
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import inarow
from inarow import Board, Engine, EngineBusyError, OptionError, SearchStopped, evidence, reference
from inarow._io.journal import Journal, ResumeError, read_entries
from inarow._proofs import journal as journal_format
from inarow._proofs import solve
from inarow._proofs.journal import job_of
from inarow._proofs.prover import with_prover
from inarow.errors import OutdatedWarning
from tests.pipes import INAROW, PATIENCE, run
from tests.proofs.positions import KERNELS, SMALL, assert_solved, crowded

STORED = Path(__file__).parents[1] / "stored"
KILLED_BEFORE_THE_ANSWER = """
import psutil
from inarow._proofs import solve
from inarow.cli import main

solve._ENTRIES_A_PERIOD = float("inf")
solve.LongSolve._record = lambda self, _: (self._save(), psutil.Process().kill())
main()
"""


@pytest.fixture
def saving_by_nodes(monkeypatch):
    """Which entries are saved otherwise depends on the machine's speed."""
    real = journal_format.table_entries
    monkeypatch.setattr(journal_format, "table_entries", lambda table, _: real(table, 1024))


def keep_only_the_table(path, **changes):
    job, *entries = read_entries(path)
    path.unlink()
    with Journal(path, job) as journal:
        journal.append(*(entry | changes for entry in entries if "table" in entry))


@pytest.mark.parametrize("game", SMALL)
@pytest.mark.parametrize("way", ["whole", "split"])
def test_scores_and_moves_are_the_references(tmp_path, monkeypatch, backend, game, way):
    # So short a period splits nearly every question that is not answered at once.
    monkeypatch.setattr(solve, "PERIOD_SECONDS", 1.0 if way == "whole" else 1e-5)
    monkeypatch.setattr(solve, "_PERIOD_SHARE", 0)
    rng = random.Random(game)
    for index in range(2):
        board, weak, path = crowded(game, rng, 6), index % 2 == 1, tmp_path / str(index)
        with ThreadPoolExecutor(2) as pool:
            executor = None if way == "whole" else pool
            found = backend.Engine(1).solve(board, weak=weak, resume=path, executor=executor)
        assert_solved(board, weak, found)
        again = Engine(1).solve(board, weak=weak, resume=path)
        assert_solved(board, weak, again)
        assert again.stats.nodes <= 1


@pytest.mark.parametrize("moves", ["121212", "1212121", "4455", "44553", "445", "4453"])
@pytest.mark.parametrize("weak", [False, True])
def test_wins_in_one_lost_games_and_the_book(tmp_path, moves, weak):
    board = Board("connect4", moves)
    found = Engine().solve(board, weak=weak, resume=tmp_path / "a", evidence=tmp_path / "b")
    plain, scores = Engine().solve(board, weak=weak), Engine().analyse(board, weak=weak)
    assert (found.score, found.plies) == (plain.score, plain.plies)
    assert found.move is None if board.is_over else scores[found.move] == plain.score
    assert evidence.read(tmp_path / "b").score == plain.score


def test_a_win_by_threats_on_a_large_board(tmp_path):
    board = Board("gomoku", "h8a1i8o1h9a15i9o15")
    assert Engine().solve(board, weak=True, resume=tmp_path / "a").score == 1


@pytest.mark.usefixtures("saving_by_nodes")
@pytest.mark.parametrize(("game", "moves"), KERNELS)
def test_it_searches_as_a_plain_solve_does_and_carries_on(tmp_path, game, moves):
    board = Board(game, moves)
    plain = Engine(book=False).solve(board, weak=True)
    whole = Engine(book=False).solve(board, weak=True, resume=tmp_path / "a")
    assert (whole.score, whole.stats.nodes) == (plain.score, plain.stats.nodes)

    keep_only_the_table(tmp_path / "a")
    rest = Engine(4, book=False).solve(board, weak=True, resume=tmp_path / "a")
    assert rest.score == plain.score
    assert rest.stats.nodes < plain.stats.nodes / 2


def test_a_kill_a_torn_line_and_a_corrupted_one(tmp_path):
    path = tmp_path / "6x5.resume"
    command = ["solve", "start", "--game", "connect:6x5", "--weak", "--resume", path, "--format", "json"]
    assert subprocess.run(
        [sys.executable, "-c", KILLED_BEFORE_THE_ANSWER, *command], timeout=PATIENCE
    ).returncode
    lines = path.read_bytes().splitlines(keepends=True)
    hit = next(index for index, line in enumerate(lines) if b'"table"' in line)
    lines[hit] = lines[hit][:100] + lines[hit][100:200].swapcase() + lines[hit][200:]
    path.write_bytes(b"".join(lines)[:-30])
    found = json.loads(run(*command).stdout)
    assert found["score"] == 0
    assert found["total_nodes"] > found["nodes"] > 0


def test_a_changed_answer_is_passed_over(tmp_path):
    board, path = Board("tictactoe"), tmp_path / "a"
    Engine().solve(board, weak=True, resume=path)
    text = path.read_text()
    assert '"lower":0' in text
    path.write_text(text.replace('"lower":0', '"lower":1'), newline="\r\n")
    assert Engine().solve(board, weak=True, resume=path).score == 0


@pytest.mark.parametrize(
    ("board", "weak", "words"),
    [
        (Board("tictactoe", "a1"), False, r"settings \(position"),
        (Board.from_array("tictactoe", [0] * 9, turn=2), False, r"settings \(position"),
        (Board("connect:3x3:3"), False, r"settings \(game"),
        (Board("tictactoe:standard"), False, r"settings \(game"),
        (Board("tictactoe"), True, r"settings \(weak"),
    ],
)
def test_the_file_of_another_solve_is_refused_and_kept(tmp_path, backend, board, weak, words):
    path = tmp_path / "a"
    Engine().solve(Board("tictactoe"), resume=path)
    before = path.read_bytes()
    with pytest.raises(ResumeError, match=words):
        backend.Engine().solve(board, weak=weak, resume=path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text.replace("tictactoe", "tictactoa"), "lost its first entry"),
        (lambda text: text + text, "damaged"),
        (lambda text: "my notes\n", "not a resume file"),
        (lambda text: (STORED / "v1.csv.resume").read_text(), "another command"),
    ],
)
def test_other_files_are_refused_and_kept(tmp_path, spoil, words):
    path = tmp_path / "a"
    Engine().solve(Board("tictactoe"), resume=path)
    path.write_text(spoil(path.read_text()))
    before = path.read_text()
    result = run("solve", "start", "--game", "tictactoe", "--resume", path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr
    assert path.read_text().rstrip() == before.rstrip()


@pytest.mark.parametrize(
    "entries",
    [
        [{"moves": [0, 0], "lower": 0, "upper": 0, "move": None}],
        [{"moves": [], "lower": 0, "upper": 0, "move": 9}],
        [{"moves": [], "lower": 1, "upper": 0, "move": 0}],
        [{"moves": [], "guess": 0, "order": [4], "cost": [1, 1]}],
        [{"moves": "what", "lower": "no"}],
    ],
)
def test_entries_that_cannot_be_true_are_refused(tmp_path, entries):
    board, path = Board("tictactoe"), tmp_path / "a"
    with Journal(path, job_of(path, board, False)) as journal:
        journal.append(*entries)
    with pytest.raises(ResumeError, match="damaged"):
        Engine().solve(board, resume=path)


def test_a_newer_version_and_a_file_in_use(tmp_path):
    board, path = Board("tictactoe"), tmp_path / "a"
    job = job_of(path, board, False)
    with Journal(path, job), pytest.raises(ResumeError, match="in use"):
        Engine().solve(board, resume=path)
    path.unlink()
    with Journal(path, job | {"version": 2}):
        pass
    with pytest.raises(ResumeError, match="newer format"):
        Engine().solve(board, resume=path)


@pytest.mark.usefixtures("saving_by_nodes")
def test_the_table_of_another_build_is_never_used(tmp_path):
    board, path = Board(*KERNELS[0]), tmp_path / "a"
    plain = Engine(book=False).solve(board, weak=True)
    Engine(book=False).solve(board, weak=True, resume=path)
    keep_only_the_table(path, build="other")
    with pytest.warns(OutdatedWarning, match="this build"):
        found = Engine(book=False).solve(board, weak=True, resume=path)
    assert (found.score, found.stats.nodes) == (plain.score, plain.stats.nodes)


@pytest.mark.parametrize(
    "change",
    [
        "zobrist.stone_keys = lambda game, real=zobrist.stone_keys: real(game)[::-1]",
        "zobrist.phase_key = lambda game, real=zobrist.phase_key: real(game) ^ 1",
        "geometry.symmetries = lambda game, real=geometry.symmetries: real(game)[:2]",
        "geometry.lines = lambda game, real=geometry.lines: real(game)[1:]",
        "geometry.flanks = lambda game, real=geometry.flanks: real(game)[1:]",
        "pass",
    ],
)
def test_the_digest_covers_what_a_solver_is_given(change):
    code = f"""if True:
        from inarow._core import geometry, zobrist
        {change}
        from inarow import Board, Engine
        from inarow._proofs.prover import with_prover
        print(with_prover(Engine(1), Board("tictactoe"), 1, lambda prover: prover.saved_tables()[0].build))
    """
    theirs = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    ours = with_prover(Engine(1), Board("tictactoe"), 1, lambda prover: prover.saved_tables()[0].build)
    assert (theirs.strip() == ours) == (change == "pass")


def test_a_drawn_renju_game_ends_where_x_runs_out_of_moves(tmp_path, backend):
    board = Board.from_text("mnk:6x6:5:renju", "xoooxx/xxx.xx/xxxoox/xoooxx/.oxxxo/xxxooo:o")
    for _ in range(2):
        found = backend.Engine(1).solve(board, resume=tmp_path / "a")
        assert (found.score, found.plies) == (0, 1)


@pytest.mark.usefixtures("saving_by_nodes")
def test_threads_save_and_resume(tmp_path):
    board = Board(*KERNELS[0])
    Engine(threads=2).solve(board, weak=True, resume=tmp_path / "a")
    keep_only_the_table(tmp_path / "a")
    found = Engine(threads=2).solve(board, weak=True, resume=tmp_path / "a")
    assert found.score == Engine().solve(board, weak=True).score


def test_stop_time_and_a_busy_engine(tmp_path, backend):
    engine, board = backend.Engine(1), Board("connect:9x9")
    with pytest.raises(SearchStopped) as stop:
        engine.solve(board, weak=True, time=0.05, resume=tmp_path / "a")
    assert (stop.value.lower, stop.value.upper) == (-1, 1)

    def progress(report):
        assert isinstance(report, inarow.ProofProgress)
        with pytest.raises(EngineBusyError):
            engine.clear()
        stopper = threading.Thread(target=engine.stop)
        stopper.start()
        stopper.join()

    with pytest.raises(SearchStopped):
        engine.solve(board, weak=True, progress=progress, resume=tmp_path / "a")
    assert engine.solve(reference.Board("tictactoe")).score == 0


@pytest.mark.parametrize(
    "options", [{"resume": 3}, {"resume": "."}, {"executor": "tcp://x"}, {"evidence": "no/a"}]
)
def test_bad_options(backend, options):
    with pytest.raises(OptionError):
        backend.Engine().solve(Board("tictactoe"), **options)


@pytest.mark.parametrize("positions", [[], ["1", "2"]])
def test_a_file_is_for_one_position(tmp_path, positions):
    assert run("solve", *positions, "--resume", tmp_path / "a", input="4\n").exit_code == 2


@pytest.mark.posix("signals")
def test_a_log_gets_lines_and_ctrl_c_gives_the_bounds(tmp_path):
    command = [
        "solve",
        "start",
        "--game",
        "connect:9x9",
        "--weak",
        "--format",
        "json",
        "--resume",
        tmp_path / "a",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(map(str, INAROW + command), **pipes) as process:
        line = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=PATIENCE)
    assert process.returncode == 130
    assert line.startswith("score -1 to 1, ")
    assert line.endswith(" nodes/s\n")
    found = json.loads(output)
    assert (found["score"], found["lower"], found["upper"]) == (None, -1, 1)
    assert found["total_nodes"] >= found["nodes"] > 0


def test_entries_of_another_position_are_refused(tmp_path):
    ours, theirs = tmp_path / "a", tmp_path / "b"
    Engine().solve(Board("connect:5x4", "2"), resume=ours)
    Engine().solve(Board("connect:5x4", "1"), resume=theirs)
    ours.write_text("".join(ours.read_text().splitlines(True)[:2] + theirs.read_text().splitlines(True)[2:]))
    with pytest.raises(ResumeError, match="damaged"):
        Engine().solve(Board("connect:5x4", "2"), resume=ours)
