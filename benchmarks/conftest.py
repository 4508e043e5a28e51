import os

import pytest

from tests.conftest import outside_data  # noqa: F401


@pytest.fixture
def one_core():
    """JAX starts a thread for each core that it may use, and their waiting would count against it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)
