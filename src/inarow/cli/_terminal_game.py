"""A game in the terminal: the prompt, and what each answer to it does."""

import sys
from collections.abc import Iterator, Set
from dataclasses import dataclass

import click

from inarow._backends import AnyEngine
from inarow._core import words
from inarow._core.board import refusal
from inarow._core.diagrams import write_fen
from inarow._core.engine import ranking
from inarow._core.requests import Request
from inarow._io.text import TOO_LONG, TextLine
from inarow.cli._ranking import hint
from inarow.errors import InputError, NotationError
from inarow.native import Board
from inarow.notation import format_move, format_moves, parse_moves
from inarow.render.text import STONES, board_text

_COLOURS = {"X": "red", "O": "yellow"}
_PROVISOS = {
    "freestyle": "",
    "standard": ", and no more",
    "renju": ", but X may not make more, or two fours, or two threes",
    "caro": ", unless there are only five and both ends are closed",
    "caro-exact": ", and no more, unless both ends are closed",
}


@dataclass(slots=True)
class TerminalGame:
    board: Board
    engine: AnyEngine
    humans: Set[int]
    """The players whose moves are typed."""
    base: int
    seconds: float
    level: str
    seed: int | None

    def run(self, lines: Iterator[TextLine]) -> None:
        """Plays until the game or the input ends, and then prints the moves, even after Ctrl-C."""
        try:
            self._play(lines)
        finally:
            start = self.board.copy()
            moves = format_moves(start.game, [start.pop() for _ in start.moves][::-1], base=self.base)
            set_up = f"{write_fen(start.game, start.cells, start.turn)} moves " * (start != Board(start.game))
            click.echo(f"Moves: {set_up}{moves}")

    def _play(self, lines: Iterator[TextLine]) -> None:
        if self.humans:
            self._help()
        self._advance()
        # At a keyboard the prompt outlasts the game, so that the losing move can be taken back.
        while self.humans and (not self.board.is_over or sys.stdin.isatty()):
            click.echo("undo or quit> " if self.board.is_over else f"{STONES[self.board.turn]}> ", nl=False)
            line = next(lines, None)
            if line is None or not sys.stdin.isatty():
                click.echo()
            if line is None or not self._obey(line):
                break

    def _obey(self, line: TextLine) -> bool:
        """Carries out one line, and says whether to ask for another."""
        text = line.text.strip().lower()
        game = self.board.game
        # On a wide board with gravity, a single letter may be a column.
        if len(text) == 1 and not (game.gravity and 0 <= ord(text) - ord("a") < game.width):
            text = {"h": "hint", "u": "undo", "q": "quit", "?": "help"}.get(text, text)
        if text in ("quit", "exit") or (not text and self.board.is_over):
            return False
        try:
            if line.too_long:
                raise NotationError(TOO_LONG)
            if text in ("hint", "undo", "help"):
                {"hint": self._hint, "undo": self._undo, "help": self._help}[text]()
            elif text:
                self._move(text)
        except InputError as error:
            reason = str(error).split(": ", 1)[1] if str(error).startswith("move ") else error
            click.echo(f"{reason}. Try again, or type help.", err=True)
        return True

    def _move(self, text: str) -> None:
        moves = parse_moves(self.board.game, text, base=self.base)
        if len(moves) != 1:
            raise NotationError("type one move at a time")
        if moves[0] not in self.board.legal_moves():
            raise refusal(self.board, moves[0], self.base)
        self.board.push(moves[0])
        self._advance()

    def _advance(self) -> None:
        """Lets the engine move until it is a person's turn, and shows the board."""
        board = self.board
        while not board.is_over and board.turn not in self.humans:
            move = self.engine.play(board, time=self.seconds, level=self.level, seed=self.seed)
            click.echo(f"{STONES[board.turn]} plays {self._name(move)}")
            board.push(move)
            if not self.humans and not board.is_over:
                self._show()
        self._show()

    def _undo(self) -> None:
        """Takes back the user's last move, and the engine's reply to it."""
        board = self.board.copy()
        while board.moves:
            board.pop()
            if board.turn in self.humans:
                break
        if board.ply == self.board.ply or board.turn not in self.humans:
            raise InputError("you have no move to take back")
        self.board = board
        self._show()

    def _hint(self) -> None:
        board = self.board
        if board.is_over:
            raise InputError("the game is over")
        (best,), ceiling = ranking(self.engine, board, Request(self.seconds, lines=False))
        click.echo(f"Hint: {hint(board, best, ceiling, self.base)}")

    def _help(self) -> None:
        game = self.board.game
        kind = "a column" if game.gravity else "a cell"
        example = self._name(game.width // 2 + (0 if game.gravity else game.height // 2 * game.width))
        goal = f"{game.k} in a row wins{_PROVISOS[game.rule]}"
        click.echo(f"{goal}. Type {kind} such as {example}, or hint, undo, help or quit.")

    def _show(self) -> None:
        picture = board_text(self.board.game, self.board.cells, self.base)
        for stone, colour in _COLOURS.items():
            picture = picture.replace(stone, click.style(stone, fg=colour, bold=True))
        click.echo(f"\n{picture}\n")
        if self.board.is_over:
            click.echo(words.outcome(self.board, 0))

    def _name(self, move: int) -> str:
        return format_move(self.board.game, move, base=self.base)
