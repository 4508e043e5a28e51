import json
import shlex
import sys

import pytest

from inarow import Engine, Game
from inarow.bench import solve, solve_sets
from inarow.bench.contenders import BitBully, Inarow
from tests.pipes import INAROW, run


def bench(*arguments):
    result = run("bench", "solve", "--rounds", 1, "--hash", 4, "--format", "json", *arguments)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def python(code):
    return shlex.join([sys.executable, "-uc", code])


def test_built_in_sets_are_seeded_distinct_and_undecided():
    first, again, other = (solve_sets.load("middle:30", Game(), seed=seed).positions for seed in (0, 0, 1))
    assert first == again != other
    assert len({position.board.canonical_key for position in first}) == 30
    assert all(15 <= position.board.ply <= 23 and not position.board.winning_moves() for position in first)


def test_text_names_the_machine_and_every_set():
    result = run("bench", "solve", "--game", "mnk:4x4:4", "--first", 3, "--rounds", 2, "--weak")
    assert result.exit_code == 0
    assert "kernel free" in result.stdout
    for name in ("end", "middle", "begin"):
        assert f"{name}: 3 positions, every score checked, median of 2 rounds" in result.stdout


def test_a_file_is_checked_against_its_scores(tmp_path):
    file = tmp_path / "mine.txt"
    file.write_text("4455 18\n121212 17\n99\n44553\n4455 0\n")
    result, [report] = bench(f"{file}:3", "--no-bitbully")
    assert result.exit_code == 1
    assert (report["name"], report["positions"], report["checked"]) == ("mine", 3, 2)
    assert report["contenders"][0]["wrong"] == ["121212 scored 18, not 17"]
    assert "mine, line 3: move 1" in result.stderr


def test_the_empty_board_is_checked_against_the_published_score():
    result, [report] = bench("empty", "--game", "connect:6x4")
    assert (result.exit_code, report["checked"]) == (0, 1)


def test_a_peer_is_timed_beside_us():
    result, [report] = bench("end:20", "--no-bitbully", "--peer", shlex.join([*INAROW, "solve"]))
    ours, peer = report["contenders"]
    assert (result.exit_code, report["checked"], peer["wrong"], peer["nodes"]) == (0, 20, [], None)
    assert peer["ratio"] == peer["seconds"] / ours["seconds"]


@pytest.mark.parametrize(
    ("answer", "options"),
    [
        ("{score}", []),
        ("{moves},{score},1234", []),
        ("  {score:+d} 1234 0.5", []),
        ("Solving {moves}\\n\\nIts score is {score}.\\n7 nodes", ["--peer-score", r"score is (-?\d+)"]),
    ],
)
def test_a_peer_may_word_its_answer_in_its_own_way(answer, options):
    solved = "moves = input(); score = inarow.Engine(1).solve(inarow.Board('connect4', moves)).score"
    code = f"import inarow\nwhile True: {solved}; print(f'{answer}')"
    result, [report] = bench("end:8", "--no-bitbully", "--rounds", 1, "--peer", python(code), *options)
    assert (result.exit_code, report["checked"], report["contenders"][1]["wrong"]) == (0, 8, [])


@pytest.mark.parametrize(
    ("pattern", "message"), [("(", "not a regular expression"), (r"\d+", "needs brackets")]
)
def test_a_bad_pattern_for_the_score_is_refused(pattern, message):
    result, reports = bench("end:1", "--peer", python("pass"), "--peer-score", pattern)
    assert reports == []
    assert message in result.stderr


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("while True: print(input(), 21)", "scored 21, not"),
        ("raise SystemExit(3)", "exited with status 3"),
        ("while True: input(); print('hello')", "with 'hello'"),
        ("print(input(), 1); input(); input()", "did not answer in time"),
    ],
)
def test_a_faulty_peer_is_reported_and_our_figures_stand(code, fault):
    limit = 0.5 if "in time" in fault else 60
    result, [report] = bench("end:2", "--no-bitbully", "--peer", python(code), "--time", limit)
    assert result.exit_code == 1
    assert fault in result.stderr
    assert report["contenders"][0]["wrong"] == []


def test_contenders_take_turns_from_empty_tables():
    log = []

    class Logged(Inarow):
        def solve(self, positions):
            results = super().solve(positions)
            log.append((self, results[0].nodes))
            return results

    one, two = (Logged(Engine(1, book=False), Game(), weak=False, time=None) for _ in range(2))
    same = solve_sets.PositionSet("same", solve_sets.load("middle:1", Game()).positions * 2)
    solve.measure(same, one, [two], rounds=2)
    (_, cold), _, (_, warm), *_ = log
    assert warm < cold
    assert log[:4] == [(one, cold), (two, cold), (two, warm), (one, warm)]
    assert log[4:] == [(two, cold), (one, cold), (one, warm), (two, warm)]

    log.clear()
    solve.measure(same, one, rounds=1, clear_each=True)
    assert log == [(one, cold)] * 2


@pytest.mark.skipif(not BitBully.serves(Game()), reason="BitBully is not installed")
class TestBitBully:
    @pytest.mark.parametrize("strength", [[], ["--weak"]])
    def test_it_agrees_with_us(self, strength):
        result, [report] = bench("end:200", *strength)
        assert result.exit_code == 0
        assert report["contenders"][1]["name"].startswith("BitBully")

    def test_its_table_is_really_emptied(self):
        positions, peer = solve_sets.load("middle:1", Game()).positions, BitBully(weak=False, time=None)
        try:
            peer.clear()
            [cold], [warm] = peer.solve(positions), peer.solve(positions)
            peer.clear()
            assert warm.nodes < cold.nodes == peer.solve(positions)[0].nodes
        finally:
            peer.close()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["nowhere"], "neither a file nor one of the sets"), (["--peer", "no-such-solver"], "no such program")],
)
def test_a_bad_request_is_refused_before_any_timing(arguments, message):
    result, reports = bench("end:1", *arguments)
    assert (result.exit_code, reports) == (1, [])
    assert message in result.stderr
