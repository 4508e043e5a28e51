"""Pictures that are folded, numbered, or drawn step by step."""

import re
from itertools import pairwise
from math import inf
from random import Random
from xml.etree import ElementTree

import pytest

from inarow import Board, textbook
from inarow.render.tree import ALPHA, BETA
from tests.pipes import run
from tests.textbook.test_pictures import CLASSIC, SVG, words


def size(svg):
    return tuple(float(ElementTree.fromstring(svg).get(side)) for side in ("width", "height"))


def boxes(svg):
    frames = [rect for rect in ElementTree.fromstring(svg).iter(f"{SVG}rect") if rect.get("rx")]
    return {tuple(frame.get(name) for name in ("x", "y", "width", "height")) for frame in frames}


def nested(rng, depth):
    return [nested(rng, depth - 1) for _ in range(rng.randint(2, 5))] if depth else rng.randint(-9, 9)


@pytest.mark.parametrize(
    ("root", "depth"),
    [
        (Board("connect4", "4453"), 3),
        (Board("tictactoe", "b2 a1"), None),
        (Board("gomoku", "h8"), 1),
        (Board("connect:2x20:3"), 12),
        (nested(Random(1), 6), None),
        ([[0] * 300, [-1] * 30], None),
    ],
    ids=["connect4", "tictactoe", "wide", "deep", "list", "wide list"],
)
def test_a_folded_tree_fits_a_slide_and_accounts_for_every_node(root, depth):
    result = textbook.alphabeta(root, depth, trace=True)
    svg = result.trace._repr_svg_()
    assert size(svg)[0] <= 1600
    assert size(svg)[1] <= 900
    found = [re.match(r"(\+ )?#(\d+)(?:\N{EN DASH}(\d+))?", text) for text in words(svg)]
    spans = [range(int(match[2]), int(match[3] or match[2]) + 1) for match in found if match]
    assert sorted(number for span in spans for number in span) == list(range(1, result.nodes + 1))
    assert len(spans) < result.nodes
    best = next(
        number
        for number, node in enumerate(result.trace.walk(), 1)
        if node in result.trace.children and node.chosen
    )
    assert best in [int(match[2]) for match in found if match and not match[1]]

    frames = result.trace.frames()
    assert {size(frame) for frame in frames} == {size(frames[0])}
    assert boxes(frames[-1]) == boxes(svg)


def test_a_tree_that_fits_is_not_folded():
    trace = textbook.alphabeta(Board("tictactoe"), 2, symmetry=True, trace=True).trace
    assert trace.to_svg() == trace.to_svg(fold=False)


def test_numbers_follow_the_order_visited():
    trace = textbook.minimax([[3, 5], [2]], trace=True).trace
    assert re.findall(r"#\d[ A-Z]*\d", trace.to_text(numbers=True)) == [
        *("#1 MAX 3", "#2 MIN 3", "#3 3", "#4 5", "#5 MIN 2", "#6 2")
    ]
    assert r'"#5 MIN\n2"' in trace.to_dot()
    assert "#5 MIN" in words(trace.to_svg())
    assert "#" not in trace.to_text() + "".join(words(trace.to_svg(numbers=False)))


@pytest.mark.parametrize("seed", range(20))
def test_the_steps_change_alpha_and_beta_as_a_plain_search_does(seed):
    tree, changes, entered = nested(Random(seed), 4), [], []

    def search(node, alpha, beta, is_max):
        entered.append(node)
        number, values = len(entered), []
        for child in node if isinstance(node, list) else []:
            values.append(search(child, alpha, beta, not is_max))
            if is_max and values[-1] > alpha:
                changes.append((number, ALPHA, alpha := values[-1]))
            if not is_max and values[-1] < beta:
                changes.append((number, BETA, beta := values[-1]))
            if alpha >= beta:
                break
        return (max if is_max else min)(values, default=node)

    search(tree, -inf, inf, True)
    steps = "\n".join(textbook.alphabeta(tree, trace=True).trace.steps())
    told = re.findall(rf"Now #(\d+) has .*([{ALPHA}{BETA}]) (-?\d+)", steps)
    assert [(int(number), bound, int(value)) for number, bound, value in told] == changes


def test_steps_of_negamax_and_of_chance():
    assert "#2 returns -3. Now #1 has v 3." in textbook.negamax(CLASSIC, trace=True).trace.steps()
    steps = textbook.expectiminimax([textbook.Chance([(0.5, 8), (0.5, 0)])], trace=True).trace.steps()
    assert steps[2:5] == ["#3 is a leaf worth 8.", "#4 is a leaf worth 0.", "#2 returns 4. Now #1 has v 4."]


def test_frames_draw_themselves_in_a_notebook():
    frames = textbook.alphabeta(CLASSIC, trace=True).trace.frames()
    assert isinstance(frames, list)
    assert [frame._repr_svg_() for frame in frames] == frames
    for shown, count in (frames, 16), (frames[2:5], 3):
        assert len(list(ElementTree.fromstring(shown._repr_html_()).iter(f"{SVG}svg"))) == count


def test_frames_show_only_what_the_search_has_reached(tmp_path):
    result = run("tree", str(CLASSIC), "--steps", "--output", tmp_path / "step.svg")
    frames = [path.read_text(encoding="utf-8") for path in sorted(tmp_path.iterdir())]
    assert result.stderr.strip().endswith("step-016.svg")
    assert [words(frame)[0] for frame in frames] == run("tree", str(CLASSIC), "--steps").stdout.splitlines()
    assert all(boxes(frame) <= boxes(following) for frame, following in pairwise(frames))
    assert words(frames[0])[-4:] == ["#1 MAX", "?", f"{ALPHA} -∞", f"{BETA} ∞"]
    assert words(frames[2])[-6:] == ["#2 MIN", "v 3", f"{ALPHA} -∞", f"{BETA} 3", "#3", "3"]

    shorter = run("tree", "[1, 2]", "--steps", "--output", tmp_path / "step.svg")
    assert "step-005.svg and any after it were there already" in shorter.stderr
