"""Many clients, a full queue, and clients that leave."""

import json
import random
import re
import select
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from inarow import Board, Engine
from tests.web.idling import falls_idle

HOPELESS = {"game": "connect:20x20:5", "time": 3600}
CLIENTS = 50


@pytest.fixture(scope="module")
def server(serving):
    with serving("--workers", "1", "--queue", "8", "--time", "3600") as client:
        yield client


def send(server, call, body):
    """A connection of its own that has sent a request, and not read the answer."""
    connection = HTTPConnection(server.base_url.host, server.base_url.port, timeout=120)
    connection.request("POST", f"/api/{call}", json.dumps(body))
    return connection


def answer(connection):
    with closing(connection):
        response = connection.getresponse()
        return response.status, json.load(response)


def fill_the_workers(server):
    """Sends hopeless solves until one is refused: then one runs and eight wait. Returns their connections."""
    connections = []
    while True:
        connections.append(send(server, "solve", HOPELESS))
        # The quick engine serves in order, so after this answer the solve has gone on to the workers.
        assert server.post("/api/solve", json={"moves": "4455"}).json()["score"] == 18
        if select.select([connection.sock for connection in connections], [], [], 0)[0]:
            return connections


def peak_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status")
    return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1024 if status.exists() else 0


def endgame(seed):
    rng = random.Random(seed)
    board = Board("connect4")
    while board.ply < 24:
        board.push(rng.choice(board.legal_moves()))
        board = Board("connect4") if board.is_over else board
    return board


def test_easy_requests_pass_a_full_queue_and_leaving_frees_it(server):
    connections = fill_the_workers(server)
    assert len(connections) >= 10
    refused = server.post("/api/play", json={"time": 0.3})
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert server.post("/api/analyse", json={"game": "tictactoe"}).json()["result"] == "draws"

    for connection in connections:
        connection.close()
    # Only the one worker can answer this, and the solves that it had would have taken hours.
    for _ in range(600):
        response = server.post("/api/play", json={"moves": "121212", "time": 0.3})
        if response.status_code != 429:  # The server may not have seen them leave yet.
            break
        time.sleep(0.1)
    assert response.json() == {"move": 0, "name": "1"}


def test_fifty_clients_get_the_right_answer_or_a_clean_refusal(server):
    engine = Engine(book=False)
    boards = [endgame(seed) for seed in range(CLIENTS)]
    scores = [engine.analyse(board) for board in boards]
    together = threading.Barrier(CLIENTS)

    def client(number):
        together.wait()
        statuses = []
        while statuses.count(200) < 3:
            status, body = answer(send(server, "analyse", {"moves": boards[number].moves}))
            statuses.append(status)
            if status == 200:
                assert {move["move"]: move["score"] for move in body["moves"]} == scores[number]
            else:
                assert (status, body) == (429, {"detail": "the work queue is full: try again shortly"})
                time.sleep(0.1)
        return statuses

    before = peak_megabytes(server)
    with closing(send(server, "solve", HOPELESS)) as hopeless, ThreadPoolExecutor(CLIENTS) as pool:
        statuses = [status for some in pool.map(client, range(CLIENTS)) for status in some]
        assert not select.select([hopeless.sock], [], [], 0)[0]
    assert statuses.count(200) == 3 * CLIENTS
    assert peak_megabytes(server) - before < 48  # Two tables of 8 MB, and slack.


def test_ctrl_c_does_not_wait_for_searches(serving):
    with serving("--time", "3600") as server:
        hopeless = send(server, "solve", HOPELESS)
        assert server.post("/api/solve", json={"moves": "4455"}).json()["exact"]
    assert answer(hopeless) == (503, {"detail": "the server is shutting down"})


WATCHED = {"game": "gomoku:standard", "moves": "h8i9j10", "top": 2}


def test_a_watch_reports_ever_deeper_lines_and_gives_way_to_another_request(server):
    with closing(send(server, "watch", WATCHED)) as connection:
        response = connection.getresponse()
        first = json.loads(response.readline())
        while json.loads(response.readline())["moves"][0]["depth"] <= first["moves"][0]["depth"]:
            pass
        assert server.post("/api/play", json={"game": "connect:9x7", "time": 0.3}).status_code == 200
        assert response.read().count(b"detail") == 0  # It has ended, though it asked for an hour.


def test_a_watch_whose_reader_leaves_stops_its_search(server):
    with closing(send(server, "watch", WATCHED)) as connection:
        assert json.loads(connection.getresponse().readline())["moves"]
    assert falls_idle(server)
