"""The analysis commands that the Yixin board and pygomo-lib add to the Gomocup protocol."""

from collections.abc import Callable
from functools import partial
from string import ascii_lowercase
from time import perf_counter

from inarow._backends import AnyEngine, EngineSettings
from inarow._core.engine import balanced, ranking
from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.requests import MAX_TOP, Request, handicap_of, move_seconds
from inarow.errors import OptionError
from inarow.native import Board
from inarow.protocols.gomocup import Gomocup
from inarow.protocols.session import integer
from inarow.results import WIN, Candidate, SearchResult, Stats


class Yixin(Gomocup):
    def __init__(
        self, write: Callable[[str], object], settings: EngineSettings, time_given: bool = False
    ) -> None:
        super().__init__(write, settings, time_given)
        self._blocked = set[int]()
        self._commands |= {
            "YXNBEST": lambda text: self._rank(_positive("YXNBEST", text)),
            "YXSEARCHDEFEND": lambda _: self._rank(MAX_TOP),
            "YXBALANCEONE": partial(self._balance, 1),
            "YXBALANCETWO": partial(self._balance, 2),
            "YXHASHCLEAR": lambda _: self.engine.clear(),
        }
        self._prompt_commands |= {"STOP": self.stop, "YXSTOP": self.stop, "YXBLOCKRESET": self._blocked.clear}
        self._lists |= {"YXBLOCK": self._blocked.update, "YXBLOCKUNDO": self._blocked.difference_update}
        # The Yixin board queries a database after every move, and inarow keeps none.
        self._lists["YXQUERYDATABASEALLT"] = lambda _: None

    def _start(self, width: int, height: int) -> None:
        """The Yixin board sends START before each position, and expects its blocked points to stay."""
        before = self._game
        super()._start(width, height)
        if before != self._game:
            self._blocked.clear()

    def _allowed(self, board: Board) -> list[int] | None:
        if not self._blocked:
            return None
        if moves := [move for move in board.legal_moves() if move not in self._blocked]:
            return moves
        raise OptionError("every legal move is blocked: send YXBLOCKRESET")

    def _progress(self, board: Board) -> Callable[[SearchResult], object] | None:
        def report(result: SearchResult) -> None:
            self._say_line(board, 1, result, result.stats)

        return report if self._info.wants_messages else None

    def _rank(self, top: int) -> None:
        start, board, info = perf_counter(), self._board_to_move(), self._info
        seconds, _ = move_seconds(board, info.time, info.clock, info.increment)
        limits = handicap_of(None, info.depth, info.nodes)
        request, lost = Request(seconds, limits, top, moves=self._allowed(board)), set[int]()

        def report(ranked: list[Candidate], stats: Stats) -> None:
            for place, each in enumerate(ranked, 1):
                if each.upper < 0 and each.move not in lost and info.from_yixin:
                    lost.add(each.move)
                    self.say(f"MESSAGE REALTIME LOST {self._point(each.move)}")
                if place == 1 or each.upper >= 0 or top < MAX_TOP:
                    self._say_line(board, place, each, stats)

        def search(engine: AnyEngine) -> str:
            return self._placed(start, [ranking(engine, board, request, report).candidates[0].move])

        self.start(search)

    def _balance(self, stones: int, text: str) -> None:
        start, board, info = perf_counter(), self._board_to_move(), self._info
        target, moves = integer("the value to aim for", text.strip() or "0"), self._allowed(board)
        seconds, _ = move_seconds(board, info.time, info.clock, info.increment)
        limits = handicap_of(None, info.depth, info.nodes)

        def search(engine: AnyEngine) -> str:
            found = balanced(engine, board, stones, Request(seconds, limits, moves=moves), self._rng, target)
            self.say(f"MESSAGE balance ev {_score(found.value)} pv {self._names(board, found.moves)}")
            return self._placed(start, found.moves)

        self.start(search)

    def _say_line(self, board: Board, place: int, line: Candidate | SearchResult, stats: Stats) -> None:
        if place == 1 and self._info.from_yixin:
            self.say(f"MESSAGE REALTIME BEST {self._point(line.line[0])}")
            self.say(f"MESSAGE REALTIME VAL {line.value}")
        self.say(
            f"MESSAGE depth {line.depth}-{max(line.depth, len(line.line))} multipv {place}"
            f" ev {_score(line.value)} n {stats.nodes} n/ms {round(stats.nodes_per_second / 1000)}"
            f" tm {round(1000 * stats.seconds)} pv {self._names(board, line.line)}"
        )

    def _names(self, board: Board, moves: list[int] | tuple[int, ...]) -> str:
        """As the manager labels its own board. The Yixin board sends the row first, counted from the top."""
        width = board.game.width
        places = [divmod(move, width) for move in moves]
        if self._info.from_yixin:
            return " ".join(f"{ascii_lowercase[y]}{width - x}" for y, x in places)
        return " ".join(f"{ascii_lowercase[x]}{y + 1}" for y, x in places)


def _positive(command: str, text: str) -> int:
    if (number := integer(f"the number after {command}", text.strip())) < 1:
        raise OptionError(f"the number after {command} must be 1 or more, not {number}")
    return min(number, MAX_TOP)


def _score(value: int) -> str:
    """`+M9` is a win within nine plies."""
    return f"{'+' if value > 0 else '-'}M{WIN - abs(value)}" if abs(value) > MAX_ESTIMATE else str(value)
