"""The manager's side of the Universal Game Interface: another program as a player in a match."""

import contextlib
from collections.abc import Iterator
from time import monotonic

from inarow._io.process import LineProcess, ProcessError, split_command
from inarow.errors import InputError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_move, parse_moves

_START_SECONDS = 10
_QUIT_SECONDS = 0.5


class UgiPlayer:
    """A move may take `time`, and `grace` more. After a fault, the next game starts the program afresh."""

    def __init__(self, command: str, *, time: float, grace: float, base: int = 1) -> None:
        self._words = split_command(command)
        self._time, self._grace, self._base = time, grace, base
        self._process: LineProcess | None = None
        self._deadline = 0.0

    def new_game(self, game: Game) -> None:
        with self._exchange(max(_START_SECONDS, self._grace)):
            if self._process is None:
                self._process = LineProcess(self._words)
                self._send("ugi")
                for words in self._replies_through("ugiok"):
                    if [word.lower() for word in words[:3]] == ["option", "name", "game"]:
                        self._send(f"setoption name {words[2]} value {game}")
            self._send("uginewgame")
            self._send("isready")
            for _ in self._replies_through("readyok"):
                pass

    def __call__(self, board: Board) -> int:
        moves = " ".join(format_move(board.game, move, base=self._base) for move in board.moves)
        with self._exchange(self._time + self._grace):
            self._send("position startpos" + f" moves {moves}" * bool(moves))
            self._send(f"go movetime {max(1, round(self._time * 1000))}")
            word = next(words for words in self._replies_through("bestmove") if words[0] == "bestmove")[1:2]
            try:
                chosen = parse_moves(board.game, "".join(word), base=self._base)
            except InputError:
                chosen = []
            if len(chosen) != 1 or chosen[0] not in board.legal_moves():
                raise ProcessError(f"played the illegal move {brief(''.join(word))}")
            return chosen[0]

    def close(self) -> None:
        if self._process:
            with contextlib.suppress(ProcessError):
                self._process.send("quit", monotonic() + _QUIT_SECONDS)
            self._process.close(_QUIT_SECONDS)
            self._process = None

    @contextlib.contextmanager
    def _exchange(self, seconds: float) -> Iterator[None]:
        self._deadline = monotonic() + seconds
        try:
            yield
        except ProcessError:
            if self._process:
                self._process.close()
                self._process = None
            raise

    def _send(self, line: str) -> None:
        assert self._process
        self._process.send(line, self._deadline)

    def _replies_through(self, last: str) -> Iterator[list[str]]:
        """The words of each line, up to and including the one that starts with `last`."""
        assert self._process
        words: list[str] = []
        while words[:1] != [last]:
            if words := self._process.receive(self._deadline).split():
                yield words
