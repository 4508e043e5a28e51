"""One hopeless position does not block a job."""

import subprocess
import sys

import numpy as np
import pytest

from inarow import Board, batch
from inarow._io.journal import read_entries
from inarow.batch import runners
from tests.datasets.running import label, rows_of
from tests.pipes import INAROW

GAME = "connect:9x9"
MOVES = ["121212", "55", "1212123"]  # The second is out of reach.
CONTENT, SCORES = "moves\n" + "\n".join(MOVES), [38, None, 37]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_masks_and_names_what_is_unproven(threads):
    with pytest.warns(UserWarning, match=r"positions\[1, 3\] were not proven"):
        assert batch.solve(GAME, [*MOVES, "55"], time=0.05, threads=threads).tolist() == [*SCORES, None]
    assert isinstance(batch.solve(GAME, MOVES[:1], time=5), np.ma.MaskedArray)


def test_only_the_unproven_moves_are_masked():
    with pytest.warns(UserWarning, match="not proven"):
        (scores,) = batch.analyse(GAME, ["121212"], time=0.05).tolist()
    assert (scores[0], scores[1]) == (38, None)
    assert batch.analyse("connect:2x2:2", ["11"], time=5).tolist() == [[batch.ILLEGAL, 1]]


def test_label_names_the_row_and_a_second_run_keeps_the_rest(tmp_path, monkeypatch):
    first = label(tmp_path, CONTENT, "--game", GAME, "--time", 0.05, output="out.jsonl")
    assert (first.exit_code, "line 3: not proven within 0.05 s" in first.stderr) == (1, True)
    assert [row["score"] for row in rows_of(first.path)] == SCORES
    real, asked = runners.Runner.run, []
    monkeypatch.setattr(runners.Runner, "run", lambda *given: (asked.extend(given[2]), real(*given)))
    second = label(tmp_path, CONTENT, "--game", GAME, "--time", 0.1, output="out.jsonl")
    assert (asked, [row["score"] for row in rows_of(second.path)]) == ([1], SCORES)


def test_a_run_that_proves_the_rest_removes_the_resume_file(tmp_path):
    content = "moves\n" + "121212\n" * 5000 + "35333571\n"
    assert label(tmp_path, "moves\n35333572\n" + content[6:], "--no-book", "--time", 0).exit_code == 1
    assert len(list(read_entries(tmp_path / "out.csv.resume"))) == 3
    result = label(tmp_path, "moves\n35333572\n" + content[6:], "--no-book")
    assert (result.exit_code, rows_of(result.path)[-1][1]) == (0, "-3")
    assert not (tmp_path / "out.csv.resume").exists()


def test_without_a_limit_a_slow_row_is_named(tmp_path, monkeypatch):
    def stop(note, **_):
        notes.append(note)
        raise KeyboardInterrupt

    notes = []
    monkeypatch.setattr(runners, "SLOW_SECONDS", 0.2)
    monkeypatch.setattr("click.echo", stop)
    assert label(tmp_path, CONTENT, "--game", GAME).exit_code == 130
    assert notes[0].startswith("Note: line 3 has taken over")


def test_scores_of_other_rows_are_not_resumed(tmp_path, monkeypatch):
    label(tmp_path, CONTENT, "--game", GAME, "--time", 0.01)
    monkeypatch.setattr(runners.Runner, "glance", lambda self, cells: np.zeros((len(cells), 1), np.int16))
    assert "has scores of other rows" in label(tmp_path, CONTENT, "--game", GAME, "--time", 0.01).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="the limit on memory is Linux's")
def test_threads_that_cannot_start_give_no_traceback(tmp_path):
    import resource

    boards = [Board("connect4", f"{a}{b}{c}") for a in "1234567" for b in "1234567" for c in "1234567"]
    np.save(tmp_path / "in.npy", [board.to_array() for board in boards])
    done = subprocess.run(
        [
            *INAROW,
            "label",
            tmp_path / "in.npy",
            "-o",
            tmp_path / "out.csv",
            "--threads",
            "64",
            "--depth",
            "9",
        ],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (500_000 << 10,) * 2),
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr
    assert done.returncode == 0 or done.stderr.startswith("Error: the system has no"), done.stderr
