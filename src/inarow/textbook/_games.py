"""What the algorithms need to know of a game, and how a user's own game supplies it."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol, runtime_checkable

from inarow.errors import InputError, brief

MAX_LEVELS = 200
"""How deep a tree may go. The algorithms recurse, and Python's stack holds 1,000 calls."""

Evaluation = Callable[[Any], float]
Ordering = Callable[[Any], Iterable[Any]]


class TreeError(InputError):
    """A game tree that is malformed, or too large for the request."""


@runtime_checkable
class GameState(Protocol):
    """A position of a two-player, zero-sum game in which the players take turns."""

    def legal_moves(self) -> Iterable[Any]:
        """The moves, in the order to try them: none once the game is over."""

    def after(self, move: Any, /) -> "GameState | Chance":
        """The position that the move leads to. This one stays as it is."""

    def evaluate(self) -> float:
        """The value for the side to move: the result if the game is over, and otherwise an estimate."""


@dataclass(frozen=True, slots=True, init=False)
class Chance:
    """A chance node: pairs of a probability and what follows. It takes nobody's turn, and no depth."""

    outcomes: tuple[tuple[float, Any], ...]

    def __init__(self, outcomes: Iterable[tuple[float, Any]]) -> None:
        try:
            pairs = tuple((probability, outcome) for probability, outcome in outcomes)
        except (TypeError, ValueError):
            raise TreeError("a chance node takes a list of (probability, outcome) pairs") from None
        for probability, _ in pairs:
            if not is_number(probability) or not 0 <= probability <= 1:
                raise TreeError(f"a probability is a number from 0 to 1, not {brief(probability)}")
        total = math.fsum(probability for probability, _ in pairs)
        if abs(total - 1) > 1e-9:
            raise TreeError(f"a chance node's probabilities must sum to 1, not {total:.12g}")
        object.__setattr__(self, "outcomes", pairs)


def is_number(value: object) -> bool:
    """Whether a value can be compared and averaged: infinities can, NaN and oversized ints cannot."""
    try:
        return isinstance(value, Real) and not isinstance(value, bool) and not math.isnan(value)
    except OverflowError:
        return False


class Rules:
    """A game as the algorithms see it. This class serves a GameState; boards and lists have subclasses.

    A pickled policy names it, so its name and its module must stay.
    """

    def __init__(self, evaluate: Evaluation | None) -> None:
        self.evaluate = evaluate

    def moves(self, position: Any) -> Sequence[Any]:
        return list(position.legal_moves())

    def after(self, position: Any, move: Any) -> Any:
        return position.after(move)

    def outcome(self, position: Any, ply: int) -> float:
        """The value of a finished game for the side to move, `ply` plies below the root."""
        return checked(position.evaluate())

    def estimate(self, position: Any, ply: int) -> float:
        """The value for the side to move of a position where the depth ran out."""
        return checked(self.evaluate(position) if self.evaluate else position.evaluate())

    def count_games(self, position: Any) -> int:
        """An upper bound on the leaves of the whole tree, or 0 if there is no telling."""
        return 0

    def key(self, position: Any) -> Hashable:
        """What identifies the position in a policy."""
        if not isinstance(position, Hashable):
            raise TreeError(f"a policy needs a Board or a hashable position, not {brief(position)}")
        return position

    def restore(self, key: Any) -> Any:
        """The position with this key."""
        return key


def best_first(listed: Any, moves: Sequence[Any]) -> list[Any]:
    """All the moves: those that a user's order listed, and then the rest."""
    if not isinstance(listed, Iterable) or isinstance(listed, Set):
        raise TreeError(f"order must give a list of moves, not {brief(listed)}")
    first, rest = [], list(moves)
    for move in listed:
        if move not in rest:
            fault = " twice" if move in moves else ", which is not a legal move"
            raise TreeError(f"order listed {brief(move)}{fault}")
        first.append(rest.pop(rest.index(move)))
    return first + rest


def checked(value: Any) -> float:
    """What a user's evaluation returned, if it is a number."""
    if not is_number(value):
        raise TreeError(f"evaluate must return a number, not {brief(value)}")
    # NumPy's small integers would wrap round when negated.
    number: float = value.item() if hasattr(value, "item") else value
    return number
