"""`inarow bench solve`."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

import click

from inarow import __version__, _checks
from inarow._backends import EngineSettings
from inarow._core.words import counted
from inarow.bench import solve, solve_sets
from inarow.bench.contenders import BitBully, Inarow, Peer, TimedSolver
from inarow.bench.machine import this_machine
from inarow.cli import _options, _positions
from inarow.cli._status import Status
from inarow.game import Game
from inarow.native.measure import kernel_name


@click.command("solve")
@click.argument("sets", nargs=-1)
@click.option("--input", multiple=True, metavar="FILE", help="A position file, as among SETS.")
@_options.integer("--first", 1, solve_sets.MAX_POSITIONS, help="Take only the first N positions of each set.")
@_options.seed("The seed of the built-in sets.")
@click.option(
    "--peer",
    multiple=True,
    metavar="COMMAND",
    help="Also time this program, which answers each line of moves with a score. May be repeated.",
)
@click.option(
    "--peer-score",
    metavar="REGEX",
    help="How to find the score in a peer's output, such as 'score is (-?\\d+)'. Other lines are skipped.",
)
@click.option("--no-bitbully", is_flag=True, help="Leave BitBully out, though it is installed.")
@click.option(
    "--clear",
    type=click.Choice(["set", "position"]),
    default="set",
    show_default=True,
    help="Empty the tables before each pass over a set, or before each position.",
)
@_options.integer(
    "--rounds", 1, 1000, help="Passes over each set.  [default: as many as start within 3 s, up to 5]"
)
@_positions.reading
@_positions.weak
@_options.game
@_options.base
@_options.time("Drop a contender from a set if a position takes it this long.")
@_options.threads
@_options.hash_mb
@click.option("--no-book", is_flag=True, hidden=True, expose_value=False)
@_options.backend
@_options.formats("text", "json")
def command(
    *,
    sets: tuple[str, ...],
    input: tuple[str, ...],
    first: int | None,
    seed: int,
    peer: tuple[str, ...],
    peer_score: str | None,
    no_bitbully: bool,
    clear: str,
    rounds: int | None,
    weak: bool,
    game: Game,
    base: int,
    time: float | None,
    threads: int,
    hash_mb: float,
    backend: str,
    format: str,
    **hints: Any,
) -> None:
    """Time the exact solver beside BitBully and other solvers.

    inarow uses no book.

    SETS are position files or the built-in end, middle, begin and empty. SET:N takes the first N positions.
    Figures are means for a position. A wrong score makes the exit status 1.

    \b
    inarow bench solve
    inarow bench solve easy.txt hard.txt:20 empty --hash 1024
    inarow bench solve middle --peer "./my-solver --no-book"
    """
    faults: list[str] = []
    with Status() as status, ExitStack() as cleanup:

        def complain(fault: str) -> None:
            faults.append(fault)
            status.echo(f"Error: {fault}", err=True)

        engine = EngineSettings(hash_mb=hash_mb, threads=threads, book=False, backend=backend).engine()
        ours = Inarow(engine, game, weak=weak, time=time)
        others: list[TimedSolver] = [
            Peer(text, game, base=base, time=time, pattern=peer_score) for text in peer
        ]
        if not no_bitbully and BitBully.serves(game):
            others.insert(0, BitBully(weak=weak, time=time))
        for other in others:
            cleanup.callback(other.close)
        chosen = [
            solve_sets.load(
                name, game, first=first, base=base, seed=seed, weak=weak, complain=complain, **hints
            )
            for name in (*sets, *input) or solve_sets.default_sets(game)
        ]
        kernel = kernel_name(game, _checks.table_bytes(hash_mb)) if backend == "native" else backend
        machine = this_machine() | {"kernel": kernel}
        setting = {
            "game": str(game),
            "weak": weak,
            "threads": threads,
            "hash_mb": hash_mb,
            "clear": clear,
            "seed": seed,
        }
        if format == "text":
            status.echo(
                f"inarow {__version__}, kernel {kernel}, on {machine['cpu']}\n"
                f"{game}, {'weak' if weak else 'strong'} solves, {counted(threads, 'thread')}, "
                f"{hash_mb:g} MB table emptied before each {clear}, no book"
            )
        for each in chosen:
            status.subject = each.name
            has_moves = all(len(entry.board.moves) == entry.board.ply for entry in each.positions)
            if others and not has_moves:
                status.echo(f"Note: other solvers need moves, and {each.name} holds boards", err=True)
            report = solve.measure(
                each,
                ours,
                others if has_moves else [],
                weak=weak,
                clear_each=clear == "position",
                rounds=rounds,
                progress=status.show,
            )
            record = {**machine, **setting, **asdict(report)}
            status.echo(f"\n{solve.describe(report)}" if format == "text" else json.dumps(record))
            for fault in solve.faults(report):
                complain(fault)
    if faults:
        raise click.exceptions.Exit(1)
