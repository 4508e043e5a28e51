"""Swap2: one player places three stones. The other picks a colour, or adds two and lets the first pick."""

from collections.abc import Callable

from inarow._core.balance import Balance
from inarow._core.expected import native_scale
from inarow.native import Board
from inarow.results import Candidate

# The opponent may have studied its own opening. Leaving it for a level one is worth a lead of this logit.
_PREPARATION = 0.15
_LOOK_SHARE = 0.4  # of the time, for the choice of colour, where adding two stones may follow


def stones_to_place(
    board: Board,
    seconds: float,
    best: Callable[[float], Candidate],
    balance: Callable[[int, float], Balance],
) -> tuple[int, ...]:
    """No stones mean that it swaps. `best` searches the board, and `balance` finds level stones."""
    if not board.ply:
        return balance(3, seconds).moves
    may_add, margin = board.ply == 3, _PREPARATION * native_scale(board.game)
    found = best(seconds * (_LOOK_SHARE if may_add else 1))
    if may_add and abs(found.value) < margin:
        added = balance(2, seconds * (1 - _LOOK_SHARE))
        if margin - abs(added.value) > abs(found.value):  # The opponent then takes whatever lead is left.
            return added.moves
    return (found.move,) if found.value >= 0 else ()
