import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

import inarow
from inarow import reference

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# The manual trains small networks. On busy cores, NumPy's threads make that many times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A shell starts background jobs with Ctrl-C ignored, and the tests that press it would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=[inarow, reference], ids=["native", "reference"])
def backend(request):
    """Each backend in turn, as a module with Board and Engine."""
    return request.param


@pytest.fixture(scope="session")
def outside_data():
    """Published positions and counts, if their folder is there."""
    folder = Path(os.environ.get("INAROW_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("the published data sets are absent: name their folder in INAROW_DATA")
    return folder


def pytest_runtest_setup(item):
    if os.name != "posix" and (mark := item.get_closest_marker("posix")):
        pytest.skip(f"the test needs POSIX's {mark.args[0]}")
