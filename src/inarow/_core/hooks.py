"""The caller's own evaluation and move order for `Engine.search`, which both backends check alike."""

from collections.abc import Callable, Iterable, Set
from typing import Any, NamedTuple

from inarow import _checks
from inarow._core.board import BaseBoard
from inarow._core.evaluation import MAX_ESTIMATE
from inarow.errors import OptionError, brief

Order = Callable[[Any], Iterable[int]]

_BLAME = "This ended a search, in its"


class Hooks(NamedTuple):
    evaluation: Any
    """A Python function, or what owns the code at `address`, or None for the open-lines count."""
    address: int | None
    order: Order | None
    symmetric: bool
    """May mirror images share their table entries?"""

    @classmethod
    def checked(
        cls, evaluate: object, order: Order | None = None, symmetric: object = False, weights: object = None
    ) -> "Hooks":
        _checks.callback("order", order)
        symmetric = _checks.flag("symmetric", symmetric)
        if evaluate is None:
            return cls(None, None, order, True)
        if weights is not None:
            raise OptionError("weights are for the open-lines count, which evaluate replaces: give only one")
        from inarow._core.compiled import evaluation_address  # Only now is ctypes worth loading.

        address = evaluation_address(evaluate)
        if address is None and not callable(evaluate):
            raise OptionError(
                "evaluate must be a function of a Board, a Numba cfunc, a ctypes function or a capsule, "
                f"not {brief(evaluate)}"
            )
        return cls(evaluate, address, order, symmetric)

    def value(self, board: BaseBoard) -> int:
        """What the Python evaluation says. It gets a copy of the board, and may do as it likes with that."""
        try:
            value = self.evaluation(board.copy())
        except Exception as error:
            blame(error, "evaluation", board)
            raise
        return checked_value(value, board)

    def moves(self, board: BaseBoard) -> list[int]:
        """All legal moves: those that the order lists, and then the rest."""
        assert self.order is not None
        rest, moves = dict.fromkeys(board.legal_moves()), list[int]()
        try:
            listed = self.order(board.copy())
            is_list = isinstance(listed, Iterable) and not isinstance(listed, str | Set)
            # One more than there are moves is enough to show a fault, even in an endless iterator.
            items = [item for item, _ in zip(listed, range(len(rest) + 1), strict=False)] if is_list else None
        except Exception as error:
            blame(error, "order", board)
            raise
        if items is None:
            raise OptionError(f"order must give a list of moves, not {brief(listed)}, as for {board!r}")
        for item in items:
            move = _checks.as_int(item)
            if move is None or move not in rest:
                fault = " twice" if move in moves else ", which is not a legal move,"
                raise OptionError(f"order listed {brief(item)}{fault} for {board!r}")
            moves.append(move)
            del rest[move]
        return [*moves, *rest]


BUILT_IN = Hooks(None, None, None, True)


def checked_value(value: object, board: BaseBoard) -> int:
    number = _checks.as_int(value)
    if number is None or abs(number) > MAX_ESTIMATE:
        raise OptionError(
            f"evaluate must give an int from {-MAX_ESTIMATE:,} to {MAX_ESTIMATE:,}, "
            f"but gave {brief(value)} for {board!r}"
        )
    return number


def blame(error: BaseException, hook: str, board: BaseBoard) -> None:
    """Notes on the caller's exception which position caused it."""
    error.add_note(f"{_BLAME} {hook} of {board!r}")


def is_blamed(error: BaseException) -> bool:
    """Did it come from the caller's evaluation or order?"""
    return any(note.startswith(_BLAME) for note in getattr(error, "__notes__", ()))
