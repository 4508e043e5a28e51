import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

pytest.register_assert_rewrite("tests.web.page")


@contextmanager
def _serving(*options):
    for package in "fastapi", "uvicorn":
        pytest.importorskip(package, reason="the web extra is not installed")
    httpx = pytest.importorskip("httpx")
    command = [sys.executable, "-m", "inarow", "serve", "--port", "0", "--hash", "8", "--no-book", *options]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    try:
        address = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
            client.process = process
            yield client
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=60)[1], process.returncode) == ("", 130)
    finally:
        process.kill()


@pytest.fixture(scope="session")
def serving():
    """Runs `inarow serve` with some options, and gives a client of it. Ctrl-C must end it without a word."""
    return _serving


@pytest.fixture(scope="session")
def server(serving):
    with serving("--allow-host", "board.test", "--allow-origin", "https://club.test") as client:
        yield client


@pytest.fixture(scope="session")
def browser():
    from tests.web.page import start_browser

    with start_browser() as driver:
        yield driver


@pytest.fixture
def page(browser, server):
    """The analysis board, with no games stored. Its scripts must raise nothing."""
    from tests.web.page import Page

    page = Page(browser, str(server.base_url))
    yield page
    assert page.close() == []
