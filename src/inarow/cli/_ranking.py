"""Ranked moves in words, and as a table."""

from collections.abc import Sequence
from dataclasses import asdict

from inarow._core import words
from inarow._core.board import BaseBoard
from inarow.notation import format_move, format_moves
from inarow.render.text import STONES
from inarow.results import Candidate

MAP_LEGEND = "On the board, + wins, = draws and - loses. A number is an estimate, in percent of the points."
_LONGEST_LINE = 12


def record(board: BaseBoard, candidate: Candidate, base: int = 1) -> dict[str, object]:
    """The candidate's fields, with its move, line and result in words as well."""
    return asdict(candidate) | {
        "name": format_move(board.game, candidate.move, base=base),
        "line": format_moves(board.game, candidate.line, base=base),
        "result": words.proven(board.game, board.ply, candidate.lower, candidate.upper),
    }


def ranking_table(
    board: BaseBoard, ranked: Sequence[Candidate], base: int = 1, most: int | None = None
) -> str:
    """A row for each of the first `most` moves, and a count of the rest."""
    game, shown = board.game, ranked[:most]
    lines = [f"{STONES[board.turn]} to move", "", f"move  expected  score  {'proven':<17}line"]
    for each in shown:
        proven = words.proven(game, board.ply, each.lower, each.upper) or ""
        line = " ".join(format_move(game, move, base=base) for move in each.line[:_LONGEST_LINE])
        lines.append(
            f"{format_move(game, each.move, base=base):>4}  {words.share(each.expected, each.score):>8}  "
            f"{'?' if each.score is None else each.score:>5}  {proven:<17}{line}"
            + " ..."
            * (len(each.line) > _LONGEST_LINE)
        )
    if rest := ranked[len(shown) :]:
        lost = sum(each.upper < 0 for each in rest)
        lines.append(f"and {len(rest)} more" + f", of which {lost} lose" * bool(lost))
    if depths := [each.depth for each in shown if each.score is None and 0 < each.expected < 1]:
        lines += [
            "",
            f"~ marks an estimate of the share of the points, from a search to depth {max(depths)}.",
        ]
    return "\n".join(lines)


def map_mark(candidate: Candidate) -> str:
    """As `MAP_LEGEND` says."""
    if candidate.lower > 0 or candidate.upper < 0 or candidate.score == 0:
        return "+" if candidate.lower > 0 else "-" if candidate.upper < 0 else "="
    return words.share(candidate.expected, None)[1:-1]


def hint(board: BaseBoard, best: Candidate, ceiling: int, base: int = 1) -> str:
    """The best move in one sentence. No move scores more than `ceiling`."""
    name = format_move(board.game, best.move, base=base)
    proven = words.proven(board.game, board.ply, best.lower, best.upper)
    if best.upper < 0:
        return f"{name} {proven}, and every other move loses too"
    if best.lower > 0 or best.score is not None:
        return f"{name} {proven}" + ", though some moves are not proven" * (best.score == 0 < ceiling)
    return (
        f"{name} is estimated to take {words.share(best.expected, None)[1:]} of the points"
        + f", and {proven}" * bool(proven)
    )
