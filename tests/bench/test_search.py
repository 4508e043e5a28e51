"""`inarow bench search` and `inarow bench pruning`."""

import csv
import json
import math
import random
from dataclasses import replace

import pytest

from inarow import Engine, Game, OptionError, reference, textbook
from inarow.bench import compare, search
from inarow.bench.search_peers import EasyAI, OpenSpiel
from inarow.bench.searchers import IDEAS, Backend, Ideas
from tests.pipes import run
from tests.strategies import random_board

SMALL = ["--game", "tictactoe", "--depth", 2]


@pytest.fixture(autouse=True)
def one_round(monkeypatch):
    monkeypatch.setattr(search, "_MOST_ROUNDS", 1)


def records(*arguments):
    result = run("bench", *arguments, "--time", 600, "--format", "json")
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


def positions():
    for game, stones, depth in (
        ("tictactoe", 6, 5),
        ("connect4", 30, 4),
        ("connect:4x4:3", 8, 5),
        ("mnk:4x4:3", 9, 3),
    ):
        rng = random.Random(game)
        for _ in range(5):
            board = random_board(game, rng.randint(0, stones), rng)
            yield board, min(rng.randint(2, depth), board.game.cells - board.ply)


def test_the_native_counts_for_tictactoe_are_the_published_ones():
    rows = {row["search"]: row for row in records("pruning", "--game", "tictactoe") if row["depth"] == 9}
    assert tuple(rows) == IDEAS
    assert (rows["minimax"]["nodes"], rows["minimax"]["leaves"]) == (549_946, 255_168)
    assert rows["alpha-beta"]["nodes"] == 20_866
    assert rows["alpha-beta"]["pruned"] == 1 - 20_866 / 549_946
    nodes = [rows[idea]["nodes"] for idea in IDEAS[:-1]]
    assert nodes == sorted(set(nodes), reverse=True)


def test_no_idea_changes_a_value_and_the_first_two_count_as_the_textbook_does():
    for board, depth in positions():
        found = {idea: Ideas(idea, board.game).prepare(board, depth, math.inf)() for idea in IDEAS}
        assert {each.value for each in found.values()} == {
            reference.Engine().search(board, depth=depth).value
        }
        for idea, algorithm in ("minimax", textbook.minimax), ("alpha-beta", textbook.alphabeta):
            expected, stats = algorithm(board, depth), found[idea].stats
            assert (stats.nodes, stats.leaves) == (expected.nodes, expected.leaves)


@pytest.mark.parametrize(("module", "peer"), [("easyAI", EasyAI), ("pyspiel", OpenSpiel)])
def test_peers_find_our_values_and_stop_in_time(module, peer):
    pytest.importorskip(module)
    for board, depth in positions():
        found = peer().prepare(board, depth, math.inf)()
        assert found.value == Engine().search(board, depth=depth).value
        if peer is OpenSpiel:
            plain = Ideas("alpha-beta", board.game).prepare(board, depth, math.inf)().stats
            assert (found.stats.nodes, found.stats.leaves) == (plain.nodes, plain.leaves)
    assert peer().prepare(random_board("connect4", 0, None), 20, 0)() is None


def test_the_figures_of_a_uniform_tree():
    [row] = [row for row in records("pruning", "--moves", "4", "--depth", 3) if row["search"] == "minimax"][
        -1:
    ]
    assert (row["nodes"], row["leaves"], row["full_leaves"], row["best_case_leaves"]) == (400, 343, 343, 55)
    assert (row["moves"], row["branching_factor"], row["pruned"], row["table_hit_rate"]) == ("4", 7, 0, None)


def test_text_csv_and_a_plot(tmp_path):
    pytest.importorskip("matplotlib")
    text = run("bench", "search", *SMALL, "--no-peers", "--plot", tmp_path / "plot.svg").stdout
    assert "native against reference at depth 2" in text
    assert "Knuth-Moore" in (tmp_path / "plot.svg").read_text()
    rows = csv.DictReader(run("bench", "search", *SMALL, "--no-peers", "--format", "csv").stdout.splitlines())
    assert [(row["search"], row["value"]) for row in rows][3:] == [
        ("minimax", "1"),
        ("native", "1"),
        ("reference", "1"),
    ]


def test_a_search_that_runs_out_of_time_has_no_figures():
    result = run("bench", "pruning", "--game", "gomoku", "--depth", 100, "--time", 0)
    assert result.exit_code == 0
    assert result.stdout.count("out of time") == 50 * len(IDEAS)


def test_a_wrong_value_is_reported():
    task = search.Workload.up_to(random_board(Game(), 0, None), 1)
    rows = list(search.measure(task, [Backend("native")], math.inf))
    assert search.disagreements(rows) == []
    assert "minimax 7, native 8" in search.disagreements([rows[0], replace(rows[1], value=8)])[0]


@pytest.fixture
def saved():
    """An earlier run, on a very slow machine."""
    return [row | {"seconds": 600} for row in records("pruning", *SMALL)]


@pytest.mark.parametrize(
    ("change", "fault"), [({}, "0 of 12"), ({"nodes": 3}, "more nodes"), ({"value": 5}, "value 1, was 5")]
)
def test_compare(tmp_path, saved, change, fault):
    saved[-1] |= change
    (tmp_path / "old.json").write_text("\n".join(map(json.dumps, saved)))
    result = run("bench", "pruning", *SMALL, "--compare", tmp_path / "old.json")
    assert fault in result.stdout
    assert result.exit_code == bool(change)


@pytest.mark.parametrize(("seconds", "regressions"), [(0.5, 0), (1.2, 0), (1.3, 1), (None, 1)])
def test_a_time_regresses_past_the_tolerance(seconds, regressions):
    row = search.SearchRow("connect4", "start", 1, "native", 7, 7, value=7, nodes=8, seconds=seconds)
    old = {("connect4", "start", 1, "native"): compare.Baseline(7, 8, 1.0)}
    assert compare.compare([row], old, 0.25)[1] == regressions
    with pytest.raises(OptionError, match="nothing to compare"):
        compare.compare([replace(row, depth=2)], old, 0.25)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_earlier_run_is_read_however_it_was_saved(tmp_path, saved, encoding):
    for text in json.dumps(saved), "\r\n".join(json.dumps(row, indent=2) for row in saved):
        (tmp_path / "old.json").write_text(text, encoding)
        assert compare.load(tmp_path / "old.json")["tictactoe", "start", 2, "minimax"] == (1, 82, 600)


def test_a_damaged_file_is_read_or_refused(tmp_path, saved):
    rng, path, text = random.Random(0), tmp_path / "old.json", json.dumps(saved[0]).encode()
    pieces = [
        b"",
        b"null",
        b"[",
        b"{}",
        b"true",
        b"-",
        b"0",
        b"1e999",
        b'"',
        b"\xff",
        b"9" * 5000,
        b"[" * 9999,
    ]
    outcomes = set()
    for _ in range(200):
        start = rng.randrange(len(text))
        path.write_bytes(text[:start] + rng.choice(pieces) + text[start + rng.randint(0, 4) :])
        try:
            outcomes.add(len(compare.load(path)))
        except OptionError:
            outcomes.add(0)
    assert outcomes == {0, 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--depth", -1], "1<=x<=100"),
        (["--game", "chess"], "chess"),
        (["--moves", "1212121"], "the game is over"),
        (["--plot", "plot.txt"], ".png, .svg or .pdf"),
        (["--plot", "no/such/plot.png"], "no folder"),
        (["--compare", __file__], "is not this benchmark's --format json output"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, message):
    result = run("bench", "search", *options)
    assert result.exit_code
    assert message in result.stderr
    assert not result.stdout
