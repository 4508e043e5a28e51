"""The JSON API, through a real server."""

import re
from base64 import b64encode
from pathlib import Path

import pytest
from click.testing import CliRunner

from inarow import Board, Engine, reference, web
from inarow.cli import main

OPEN_GAME = {"game": "gomoku", "moves": "h8 a1"}


def ask(server, call, **body):
    response = server.post(f"/api/{call}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def test_position_describes_the_board(server):
    answer = ask(server, "position", game="tictactoe", moves="A1, b1 b2 c1\nc3")
    assert answer["text"] == "a1b1b2c1c3"
    assert answer["cells"] == [0, 0, 1, 0, 1, 0, 1, 2, 2]
    assert (answer["winner"], answer["winning_cells"], answer["legal"]) == (1, [2, 4, 6], [])


def test_moves_come_as_text_or_as_ints(server):
    forms = {"moves": "4453"}, {"moves": "3342", "base": 0}, {"moves": [3, 3, 4, 2]}
    assert {ask(server, "position", **form)["text"] for form in forms} == {"4453"}


def test_solve_gives_the_score_and_the_line(server):
    answer = ask(server, "solve", moves="4455", line=True)
    assert (answer["exact"], answer["score"], answer["plies"]) == (True, 18, 3)
    assert Board("connect4", [3, 3, 4, 4, *answer["line"]]).winner == 1
    assert ask(server, "solve", moves="4455", weak=True)["score"] == 1


def test_solve_out_of_time_gives_bounds_and_no_score(server):
    answer = ask(server, "solve", **OPEN_GAME, time=0.01)
    assert (answer["exact"], answer["score"]) == (False, None)
    assert answer["lower"] < answer["upper"]


def test_analyse_gives_each_result_in_words(server):
    answer = ask(server, "analyse", game="tictactoe", moves="b2 b3")
    scores = reference.Engine().analyse(Board("tictactoe", "b2 b3"))
    assert {move["move"]: move["score"] for move in answer["moves"]} == scores
    assert (answer["exact"], answer["result"]) == (True, "wins in 3")
    assert [move["name"] for move in answer["moves"] if move["result"] == "draws"] == ["b1"]
    some = ask(server, "analyse", game="tictactoe", moves="b2 b3", only=[7])
    assert ([move["name"] for move in some["moves"]], some["score"]) == (["b1"], None)


@pytest.mark.parametrize("time", [0, 0.1])
def test_a_move_has_a_score_or_an_estimate_and_never_both(server, time):
    answer = ask(server, "analyse", **OPEN_GAME, time=time)
    assert (answer["exact"], len(answer["moves"])) == (False, 223)
    for move in answer["moves"]:
        assert (move["score"] is None) == (move["result"] is None) == (move["estimate"] is not None)


@pytest.mark.parametrize("moves", ["3", "3324", "33241155"])
def test_short_of_time_every_score_of_an_analysis_is_still_exact(server, moves):
    scores = Engine(1).analyse(Board("connect:5x4", moves))
    for time in 0, 0.002:
        answer = ask(server, "analyse", game="connect:5x4", moves=moves, time=time)
        assert [move["move"] for move in answer["moves"]] == list(scores)
        assert all(move["score"] in (None, scores[move["move"]]) for move in answer["moves"])
        assert answer["score"] in (None, max(scores.values()))


def test_a_finished_game_is_lost_for_the_side_to_move(server):
    assert ask(server, "solve", moves="1212121")["score"] == -18
    answer = ask(server, "analyse", moves="1212121")
    assert (answer["score"], answer["moves"]) == (-18, [])


def test_rank_gives_every_move_best_first_with_its_proof(server):
    answer = ask(server, "rank", game="tictactoe", moves="b2 b3", time=10)
    scores = reference.Engine().analyse(Board("tictactoe", "b2 b3"))
    assert {move["move"]: move["score"] for move in answer["moves"]} == scores
    assert [move["expected"] for move in answer["moves"]] == [1] * 6 + [0.5]
    assert all(move["line"][0] == move["move"] for move in answer["moves"])
    assert (answer["exact"], answer["score"], answer["result"]) == (True, 2, "wins in 3")


@pytest.mark.parametrize("moves", ["", "b2 b3", "b2 b3 a1", "a1 b1 b2 c1 c3"])
def test_the_best_few_moves_give_the_positions_score(server, moves):
    answer = ask(server, "rank", game="tictactoe", moves=moves, top=1, time=10)
    board = Board("tictactoe", moves)
    assert (answer["score"], len(answer["moves"])) == (
        reference.Engine().solve(board).score,
        not board.is_over,
    )


def test_rank_claims_no_result_for_estimates(server):
    answer = ask(server, "rank", **OPEN_GAME, top=3, time=0)
    assert (answer["exact"], answer["score"], answer["result"]) == (False, None, None)
    assert [(move["result"], 0 < move["expected"] < 1) for move in answer["moves"]] == [(None, True)] * 3


def test_records_gives_the_games_and_names_the_faulty_ones(server):
    good, bad = "(;GM[4]SZ[15]RU[4]PB[Zoë]PW[Bo];B[hh];W[aa])\n", "(;GM[4]SZ[15];B[hh];W[hh])"
    answer = ask(server, "records", data=b64encode((good * 1000 + bad).encode("utf-16")).decode())
    nothing_more = {"result": None, "start": None, "side_lines": [], "comments": []}
    assert (
        answer["records"]
        == [{"game": "renju", "moves": [112, 0], "players": ["Zoë", "Bo"], **nothing_more}] * 1000
    )
    assert answer["errors"] == ["game 1001: move 2: h8 is taken"]
    assert answer["notes"] == []


def test_records_reads_a_list_and_notes_the_guess(server):
    answer = ask(server, "records", data=b64encode(b"4453\n49\n12\n").decode())
    assert [each["moves"] for each in answer["records"]] == [[3, 3, 4, 2], [0, 1]]
    assert answer["notes"] == ["games 1, 3: a list does not say which game it is of, so connect4 is a guess"]


def test_search_gives_the_engines_value(server):
    answer = ask(server, "search", moves="4453", depth=4, time=10)
    assert (answer["value"], answer["depth"]) == (
        Engine().search(Board("connect4", "4453"), depth=4).value,
        4,
    )


def test_play_takes_a_win(server):
    assert ask(server, "play", moves="121212", time=0.1) == {"move": 0, "name": "1"}
    for level in 1, server.get("/api/about").json()["levels"][0]:
        assert ask(server, "play", level=level, seed=1, time=0.1)["move"] in range(7)


def test_review(server):
    answer = ask(server, "review", game="tictactoe", moves="b2 b3 b1")
    assert [(row["ply"], row["verdict"]) for row in answer["rows"]] == [
        (1, "best"),
        (2, "blunder"),
        (3, "blunder"),
    ]


def test_openapi_lists_every_call(server):
    calls = {path.removeprefix("/api/") for path in server.get("/openapi.json").json()["paths"]}
    assert calls == {
        "about",
        "position",
        "solve",
        "analyse",
        "search",
        "play",
        "review",
        "rank",
        "records",
        "sgf",
        "watch",
        "forced-win",
    }


@pytest.mark.parametrize(
    ("call", "body", "status", "cause"),
    [
        ("solve", '{"moves": "4444444"}', 422, "move 7: column 4 is full"),
        ("solve", '{"moves": [1.5]}', 422, "text or a list of integers"),
        ("solve", '{"moves": [true]}', 422, "text or a list of integers"),
        ("solve", '{"moves": [-1]}', 422, "off the board"),
        ("solve", '{"moves": "\\ud800"}', 422, "move"),
        ("solve", '{"game": "connect:99x99"}', 422, "from 1 to 20"),
        ("solve", '{"game": "%s"}' % ("x" * 9000), 422, "a game is"),
        ("solve", '{"time": 11}', 422, "at most 10 s"),
        ("solve", '{"time": -1}', 422, "'time'"),
        ("solve", '{"time": NaN}', 422, "'time'"),
        ("solve", '{"move": "44"}', 422, "'move': Extra"),
        ("solve", '{"base": %s}' % ("9" * 9000), 422, "not JSON"),
        ("solve", '{"moves": ', 422, "not JSON, at character 11"),
        ("solve", b"\xff\xfe\xfd", 422, "not JSON"),
        ("solve", "[]", 422, "a JSON object"),
        ("solve", "[" * 9000, 422, "at most 64 lists"),
        ("solve", " " * 20_000, 413, "at most 16,384 bytes"),
        ("analyse", '{"only": [7]}', 422, "off the board"),
        ("rank", '{"top": 0}', 422, "'top'"),
        ("records", '{"data": "aGVsbG8="}', 422, "not a game record"),
        ("records", '{"data": "N"}', 422, "'data'"),
        ("records", " " * 2_700_000, 413, "at most 2,683,050 bytes"),
        ("search", '{"depth": -1}', 422, "'depth'"),
        ("play", '{"level": 7}', 422, "level"),
        ("play", '{"moves": "1212121"}', 422, "over"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_named_and_not_echoed(server, call, body, status, cause):
    response = server.post(f"/api/{call}", content=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert len(response.text) < 250


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "other.test"}, 403),
        ({"host": "localhost.other.test"}, 403),
        ({"origin": "https://other.test"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "localhost:1", "origin": "http://localhost:1"}, 200),
        ({"host": "board.test"}, 200),
        ({"origin": "https://club.test"}, 200),
    ],
    ids=str,
)
def test_foreign_hosts_and_origins_are_refused(server, headers, status):
    assert server.post("/api/position", json={}, headers=headers).status_code == status
    assert server.get("/", headers=headers).status_code == status


def test_an_allowed_origin_may_read_the_answer(server):
    headers = {"origin": "https://club.test", "access-control-request-method": "POST"}
    assert (
        server.options("/api/solve", headers=headers).headers["access-control-allow-origin"]
        == headers["origin"]
    )


def test_the_page_loads_nothing_from_elsewhere(server):
    assert "default-src 'self'" in server.get("/").headers["content-security-policy"]
    for path in Path(web.__file__).with_name("static").iterdir():
        text = server.get(f"/static/{path.name}").text
        assert text == path.read_text(encoding="utf-8")
        assert set(re.findall(r"https?://[^\"]*", text)) <= {"http://www.w3.org/2000/svg"}


def test_a_port_in_use_is_a_clear_error(server):
    result = CliRunner().invoke(main, ["serve", "--port", str(server.base_url.port), "--hash", "1"])
    assert result.exit_code == 1
    assert "already in use" in result.stderr


FEN = "7/7/7/7/7/3x3 o"


@pytest.mark.parametrize(
    "call", ["position", "solve", "analyse", "rank", "search", "play", "review", "forced-win"]
)
def test_every_call_takes_a_set_up_position_in_each_form(server, call):
    limit = {"time": 0.01} if call != "position" else {}
    forms = {"moves": f"{FEN} moves 45"}, {"start": FEN, "moves": "45"}, {"start": FEN, "moves": [3, 4]}
    answers = [ask(server, call, **form, **limit) for form in forms]
    if call == "position":
        assert [(each["start"], each["cells"]) for each in answers] == [
            (FEN, [*Board("connect4", "445").cells])
        ] * 3


def test_position_names_each_foul(server):
    stones = {
        "two threes": "f8 g8 h9 h10",
        "two fours": "e8 f8 g8 h9 h10 h11",
        "an overline": "e8 f8 g8 i8 j8",
    }
    for foul, own in stones.items():
        moves = " ".join(f"{move} {chr(97 + 2 * index)}1" for index, move in enumerate(own.split()))
        answer = ask(server, "position", game="renju", moves=moves)
        assert answer["fouls"][answer["forbidden"].index(112)] == foul


def test_a_ranking_of_chosen_moves_says_nothing_of_the_others(server):
    answer = ask(server, "rank", game="connect:9x7", moves="556", only=[0, 1], time=0.05)
    assert [(each["move"], each["upper"] < 0) for each in answer["moves"]] == [(1, True), (0, True)]
    assert answer["result"] is None


def test_sgf_goes_out_as_it_came_in(server):
    text = "(;GM[4]SZ[9]PB[Zoë]RE[W+]AB[aa]PL[W]C[root];W[ee](;B[ff]C[a \\] b])(;B[gg];W[ff]))"
    data = b64encode(text.encode()).decode()
    assert "set_ups" in server.post("/api/records", json={"data": data}).json()["detail"]
    [record] = ask(server, "records", data=data, set_ups=True)["records"]
    again = b64encode(ask(server, "sgf", **record)["text"].encode()).decode()
    assert ask(server, "records", data=again, set_ups=True)["records"] == [record]
    assert (record["side_lines"], record["comments"][1]["text"]) == ([[40, 60, 50]], "a ] b")
    assert server.post("/api/sgf", json=record | {"side_lines": [[0]]}).status_code == 422
    astray = server.post("/api/sgf", json=record | {"comments": [{"moves": [5, 6], "text": "lost"}]})
    assert (astray.status_code, "on no line" in astray.text) == (422, True)
