"""What a long solve asks of a backend. Every question is whether a position's score is above a guess."""

from collections.abc import Callable, Iterable
from functools import singledispatch
from typing import NamedTuple, Protocol, TypeVar

from inarow._core.board import BaseBoard
from inarow._proofs.share import Fork
from inarow.errors import OptionError, brief
from inarow.results import Stats

_T = TypeVar("_T")

Moves = tuple[int, ...]


class Bounds(NamedTuple):
    """The score lies in `lower..upper`. After a yes, `move` reaches `lower`. After a no it is a fair try."""

    lower: int
    upper: int
    move: int | None = None


class SavedTable(Protocol):
    """The solver's transposition table, whose entries are the answers to its own sub-questions."""

    @property
    def build(self) -> str:
        """Records mean nothing to a solver of another build."""

    def fresh(self, least_nodes: float) -> bytes:
        """A record of each new entry that cost about this much or more."""

    def restore(self, records: bytes) -> None: ...


class Prover(Protocol):
    """An engine that is held for the proof of one root. Once it is stopped, calls raise Interrupted."""

    report: Callable[[], object]
    """Called ten times a second during a search."""

    def saved_tables(self) -> list[SavedTable]: ...

    def first_bounds(self, board: BaseBoard) -> Bounds:
        """What the rules, the book and any search for threats say."""

    def next_guess(self, board: BaseBoard, lower: int, upper: int) -> int: ...

    def ask(self, board: BaseBoard, guess: int, seconds: float) -> Bounds | None:
        """Bounds that answer the question, or None if that takes longer."""

    def order(self, board: BaseBoard) -> list[int]:
        """The legal moves, likeliest first. It knows most just after `ask` has run out of time there."""

    def good_cell(self, stones: bytearray, player: int, must_win: bool, reply: int) -> int | None:
        """For complete evidence: where the player moves to win, or to draw at least. None if it cannot.

        `reply` is the cell of the opponent's last stone, or -1.
        """

    def wins_by_threats(self, stones: bytearray, player: int) -> bool:
        """Is a win without quiet moves found soon, were the player to move? It may always say no."""

    def pairing(self, stones: bytearray, player: int) -> list[list[int]] | None:
        """Pairs of cells by which the player stops every line of the other. It may always say None."""

    def path(self) -> list[Fork]:
        """Where the question under way has got to. It serves only estimates, and may be empty."""

    def check(self) -> None:
        """Raises Interrupted if the call is stopped or out of time."""

    def read(self) -> Stats: ...


@singledispatch
def with_prover(engine: object, root: BaseBoard, seconds: float, function: Callable[[Prover], _T]) -> _T:
    """Holds the engine for one call, and lends the function its prover. Each backend registers its own."""
    raise OptionError(f"engine must be an Engine, not {brief(engine)}")


def after(board: BaseBoard, moves: Iterable[int]) -> BaseBoard:
    board = board.copy()
    for move in moves:
        board.push(move)
    return board


def distinct_moves(board: BaseBoard, moves: Iterable[int]) -> list[int]:
    """The moves, less each that is the mirror image or rotation of an earlier one."""
    first: dict[int, int] = {}
    for move in moves:
        board.push(move)
        first.setdefault(board.canonical_key, move)
        board.pop()
    return list(first.values())


def answered(board: BaseBoard, guess: int, bound: int, move: int | None) -> Bounds:
    """The result of a null-window search, as bounds."""
    most = board.game.win_score(1)
    return Bounds(bound, most, move) if bound > guess else Bounds(-most, bound, move)
