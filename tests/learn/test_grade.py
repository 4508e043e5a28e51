"""`learn.grade` and `inarow grade`."""

import json
import shlex

import numpy as np
import pytest

from inarow import Board, InputError, learn, reference
from tests.arena.test_arena import bot_folder  # noqa: F401
from tests.batch.test_play import boards
from tests.pipes import INAROW, run

LOST = "11111133445"  # Column 1 is full, and every other loses.


def leftmost(board):
    return board.legal_moves()[0]


def counted(scores, moves):
    """The mistake rate and the perfect rate, from each position's scores by move."""
    pairs = [(max(by_move.values()), by_move[move]) for by_move, move in zip(scores, moves, strict=True)]
    return np.mean([np.sign(got) < np.sign(best) for best, got in pairs]), np.mean([a == b for a, b in pairs])


@pytest.mark.parametrize("game", ["tictactoe", "connect:4x4:3"])
def test_rates_equal_a_count_from_the_references_scores(game):
    positions = boards(game, 60)[1:]
    if game == "tictactoe":
        positions += [Board.from_array(game, b.cells, 3 - b.turn) for b in positions[:20]]
    scores, moves = list(map(reference.Engine().analyse, positions)), list(map(leftmost, positions))
    logits = -np.arange(positions[0].game.move_count) * np.ones((len(moves), 1))
    for choices in moves, np.array(moves, float), logits, np.exp(logits), leftmost:
        grade = learn.grade(game, positions, choices)
        assert (grade.mistake_rate, grade.perfect_rate) == counted(scores, moves)
    assert 0 < grade.mistake_rate < 1 - grade.perfect_rate
    assert list(grade.by_ply) == sorted({board.ply for board in positions})
    for ply, rates in grade.by_ply.items():
        rows = [(scores[row], moves[row]) for row, board in enumerate(positions) if board.ply == ply]
        assert (rates.count, rates.mistake_rate, rates.perfect_rate) == (
            len(rows),
            *counted(*zip(*rows, strict=True)),
        )


def test_rates_on_published_scores(outside_data):
    rows = [
        json.loads(line) for line in (outside_data / "boards/refmoves.jsonl").read_text().splitlines()[:60]
    ]
    scores = [{move: s for move, s in enumerate(row["move score"]) if s != -99} for row in rows]
    grade = learn.grade("connect4", [row["board"] for row in rows], leftmost)
    assert (grade.mistake_rate, grade.perfect_rate) == counted(scores, map(min, scores))


@pytest.mark.parametrize(
    "choices", [[0], [[1, 0, 0, 0, 0, 0, 0]], lambda _: 0, lambda _: -1, lambda _: 10**30]
)
def test_an_illegal_move_is_a_mistake_even_in_a_lost_position(choices):
    grade = learn.grade("connect4", [LOST], choices)
    assert (grade.mistake_rate, grade.perfect_rate, grade.illegal_rate) == (1, 0, 1)
    assert grade.worst[0].score is None
    assert "which is illegal" in str(grade.worst[0])
    assert "illegal" in str(grade)


def test_the_worst_mistakes_come_first():
    grade = learn.grade("connect4", ["", "4455", "", LOST, "4455"], [2, 2, 0, 0, 0], worst=3)
    assert [mistake.index for mistake in grade.worst] == [3, 4, 2]
    assert grade.worst[1] == learn.Mistake(4, Board("connect4", "4455"), 0, -4, [2, 5], 18)
    assert str(grade.worst[1]).endswith("X played 1, which loses in 32 plies; 3 or 6 wins in 3 plies")
    assert str(grade).splitlines()[-2].split() == ["all", "5", "80.0%", "20.0%", "20.0%"]


def test_a_player_gets_a_board_with_moves_and_a_program_is_sent_them():
    cells = learn.sample("connect4", 30, plies=range(20, 35))

    def replaying(board):
        assert Board("connect4", board.moves) == board
        return leftmost(board)

    assert learn.grade("connect4", cells, replaying) == learn.grade("connect4", cells, leftmost)
    command = shlex.join([*INAROW, "ugi", "--hash", "1"])
    assert learn.grade("connect4", cells, command, move_time=60).perfect_rate == 1


def test_levels_are_graded_in_order():
    cells = learn.sample("connect4", 300, plies=range(18, 30))
    rates = [
        learn.grade("connect4", cells, level, move_time=60).mistake_rate for level in ("random", 1, 4, 6)
    ]
    assert rates == sorted(set(rates), reverse=True)
    assert rates[-1] == 0
    assert learn.grade("connect4", cells, np.int64(1), move_time=60).mistake_rate == rates[1]


def test_positions_that_are_not_proven_are_left_out():
    with pytest.warns(UserWarning, match="left out 1 position, not proven"):
        grade = learn.grade("gomoku", ["h8 a1", "a15 a1 b15 a2 c15 a3 d15 o1"], [1, 4], time=0.05)
    assert (grade.count, grade.perfect_rate, grade.unproven) == (1, 1, 1)


def test_the_plot_has_the_rates_by_ply(tmp_path):
    figure = learn.grade("connect4", ["", "4455"], [3, 0]).plot(tmp_path / "grade.png")
    assert [line.get_xydata().tolist() for line in figure.axes[0].lines] == [
        [[0, 1], [4, 0]],
        [[0, 0], [4, 1]],
    ]
    assert (tmp_path / "grade.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("positions", "choices", "message"),
    [
        (["4", "44"], [3], r"moves of shape \(2,\), a policy of shape \(2, 7\)"),
        (["4", "44"], [[0.1] * 7, [np.nan] * 7], r"choices\[1\] holds NaN"),
        (["4", "44"], [[0.1] * 7, [0] * 7], r"choices\[1\] has no weight"),
        (["4", "44"], [3, 7], r"choices\[1\] is no move"),
        (["4", "44"], [-1, 3], r"choices\[0\] is no move"),
        (["4"], [2.5], "is no move"),
        (["4"], None, "choices must be"),
        (["4"], "no-such-player", "a player is"),
        (["4"], lambda _: None, "answered None"),
        (["1212121"], [0], "the game is over"),
        ([], [], "no positions"),
    ],
)
def test_bad_input_is_refused(positions, choices, message):
    with pytest.raises(InputError, match=message):
        learn.grade("connect4", positions, choices)


@pytest.mark.usefixtures("bot_folder")
def test_the_command_prints_the_same_report_and_the_worst_mistakes(tmp_path):
    expected = learn.grade("connect4", learn.sample("connect4", 40, plies=range(20, 24)), leftmost, worst=3)
    arguments = "grade", "mybot:agent", "--positions", 40, "--plies", "20-23"
    text = run(*arguments, "--plot", "grade.svg").stdout
    assert all(str(part) in text for part in (expected, *expected.worst))
    assert (tmp_path / "grade.svg").exists()
    record = json.loads(run(*arguments, "--format", "json").stdout)
    assert (record["mistake_rate"], len(record["by_ply"])) == (expected.mistake_rate, 4)
    assert Board.from_diagram("connect4", record["worst"][0]["position"]) == expected.worst[0].board


@pytest.mark.usefixtures("bot_folder")
@pytest.mark.parametrize(
    ("content", "arguments", "status", "said"),
    [
        ("id,moves\n1,4455\n2,121212\n", ["mybot:agent"], 0, "all          2     50.0%    50.0%"),
        ("4455\n48\n", ["mybot:agent"], 1, "line 2: move 2"),
        ("4455\n1212121\n", ["mybot:agent"], 1, "line 2: the game is over"),
        ("4455\n", ["mybot:faulty"], 1, "in faulty\n"),
        (None, ["club", "--game", "gomoku"], 2, "out of the solver's reach"),
        (None, ["club", "--plies", "9-3"], 2, "such as 8-20"),
        (None, ["club", "--plot", "grade.txt"], 2, "a plot's name"),
    ],
)
def test_the_commands_input(tmp_path, content, arguments, status, said):
    if content:
        (tmp_path / "positions.csv").write_text(content)
    result = run("grade", *arguments, *["--input", "positions.csv"] * bool(content))
    assert result.exit_code == status
    assert said in result.output
