"""Searches go on while another thread keeps the GIL."""

import math
import sys
import threading
import time

import numpy as np
import pytest

from inarow import Game
from inarow._core.requests import handicap_of, play_request
from inarow.native.bulk import ILLEGAL, PlayedMove, Question, Scorer
from inarow.native.bulk.job import Job, SolveWorker
from inarow.native.core.position import rules_of
from inarow.native.solve.kernels import make_solver
from inarow.native.tt.table import Table
from tests.batch.samples import full_boards

PATIENCE_SECONDS = 30
TABLE_BYTES = 1 << 20


@pytest.mark.parametrize("name", ["connect4", "connect:9x7", "mnk:7x7:5"])
@pytest.mark.parametrize("work", ["solve", "solve with threads", "play"])
def test_a_job_finishes_without_the_gil(name, work):
    game = Game.parse(name)
    boards = [board.to_array().ravel() for board in full_boards(game, 20, empty=6)]
    cells = np.array(boards * 1000, np.uint8)
    scores = Question(game).blank_scores(len(cells))
    job = Job(rules_of(game), cells, np.arange(len(cells), dtype=np.int64), scores, False, 1, math.inf)
    if work == "play":
        choice = PlayedMove(game, request=play_request(math.inf, handicap_of("club"), 0))
        worker = choice.worker(Scorer(game, TABLE_BYTES, False), job.control, 1)
    else:
        solver = make_solver(game, Table(TABLE_BYTES), False, threads=1 if work == "solve" else 2)
        worker = SolveWorker(job.control, solver, False)

    thread, interval = threading.Thread(target=job.work, args=[worker]), sys.getswitchinterval()
    sys.setswitchinterval(2 * PATIENCE_SECONDS)  # So the loop below never hands the GIL over.
    try:
        thread.start()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (done := job.done) < len(cells) and time.monotonic() < deadline:
            pass
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert done == len(cells)
    assert ILLEGAL not in scores
