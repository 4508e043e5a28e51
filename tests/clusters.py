"""Dask clusters on this machine. A test that starts one skips without the dask extra."""

from contextlib import contextmanager, suppress
from itertools import count

import psutil
import pytest

LOCAL = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50, "threads_per_worker": 1}


@contextmanager
def two_workers():
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
    with (
        distributed.LocalCluster(n_workers=2, **LOCAL) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@contextmanager
def losing_a_worker(folder):
    """A cluster in which the worker that starts the second task dies with it."""

    def prepare(dask_worker):
        execute = dask_worker.execute

        def execute_or_die(*task, **options):
            if take_a_number(folder) == 2:
                (folder / "killed").touch()
                psutil.Process().kill()
            return execute(*task, **options)

        dask_worker.execute = execute_or_die

    folder.mkdir()
    with two_workers() as client:
        client.run(prepare)
        yield client
    assert (folder / "killed").exists()


def take_a_number(folder):
    """The next one, whichever process asks."""
    for number in count(1):
        with suppress(FileExistsError):
            (folder / str(number)).touch(exist_ok=False)
            return number
