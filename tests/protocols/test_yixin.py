"""The analysis commands of the Yixin board and of pygomo-lib."""

import re
import sys
from pathlib import Path

import pytest

from inarow._backends import EngineSettings
from inarow.protocols.yixin import Yixin
from tests.pipes import INAROW, talking_to

# All that dhbloo/Yixin-Board 3.0 sent while a game was played and analysed in it.
DIALOGUE = Path(__file__).with_name("yixin-board.txt").read_text("ascii").splitlines()
OPEN_THREE = ["YXBOARD", "6,0,2", "7,7,1", "7,0,2", "0,14,1", "8,0,2", "DONE"]  # Only 5,0 and 9,0 hold.
LINE = re.compile(r"MESSAGE depth \d+-\d+ multipv (\d+) ev ([+-]M\d+|-?\d+) n \d+ n/ms \d+ tm \d+ pv (.+)")


def heard(*lines, limit="max_node 20000"):
    said = []
    session = Yixin(said.append, EngineSettings(hash_mb=1, book=False))
    for line in "START 15", f"INFO {limit}", *lines:
        session.handle(line)
    session.wait()
    return said[1:]


def test_the_real_boards_dialogue():
    """It sets no useful limit, so each search ends only at its `yxstop`."""
    stones, blocked, listing, asked, answered = set(), set(), None, 0, 0
    with talking_to(*INAROW, "gomocup", "--force-utf8") as brain:
        for line in DIALOGUE:
            brain.tell(line)
            word = line.split()[0].lower()
            if word in ("board", "yxboard"):
                stones = listing = set()
            elif word.startswith("yx"):
                listing = blocked if word == "yxblock" else set()
            elif "," in word:
                listing.add(",".join(word.split(",")[:2]))
            if word in ("board", "yxnbest", "yxsearchdefend", "yxbalanceone", "yxbalancetwo"):
                asked = 1 + (word == "yxbalancetwo")
            elif word == "yxstop" and asked:
                while not (reply := brain.ask())[0].isdigit():
                    assert reply.startswith(("OK", "FORBID", "MESSAGE")), reply
                assert len(set(reply.split()) - stones - blocked) == asked, reply
                asked, answered = 0, answered + 1
        assert brain.exit_status("end") == 0
    assert (answered, len(blocked)) == (9, 1)


def test_several_lines_end_with_the_best_move():
    *messages, move = heard(*OPEN_THREE, "YXNBEST 3")
    places, values, lines = zip(*(LINE.fullmatch(line).groups() for line in messages[-3:]), strict=True)
    assert (places, values[2], {line[:2] for line in lines[:2]}) == (("1", "2", "3"), "-M4", {"f1", "j1"})
    assert move == {"f1": "5,0", "j1": "9,0"}[lines[0][:2]]


def test_the_board_gets_each_lost_point_once_and_lines_in_its_own_labels():
    said = heard("YXSHOWINFO", *OPEN_THREE, "YXSEARCHDEFEND")
    lost = [line.split()[-1] for line in said if "REALTIME LOST" in line]
    assert len(lost) == len(set(lost) - {"5,0", "9,0"}) == 218
    assert f"MESSAGE REALTIME BEST {said[-1]}" in said
    assert {LINE.fullmatch(line)[3].split()[0] for line in said[-3:-1]} == {"a10", "a6"}


@pytest.mark.parametrize("ask", [["YXNBEST 1"], ["YXBALANCEONE 0"], ["BOARD", *OPEN_THREE[1:]]], ids=str)
def test_blocked_moves_are_left_out_until_they_are_restored(ask):
    for blocked, other in ("5,0", "9,0"), ("9,0", "5,0"):
        blocks = "YXBLOCK", "5,0", "9,0", "DONE", "START 15", "YXBLOCKUNDO", other, "DONE"
        assert heard(*blocks, "INFO timeout_turn 2000", *OPEN_THREE, *ask, limit="max_depth 2")[-1] != blocked
    assert heard("YXBLOCK", "5,0", "9,0", "DONE", "YXBLOCKRESET", *OPEN_THREE, "YXNBEST 1")[-1] in (
        "5,0",
        "9,0",
    )


def test_a_move_is_told_in_messages_only_on_request():
    assert len(heard("TURN 7,7")) == 1
    assert LINE.fullmatch(heard("INFO show_detail 1", "TURN 7,7")[-2])


def test_the_boards_settings_reach_the_engine():
    session = Yixin(print, EngineSettings(hash_mb=1))
    for line in "INFO hash_size 4096", "INFO pondering 1":
        session.handle(line)
    assert (session.settings.hash_mb, session.ponders) == (4, True)


def test_pygomo():
    pygomo = pytest.importorskip("pygomo")
    with pygomo.EngineClient(sys.executable, args=["-m", "inarow", "gomocup", "--hash", "1"]) as client:
        client.start(15)
        client.configure(max_node=5000, timeout_turn=300, show_detail=1)
        played = client.turn("h8")
        assert played.search_info.pv[0] == played.move
        assert {info.multipv for info in client.nbest(3).all_info} == {1, 2, 3}
        client.send_raw("YXBALANCETWO 0")
        assert len(client.receive_raw("coord", timeout=60).split()) == 2
