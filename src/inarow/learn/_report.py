"""A grade, in numbers, in words and as a plot."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import TYPE_CHECKING

from inarow._core.words import counted
from inarow.errors import OptionError
from inarow.native import Board
from inarow.notation import format_move, format_moves
from inarow.render.text import STONES, board_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, slots=True)
class Rates:
    """The shares of `count` moves that were mistakes, that were perfect, and that were illegal."""

    count: int
    """Of the positions graded. The rates are shares of it."""
    mistake_rate: float
    """The outcome got worse, or the move was illegal."""
    perfect_rate: float
    """The exact score was kept."""
    illegal_rate: float


@dataclass(frozen=True, slots=True)
class Mistake:
    """A `move` that a player chose on a `board`, with its `score`, beside the `best` moves and theirs."""

    index: int
    """Of the position, among those given."""
    board: Board
    move: int | None
    """None if a player's answer was not on the board."""
    score: int | None
    """The mover's exact score after the move: None if it was illegal."""
    best: list[int]
    best_score: int

    def __str__(self) -> str:
        return mistake_text(self, 1)


@dataclass(frozen=True, slots=True)
class Grade(Rates):
    """How well a player chose its moves: the rates in all, and `by_ply`. `print` shows a table."""

    by_ply: dict[int, Rates] = field(repr=False)
    worst: list[Mistake] = field(repr=False)
    """Illegal moves, then wins turned into losses, then the rest. Within each, the most score lost first."""
    unproven: int
    """How many positions were left out, for want of time."""

    def __str__(self) -> str:
        lines = ["ply  positions  mistakes  perfect" + "  illegal" * bool(self.illegal_rate)]
        lines += [
            f"{ply:>3}  {rates.count:>9,}  {rates.mistake_rate:>8.1%}  {rates.perfect_rate:>7.1%}"
            + f"  {rates.illegal_rate:>7.1%}" * bool(self.illegal_rate)
            for ply, rates in (*self.by_ply.items(), ("all", self))
        ]
        lines.append("A mistake makes the outcome worse. A perfect move keeps the exact score.")
        if self.unproven:
            lines.append(f"This leaves out {counted(self.unproven, 'position')}, not proven in time.")
        return "\n".join(lines)

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A Matplotlib figure of the rates by ply, which is also saved if there is a path."""
        if not find_spec("matplotlib"):
            raise OptionError("plots need Matplotlib: pip install 'inarow[plot]'")
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        figure = Figure(figsize=(7, 4), layout="constrained")
        axes = figure.subplots()
        kinds = {"perfect_rate": "perfect", "mistake_rate": "mistakes", "illegal_rate": "illegal"}
        for name, label in list(kinds.items())[: 2 + bool(self.illegal_rate)]:
            rates = [getattr(each, name) for each in self.by_ply.values()]
            axes.plot(list(self.by_ply), rates, marker=".", label=f"{label}: {getattr(self, name):.1%}")
        axes.set(xlabel="ply", ylabel="share of moves", ylim=(-0.02, 1.02), title=f"{self.count:,} positions")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
        axes.legend()
        if path is not None:
            figure.savefig(path, dpi=120)
        return figure


def mistake_text(mistake: Mistake, base: int) -> str:
    board, game = mistake.board, mistake.board.game

    def result(score: int) -> str:
        plies = game.plies_left(board.ply, score)
        return (
            f"{'wins' if score > 0 else 'loses'} in {plies} {'plies' if plies > 1 else 'ply'}"
            if score
            else "draws"
        )

    played = "off the board" if mistake.move is None else format_move(game, mistake.move, base=base)
    verdict = "is illegal" if mistake.score is None else result(mistake.score)
    best = " or ".join(format_move(game, move, base=base) for move in mistake.best) or "best play"
    moves = f"{format_moves(game, board.moves, base=base)}\n" * bool(board.moves)
    return (
        f"{moves}{board_text(game, board.cells, base)}\n"
        f"{STONES[board.turn]} played {played}, which {verdict}; {best} {result(mistake.best_score)}"
    )
