"""`inarow rank`, and `inarow analyse` out of time."""

import csv
import json

import pytest
from click.testing import CliRunner

from inarow.cli import main

WIDE = "--game", "connect:9x7"


def run(*arguments, **options):
    return CliRunner().invoke(main, [*arguments, "--hash", "1"], **options)


def test_each_format():
    arguments = "rank", "4455", "--top", "3", "--time", "600"
    assert "   3      100%     18  wins in 2        3 " in run(*arguments).stdout
    assert run(*arguments, "--format", "plain").stdout == "4455 3:1 6:1 4:1\n"
    best = json.loads(run(*arguments, "--format", "json").stdout)["candidates"][0]
    assert (best["move"], best["name"], best["score"], best["result"]) == (2, "3", 18, "wins in 2")
    rows = csv.DictReader(run(*arguments, "1212121", "--format", "csv").stdout.splitlines())
    assert [(row["moves"], row["rank"], row["score"]) for row in rows] == [
        *[("4455", "1", "18"), ("4455", "2", "18"), ("4455", "3", "2")],
        ("1212121", "", ""),
    ]


@pytest.mark.parametrize(("options", "count"), [([], 5), (["--all"], 224), (["--top", "2"], 2)])
def test_how_many_moves_are_listed(options, count):
    result = run("rank", "--game", "gomoku", "--nodes", "0", *options, input="h8\n")
    assert len(result.stdout.split()) == 1 + count


def test_estimates_are_marked_and_a_count_of_nodes_repeats():
    first, second = (run("rank", *WIDE, "556", "--nodes", "20000").stdout for _ in range(2))
    assert first == second
    assert (first.count(" ~"), first.count("loses in 2")) == (2, 7)


@pytest.mark.parametrize("weak", [[], ["--weak"]])
def test_out_of_time_analyse_shows_what_is_proven_and_ranks_the_rest(weak):
    result = run("analyse", *WIDE, "556", "--time", "0.05", *weak)
    rows = [line.split() for line in result.stdout.split("line\n")[1].splitlines()[:9]]
    assert {row[0] for row in rows if row[1].startswith("~")} == {"4", "7"}
    assert [row[1] for row in rows[2:]] == ["0%"] * 7
    assert result.exit_code == 1
    assert "out of time" in result.stderr


def test_out_of_time_the_formats_for_programs_hold_no_estimates():
    result = run("analyse", *WIDE, "556", "--time", "0.01", "--format", "plain")
    assert (result.exit_code, result.stdout) == (1, "")
