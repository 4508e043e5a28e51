"""The solvers that `inarow bench solve` times, behind one interface."""

import math
import re
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from random import Random
from time import perf_counter
from typing import NamedTuple, Protocol

from inarow._backends import AnyEngine
from inarow._datasets.reader import Position
from inarow._io.process import LineProcess, ProcessError, split_command
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_moves

_START_SECONDS = 30
_SCORE = "[+-]?[0-9]{1,3}"


class Solved(NamedTuple):
    score: int
    seconds: float
    nodes: int | None


class TimedSolver(Protocol):
    name: str

    def clear(self) -> None:
        """Gets ready to solve, with an empty table."""

    def solve(self, positions: Sequence[Position]) -> list[Solved]: ...

    def close(self) -> None: ...


class Inarow:
    """An engine in this process. The time is that of the Python call."""

    name = "inarow"

    def __init__(self, engine: AnyEngine, game: Game, *, weak: bool, time: float | None) -> None:
        self._engine, self._weak, self._time = engine, weak, time
        self._warm_up = _nearly_over(game)

    def clear(self) -> None:
        self._engine.solve(self._warm_up)  # Loads the kernel and maps the table.
        self._engine.clear()

    def solve(self, positions: Sequence[Position]) -> list[Solved]:
        solve, weak, time = self._engine.solve, self._weak, self._time
        results = []
        for position in positions:
            board = position.board
            start = perf_counter()
            solution = solve(board, weak=weak, time=time)
            seconds = perf_counter() - start
            results.append(Solved(solution.score, seconds, solution.stats.nodes))
        return results

    def best_move_score(self, position: Position) -> int:
        """The position's score, reached another way: as the best of its moves' scores."""
        return max(self._engine.analyse(position.board, weak=self._weak).values())

    def close(self) -> None:
        pass


class _SolverProgram:
    def __init__(self, words: list[str], time: float | None) -> None:
        self._words, self._time = words, math.inf if time is None else time
        self._process: LineProcess | None = None

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None


class BitBully(_SolverProgram):
    """BitBully without its book. It times its own Python call, in a process that Ctrl-C can end."""

    def __init__(self, *, weak: bool, time: float | None) -> None:
        worker = Path(__file__).with_name("bitbully_worker.py")
        super().__init__([sys.executable, "-P", str(worker), "weak" if weak else "strong"], time)
        self.name = f"BitBully {metadata.version('bitbully')}"

    @staticmethod
    def serves(game: Game) -> bool:
        """Is it installed, and does it play this game?"""
        return game == Game() and any(metadata.distributions(name="bitbully"))

    def clear(self) -> None:
        self._process = self._process or LineProcess(self._words)
        deadline = perf_counter() + _START_SECONDS
        self._process.send("clear", deadline)
        self._process.receive(deadline)

    def solve(self, positions: Sequence[Position]) -> list[Solved]:
        assert self._process
        words = [format_moves(Game(), position.board.moves, base=0) for position in positions]
        deadline = perf_counter() + self._time * len(words) + 0.1
        self._process.send(" ".join(words), deadline)
        rows = [self._process.receive(deadline).split() for _ in words]
        return [Solved(int(score), float(seconds), int(nodes)) for score, seconds, nodes in rows]


class Peer(_SolverProgram):
    """A program that answers each line of moves with a score. Its time includes the pipe's.

    Without a `pattern`, its next line is the answer: the score, perhaps after the moves. With one, the answer
    is the next line that matches, and the pattern's first group is the score.
    """

    def __init__(
        self, command: str, game: Game, *, base: int, time: float | None, pattern: str | None = None
    ) -> None:
        super().__init__(split_command(command), time)
        self.name = command
        self._game, self._base = game, base
        self._pattern = None if pattern is None else _score_pattern(pattern)

    def clear(self) -> None:
        """Starts it afresh, and waits for its answer to a trivial position so that start-up is not timed."""
        self.close()
        self._process = LineProcess(self._words)
        try:
            self._ask(_nearly_over(self._game), _START_SECONDS)
        except ProcessError as error:
            raise ProcessError(f"{error}; a peer answers each line of moves with a score, flushed") from None

    def solve(self, positions: Sequence[Position]) -> list[Solved]:
        return [self._ask(position.board, self._time) for position in positions]

    def _ask(self, board: Board, seconds: float) -> Solved:
        assert self._process
        moves = format_moves(self._game, board.moves, base=self._base)
        deadline, start = perf_counter() + seconds, perf_counter()
        self._process.send(moves, deadline)
        reply = self._process.receive(deadline)
        while self._pattern and not self._pattern.search(reply):
            reply = self._process.receive(deadline)
        elapsed = perf_counter() - start
        usual = rf"(?i)^\s*(?:{moves}[\s,;:]+)?({_SCORE})(?:[\s,;]|$)"
        match = re.search(self._pattern or usual, reply)
        if not match or not re.fullmatch(_SCORE, match[1] or ""):
            raise ProcessError(f"answered {brief(moves)} with {brief(reply)}")
        return Solved(int(match[1]), elapsed, None)


def _score_pattern(text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(text)
    except re.error as error:
        raise OptionError(f"{brief(text)} is not a regular expression: {error}") from None
    if not pattern.groups:
        raise OptionError(f"{brief(text)} needs brackets around the score, as in 'score is (-?\\d+)'")
    return pattern


def _nearly_over(game: Game) -> Board:
    """A position that one move can end."""
    board, rng = Board(game), Random(0)
    while not board.is_over:
        board.push(rng.choice(board.legal_moves()))
    board.pop()
    return board
