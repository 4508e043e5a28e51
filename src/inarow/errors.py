"""What inarow raises: one class for each kind of bad input, two for searches, and a warning."""

import reprlib

from inarow.results import Stats


class InputError(ValueError):
    """Input that inarow cannot use. The message says what is wrong and where."""


class GameError(InputError):
    """An unknown game name, or a size past the limits."""


class NotationError(InputError):
    """Text that cannot be read as moves."""


class IllegalMoveError(InputError):
    """A move that the rules forbid in this position."""


class PositionError(InputError):
    """Cells that are not a position of the game, or a position that does not suit the request."""


class OptionError(InputError):
    """An option of the wrong type or outside its range."""


class BookError(InputError):
    """A file that is not an intact opening book."""


class OutdatedWarning(UserWarning):
    """Something that was stored has opened, but part of it no longer serves."""


class EngineBusyError(RuntimeError):
    """An engine was asked to work while another call was still using it."""

    def __init__(self, message: str = "this engine is already searching: give each thread its own") -> None:
        super().__init__(message)


class SearchStopped(Exception):
    """An exact search ran out of time, or was stopped, before it had its answer.

    The position's score lies in `lower..upper`, ends included. `move` is proven to reach `lower`, and is
    None if no move is yet. After `analyse`, `scores` holds the moves that were finished.
    """

    def __init__(
        self,
        lower: int,
        upper: int,
        move: int | None = None,
        stats: Stats | None = None,
        scores: dict[int, int] | None = None,
    ) -> None:
        super().__init__(lower, upper, move, stats, scores)
        self.lower = lower
        self.upper = upper
        self.move = move
        self.stats = stats or Stats()
        self.scores = scores or {}

    def __str__(self) -> str:
        return f"the search stopped early: the score is between {self.lower} and {self.upper}"


class _ShortRepr(reprlib.Repr):
    """Looks only at the start of a value, so that neither its size nor its depth matters."""

    def repr_int(self, x: int, level: int) -> str:
        return repr(x) if x.bit_length() <= 100 else "a huge number"

    def repr_str(self, x: str | bytes | bytearray, level: int) -> str:
        return repr(x[: self.maxstring])

    repr_bytes = repr_bytearray = repr_str


def brief(value: object, limit: int = 40) -> str:
    """A repr short enough for an error message, however large the input."""
    short = _ShortRepr()
    short.maxlevel, short.maxstring, short.maxother = 3, limit + 1, 3 * limit
    text = short.repr(value)
    return text if len(text) <= limit else text[:limit] + "..."
