"""The native and the reference backend are one interface, and their boards one game."""

import inspect
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import inarow
from inarow import reference
from tests.strategies import EDGE_GAMES, games, random_game

FACTS = ["cells", "moves", "turn", "ply", "winner", "is_over", "key", "canonical_key"]


def facts(board):
    return board.legal_moves(), *((value := getattr(board, name), type(value)) for name in FACTS)


def play_in_step(game, seed):
    native, plain = inarow.Board(game), reference.Board(game)
    history = []
    for move in random_game(game, random.Random(seed)):
        history.append(facts(plain))
        assert facts(native) == history[-1]
        native.push(move)
        plain.push(move)
    assert facts(native) == facts(plain)
    assert facts(inarow.Board.from_array(game, plain.cells)) == facts(
        reference.Board.from_array(game, plain.cells)
    )
    while history:
        assert native.pop() == plain.pop()
        assert facts(native) == facts(plain) == history.pop()


@given(games(), st.integers())
def test_boards_agree_through_random_games(game, seed):
    play_in_step(game, seed)


@pytest.mark.parametrize("game", EDGE_GAMES, ids=str)
def test_boards_agree_at_the_edges_of_words(game):
    for seed in range(1 if game.cells > 200 else 5):
        play_in_step(game, seed)


def interface(kind):
    """Each public member's parameters, or None for a property. Compiled methods have no annotations."""
    members = {name: getattr(kind, name) for name in dir(kind) if name == "__init__" or name[0] != "_"}
    return {
        name: [(p.name, p.kind, p.default) for p in inspect.signature(member).parameters.values()]
        if callable(member)
        else None
        for name, member in members.items()
    }


@pytest.mark.parametrize("name", ["Board", "Engine"])
def test_signatures_are_the_same(name):
    assert interface(getattr(inarow, name)) == interface(getattr(reference, name))


def test_options_after_the_board_are_keyword_only():
    for name, parameters in interface(inarow.Engine).items():
        if name != "__init__" and parameters:
            assert {kind for _, kind, _ in parameters[2:]} <= {inspect.Parameter.KEYWORD_ONLY}, name
