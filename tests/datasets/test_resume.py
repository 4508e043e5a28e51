"""A run that is killed, or loses a worker, still writes every row once."""

import subprocess
import sys

import numpy as np
import pytest

from inarow import batch, book
from inarow._io.journal import read_entries
from inarow.batch.runners import Runner
from tests.batch.samples import grids, late_boards
from tests.clusters import losing_a_worker
from tests.datasets.running import label, rows_of
from tests.pipes import PATIENCE, run

GAME = "connect:5x4"
BOARDS = late_boards(GAME, 6000, left=12)
CONTENT = "id,moves\n" + "".join(
    f"{row},{''.join(str(move + 1) for move in board.moves) or 'start'}\n" for row, board in enumerate(BOARDS)
)
OPTIONS = "--game", GAME, "--per-move"
KILLED_MIDWAY = """
import psutil
from inarow._datasets.checkpoint import Checkpoint
from inarow.cli import main

finish = Checkpoint.finish
Checkpoint.finish = lambda *given: (finish(*given), psutil.Process().kill())
main()
"""


@pytest.fixture
def interrupted(tmp_path, monkeypatch):
    """A run that Ctrl-C ends in its second chunk. Returns a list that grows by each later chunk's rows."""
    real, asked = Runner.run, []

    def run_some(self, cells, rows, scores, report):
        asked.append(len(rows))
        real(self, cells, rows[:100] if len(asked) == 2 else rows, scores, report)
        if len(asked) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Runner, "run", run_some)
    assert label(tmp_path, CONTENT, *OPTIONS).exit_code == 130
    assert {path.name for path in tmp_path.iterdir()} == {"input", "out.csv.resume"}
    return asked


def test_finished_rows_are_not_solved_again(tmp_path, interrupted):
    resumed = label(tmp_path, CONTENT, *OPTIONS)
    assert interrupted[2] == 0
    assert interrupted[3] <= interrupted[1] - 100
    assert rows_of(resumed.path) == rows_of(label(tmp_path, CONTENT, *OPTIONS, output="fresh.csv").path)
    assert {path.name for path in tmp_path.iterdir()} == {"input", "out.csv", "fresh.csv"}


@pytest.mark.usefixtures("interrupted")
def test_a_resume_file_serves_only_its_own_job(tmp_path):
    assert "other settings (weak)" in label(tmp_path, CONTENT, *OPTIONS, "--weak").stderr
    assert "other settings (input" in label(tmp_path, CONTENT + "0,1\n", *OPTIONS).stderr


def test_a_kill_and_a_torn_last_entry(tmp_path):
    source, output, resume = tmp_path / "boards.npy", tmp_path / "out.npz", tmp_path / "out.npz.resume"
    boards = grids(BOARDS)
    np.save(source, boards)
    command = ["label", str(source), "-o", str(output), *OPTIONS]
    assert subprocess.run([sys.executable, "-c", KILLED_MIDWAY, *command], timeout=PATIENCE).returncode
    assert len(list(read_entries(resume))) > 2
    assert not output.exists()
    resume.write_bytes(resume.read_bytes()[:-20])
    assert run(*command).exit_code == 0
    with np.load(output) as saved:
        assert np.array_equal(saved["board"], boards)
        assert np.array_equal(saved["scores"], batch.analyse(GAME, boards))


@pytest.mark.parametrize("job", ["label", "book"])
def test_a_cluster_that_loses_a_worker_midway(tmp_path, monkeypatch, job):
    monkeypatch.setattr("inarow.batch._pieces._PIECES", 8)
    (tmp_path / "input").write_text(CONTENT)
    output = tmp_path / {"label": "out.csv", "book": "out.book"}[job]
    arguments = (
        ["label", tmp_path / "input", *OPTIONS]
        if job == "label"
        else ["book", "build", "--game", GAME, "--depth", 6]
    )
    with losing_a_worker(tmp_path / "tasks") as client:
        assert run(*arguments, "-o", output, "--scheduler", client.scheduler.address).exit_code == 0
    if job == "label":
        assert rows_of(output) == rows_of(label(tmp_path, CONTENT, *OPTIONS, output="here.csv").path)
    else:
        book.build(GAME, 6, tmp_path / "here.book")
        assert output.read_bytes() == (tmp_path / "here.book").read_bytes()
