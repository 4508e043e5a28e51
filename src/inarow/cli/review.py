"""`inarow review`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from inarow import Board, Game, InputError
from inarow._core.board import start_of
from inarow.cli import _bulk, _options, _output, _positions
from inarow.cli._status import Status
from inarow.notation import format_move
from inarow.records import Record, RecordError, read, write
from inarow.records.notes import note_lines
from inarow.records.saving import record_writer
from inarow.render.text import board_text
from inarow.review import ReviewedMove, review
from inarow.review.players import Players, heading, names, printable
from inarow.review.report import annotated, marked_verdict, record, review_table, save_graph


@click.command("review")
@click.argument("moves", nargs=-1)
@click.option(
    "--input",
    "inputs",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="Review a file's games: .psq, SGF, a Kaggle episode, a saved match or a list. It may be repeated.",
)
@click.option("--summary", is_flag=True, help="Print only each player's count of mistakes.")
@_options.game
@_options.base
@_options.time("The time for each game. What is unproven by then is estimated.", 20.0)
@_options.formats(*_output.FORMATS)
@_options.plot("Save a graph of the score as .png, .svg or .pdf.")
@click.option("--save", type=_options.FILE, help="Save the games as SGF, with comments and better lines.")
@_options.engine
def command(
    *,
    engine: _options.AnyEngine,
    moves: tuple[str, ...],
    inputs: tuple[str, ...],
    summary: bool,
    game: Game,
    base: int,
    time: float,
    format: str,
    plot: Path | None,
    save: Path | None,
) -> None:
    """Judge each move of a game: best, inaccuracy or blunder.

    An inaccuracy keeps the outcome but wins later or loses sooner. A blunder changes the outcome.
    Where time allows no proof, the verdict follows the expected points that the move gave up.

    \b
    inarow review 1413112516 --plot score.png
    inarow review --game tictactoe b2 b3 a1 c3 a3
    inarow review --input games.sgf --summary
    inarow review --input game.psq --save reviewed.sgf
    """
    if bool(moves) == bool(inputs):
        raise click.UsageError("give either the moves of a game, such as 4453, or --input FILE")
    if inputs:
        games, failed = _read(inputs, game if _options.is_given("game") else None, base)
    else:
        games, failed = [(1, _typed(moves, game, base))], False
    if not failed and not any(each.moves for _, each in games):
        raise click.UsageError("there are no moves to review")
    if plot and len(games) > 1:
        raise click.UsageError(f"--plot draws one game, and there are {len(games)}")
    if save:
        _check_saving(save, [each for _, each in games], inputs)
    reviewed: list[Record] = []
    players, printer = Players(), _ReviewPrinter(format, base, numbered=bool(inputs))
    with Status() as status:
        try:
            for number, each in games:
                status.subject = f"game {number}" * (len(games) > 1)
                rows = review(
                    each.board(),
                    time=time,
                    engine=engine,
                    progress=lambda proven, count: status.show(f"{proven} of {count} positions proven"),
                )
                players.add(each, rows)
                reviewed += [annotated(each, rows)] if save else []
                if rows and not summary:
                    status.echo(printer.game(number, each, rows))
                if rows and plot:
                    save_graph(each.game, rows, plot)
        finally:  # Ctrl-C still sums up the games that were finished.
            if save and reviewed:
                write(save, reviewed)
            if players and (summary or (inputs and format == "text")):
                status.echo(printer.players(players))
    if failed:
        raise click.exceptions.Exit(1)


def _check_saving(path: Path, games: Sequence[Record], inputs: Sequence[str]) -> None:
    """Refuses, before a long review, what saving would fail on or lose after it."""
    if path.suffix.lower() != ".sgf":
        raise click.UsageError("--save writes SGF, so its name must end in .sgf")
    if not path.parent.is_dir():
        raise click.UsageError(f"there is no folder {path.parent}")
    if path.exists() and any(name != "-" and path.samefile(name) for name in inputs):
        raise click.UsageError("--save would overwrite a file of --input: give another name")
    for each in games:
        record_writer(path, each.game)


def _typed(moves: Sequence[str], game: Game, base: int) -> Record:
    try:
        board = Board.from_text(game, " ".join(moves), base=base)
    except InputError as error:
        raise _positions.with_file_hint(error, moves[0]) from None
    return Record(game, board.moves, ("", ""), None, start_of(board))


def _read(paths: Sequence[str], game: Game | None, base: int) -> tuple[list[tuple[int, Record]], bool]:
    """The sound games with their numbers, and whether any fault was reported."""
    entries: list[Record | None] = []

    def report(path: str, error: RecordError) -> None:
        entries.append(None)
        click.echo(f"Error: {path}: {error}", err=True)

    def sound(start: int = 0) -> list[tuple[int, Record]]:
        return [(number, each) for number, each in enumerate(entries[start:], 1) if each]

    for path in paths:
        start = len(entries)
        try:
            for each in read(path, game, on_error=partial(report, path), base=base):
                entries.append(each)
        except RecordError as error:
            report(path, error)
        for line in note_lines(sound(start)):
            _bulk.note(f"{path}: {line}")
    return sound(), None in entries


class _ReviewPrinter(_output.Printer):
    """The games of a file are `numbered`, and so each row says which game and player it is from."""

    def __init__(self, format: str, base: int, numbered: bool) -> None:
        super().__init__(format)
        self._base, self._numbered = base, numbered

    def game(self, number: int, played: Record, rows: Sequence[ReviewedMove]) -> str:
        game, base = played.game, self._base
        if self.format == "text":
            parts = [heading(number, played)] * self._numbered
            parts += [board_text(game, played.board().cells, base), review_table(game, rows, base)]
            return self.paragraph("\n\n".join(parts))
        if self.format == "plain":
            return "\n".join(f"{number} " * self._numbered + _plain(game, row, base) for row in rows)
        records = [record(game, row, base) for row in rows]
        if self._numbered:
            for fields in records:
                fields.update(game_number=number, player_name=names(played)[fields["player"] - 1])
        return self.records(*records)

    def players(self, players: Players) -> str:
        if self.format == "text":
            return self.paragraph(players.table())
        if self.format == "plain":
            line = "{games} {moves} {inaccuracies} {blunders} {points_lost} {player}"
            return "\n".join(printable(line.format_map(fields)) for fields in players.records())
        return self.records(*players.records())


def _plain(game: Game, row: ReviewedMove, base: int) -> str:
    scores = ("?" if score is None else score for score in (row.before, row.after))
    return " ".join(map(str, [row.ply, format_move(game, row.move, base=base), *scores, marked_verdict(row)]))
