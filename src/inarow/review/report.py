"""A reviewed game as records, as a table and as a graph."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from inarow._core import words
from inarow.game import Game
from inarow.notation import format_move
from inarow.records import Record
from inarow.render.text import STONES
from inarow.review import ReviewedMove, losing_move

_MOST_NAMED = 7
# These come last, so that the older columns of a CSV keep their places.
_LATER_FIELDS = "expected_before", "expected_after", "bounds_before", "bounds_after", "line"


def record(game: Game, row: ReviewedMove, base: int = 1) -> dict[str, Any]:
    """The row's fields, with its moves and its scores in words as well."""
    fields = asdict(row)
    return {name: value for name, value in fields.items() if name not in _LATER_FIELDS} | {
        "name": format_move(game, row.move, base=base),
        "best_names": [format_move(game, move, base=base) for move in row.best],
        "result_before": None if row.before is None else words.result(game, row.ply - 1, row.before),
        "result_after": None if row.after is None else words.result(game, row.ply - 1, row.after),
        **{name: fields[name] for name in _LATER_FIELDS},
    }


def marked_verdict(row: ReviewedMove) -> str:
    return row.verdict + "?" * (not row.exact)


def review_table(game: Game, rows: Sequence[ReviewedMove], base: int = 1) -> str:
    lines = [f"ply  move   {'before':<18}{'after':<18}{'verdict':<13}best"]
    for row in rows:
        before = _standing(game, row.ply - 1, row.before, row.bounds_before, row.expected_before)
        after = _standing(game, row.ply - 1, row.after, row.bounds_after, row.expected_after)
        best = " ".join(format_move(game, move, base=base) for move in row.best[:_MOST_NAMED])
        if len(row.best) > _MOST_NAMED:
            best += f" and {len(row.best) - _MOST_NAMED} more"
        move = f"{STONES[row.player]} {format_move(game, row.move, base=base)}"
        best += "?" if row.before is None else "" if row.all_best else " ..."
        lines.append(f"{row.ply:>3}  {move:<6} {before:<17} {after:<17} {marked_verdict(row):<13}{best}")
    blunders = [f"{row.ply}{'?' * (not row.exact)}" for row in rows if row.verdict == "blunder"]
    lines += ["", f"Blunders, by ply: {', '.join(blunders)}" if blunders else "No blunders found."]
    lines += filter(None, [_turning_point(game, rows, base)])
    if not all(row.exact for row in rows):
        lines.append("? marks what time left unproven, and ~ an estimate of the mover's share of the points.")
    if any(row.before is not None and not row.all_best for row in rows):
        lines.append("... marks a list of best moves that may be incomplete.")
    return "\n".join(lines)


def annotated(played: Record, rows: Sequence[ReviewedMove]) -> Record:
    """The game with a comment on each move, and the better line beside each mistake. Its own notes stay."""
    game, comments, lines = played.game, dict(played.comments), list(played.side_lines)

    def add(moves: tuple[int, ...], text: str | None) -> None:
        if text:
            comments[moves] = "\n".join(filter(None, [comments.get(moves), text]))

    add((), _turning_point(game, rows))
    for index, row in enumerate(rows[played.opening_plies :], played.opening_plies):
        before = _standing(game, row.ply - 1, row.before, row.bounds_before, row.expected_before)
        after = _standing(game, row.ply - 1, row.after, row.bounds_after, row.expected_after)
        text = f"For {STONES[row.player]}: {after}."
        if row.line:
            lines.append((*played.moves[:index], *row.line))
            text = f"{row.verdict.capitalize()}{'.' if row.exact else '?'} "
            text += f"For {STONES[row.player]}: from {before} to {after}."
            text += f" Better: {format_move(game, row.line[0])}."
        add(played.moves[: index + 1], text)
    return replace(played, comments=comments, side_lines=tuple(lines))


def _turning_point(game: Game, rows: Sequence[ReviewedMove], base: int = 1) -> str | None:
    if (row := losing_move(rows)) is None:
        return None
    is_proven = row.expected_after == 0 and (row.before is not None or row.expected_before == 1)
    name = format_move(game, row.move, base=base)
    verb = "lost" if is_proven else "seems to have lost"
    return f"{STONES[row.player]} {verb} the game with {name}, at ply {row.ply}."


def _standing(
    game: Game, ply: int, score: int | None, bounds: tuple[int, int] | None, expected: float
) -> str:
    if score is not None:
        return f"{words.result(game, ply, score)} ({score})"
    decided = bounds and expected in (0, 1) and words.proven(game, ply, *bounds)
    return decided or f"{words.share(expected, None)} (estimate)"


def save_graph(game: Game, rows: Sequence[ReviewedMove], path: Path) -> None:
    """The first player's score through the game. Short of proofs, another panel has its expected points."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    def series(before: str, after: str, level: float) -> dict[int, float]:
        points = [(row.ply - 1, row.player, getattr(row, before)) for row in rows[:1]]
        points += [(row.ply, row.player, getattr(row, after)) for row in rows]
        return {ply: v if player == 1 else 2 * level - v for ply, player, v in points if v is not None}

    panels = [(series("before", "after", 0), 0.0, "Exact score for X", "o-", "#2457a6")]
    if not all(row.exact for row in rows):
        shares = series("expected_before", "expected_after", 0.5)
        panels.append((shares, 0.5, "Expected points for X", "o--", "white"))
    panels = [panel for panel in panels if panel[0]]
    plies = range(rows[0].ply - 1, rows[-1].ply + 1)
    figure = Figure(figsize=(8, 1 + 2.6 * len(panels)), layout="constrained")
    figure.suptitle(f"{game}: above the line is good for X, the first player")
    grid = figure.subplots(len(panels), sharex=True, squeeze=False)
    for (axes,), (values, level, title, style, fill) in zip(grid, panels, strict=True):
        axes.axhline(level, color="grey", linewidth=0.8)
        axes.plot(plies, [values.get(ply, float("nan")) for ply in plies], style, color="#2457a6", mfc=fill)
        for row in rows:
            if row.verdict == "blunder" and row.ply in values:
                point = row.ply, values[row.ply]
                axes.plot(*point, "X", color="#c62828", markersize=11)
                note = f"{STONES[row.player]}'s {marked_verdict(row)}"
                offset = 0, -17 if row.player == 1 else 10
                axes.annotate(note, point, offset, textcoords="offset points", ha="center", fontsize=9)
        reach = 1.25 * (level or max(2, *map(abs, values.values())))
        axes.set(ylabel=title, ylim=(level - reach, level + reach))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if level:
            axes.set_yticks([0, 0.25, 0.5, 0.75, 1])
        else:
            axes.yaxis.set_major_locator(MaxNLocator(7, integer=True, symmetric=True))
    axes.set_xlabel("Ply")
    figure.savefig(path)
