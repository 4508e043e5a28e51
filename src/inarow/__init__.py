"""Exact solving and fast search for k-in-a-row games: Connect Four, tic-tac-toe, gomoku and the rest."""

import sys

from inarow._core import book as _book
from inarow.errors import (
    BookError,
    EngineBusyError,
    GameError,
    IllegalMoveError,
    InputError,
    NotationError,
    OptionError,
    PositionError,
    SearchStopped,
)
from inarow.game import Game
from inarow.native import Board, Engine
from inarow.results import WIN, Candidate, Progress, ProofProgress, SearchResult, Solution, Stats

__version__ = "0.2.0"

sys.modules["inarow._bookfile"] = _book  # Stored pickles of a Book name this module.

__all__ = [
    "WIN",
    "Board",
    "BookError",
    "Candidate",
    "Engine",
    "EngineBusyError",
    "Game",
    "GameError",
    "IllegalMoveError",
    "InputError",
    "NotationError",
    "OptionError",
    "PositionError",
    "Progress",
    "ProofProgress",
    "SearchResult",
    "SearchStopped",
    "Solution",
    "Stats",
]
