"""What choosing a move asks of a backend."""

from typing import Protocol

from inarow.results import Stats


class PlaySearcher(Protocol):
    """The searches of one position. Values and scores are for its side to move."""

    @property
    def stopped(self) -> bool: ...

    def read(self) -> Stats: ...

    def allow(self, seconds: float, nodes: int) -> None:
        """Interrupts the searches below once this time has passed, or the call has used this many nodes."""

    def winning_moves(self, player: int) -> list[int]:
        """The moves with which this player would complete a line."""

    def move_score(self, move: int) -> int:
        """How good a move looks without any search."""

    def search_move(self, move: int, depth: int, alpha: int) -> int:
        """A move's value by a selective search if that is above alpha, and otherwise an upper bound.

        A win by the game's n-th stone is worth `WIN - n`. A win above alpha is proven, and so is any loss,
        though either may come sooner than it says.
        """

    def line(self, move: int) -> list[int]:
        """The play that `search_move` expects, from this move on."""

    def book_score(self) -> int | None:
        """The position's exact score, if a book has it."""

    def null_window(self, move: int, guess: int) -> int:
        """Does the move score more than the guess? A result above it is a lower bound; any other, an upper.

        The move does not end the game with a win.
        """
