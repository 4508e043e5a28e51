"""A depth-limited search as text."""

from collections.abc import Sequence

from inarow._core import words
from inarow._core.board import BaseBoard
from inarow.game import Game
from inarow.notation import format_move
from inarow.render.text import STONES
from inarow.results import WIN, SearchResult


def table(game: Game, results: Sequence[SearchResult], base: int) -> str:
    """A row for each iteration. Nodes and times run from the start of the search."""
    rows = [
        f"{result.depth:>5}  {result.value:>6}  {words.count(result.stats.nodes):>6}  "
        f"{words.duration(result.stats.seconds):>8}  "
        + " ".join(format_move(game, move, base=base) for move in result.line)
        for result in results
    ]
    return "\n".join(["depth   value   nodes      time  line", *rows])


def verdict(board: BaseBoard, result: SearchResult, base: int) -> str:
    """Who is to move, the value, its meaning and the best move."""
    if result.move is None:
        return f"{words.outcome(board, 0)}; value {result.value} for {STONES[board.turn]}"
    if (stone := board.ply + WIN - abs(result.value)) <= board.game.cells:  # It finds the quickest win.
        meaning = words.outcome(board, board.game.win_score(stone) * (1 if result.value > 0 else -1))
    elif board.ply + result.depth >= board.game.cells:
        meaning = words.outcome(board, 0)
    else:
        meaning = "No forced win within that depth"
    return (
        f"{STONES[board.turn]} to move, value {result.value} at depth {result.depth}\n"
        f"{meaning}; best: {format_move(board.game, result.move, base=base)}"
    )
