"""`inarow ugi`: through real pipes where timing matters, and in this process for the rest."""

import re
from random import Random

import pytest

from inarow import WIN, Board
from inarow.notation import format_move, parse_moves
from tests.pipes import INAROW, run, talking_to

ERROR = "info string error: "
INFO = re.compile(r"info depth \d+ score cp -?\d+ nodes \d+ time \d+ nps \d+ pv( \w+)+")


def replies(*lines, options=()):
    result = run("ugi", "--hash", 1, *options, input="\n".join(lines))
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.fixture(scope="module")
def process():
    with talking_to(*INAROW, "ugi", "--hash", "4") as conversation:
        yield conversation


@pytest.fixture
def ugi(process):
    assert process.ask("setoption name game value connect4", "uginewgame", "isready") == "readyok"
    return process


def test_the_handshake(ugi):
    name, author, *options, _ = ugi.until("ugiok", "ugi")
    assert name.startswith("id name inarow ")
    assert author.startswith("id author ")
    assert [option.split()[2] for option in options] == [
        "hash",
        "threads",
        "game",
        "level",
        "ponder",
        "multipv",
    ]
    assert re.fullmatch(r"option name hash type spin default 4 min 1 max \d+", options[0])


@pytest.mark.parametrize("game", ["connect4", "tictactoe", "connect:12x4", "mnk:7x6:4"])
def test_a_whole_game_against_a_random_player(ugi, game):
    ugi.tell(f"setoption name game value {game}", "uginewgame")
    board, rng = Board(game), Random(1)
    while True:
        ugi.tell("position startpos moves " + " ".join(format_move(game, move) for move in board.moves))
        assert ugi.ask("query gameover") == f"response {str(board.is_over).lower()}"
        if board.is_over:
            break
        if ugi.ask("query p1turn") == "response true":
            *infos, best = ugi.until("bestmove", "go movetime 10")
            assert infos
            assert all(INFO.fullmatch(info) for info in infos)
            board.push(*parse_moves(game, best.removeprefix("bestmove ")))
        else:
            board.push(rng.choice(board.legal_moves()))
    assert board.winner != 2
    assert ugi.ask("query result") == ("response p1win" if board.winner else "response draw")


@pytest.mark.parametrize("go", ["infinite", "movetime 600000", "depth 80", "p1time 9999999 p2time 9999999"])
def test_it_listens_during_a_search(ugi, go):
    ugi.tell("setoption name game value connect:9x9", f"go {go}")
    heard = (
        ugi.until("readyok", "isready") + ugi.until(ERROR, "nonsense") + ugi.until("response", "query p1turn")
    )
    assert not any(line.startswith("bestmove") for line in heard)
    assert re.fullmatch("bestmove [1-9]", ugi.until("bestmove", "stop")[-1])
    assert ugi.ask("stop", "isready") == "readyok"


@pytest.mark.parametrize("go", ["infinite", "depth 80"])
def test_a_second_go_is_refused_while_the_first_runs(ugi, go):
    ugi.tell("setoption name game value connect:9x9", f"go {go}")
    assert "a search is running" in ugi.until(ERROR, "go movetime 1")[-1]
    ugi.until("bestmove", "stop")
    assert ugi.ask("isready") == "readyok"


def test_an_infinite_search_keeps_even_a_proven_move_until_stop(ugi):
    ugi.until("info depth", "position startpos moves 1 2 1 2 1 2", "go infinite")
    assert not any(line.startswith("bestmove") for line in ugi.until("readyok", "isready"))
    assert ugi.until("bestmove", "stop")[-1] == "bestmove 1"


@pytest.mark.parametrize("ending", ["quit", None])
def test_it_exits_during_a_search(ending):
    with talking_to(*INAROW, "ugi", "--game", "connect:9x9", "--hash", "1") as ugi:
        ugi.until("readyok", "go infinite", "isready")
        assert ugi.exit_status(ending) == 0


@pytest.mark.parametrize("backend", ["native", "reference"])
@pytest.mark.parametrize(
    "go",
    [
        "",
        "movetime 0",
        "depth 3",
        "nodes 500",
        "p1time 900 p2time 0 p1inc 5 p2inc 5",
        "p1time -5 movestogo 3",
    ],
)
def test_every_limit_takes_a_win_in_one(backend, go):
    *_, info, best = replies(
        "position startpos moves 1 2 1 2 1 2", f"go {go}", options=["--backend", backend]
    )
    assert f"score cp {WIN - 1} " in info
    assert best == "bestmove 1"


def test_go_depth_reports_each_depth_through_the_last():
    *infos, best = replies("go depth 4", options=["--game", "tictactoe"])
    assert [info.split()[2] for info in infos] == ["2", "4"]
    assert best.split()[1] == infos[-1].partition(" pv ")[2].split()[0]


def test_fen_base_case_and_line_ends():
    assert replies("position fen 7/7/7/7/1oo4/1xxx3 o moves 1", "go")[-1] == "bestmove 5"
    assert replies("POSITION FEN X1O/X1O/3\r", "GO\r", options=["--game", "tictactoe"])[-1] == "bestmove a1"
    assert replies("position startpos moves 0 1 0 1 0 1", "go", options=["--base", 0])[-1] == "bestmove 0"


@pytest.mark.parametrize(
    ("game", "position", "p1turn", "best"),
    [
        ("connect4", "7/7/7/7/7/7 r 1 moves a b a b a b", "true", "a"),
        ("connect4", "7/7/7/7/7/3r3 y 1 moves g d g d g a", "false", "g"),
        ("connect4", "7/7/7/7/yy5/rrr1y2 r 14", "true", "d"),
        ("gomoku", "15/" * 14 + "15 x 1 moves a1 a9 b1 c9 c1 e9 d1 g9", "true", "e1"),
        ("gomoku", "oooo11/" + "15/" * 13 + "x1x1x1x1x6 o 5", "false", "e15"),
    ],
)
def test_the_fens_and_letters_of_the_protocols_author(game, position, p1turn, best):
    lines = f"position fen {position}", "query p1turn", "go"
    turn, info, move = replies(*lines, options=["--game", game, "--letters"])
    assert (turn, info.partition(" pv ")[2], move) == (f"response {p1turn}", best, f"bestmove {best}")


def test_a_finished_game_has_a_result_and_no_move():
    assert replies("position startpos moves 1 2 1 2 1 2 3 2", "query result", "go") == [
        "response p2win",
        ERROR + "the game is over, so there is no move",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dance", "unknown command 'dance'"),
        ("position", "expected `position startpos"),
        ("position startpos moves 4 4 4 4 4 4 4", "move 7: column 4 is full"),
        ("position startpos moves 8", "off the board"),
        ("position startpos moves 0", "--base 0"),
        ("position startpos moves 12", "one move"),
        ("position startpos moves 1 2 1 2 1 2 1 2", "the game is over"),
        ("position fen 7/7", "has 6 rows"),
        ("position fen 7/7/7/7/7/8", "not a FEN row"),
        ("position fen x6/7/7/7/7/7", "floating"),
        ("position fen 7/7/7/7/7/x6 x", "stones show o"),
        ("go depth", "whole number"),
        ("go depth 0", "1 or more"),
        ("go movetime -1", "0 or more"),
        ("go fast", "unknown limit"),
        ("setoption name hash value 0", "above 0"),
        ("setoption name threads value 9999", "from 1 to"),
        ("setoption name game value chess", "unknown game"),
        ("setoption name level value 99", "level"),
        ("setoption name colour value red", "unknown option"),
        ("query weather", "expected `query"),
        pytest.param("position startpos moves" + " 4" * 99_999, "at most 10,000 characters", id="long"),
    ],
)
def test_a_bad_command_gets_one_error_and_leaves_the_position(line, cause):
    error, *_, best = heard = replies("position startpos moves 6 2 6 2 6 2", line, "go depth 1")
    assert error.startswith(ERROR)
    assert cause in error
    assert sum(reply.startswith(ERROR) for reply in heard) == 1
    assert best == "bestmove 6"


@pytest.mark.parametrize("seed", range(5))
def test_any_commands_get_short_well_formed_replies(seed):
    rng = Random(seed)
    starts = ["position startpos moves"] * 4 + ["go movetime 0", "go depth 2", "go nodes 99", "go infinite"]
    starts += [
        "stop",
        "stop",
        "ugi",
        "uginewgame",
        "query result",
        "position fen",
        "setoption name game value",
        "",
    ]
    words = [
        "1",
        "2",
        "3",
        "4",
        "a1",
        "b2",
        "c",
        "0",
        "-1",
        "1.5",
        "9" * 99,
        "3/3/3",
        "moves",
        "\u0664",
        "\0",
    ]
    words += ["tictactoe", "connect:4x4", "connect:99x1"]
    lines = [
        " ".join([rng.choice(starts), *rng.choices(words, k=rng.choice([0, 0, 1, 3]))]) for _ in range(200)
    ]
    heard = replies(
        "isready", *lines, "stop", "setoption name game value tictactoe", "uginewgame", "go depth 2"
    )
    assert heard[-1] == "bestmove b2"
    assert {reply.split()[0] for reply in heard} <= {
        *("id", "option", "ugiok", "readyok", "info", "bestmove", "response")
    }
    assert max(map(len, heard)) < 250


def test_multipv_and_searchmoves():
    script = "setoption name MultiPV value 2", "position startpos moves b2", "go searchmoves b1 a1 c1 depth 9"
    *infos, best = run("ugi", "--game", "tictactoe", input="\n".join(script)).stdout.splitlines()
    last = [(words[3:5], words[7], words[words.index("pv") + 1]) for words in map(str.split, infos[-2:])]
    assert (last, best) == ([(["multipv", "1"], "0", "a1"), (["multipv", "2"], "0", "c1")], "bestmove a1")
    script = "position startpos moves b2", "go searchmoves b2", "go movetime 10 searchmoves b1"
    said = run("ugi", "--game", "tictactoe", input="\n".join(script)).stdout.splitlines()
    assert (said[0], said[-1]) == ("info string error: move 2: b2 is taken", "bestmove b1")
