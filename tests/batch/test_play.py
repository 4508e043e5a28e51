"""`batch.play`."""

import _thread
import threading
from collections import Counter
from random import Random

import numpy as np
import pytest

from inarow import Board, Engine, Game, OptionError, PositionError, batch, reference
from inarow._core import requests
from inarow.arena.openings import quiet_positions
from inarow.levels import LEVELS

GAMES = ["connect4", "connect:9x7:5", "tictactoe", "mnk:6x6:4", "mnk:6x6:4:standard"]
GAMES += ["mnk:9x9:5", "mnk:7x7:5:renju", "mnk:7x6:5:caro", "mnk:7x7:5:caro-exact"]


def boards(game, count, seed=0):
    """Positions of random games, half of them near the end, where there are threats."""
    rng, found = Random(seed), [Board(game)]
    while len(found) < count:
        board = Board(game)
        while not board.is_over:
            board.push(rng.choice(board.legal_moves()))
        moves = board.moves
        back = rng.randint(1, len(moves) if len(found) % 2 else min(len(moves), 8))
        found.append(Board(game, moves[:-back]))
    return found


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("level", LEVELS[:-1])
def test_without_chance_a_level_makes_the_engines_move(monkeypatch, game, level):
    steady = requests.handicap_of(level).native(Game.parse(game).gravity)
    steady = steady._replace(blur=0, slips=0, with_gravity=None)
    monkeypatch.setitem(requests._HANDICAPS, level, steady)
    positions, engine = boards(game, 12 if level == "expert" else 60, seed=level), Engine(1)
    if not Game.parse(game).gravity:
        positions += [Board.from_array(game, b.cells, 3 - b.turn) for b in positions[:6]]
    expected = [engine.play(board, level=level, time=None) for board in positions]
    assert batch.play(game, positions, level=level).tolist() == expected


@pytest.mark.parametrize(
    ("game", "moves"), [("connect4", "4453"), ("connect4", "14141"), ("mnk:7x7:5", "d4 c3")]
)
@pytest.mark.parametrize("level", [1, 2])
def test_a_level_takes_the_engines_chances(game, moves, level):
    board, engine, count = Board(game, moves), Engine(1), 600
    theirs = Counter(engine.play(board, level=level, seed=seed, time=None) for seed in range(count))
    ours = Counter(batch.play(game, [board] * count, level=level, seed=0).tolist())
    assert len(ours) > 1
    assert max(abs(ours[move] - theirs[move]) for move in ours | theirs) < 0.08 * count


@pytest.mark.parametrize(
    ("game", "style"),
    [
        ("connect4", {"level": 3}),
        ("connect4", {"nodes": 3000}),
        ("connect:5x4", {}),
        ("connect:5x4", {"temperature": 2}),
        ("mnk:9x9:5", {"level": "strong"}),
        ("renju", {"level": 2}),
        ("mnk:6x6:4:standard", {"level": 3}),
    ],
)
def test_a_seed_gives_the_same_legal_moves_whatever_the_threads(game, style):
    positions = boards(game, 150)
    one, three, other = (
        batch.play(game, positions, seed=seed, threads=threads, **style)
        for seed, threads in ((5, 1), (5, 3), (6, 1))
    )
    assert (one.dtype, one.shape) == (np.int16, (150,))
    assert one.tolist() == three.tolist()
    assert (one.tolist() == other.tolist()) == ("nodes" in style)
    assert all(move in board.legal_moves() for board, move in zip(positions, one, strict=True))


@pytest.mark.parametrize("game", ["tictactoe", "connect:4x4:3", "mnk:4x3:3:standard"])
def test_the_default_is_any_of_the_best_moves(game):
    engine = reference.Engine()
    for board in boards(game, 12)[1:]:
        scores = engine.analyse(board)
        best = {move for move in scores if scores[move] == max(scores.values())}
        assert set(batch.play(game, [board] * 200, seed=0).tolist()) == best


def test_full_strength_searches_where_it_cannot_solve():
    board = Board("gomoku", "h8 a1 i8 a15 j8")
    assert batch.play("gomoku", [board])[0] in Board("gomoku", "g8 k8").moves


def test_a_temperature_is_a_softmax_of_the_scores():
    moves = batch.play("connect4", ["444444"] * 20_000, temperature=1.5, seed=0)
    odds = np.exp(np.array([-1, 0, 1, -np.inf, 1, 0, -1]) / 1.5)
    assert np.bincount(moves) / len(moves) == pytest.approx(odds / odds.sum(), abs=0.012)
    assert set(batch.play("connect4", ["444444"] * 200, temperature=np.inf).tolist()) == {0, 1, 2, 4, 5, 6}


def test_more_nodes_find_more_of_the_best_moves():
    positions = list(quiet_positions(Game(), range(16, 22), 200, Random(0)))
    scores = batch.analyse("connect4", positions)
    few, many = (
        np.mean(
            scores[np.arange(len(scores)), batch.play("connect4", positions, nodes=nodes)] == scores.max(1)
        )
        for nodes in (1, 20_000)
    )
    assert few + 0.05 < many


@pytest.mark.parametrize("game", ["connect4", "mnk:7x7:5"])
def test_a_node_budget_makes_the_engines_move(game):
    positions = boards(game, 12)
    expected = [Engine(0.25).play(board, nodes=2000, time=None) for board in positions]
    assert batch.play(game, positions, nodes=2000).tolist() == expected


def test_a_finished_game_is_refused_or_masked():
    with pytest.raises(PositionError, match=r"positions\[1\]: .*player 1 has won"):
        batch.play("connect4", ["44", "1212121"], level=1)
    for style in {"level": 3}, {}:
        moves = batch.play("connect4", ["121212", "1212121", "8"], errors="mask", **style)
        assert moves.tolist() == [0, None, None]
        assert batch.play("connect4", [], **style).shape == (0,)


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ({"level": 7}, "level must be"),
        ({"nodes": -1}, "nodes must be"),
        ({"seed": 0.5}, "seed must be"),
        ({"temperature": float("nan")}, "temperature must be"),
        ({"temperature": 1, "level": 2}, "for the perfect player"),
    ],
)
def test_bad_options_are_refused(style, message):
    with pytest.raises(OptionError, match=message):
        batch.play("connect4", ["44"], **style)


def test_ctrl_c_stops_an_endless_search():
    pressed = threading.Event()

    def press(done, total):
        if not pressed.is_set():
            pressed.set()
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        batch.play("gomoku", ["h8 i9"] * 4, nodes=10**15, progress=press)
