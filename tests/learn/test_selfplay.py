"""`learn.selfplay`: whole legal games, with the right values."""

import numpy as np
import pytest

from inarow import Board, Game, OptionError, PositionError, learn
from tests.learn.test_mcts import misleading


def by_game(examples):
    """For games that begin with the same number of stones."""
    stones = examples.planes.sum(axis=(1, 2, 3))
    return zip(*(np.split(part, np.flatnonzero(stones == stones[0])[1:]) for part in examples), strict=True)


@pytest.mark.parametrize("network", [None, misleading])
@pytest.mark.parametrize("game", ["tictactoe", "connect4", "mnk:7x7:5:renju", "mnk:7x7:5:caro"])
def test_each_game_replays_to_its_value(game, network):
    games = list(by_game(learn.selfplay(game, network and network(game), 7, 8, batch_size=3)))
    assert len(games) == 7
    for planes, policy, value in games:
        board = Board(game)
        for ply in range(len(planes)):
            assert (learn.planes(game, [board]) == planes[ply]).all()
            assert policy[ply, board.legal_moves()].sum() == pytest.approx(1)
            if ply + 1 < len(planes):
                board.push(int((planes[ply + 1, 1] - planes[ply, 0]).argmax()) % Game.parse(game).move_count)
            else:
                board.push(policy[ply].argmax())
        assert board.is_over
        outcome = {None: 0, 1: 1, 2: -1}[board.winner]
        assert value.tolist() == [outcome * (-1) ** ply for ply in range(len(planes))]


def test_a_deep_search_draws_tictactoe_in_many_ways():
    examples = learn.selfplay("tictactoe", None, 10, 3000)
    assert not examples.value.any()
    assert len({planes.tobytes() for planes, _, _ in by_game(examples)}) > 5


def test_a_seed_repeats_whatever_the_threads_and_batches():
    def play(seed, **options):
        return b"".join(part.tobytes() for part in learn.selfplay("connect4", None, 20, 16, seed, **options))

    assert play(1, threads=1) == play(1, threads=3, batch_size=7) != play(2)


def test_games_start_from_the_openings_in_turn():
    set_up = Board.from_array("tictactoe", [2, 2, 0, 0, 0, 0, 0, 0, 0], 2)
    openings = [set_up, Board("tictactoe", [0, 3, 1, 4])]
    planes, policy, value = learn.selfplay("tictactoe", None, 3, openings=openings)
    assert (planes == learn.planes("tictactoe", [*openings, set_up])).all()
    assert (policy[:, 2].tolist(), value.tolist()) == ([1, 1, 1], [1, 1, 1])


def test_progress_counts_games():
    calls = []
    learn.selfplay("tictactoe", None, 5, progress=lambda *call: calls.append(call))
    assert (calls[0], calls[-1], sorted(calls)) == ((0, 5), (5, 5), calls)


def test_bad_input_is_refused():
    with pytest.raises(OptionError, match="games"):
        learn.selfplay("connect4", None, 0)
    with pytest.raises(PositionError, match="no openings"):
        learn.selfplay("connect4", None, 1, openings=[])
    with pytest.raises(PositionError, match="the game is over"):
        learn.selfplay("connect4", None, 1, openings=["1212121"])
