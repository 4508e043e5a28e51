"""The classic game-tree algorithms, written to be read, with node counts and pictures of what they searched.

Each takes a `root`: a Board, a nested list of leaf values, or a `GameState` of your own. MAX is whoever
moves at the root, and the result's value is MAX's. They share these options:

- `depth`: how many plies to look ahead. None searches to the end of the game.
- `evaluate`: a function that scores a position where the depth runs out, for the side to move.
- `symmetry`: on a Board, search only the first of the moves that mirror or rotate into each other.
- `trace`: keep the searched tree in `result.trace`.
"""

from inarow.textbook._alphabeta import alphabeta, iterative_deepening
from inarow.textbook._chance import expectiminimax
from inarow.textbook._games import Chance, GameState, TreeError
from inarow.textbook._lists import parse_tree as parse_tree
from inarow.textbook._minimax import minimax, negamax
from inarow.textbook._policy import Choice, policy
from inarow.textbook._search import MAX_DEPTH as MAX_DEPTH
from inarow.textbook._search import Result
from inarow.textbook._trace import Trace

__all__ = [
    "Chance",
    "Choice",
    "GameState",
    "Result",
    "Trace",
    "TreeError",
    "alphabeta",
    "expectiminimax",
    "iterative_deepening",
    "minimax",
    "negamax",
    "policy",
]
