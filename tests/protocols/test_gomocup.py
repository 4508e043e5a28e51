"""`inarow gomocup`: through real pipes where timing matters, and in this process for the rest."""

import re
import sysconfig
import weakref
from itertools import zip_longest
from math import inf
from pathlib import Path
from random import Random

import pytest

from inarow import Board, Engine, Game, __version__
from inarow._backends import EngineSettings
from inarow._checks import MAX_THREADS
from inarow.protocols.gomocup import Gomocup
from inarow.results import SearchResult
from tests.pipes import INAROW, run, talking_to

PBRAIN = Path(sysconfig.get_path("scripts"), "pbrain-inarow")
FOUR_EACH = ["BOARD", *(f"{x},0,1" for x in range(4)), *(f"0,{y},2" for y in range(2, 10, 2)), "DONE"]
"""The brain wins at 4,0."""


def replies(*lines):
    result = run("gomocup", "--hash", 1, "--time", 0, input="\r\n".join(lines))
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.mark.skipif(not PBRAIN.exists(), reason="the package's scripts are not installed")
def test_whole_games_with_pbrain_against_a_random_player():
    rng = Random(0)
    with talking_to(PBRAIN, "--hash", "4") as brain:
        assert brain.ask("ABOUT\r") == f'name="inarow", version="{__version__}"'
        brain.tell("INFO timeout_turn 20", "INFO timeout_match 0", "INFO max_memory 83886080", "INFO rule 0")
        for start, width, height, side in [
            ("START 20", 20, 20, 1),
            ("RESTART", 20, 20, 2),
            ("RECTSTART 12,9", 12, 9, 2),
        ]:
            assert brain.ask(start) == "OK"
            board, request = Board(Game(width, height, 5, gravity=False)), "BEGIN"
            while not board.is_over:
                if board.turn == side:
                    x, y = map(int, brain.ask(request).split(","))
                    board.push(y * width + x)
                else:
                    board.push(move := rng.choice(board.legal_moves()))
                    request = f"TURN {move % width},{move // width}\r"
            assert board.winner == side
        assert brain.exit_status("END") == 0


@pytest.mark.parametrize("ending", ["END", None])
def test_it_listens_and_exits_during_a_search(ending):
    with talking_to(*INAROW, "gomocup", "--hash", "1", "--time", "9999") as brain:
        assert brain.ask("START 20") == "OK"
        assert brain.ask("BOARD", "9,9,1", "10,10,2", "3,3,1", "16,3,2", "DONE", "ABOUT").startswith("name=")
        assert brain.ask("HELLO").startswith("UNKNOWN")
        assert brain.exit_status(ending) == 0


def test_board_takes_stones_in_any_order_for_either_side():
    _, *stones, _ = FOUR_EACH
    assert replies("START 15", "board", *reversed(stones), "done") == ["OK", "4,0"]
    assert replies("START 15", "BOARD", "9,9,2", *stones, "DONE") == ["OK", "4,0"]


def test_x_runs_along_the_width():
    stones = [f"{x},5,2" for x in range(16, 20)] + ["0,0,1", "5,0,1", "10,0,1"]
    assert replies("RECTSTART 20,6", "BOARD", *stones, "DONE") == ["OK", "15,5"]


def test_takeback_frees_the_cell():
    heard = replies("START 15", *FOUR_EACH, "TAKEBACK 4,0", "TAKEBACK 0,8", "TURN 0,8")
    assert heard == ["OK", "4,0", "OK", "OK", "4,0"]


@pytest.mark.parametrize(
    ("rule", "name"),
    [(2, "continuous"), (3, "exactly five, continuous"), (12, "renju, caro"), (16, "unknown")],
)
def test_it_refuses_to_play_under_a_rule_that_it_lacks(rule, name):
    _, refusal, move = replies("START 15", f"INFO rule {rule}", "BEGIN", "INFO rule 0", *FOUR_EACH)
    assert refusal.startswith(f"ERROR rule {rule} ({name})")
    assert move == "4,0"


def listed(ours, theirs):
    return ["BOARD", *(f"{at},1" for at in ours.split()), *(f"{at},2" for at in theirs.split()), "DONE"]


@pytest.mark.parametrize("rule_first", [True, False])
@pytest.mark.parametrize(
    ("rule", "move"), [(0, "4,0"), (1, "4,9"), (4, "4,9"), (5, "4,9"), (8, "4,0"), (9, "4,9")]
)
def test_the_rule_may_come_before_or_after_start(rule, move, rule_first):
    """The brain, with as many stones, can make six at 4,0. Its opponent threatens five at 4,9."""
    opening = [f"INFO rule {rule}", "START 15"][:: 1 if rule_first else -1]
    position = listed("0,0 1,0 2,0 3,0 5,0", "0,9 1,9 2,9 3,9 14,14")
    assert replies(*opening, *position) == ["OK", move]


def test_in_renju_the_side_with_fewer_stones_may_make_six():
    position = listed("0,0 1,0 2,0 3,0 5,0", "0,9 1,9 2,9 3,9 14,14 12,14 10,14")
    assert replies("INFO rule 4", "START 15", *position) == ["OK", "4,0"]


def test_board_takes_any_counts_of_stones():
    assert replies("START 15", *listed("0,0 1,0 2,0 3,0", "")) == ["OK", "4,0"]
    assert replies("START 15", *listed("", "0,0 1,0 2,0 3,0")) == ["OK", "4,0"]


def judging(monkeypatch, value_of):
    """A session, and its replies, whose engine reports `value_of(board)` and takes the first legal move."""

    def search(self, board, request, report):
        move = board.legal_moves()[0]
        return [(move, -99, 99, value_of(board), 1, [move])], 99

    monkeypatch.setattr(Engine, "_search_root", search)
    heard = []
    session = Gomocup(heard.append, EngineSettings(hash_mb=1))

    def ask(*lines):
        for line in lines:
            session.handle(line)
        session.wait()
        return heard[-1]

    return ask


@pytest.mark.parametrize("stones", [["7,7", "8,8", "9,7"], ["7,7", "8,8", "9,7", "3,3", "12,2"]])
@pytest.mark.parametrize(("value", "reply"), [(-30, "SWAP"), (30, "0,0"), (300, "0,0")])
def test_swap2_takes_the_side_that_leads(monkeypatch, stones, value, reply):
    ask = judging(monkeypatch, lambda board: value)
    assert ask("START 15", "SWAP2BOARD", *stones, "DONE") == reply
    asked = []
    monkeypatch.setattr(Engine, "play", lambda self, board, **_: asked.append(board) or 20)
    ask("TURN 14,14")
    assert asked[0].turn == (1 if reply == "SWAP" else 2)
    assert [asked[0].cells[16 * at] for at in (7, 8, 14)] == [1, 2, 3 - asked[0].turn]


@pytest.mark.parametrize(("after_five", "stones"), [(0, 2), (100, 1)])
def test_swap2_adds_two_stones_only_to_leave_a_level_opening_for_another(monkeypatch, after_five, stones):
    ask = judging(monkeypatch, lambda board: 5 if board.ply == 3 else after_five)
    assert (
        len(ask("START 15", "INFO timeout_turn 100", "SWAP2BOARD", "7,7", "8,8", "9,7", "DONE").split())
        == stones
    )


def test_swap2_opens_differently_each_time(monkeypatch):
    asks = [judging(monkeypatch, lambda board: 0) for _ in range(3)]
    assert len({ask("START 15", "INFO timeout_turn 0", "SWAP2BOARD", "DONE") for ask in asks}) > 1


@pytest.mark.parametrize("rule", [0, 1, 4, 8, 9])
def test_swap2_with_the_engine(rule):
    lost = ["7,7", "0,0", "8,7", "14,0", "9,7"]  # Player 2 has only corners against an open three.
    heard = replies(
        f"INFO rule {rule}",
        "START 15",
        "INFO timeout_turn 100",
        "SWAP2BOARD",
        "DONE",
        "RESTART",
        "SWAP2BOARD",
        *lost,
        "DONE",
        "RESTART",
    )
    assert re.fullmatch(r"\d+,\d+ \d+,\d+ \d+,\d+", heard[1])
    assert heard[3] == "SWAP"


def test_it_needs_a_board_first_and_ignores_what_it_need_not_know():
    assert replies("INFO folder C:\\my games", "INFO game_type 1", "", "BEGIN", "END", "ABOUT") == [
        "ERROR there is no board yet: send START first"
    ]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["START 21"], "from 1 to 20"),
        (["START 4"], "do not fit"),
        (["START big"], "whole number"),
        (["RECTSTART 15"], "WIDTH,HEIGHT"),
        (["BEGIN"], "empty board"),
        (["TURN 0,0"], "taken"),
        (["TURN 15,0"], "off the board"),
        (["TURN -1,0"], "off the board"),
        (["TURN 1.5,2"], "whole number"),
        (["TAKEBACK 9,9"], "no stone"),
        (["INFO timeout_turn soon"], "whole number"),
        (["BOARD", "1,1,1", "1,1,2", "DONE"], "listed twice"),
        (["BOARD", "1,1,3", "nonsense", "DONE"], "1 (own) or 2"),
        (["YXBOARD", "1,1,1", "1,1,2", "DONE"], "listed twice"),
        (["INFO thread_num -1"], "0 or more"),
        (["SWAP2BOARD", "1,1", "DONE"], "0, 3 or 5 stones"),
        (["SWAP2BOARD", "1,1", "2,2", "1,1", "DONE"], "listed twice"),
        (["SWAP2BOARD", "1,1,1", "DONE"], "X,Y or DONE"),
        (["SWAP2BOARD", "1,1"], "SWAP2BOARD was dropped"),
        (["BOARD", "1,1,2"], "did not end with DONE"),
        (["TURN " + "1" * 99_999], "at most 10,000 characters"),
    ],
)
def test_a_bad_command_gets_one_error_and_leaves_the_position(lines, cause):
    *_, error, move = heard = replies(
        "START 15", *FOUR_EACH, "TAKEBACK 4,0", "TAKEBACK 0,8", *lines, "TURN 0,8"
    )
    assert error.startswith("ERROR ")
    assert cause in error
    assert (len(heard), move) == (6, "4,0")


@pytest.mark.parametrize(
    ("infos", "time", "clock"),
    [
        ([], 0.97, None),
        (["timeout_turn 0"], 0, None),
        (["timeout_turn 5000", "timeout_match 0", "time_left 2147483647"], 4.97, None),
        (["timeout_turn 5000", "timeout_match 180000"], 4.97, 179.97),
        (["timeout_turn 5000", "timeout_match 180000", "time_left 2000"], 4.97, 1.97),
        (["timeout_match 180000"], inf, 179.97),
        (["time_left 2000"], inf, 1.97),
        (["timeout_match 180000", "time_left -40"], inf, 0),
        (["timeout_match 0", "time_left 2147483647"], 0.97, None),
        (["time_left 2147483647"], 0.97, None),
        (["timeout_match 0", "max_depth 6"], inf, None),
        (["max_node 5000"], inf, None),
        (["max_node 5000", "timeout_turn 5000"], 4.97, None),
        (["max_depth 225", "max_node -1"], 0.97, None),
        (["max_depth 6", "max_node 5000", "max_depth 0", "max_node 0"], 0.97, None),
    ],
)
def test_the_managers_limits_reach_the_engine(monkeypatch, infos, time, clock):
    asked = {}
    monkeypatch.setattr(Engine, "play", lambda self, board, **limits: asked.update(limits) or 0)
    monkeypatch.setattr("inarow.protocols.gomocup.perf_counter", lambda: 0)
    session = Gomocup(lambda reply: None, EngineSettings(hash_mb=1))
    for line in ["START 15", *(f"INFO {info}" for info in infos), "BEGIN"]:
        session.handle(line)
    session.wait()
    assert (asked["time"], asked["clock"]) == pytest.approx((time, clock))


@pytest.mark.parametrize(("options", "time"), [([], inf), (["--time", 1], 0.97), (["--time", 3], 2.97)])
def test_only_a_time_that_was_given_holds_beside_a_match_clock(monkeypatch, options, time):
    asked = {}
    monkeypatch.setattr(Engine, "play", lambda self, board, **limits: asked.update(limits) or 0)
    monkeypatch.setattr("inarow.protocols.gomocup.perf_counter", lambda: 0)
    run("gomocup", "--hash", 1, *options, input="START 15\nINFO timeout_match 180000\nBEGIN\nTAKEBACK 0,0\n")
    assert (asked["time"], asked["clock"]) == pytest.approx((time, 179.97))


@pytest.mark.parametrize(
    "request_", [listed("0,3", "7,7 12,2"), ["SWAP2BOARD", "7,7", "0,3", "12,2", "DONE"]]
)
def test_max_depth_and_max_node_limit_the_engine_that_plays(monkeypatch, request_):
    search, found = Engine._search_root, []

    def watched(self, board, request, report):
        rows = search(self, board, request, report)
        if request.seconds:
            found.append(SearchResult(0, 0, [], rows[0][0][4], self._control.read()))
        return rows

    def last_report(info):
        session = Gomocup(lambda reply: None, EngineSettings(hash_mb=1))
        found.clear()
        for line in ["START 15", f"INFO {info}", *request_]:
            session.handle(line)
        session.wait()
        return found[0]

    monkeypatch.setattr(Engine, "_search_root", watched)
    assert [last_report(f"max_depth {depth}").depth for depth in (2, 5)] == [2, 5]
    few, many = (last_report(f"max_node {nodes}").stats.nodes for nodes in (500, 20_000))
    assert few < 520 < many < 20_020  # A search counts a few more nodes as it unwinds.


def test_thread_num_sets_the_threads():
    session = Gomocup(print, EngineSettings(hash_mb=1, threads=2))
    for number, threads in (3, 3), (1, 1), (0, 2), (10**9, MAX_THREADS):
        session.handle(f"INFO thread_num {number}")
        assert session.engine._options[1] == threads


def test_a_replaced_engine_gives_up_its_tables():
    session = Gomocup(lambda reply: None, EngineSettings(time=0, hash_mb=1))
    session.handle("START 15")
    session.handle("BEGIN")
    session.wait()
    resources = weakref.ref(session.engine._resources)
    session.handle("INFO thread_num 2")
    assert resources() is None


CROSS = "7,7 8,7 6,8 6,9"
"""For player 1 in renju, these forbid 6,7."""
EDGE = "0,0 0,2 0,4 0,6"


def in_turn(owner, first, second):
    """YXBOARD as the Yixin board sends it, in the order of play. `owner` is the first player's field."""
    pairs = zip_longest(first.split(), second.split())
    stones = (f"{at},{who}" for pair in pairs for at, who in zip(pair, (owner, 3 - owner), strict=True) if at)
    return ["YXBOARD", *stones, "DONE"]


@pytest.mark.parametrize("owner", [1, 2])
@pytest.mark.parametrize(
    ("rule", "first", "second", "points"),
    [
        (4, CROSS, EDGE, "0607"),
        (4, f"{CROSS} 11,1 12,1 13,2 13,3", f"{EDGE} 0,8 0,10 0,12 0,14", "13010607"),
        (4, CROSS, EDGE[:-4], ""),  # Player 2 is to move.
        (4, "0,0 0,14 14,0 14,14", CROSS, ""),
        (4, "", "", ""),
        (0, CROSS, EDGE, ""),
    ],
)
def test_yxshowforbid_lists_what_the_side_to_move_may_not_play(owner, rule, first, second, points):
    heard = replies("START 15", f"INFO rule {rule}", *in_turn(owner, first, second), "YXSHOWFORBID")
    assert heard == ["OK", f"FORBID {points}."]


def test_yxshowforbid_follows_moves_and_takebacks():
    """The brain is player 2, and must block a four at 14,4."""
    position = listed(f"{EDGE} 0,8 0,10 0,12", f"{CROSS} 14,0 14,1 14,2 14,3")
    heard = replies("INFO rule 4", "START 15", *position, "YXSHOWFORBID", "TAKEBACK 14,4", "YXSHOWFORBID")
    assert heard == ["OK", "14,4", "FORBID 0607.", "OK", "FORBID ."]


@pytest.mark.parametrize(
    ("theirs", "move"), [("0,9 1,9 2,9 14,14", "4,9"), ("0,9 1,9 2,9 14,14 12,14", "4,0")]
)
def test_a_turn_after_yxboard_is_the_opponents(theirs, move):
    """In renju the brain wins by six at 4,0 only if it is player 2. Otherwise it blocks at 4,9."""
    position = listed("0,0 1,0 2,0 3,0 5,0", theirs)[1:]
    assert replies("INFO rule 4", "START 15", "YXBOARD", *position, "TURN 3,9") == ["OK", move]


@pytest.mark.parametrize(("rule", "move"), [(0, "4,0"), (1, "4,9"), (2, "4,9")])
def test_the_yixin_board_starts_before_each_position(rule, move):
    opening = "info show_detail 1", "yxshowinfo", "START 15 15", f"INFO rule {rule}", "start 15 15"
    position = listed("0,0 1,0 2,0 3,0 5,0", "0,9 1,9 2,9 3,9 14,14")
    assert [line for line in replies(*opening, *position) if "MESSAGE" not in line] == ["OK", "OK", move]


def test_the_yixin_boards_rule_2_is_renju():
    heard = replies("yxshowinfo", "START 15", "INFO rule 2", *in_turn(1, CROSS, EDGE), "YXSHOWFORBID")
    assert heard == ["OK", "FORBID 0607."]


def test_start_takes_a_width_and_then_a_height():
    assert replies("START 20 6", *listed("16,5 17,5 18,5 19,5", "0,0 2,0 4,0 6,0")) == ["OK", "15,5"]


def test_max_memory_shrinks_the_table():
    session = Gomocup(print, EngineSettings(hash_mb=64))
    session.handle(f"INFO max_memory {80 << 20}")
    assert session.settings.hash_mb == 6
    session.handle("INFO thread_num 5")
    assert session.settings.hash_mb == 5
    session.handle("INFO max_memory 0")
    assert session.settings.hash_mb == 64


@pytest.mark.parametrize("seed", range(5))
def test_any_commands_get_short_well_formed_replies(seed):
    rng = Random(seed)
    starts = ["TURN"] * 6 + [
        "",
        "",
        "TAKEBACK",
        "START",
        "RECTSTART",
        "RESTART",
        "BEGIN",
        "BOARD",
        "DONE",
        "DONE",
    ]
    starts += ["ABOUT", "INFO", "INFO time_left", "INFO max_memory"]
    numbers = [*"0112234567" * 3, "-1", "21", "1.5", "9" * 99, "", "x", "\u0664", "\0"]
    lines = [
        f"{rng.choice(starts)} {','.join(rng.choices(numbers, k=rng.choice([1, 2, 2, 3])))}"
        for _ in range(300)
    ]
    heard = replies("START 8", *lines, "START 15", *FOUR_EACH)
    assert heard[-2:] == ["OK", "4,0"]
    assert all(re.fullmatch(r"OK|\d+,\d+|name=.*|(ERROR|UNKNOWN) .{1,150}", reply) for reply in heard)
