"""Traces, their pictures, and the command that prints them."""

import json
import re
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest

from inarow import Board, textbook
from inarow.render.tree import ALPHA, BETA
from tests.pipes import run

CLASSIC = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
SVG = "{http://www.w3.org/2000/svg}"


def tree(*arguments):
    return run("tree", *arguments)


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_a_trace_records_windows_values_and_cutoffs():
    result = textbook.alphabeta(CLASSIC, trace=True)
    first, second, third = result.trace.children
    assert (first.kind, first.value, first.chosen, first.pruned) == ("min", 3, True, [])
    assert (second.alpha, second.value, second.chosen, second.pruned) == (3, 2, False, [1, 2])
    assert [leaf.beta for leaf in third.children] == [float("inf"), 14, 5]
    assert len(list(result.trace.walk())) == result.nodes


def test_negamax_traces_values_for_the_side_to_move():
    assert [child.value for child in textbook.negamax(CLASSIC, trace=True).trace.children] == [-3, -2, -2]


def test_symmetric_moves_are_merged():
    trace = textbook.minimax(Board("tictactoe"), 1, symmetry=True, trace=True).trace
    assert [[child.move, *child.twins] for child in trace.children] == [[0, 2, 6, 8], [1, 3, 5, 7], [4]]
    assert trace.pruned == []


def test_text_marks_bounds_and_pruned_branches():
    lines = tree(json.dumps(CLASSIC)).stdout.splitlines()
    assert lines[5:9] == [
        f"├─ MIN ≤ 2  [{ALPHA} 3, {BETA} ∞]",
        "│  ├─ 2 *",
        f"│  ├─ pruned 4 ({ALPHA} 3 ≥ {BETA} 2)",
        "│  └─ pruned 6",
    ]
    assert lines[9].startswith("└─ MIN 2 ")


@pytest.mark.parametrize(("game", "depth"), [("tictactoe", 1), ("tictactoe", 3), ("connect4", 2)])
def test_svg_is_self_contained_and_no_boxes_overlap(game, depth):
    result = textbook.alphabeta(Board(game), depth, trace=True)
    svg = result.trace.to_svg(fold=False)
    assert not any(word in svg for word in ("href", "url(", "<script", "<style", " id="))
    assert words(svg).count("pruned") == sum(bool(node.pruned) for node in result.trace.walk())
    frames = [rect for rect in ElementTree.fromstring(svg).iter(f"{SVG}rect") if rect.get("rx")]
    boxes = [[float(frame.get(name)) for name in ("x", "y", "width", "height")] for frame in frames]
    assert len(boxes) == result.nodes + words(svg).count("pruned")
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(boxes, 2):
        assert x + width <= x2 or x2 + width2 <= x or y + height <= y2 or y2 + height2 <= y


def test_a_users_words_stay_text():
    class Odd:
        def __init__(self, moves):
            self.legal_moves = lambda: moves

        def after(self, move):
            return Odd([])

        def evaluate(self):
            return 0

        def __str__(self):
            return "<b>&\x00"

    trace = textbook.minimax(Odd(['"\\']), trace=True).trace
    assert {"<b>&", '"\\'} <= set(words(trace.to_svg()))
    assert r'[label=" \"\\",' in trace.to_dot()


@pytest.mark.parametrize(("game", "moves", "label"), [("connect4", "445", "7"), ("gomoku", "h8h9a1", "15")])
def test_a_board_draws_itself(backend, game, moves, label):
    svg = backend.Board(game, moves)._repr_svg_()
    assert label in words(svg)
    assert svg.count("stroke-linecap") == 3


@pytest.mark.parametrize(("name", "start"), [("t.svg", "<svg"), ("t.dot", "digraph"), ("t.txt", "MAX 1")])
def test_the_suffix_picks_the_format(tmp_path, name, start):
    result = tree("--game", "tictactoe", "--symmetry", "--output", str(tmp_path / name))
    assert (result.exit_code, result.output) == (0, "")
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_dot_has_an_edge_for_every_child():
    dot = tree(json.dumps(CLASSIC), "--format", "dot").stdout
    assert (dot.count("->"), dot.count("style=dashed")) == (12, 4)


def test_chance_on_the_command_line():
    assert tree('[{"chance": [[0.25, 8], [0.75, 0]]}, 1]').stdout.startswith(
        "MAX 2\n├─ CHANCE 2 *\n│  ├─ p 0.25: 8"
    )
    assert "b1 p 0.925: 1 *" in tree("--game", "tictactoe", "a3 b3 a1 b2 c3", "--slip", "0.1").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--depth", "-1"], 2, "0<=x<=1000"),
        (["[1,"], 1, "not JSON, at character 4"),
        (["[" * 50_000], 1, "at most 200 levels"),
        (["[" + "1," * 60_000], 1, "at most 100,000 characters"),
        (['[1, "x"]'], 1, "a leaf must be a number"),
        (['{"chance": [[0.5, 1]]}'], 1, "must sum to 1, not 0.5"),
        (['{"luck": 1}'], 1, "a chance node is written"),
        (["48"], 1, "move 2: column 8 is off the board"),
        (["--slip", "0.1", "--algorithm", "minimax"], 2, "need --algorithm expectiminimax"),
        (["--output", "tree.png"], 2, ".txt, .dot or .svg"),
        (
            ["--depth", "4", "--algorithm", "minimax", "--format", "svg", "--no-fold"],
            1,
            "at most 2,000 nodes",
        ),
        (["--depth", "4", "--algorithm", "minimax", "--format", "dot"], 1, "at most 2,000 nodes"),
        (["--depth", "4", "--steps", "--no-fold", "--output", "t.svg"], 1, "at most 300 nodes"),
        (["--steps", "--format", "svg"], 2, "named after --output"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_commands(arguments, status, message):
    result = tree(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_tree_is_drawn_or_refused_in_words(seed):
    rng = Random(seed)
    pieces = [
        *"[]{},:-",
        "",
        "1e999",
        "NaN",
        "-Infinity",
        "null",
        "true",
        '"chance"',
        "0",
        "1",
        "9" * 400,
        "\0",
    ]
    statuses = set()
    for _ in range(100):
        tokens = re.findall(r'"\w+"|[\d.]+|\S', '{"chance": [[0.25, [8, 12]], [0.75, [0, [4, 1]]]]}')
        leaves = [at for at, token in enumerate(tokens) if token.isdigit()]
        tokens[rng.choice(rng.choice([leaves, range(1, len(tokens))]))] = rng.choice(pieces)
        result = tree("".join(tokens), "--format", rng.choice(["text", "dot", "svg"]))
        statuses.add(result.exit_code)
        assert bool(result.stdout) != (0 < len(result.stderr) < 200)
    assert statuses == {0, 1}
