"""`inarow.arena`, functions as players, and `inarow gauntlet`."""

import json
import math
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

from inarow import Board, InputError, arena, records
from inarow.arena._ratings import performance
from inarow.arena.players import ugi as ugi_player
from inarow.arena.referee import MatchScore
from inarow.levels import LEVELS
from tests.arena.test_match import leftmost
from tests.pipes import run

MYBOT = """
def agent(board):
    return board.legal_moves()[0]

def faulty(board):
    board.push(99)

weights = [1, 2]
"""


@pytest.fixture
def bot_folder(tmp_path, monkeypatch):
    """The current folder, with a module `mybot` that is forgotten afterwards."""
    (tmp_path / "mybot.py").write_text(MYBOT)
    (tmp_path / "my.bot.py").write_text(MYBOT)
    (tmp_path / "broken.py").write_text("import no_such_library\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield tmp_path
    sys.modules.pop("mybot", None)


def test_a_result_agrees_with_its_records():
    result = arena.match(leftmost, "random", "tictactoe", games=20)
    winners = [{"p1win": r.players[0], "p2win": r.players[1], "draw": None}[r.result] for r in result.records]
    assert (result.won, result.drawn, result.lost) == tuple(map(winners.count, ("leftmost", None, "random")))
    assert all(isinstance(record, records.Record) and record.board().is_over for record in result.records)
    assert result.elo == pytest.approx(400 * math.log10(result.share / (1 - result.share)))
    assert result.interval[0] < result.elo < result.interval[1]
    assert result == arena.match(leftmost, "random", "tictactoe", games=20)
    assert result != arena.match(leftmost, "random", "tictactoe", games=20, seed=1)


@pytest.mark.usefixtures("bot_folder")
@pytest.mark.parametrize("name", ["mybot:agent", "mybot.py:agent"])
def test_the_command_plays_the_same_match(name):
    result = arena.match(name, 1, games=6, time=60)
    assert run("match", name, "beginner", "--games", 6, "--time", 60).stdout.endswith(f"{result}\n")
    same = arena.match(lambda board: np.int64(leftmost(board)), "beginner", games=6, time=60)
    assert [record.moves for record in result.records] == [record.moves for record in same.records]


def test_a_file_in_another_folder(bot_folder, monkeypatch):
    monkeypatch.chdir(bot_folder.parent)
    assert not arena.match(f"{bot_folder / 'mybot.py'}:agent", "random", games=2).forfeits


def test_a_player_that_raises_forfeits_that_game_and_its_traceback_is_shown_once(capsys):
    def second_only(board):
        return leftmost(board) // (board.turn - 1)

    result = arena.match(second_only, "random", games=6)
    assert [(forfeit.index, forfeit.player) for forfeit in result.forfeits] == [
        (n, "second_only") for n in (0, 2, 4)
    ]
    shown = capsys.readouterr().err
    assert shown.count("Traceback") == shown.count("in second_only") == shown.count("File") == 1
    assert result.forfeits[0].traceback in shown
    assert "second_only forfeited 3" in str(result)


@pytest.mark.parametrize(
    ("player", "reason"),
    [(lambda _: 7, "moved illegally"), (lambda _: None, "not None"), (lambda _: sys.exit(), "SystemExit")],
)
def test_other_faults_forfeit_too(capsys, player, reason):
    assert arena.match(player, "random", games=2).lost == 2
    assert reason in capsys.readouterr().err


@pytest.mark.usefixtures("bot_folder")
def test_the_command_shows_a_traceback_and_keeps_its_output_clean():
    result = run("match", "mybot:faulty", "random", "--games", 4, "--format", "json")
    assert json.loads(result.stdout)["forfeits"] == 4
    assert result.stderr.count("in faulty\n    board.push(99)") == 1


def test_ctrl_c_is_no_forfeit():
    def pressed(board):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        arena.match(pressed, "random")


@pytest.mark.parametrize(
    ("prefix", "game", "said"),
    [("", "connect4", "does not speak UGI"), ("gomocup:", "gomoku", "does not speak the Gomocup protocol")],
)
def test_a_program_that_does_not_speak_the_protocol_is_told_so(capsys, prefix, game, said):
    command = prefix + shlex.join([sys.executable, "-Sc", "print('Your move?')"])
    assert arena.match(command, "random", game, games=3).lost == 3
    assert capsys.readouterr().err.count(said) == 1


def test_a_silent_program_is_waited_for_only_twice(monkeypatch):
    waits = []
    monkeypatch.setattr(ugi_player, "START_SECONDS", 1)
    receive = ugi_player.UgiPlayer._receive
    monkeypatch.setattr(ugi_player.UgiPlayer, "_receive", lambda self: waits.append(1) or receive(self))
    result = arena.match(
        shlex.join([sys.executable, "-Sc", "import sys; sys.stdin.read()"]), "random", games=6, grace=0
    )
    assert (result.lost, len(waits)) == (6, 2)
    assert "never answered `ugiok`, and did not answer in time" in result.forfeits[-1].reason


def test_the_manuals_ugi_bot(tmp_path):
    page = (Path(__file__).parents[2] / "docs/learn.md").read_text(encoding="utf-8")
    [code] = [block for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "ugiok" in block]
    (tmp_path / "bot.py").write_text(code)
    result = arena.match(shlex.join([sys.executable, str(tmp_path / "bot.py")]), "random", games=4, grace=60)
    assert (result.forfeits, len(result.records)) == ([], 4)
    assert len([line for line in code.splitlines() if line]) == 10


def test_openings_the_sprt_and_progress():
    calls = []
    result = arena.match(
        "club",
        "random",
        games=400,
        openings=["44", Board("connect4", "123")],
        sprt=(0, 100),
        concurrency=2,
        progress=lambda *call: calls.append(call),
    )
    assert (result.accepted, len(result.records) % 2, len(result.records) < 100) == (100, 0, True)
    assert [record.moves[: record.opening_plies] for record in result.records[1:3]] == [(3, 3), (0, 1, 2)]
    assert calls == [(done + 1, 400) for done in range(len(result.records))]


@pytest.mark.usefixtures("bot_folder")
@pytest.mark.parametrize(
    ("player", "options", "message"),
    [
        (None, {}, "a player is a function"),
        (9, {}, "level must be"),
        ("nobot:agent", {}, "there is no module nobot"),
        ("nobot.py:agent", {}, "there is no file nobot.py"),
        ("my.bot.py:agent", {}, "has a second dot"),
        ("mybot:agnet", {}, "has no agnet"),
        ("mybot:weights", {}, "must be a function"),
        ("broken:agent", {}, "(?s)importing broken failed.*line 1.*no_such_library"),
        ("club", {"games": 0}, "games must be"),
        ("club", {"time": None}, "needs a time limit"),
        ("club", {"sprt": (5, 0)}, "the lower first"),
        ("club", {"openings": "44"}, "a list"),
        ("club", {"openings": ["44", "1212121"]}, r"openings\[1\]"),
    ],
)
def test_bad_requests_are_refused(player, options, message):
    with pytest.raises(InputError, match=message):
        arena.match(player, "random", **options)


def test_against_one_opponent_a_rating_is_the_matchs_difference():
    score = MatchScore(75, 0, 25)
    assert performance({1200: score}) == pytest.approx([1200 + elo for elo in score.elo()], abs=0.01)
    assert performance({1000: score, 1400: MatchScore(25, 0, 75)})[0] == pytest.approx(1200)
    assert performance({0: MatchScore(20, 0, 0)}) == pytest.approx(MatchScore(20, 0, 0).elo())
    assert performance({0: MatchScore(0, 0, 20)}) == pytest.approx(MatchScore(0, 0, 20).elo())


def test_a_gauntlet_rates_a_level_near_its_own_rating():
    rating, scale = arena.gauntlet("casual", games=12, time=60), arena.level_ratings()
    assert list(rating.matches) == list(scale) == list(LEVELS[:-1])
    assert scale["beginner"] < rating.elo < scale["club"]
    assert f"casual is rated {rating.elo:.0f}" in str(rating)


@pytest.mark.usefixtures("bot_folder")
def test_the_gauntlet_command():
    record = json.loads(run("gauntlet", "mybot:faulty", "--games", 2, "--format", "json").stdout)
    assert (record["elo"], record["elo_low"], record["levels"]["expert"]["forfeits"]) == (None, None, 2)
    text = run("gauntlet", "mybot:faulty", "--games", 2, "--game", "gomoku").stdout
    assert re.search(r"lost every game, so it is rated under \d+\nmybot:faulty forfeited 10", text)
    assert "only at connect4 and gomoku" in run("gauntlet", "club", "--game", "tictactoe").stderr


@pytest.mark.parametrize("game", ["connect4", "gomoku"])
def test_the_manual_has_the_scale(game):
    page = (Path(__file__).parents[2] / "docs/performance.md").read_text(encoding="utf-8")
    for level, rating in arena.level_ratings(game).items():
        assert re.search(rf"\| `{level}` \|.* {rating}\b", page), level


def test_two_players_never_share_a_module(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for version in "12":
        (tmp_path / version).mkdir()
        (tmp_path / version / "own_model.py").write_text(f"MOVE = {version}")
        (tmp_path / version / f"bot{version}.py").write_text(
            "import own_model\nagent = lambda _: own_model.MOVE"
        )
    with pytest.raises(InputError, match="which another player imports"):
        arena.match(*(f"{tmp_path / version / f'bot{version}.py'}:agent" for version in "12"))
