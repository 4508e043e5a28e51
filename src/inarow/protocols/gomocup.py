"""The brain's side of the Gomocup (Piskvork) protocol, with Swap2. yixin.py adds analysis."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import cycle
from math import inf
from random import Random
from time import perf_counter
from typing import Any

from inarow import __version__
from inarow._backends import AnyEngine, EngineSettings
from inarow._core.balance import Balance
from inarow._core.board import unchecked
from inarow._core.engine import balanced, ranking
from inarow._core.requests import any_seed, handicap_of, play_request
from inarow.errors import IllegalMoveError, InputError, NotationError, OptionError, PositionError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.protocols import swap2
from inarow.protocols.gomocup_info import Info
from inarow.protocols.session import Session, integer
from inarow.results import Candidate, SearchResult

_OURS, _THEIRS = 1, 2
_SWAP2_CLOCK_SHARE = 0.1

Stones = dict[int, int]
"""Whose stone is on each cell, in the order in which they came."""


@dataclass(frozen=True, slots=True)
class _Position:
    """The protocol says whose each stone is, and never which colour."""

    stones: Stones = field(default_factory=dict)
    first: int = _OURS
    """Who is player 1."""
    mover: int = _OURS

    @classmethod
    def asked(cls, stones: Stones) -> "_Position":
        """With the brain to move. It is player 2 if the opponent has more stones."""
        return cls(stones, _OURS if _lead(stones) >= 0 else _THEIRS, _OURS)

    @classmethod
    def shown(cls, stones: Stones) -> "_Position":
        """With either side to move. Where the counts are level, the first stone tells who began."""
        if _lead(stones) == 0:
            first = next(iter(stones.values()), _OURS)
            return cls(stones, first, first)
        return cls(stones, _OURS, _THEIRS) if _lead(stones) == 1 else cls.asked(stones)

    def board(self, game: Game) -> Board:
        players = {0: 0, self.first: 1, 3 - self.first: 2}
        cells = tuple(players[self.stones.get(cell, 0)] for cell in range(game.cells))
        return unchecked(Board, game, cells, players[self.mover])


class Gomocup(Session):
    def __init__(
        self, write: Callable[[str], object], settings: EngineSettings, time_given: bool = False
    ) -> None:
        """With `time_given`, the time of the settings holds even beside a match clock."""
        super().__init__(write, settings)
        self._info = Info(settings, time_given)
        self._game: Game | None = None
        """The board's size. Its rule may come later, and change."""
        self._position = _Position()
        # Between BOARD and DONE: the stones so far, and the first fault, which is the answer to DONE.
        self._listed: Stones | None = None
        self._fault: InputError | None = None
        self._listing = "BOARD"
        self._rng = Random()
        self._commands: dict[str, Callable[[str], None]] = {
            "START": lambda text: self._start(*_size(text)),
            "RECTSTART": lambda text: self._start(*_numbers(text, "RECTSTART WIDTH,HEIGHT", 2)),
            "RESTART": lambda _: self._start(self._started().width, self._started().height),
            "BEGIN": self._begin,
            "TURN": self._turn,
            "YXSHOWFORBID": self._show_forbidden,
            "TAKEBACK": self._take_back,
        }
        """These wait for any search to end."""
        self._prompt_commands: dict[str, Callable[[], object]] = {
            "ABOUT": lambda: self.say(f'name="inarow", version="{__version__}"'),
            "END": lambda: setattr(self, "finished", True),
            "YXSHOWINFO": lambda: setattr(self._info, "from_yixin", True),
        }
        self._lists: dict[str, Callable[[Stones], object]] = {
            "BOARD": self._answer,
            "YXBOARD": lambda stones: setattr(self, "_position", _Position.shown(stones)),
            "SWAP2BOARD": self._answer_swap2,
        }
        """The commands that are followed by points and DONE."""

    def refuse(self, error: InputError) -> None:
        if self._listed is None:
            self.say(f"ERROR {error}")
        else:
            self._fault = self._fault or error

    def handle(self, line: str) -> None:
        word, *rest = line.split(maxsplit=1)
        command, text = word.upper(), "".join(rest)
        if command in self._prompt_commands:
            self._prompt_commands[command]()
        elif command == "INFO":
            self._info.note(text)
            self.configure(hash_mb=self._info.hash_mb, threads=self._info.threads)
            self.ponders = self._info.ponders(self.ponders)
        elif command in self._commands or command in self._lists:
            if self._listed is not None:
                self._listed = None
                self.refuse(NotationError(f"{self._listing} was dropped, as it did not end with DONE"))
            if command in self._commands or command.endswith("BOARD"):
                self.wait()
            if command in self._lists:
                self._listing, self._listed, self._fault = command, {}, None
            else:
                self._commands[command](text)
        elif self._listed is None:
            self.say(f"UNKNOWN command {brief(word)}")
        elif command == "DONE":
            stones, self._listed = self._listed, None
            if self._fault:
                raise self._fault
            self._lists[self._listing](stones)
        else:
            self._list_stone(self._listed, line)

    def _start(self, width: int, height: int) -> None:
        if max(width, height) < 5:
            raise OptionError(f"five in a row do not fit on a board of {width}x{height}")
        game = Game(width, height, 5, gravity=False)
        with suppress(OptionError):  # A rule that it lacks is refused at the first move.
            self.warm_up(replace(game, rule=self._info.rule()))
        if self._game and not self._info.from_yixin:  # The Yixin board starts afresh before each position.
            self._info.reset_clock()
        self._game, self._position = game, _Position()
        self.say("OK")

    def _started(self) -> Game:
        if self._game is None:
            raise PositionError("there is no board yet: send START first")
        return self._game

    def _ruled_game(self) -> Game:
        return replace(self._started(), rule=self._info.rule())

    def _cell(self, x: int, y: int) -> int:
        game = self._started()
        if not (0 <= x < game.width and 0 <= y < game.height):
            raise IllegalMoveError(
                f"{x},{y} is off the board, which ends at {game.width - 1},{game.height - 1}"
            )
        return y * game.width + x

    def _begin(self, _: str) -> None:
        if self._position.stones:
            raise PositionError("BEGIN needs an empty board: send RESTART first")
        self._answer({})

    def _turn(self, text: str) -> None:
        x, y = _numbers(text, "TURN X,Y", 2)
        if (cell := self._cell(x, y)) in self._position.stones:
            raise IllegalMoveError(f"{x},{y} is taken")
        self._answer(self._position.stones | {cell: _THEIRS})

    def _list_stone(self, stones: Stones, line: str) -> None:
        if self._listing in ("BOARD", "YXBOARD"):
            x, y, owner = _numbers(line, "X,Y,FIELD or DONE", 3)
        else:  # These points have no owners.
            x, y, owner = *_numbers(line, "X,Y or DONE", 2), _OURS
        if owner not in (_OURS, _THEIRS):
            raise NotationError(f"the field of {x},{y} must be 1 (own) or 2 (opponent's), not {owner}")
        if (cell := self._cell(x, y)) in stones:
            raise IllegalMoveError(f"{x},{y} is listed twice")
        stones[cell] = owner

    def _take_back(self, text: str) -> None:
        x, y = _numbers(text, "TAKEBACK X,Y", 2)
        stones = dict(self._position.stones)
        if (owner := stones.pop(self._cell(x, y), None)) is None:
            raise IllegalMoveError(f"there is no stone on {x},{y}")
        self._position = replace(self._position, stones=stones, mover=owner)
        self.say("OK")

    def _show_forbidden(self, _: str) -> None:
        """The points that the side to move may not play."""
        board = self._position.board(self._ruled_game())
        cells, width = board.forbidden_moves() if board.turn == 1 else [], board.game.width
        self.say(f"FORBID {''.join(f'{cell % width:02}{cell // width:02}' for cell in cells)}.")

    def _answer(self, stones: Stones) -> None:
        """Takes these stones as the position, with the brain to move, and starts on a move."""
        start, position = perf_counter(), _Position.asked(stones)
        board = _unfinished(position.board(self._ruled_game()))
        info, moves = self._info, self._allowed(board)
        limits: dict[str, Any] = {
            "clock": info.clock,
            "increment": info.increment,
            "depth": info.depth,
            "nodes": info.nodes,
        }
        deadline, level, progress = start + info.time, self.settings.level, self._progress(board.copy())

        def search(engine: AnyEngine) -> str:
            time = max(0.0, deadline - perf_counter())
            move = engine.play(board.copy(), time=time, level=level, moves=moves, progress=progress, **limits)
            board.push(move)
            return self._settle(start, _Position(stones | {move: _OURS}, position.first, _THEIRS), [move])

        self.start(search, board=board)

    def _allowed(self, board: Board) -> list[int] | None:
        """The moves to choose among, if not all."""
        return None

    def _progress(self, board: Board) -> Callable[[SearchResult], object] | None:
        return None

    def _answer_swap2(self, stones: Stones) -> None:
        """The stones alternate from player 1's. The brain places some, moves for player 2, or swaps."""
        start = perf_counter()
        if len(stones) not in (0, 3, 5):
            raise PositionError(f"SWAP2BOARD takes 0, 3 or 5 stones, not {len(stones)}")
        board, info = _unfinished(Board(self._ruled_game(), list(stones))), self._info
        time, limits = info.time, handicap_of(None, info.depth, info.nodes)
        own_limits = handicap_of(self.settings.level, info.depth, info.nodes)
        if (clock := info.clock) is not None:
            time = min(time, _SWAP2_CLOCK_SHARE * clock)
        # Balancing runs many searches, so it needs a time limit even under a limit on depth or nodes.
        longest = self.settings.time if time == inf else inf

        def search(engine: AnyEngine) -> str:
            def best(seconds: float) -> Candidate:
                return ranking(engine, board, play_request(seconds, own_limits, any_seed(None))).candidates[0]

            def balance(count: int, seconds: float) -> Balance:
                return balanced(
                    engine, board, count, play_request(min(seconds, longest), limits, 0), self._rng
                )

            placed = swap2.stones_to_place(board, max(0.0, start + time - perf_counter()), best, balance)
            # Unless BOARD says otherwise, the opponent moves next: so the last stone is the brain's.
            moves = [*stones, *placed]
            owned = dict(zip(reversed(moves), cycle([_OURS, _THEIRS])))
            return self._settle(start, _Position(owned, owned[moves[0]], _THEIRS), placed) or "SWAP"

        self.start(search)

    def _board_to_move(self) -> Board:
        return _unfinished(self._position.board(self._ruled_game()))

    def _placed(self, start: float, moves: Sequence[int]) -> str:
        """As `_settle`, for moves by each side in turn, from whichever was to move."""
        stones, mover = dict(self._position.stones), self._position.mover
        for move in moves:
            stones[move], mover = mover, 3 - mover
        return self._settle(start, replace(self._position, stones=stones, mover=mover), moves)

    def _settle(self, start: float, position: _Position, placed: Sequence[int]) -> str:
        """Keeps the position after a search that began at `start`, and words the stones that it placed."""
        self._position = position
        self._info.spent += perf_counter() - start
        return " ".join(map(self._point, placed))

    def _point(self, cell: int) -> str:
        return "{1},{0}".format(*divmod(cell, self._started().width))


def _lead(stones: Stones) -> int:
    """How many more stones the brain has than its opponent."""
    return sum(1 if owner == _OURS else -1 for owner in stones.values())


def _unfinished(board: Board) -> Board:
    if board.is_over:
        raise PositionError("the game is over, so there is no move")
    return board


def _size(text: str) -> list[int]:
    """The Yixin board gives both sides, where Piskvork gives one."""
    if len(text.split()) == 2:
        return _numbers(text, "START WIDTH HEIGHT", 2)
    return _numbers(text, "START SIZE", 1) * 2


def _numbers(text: str, form: str, count: int) -> list[int]:
    words = text.replace(",", " ").split()
    if len(words) != count:
        raise NotationError(f"expected {form}, not {brief(text)}")
    return [integer(f"each number in {form}", word) for word in words]
