"""Plots of a search benchmark: leaves and time by depth, a column for each game."""

from collections.abc import Sequence
from pathlib import Path

from inarow.bench.search import SearchRow

_MARKERS = "os^Dv*"


def draw(rows: Sequence[SearchRow], path: Path) -> None:
    from matplotlib.figure import Figure

    games = list(dict.fromkeys(row.game for row in rows))
    searches = list(dict.fromkeys(row.search for row in rows))
    figure = Figure(figsize=(4 * len(games) + 2, 7), layout="constrained")
    for game, (leaves, times) in zip(games, figure.subplots(2, len(games), squeeze=False).T, strict=True):
        own = [row for row in rows if row.game == game]
        for name, marker in zip(searches, _MARKERS, strict=False):
            done = [row for row in own if row.search == name and row.nodes]
            depths = [row.depth for row in done]
            leaves.plot(depths, [row.leaves for row in done], marker=marker, fillstyle="none", label=name)
            times.plot(depths, [row.seconds for row in done], marker=marker, fillstyle="none")
        shapes = [row for row in own if row.search == searches[0]]
        depths = [row.depth for row in shapes]
        leaves.plot(depths, [float(row.full_leaves) for row in shapes], "k:", label="$b^d$")
        leaves.plot(depths, [float(row.best_case_leaves) for row in shapes], "k--", label="Knuth-Moore")
        leaves.set_title(f"{game}: {own[0].moves}")
        for axes, label in (leaves, "leaves"), (times, "seconds"):
            axes.set(xlabel="depth (plies)", ylabel=label, xticks=depths, xlim=leaves.get_xlim())
            if axes.dataLim.y1 > 0:  # With every search out of time, there is nothing to take the log of.
                axes.set_yscale("log")
            axes.grid(alpha=0.3)
    figure.legend(*leaves.get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=120)
