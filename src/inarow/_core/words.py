"""Exact results in plain words."""

from collections.abc import Mapping, Sequence

from inarow._core.board import BaseBoard
from inarow.game import Game
from inarow.notation import format_move
from inarow.render.text import STONES

_MOST_NAMED = 12
_LONGEST_BOUND = 80  # plies


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def counted(number: int, noun: str) -> str:
    """Such as "1 row" or "2,000 rows"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def outcome(board: BaseBoard, score: int, *, weak: bool = False) -> str:
    """What the side to move's score means: "O wins with its 9th move from now"."""
    if board.is_over:
        drawn = "The board is full" if board.ply == board.game.cells else "X has only forbidden moves"
        return f"{STONES[board.winner]} has won" if board.winner else f"{drawn}: a draw"
    if score == 0:
        return "A draw"
    winner = STONES[board.turn if score > 0 else 3 - board.turn]
    if weak:
        return f"{winner} wins"
    moves = (board.game.plies_left(board.ply, score) + 1) // 2
    return f"{winner} wins with its " + ("next move" if moves == 1 else f"{ordinal(moves)} move from now")


def result(game: Game, ply: int, score: int) -> str:
    """The score of the side to move after `ply` stones, in the winner's moves: "wins in 7", "loses in 2"."""
    moves = (game.plies_left(ply, score) + 1) // 2
    return "draws" if score == 0 else f"{'wins' if score > 0 else 'loses'} in {moves}"


def proven(game: Game, ply: int, lower: int, upper: int) -> str | None:
    """What bounds on a score say of the outcome, if anything: "wins in 7", "loses within 9", "cannot win"."""
    if lower == upper:
        return result(game, ply, lower)
    if lower > 0 or upper < 0:
        bound = lower if lower > 0 else upper
        if (
            abs(bound) == 1 or game.plies_left(ply, bound) > _LONGEST_BOUND
        ):  # It says nothing of the distance.
            return "wins" if bound > 0 else "loses"
        return result(game, ply, bound).replace(" in ", " within ")
    return "cannot lose" if lower == 0 else "cannot win" if upper == 0 else None


def share(expected: float, score: int | None) -> str:
    """A share of the points. An estimate has a tilde, and is never rounded to a certainty."""
    if score is not None or expected in (0, 1):
        return f"{expected:.0%}"
    return f"~{min(max(expected, 0.01), 0.99):.0%}"


def verdict(board: BaseBoard, score: int, best: Sequence[int], *, weak: bool = False, base: int = 1) -> str:
    """Who is to move, the score, its meaning and the best moves, on two lines."""
    if board.is_over:
        return f"{outcome(board, score)}; score {score} for {STONES[board.turn]}"
    names = ", ".join(format_move(board.game, move, base=base) for move in best[:_MOST_NAMED])
    if len(best) > _MOST_NAMED:
        names += f" and {len(best) - _MOST_NAMED} more"
    return f"{STONES[board.turn]} to move, score {score}\n{outcome(board, score, weak=weak)}; best: {names}"


def unfinished(board: BaseBoard, lower: int, upper: int) -> str:
    """As `verdict`, for a search that stopped with these bounds."""
    mover, other = STONES[board.turn], STONES[3 - board.turn]
    known = f"{mover} wins" if lower > 0 else f"{other} wins" if upper < 0 else "The outcome is open"
    if 0 in (lower, upper):
        known = "A draw" if lower == upper else f"{mover} cannot {'win' if lower else 'lose'}"
    return f"{mover} to move, score between {lower} and {upper}\n{known}"


def move_table(board: BaseBoard, scores: Mapping[int, int], *, weak: bool = False, base: int = 1) -> str:
    """Each move with its score and its result. A star marks the best."""
    best = max(scores.values())
    rows = [
        f"{format_move(board.game, move, base=base):>4}  {score:>5} {'*' if score == best else ' '} "
        + outcome(board, score, weak=weak)
        for move, score in scores.items()
    ]
    return "\n".join(["move  score   result", *rows])


def count(number: float) -> str:
    """A large count in three or four figures: 950, 12.3k, 163M."""
    for size, unit in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            return f"{number / size:.3g}{unit}"
    return f"{number:.0f}"


def duration(seconds: float) -> str:
    """A time in the unit that suits it: 4.2 us, 173 ms, 251 s."""
    for size, unit in ((1e-6, "us"), (1e-3, "ms"), (1, "s")):
        if seconds < size * 999.5:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:,.0f} s"
