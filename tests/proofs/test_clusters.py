"""Work on a Dask cluster that the tests start on this machine, and on other executors."""

import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from inarow import Board, Engine, SearchStopped, batch, evidence
from inarow._datasets import job, rows
from inarow._io.journal import read_entries
from inarow._proofs import solve
from inarow._proofs.pool import Pool
from inarow._proofs.prover import Bounds
from inarow._proofs.tasks import Task, WorkerEngine
from inarow._proofs.tree import Query, Tree
from inarow.batch.runners import Runner
from tests.clusters import LOCAL, losing_a_worker, two_workers
from tests.pipes import INAROW, PATIENCE, run

pytest.importorskip("distributed", reason="the dask extra is not installed")

ENDLESS = Board("connect:9x9")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def client():
    with two_workers() as client:
        yield client


@pytest.fixture
def split_at_the_root(monkeypatch):
    """The root's questions get no time, so they are split on any machine."""
    real = solve.LongSolve._task

    def task(self, question):
        return real(self, question) if question.node.moves else replace(real(self, question), seconds=0)

    monkeypatch.setattr(solve.LongSolve, "_task", task)


def executing(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executing_count).values())


@pytest.mark.usefixtures("split_at_the_root")
def test_a_solve_survives_a_lost_worker(tmp_path):
    board, files = Board("connect:6x5", "34"), {"resume": tmp_path / "a", "evidence": tmp_path / "b"}
    with losing_a_worker(tmp_path / "tasks") as client:
        found = Engine(8).solve(board, weak=True, executor=client.get_executor(), **files)
    assert found.score == Engine().solve(board, weak=True).score
    assert any(entry.get("order") for entry in read_entries(tmp_path / "a"))
    assert evidence.read(tmp_path / "b").score == found.score
    assert evidence.check(tmp_path / "b", sample=5).confirmed


def test_the_command(client):
    result = run(
        "solve",
        "--game",
        "mnk:5x5:4",
        "start",
        "a1",
        "--scheduler",
        client.scheduler.address,
        "--format",
        "plain",
    )
    assert result.stdout == run("solve", "--game", "mnk:5x5:4", input="start\na1\n").stdout


@pytest.mark.usefixtures("split_at_the_root")
def test_a_split_solve_carries_on_without_the_workers(tmp_path):
    board, path, engine = Board("connect:6x5", "34"), tmp_path / "a", Engine(8)

    class StopsAfterTheSplit(ThreadPoolExecutor):
        def submit(self, function, worker_engine, task, cancellation):
            if not task.moves:
                return super().submit(function, worker_engine, task, cancellation)
            engine.stop()
            return Future()

    with StopsAfterTheSplit(2) as pool, pytest.raises(SearchStopped):
        engine.solve(board, weak=True, resume=path, executor=pool)
    assert any(entry.get("order") for entry in read_entries(path))
    assert Engine().solve(board, weak=True, resume=path).score == Engine().solve(board, weak=True).score


def test_a_cutoff_ends_the_running_tasks_that_it_makes_needless(client):
    tree, pool = Tree(ENDLESS), Pool(client.get_executor(), WorkerEngine(Engine, 1, False))
    tree.split((), 0, ENDLESS.legal_moves())
    root = Query(tree.root, 0)

    def assign():
        pool.assign(tree.wanted(root), lambda each: Task(ENDLESS, each.node.moves, each.guess, 10 * PATIENCE))

    assign()
    try:
        wait_for(lambda: executing(client) == 2)
    finally:
        tree.learn((4,), Bounds(-40, -1))
        assign()
    assert tree.bounds(True) == (1, 1, 4)
    wait_for(lambda: executing(client) == 0)


def test_identical_runs_share_no_task(client):
    class Stop(Exception):
        pass

    def score(stop):
        def progress(*_):
            if stop.is_set():
                raise Stop

        with suppress(Stop):
            batch.solve("connect:9x9", ["5"], hash_mb=1, executor=client.get_executor(), progress=progress)

    stops = threading.Event(), threading.Event()
    with ThreadPoolExecutor(2) as pool:
        first, second = (pool.submit(score, stop) for stop in stops)
        try:
            wait_for(lambda: sum(map(len, client.processing().values())) == 2)
            stops[0].set()
            first.result(PATIENCE)
            wait_for(lambda: sum(map(len, client.processing().values())) == 1)
            assert not second.done()
        finally:
            for stop in stops:
                stop.set()
        second.result(PATIENCE)
    wait_for(lambda: executing(client) == 0)


def test_label_hands_out_later_chunks_before_the_first_is_done(tmp_path):
    lines = ["12", "13", "22", "23"] * rows.CHUNK_ROWS
    (tmp_path / "in").write_text("\n".join(lines))
    submitted, all_out = [], threading.Event()

    class Held(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            submitted.append(function)
            if len(submitted) == 4 * 4:
                all_out.set()
            return super().submit(lambda: function(*arguments) if all_out.wait(PATIENCE) else 1 / 0)

    with Held(1) as executor:
        runner = Runner(batch._exact("connect:4x4:3", False, False, None, None), 1, 1, False, executor)
        quiet = dict.fromkeys(("progress", "complain", "note"), lambda _: None)
        job.label(tmp_path / "in", tmp_path / "out.jsonl", runner, rows.Hints(1), **quiet)
    scores = [json.loads(line)["score"] for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert scores == batch.solve("connect:4x4:3", lines).tolist()


WITHOUT_INAROW = """if True:
    import sys
    sys.modules["inarow"] = None
    import distributed
    options = dict(%r, n_workers=int(sys.argv[1]), processes=False, protocol="tcp")
    with distributed.LocalCluster(**options) as cluster:
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()
"""


def cluster_without_inarow(workers):
    command = [sys.executable, "-c", WITHOUT_INAROW % LOCAL, str(workers)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_a_cluster_without_inarow(tmp_path):
    (tmp_path / "in").write_text("12\n")
    with cluster_without_inarow(1) as cluster:
        options = "--game", "connect:4x4", "--scheduler", cluster.stdout.readline().strip()
        for command in ["solve", "start"], ["label", tmp_path / "in", "-o", tmp_path / "out.csv"]:
            result = run(*command, *options)
            assert result.exit_code == 1
            assert result.stderr.startswith("Error: a worker lacks this version of inarow")
            assert result.stderr.count("\n") == 1


def test_a_scheduler_that_has_no_workers_and_then_goes():
    with cluster_without_inarow(0) as cluster:
        command = [*INAROW, "solve", "start", "--no-book", "--scheduler", cluster.stdout.readline().strip()]
        environment = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
            assert "has no workers yet" in process.stderr.readline()
            cluster.kill()
            rest = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 1
    assert rest.endswith("Error: the cluster could not finish the work: its scheduler has gone\n")
    assert "Traceback" not in rest
