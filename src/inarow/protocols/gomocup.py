"""The brain's side of the Gomocup (Piskvork) protocol, for freestyle gomoku: five or more in a row win."""

from collections.abc import Callable
from time import monotonic

from inarow import __version__
from inarow._backends import AnyEngine
from inarow.errors import IllegalMoveError, InputError, NotationError, OptionError, PositionError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.protocols.session import Session, Settings, integer

_OURS, _THEIRS = 1, 2
_RULES = {1: "exactly five", 2: "continuous", 4: "renju", 8: "caro"}
_NUMBERS = ("timeout_turn", "timeout_match", "time_left", "max_memory", "rule")
_PROCESS_MB = 60  # What the process takes beside its tables.
# A brain that is late loses, and the manager's clock includes the pipes and the scheduler.
_RESERVE_SECONDS = 0.03
_RESERVE_SHARE = 0.1

Stones = dict[int, int]
"""Whose stone is on each cell. The order of play is not kept: BOARD does not give it."""


class Gomocup(Session):
    def __init__(self, write: Callable[[str], object], settings: Settings) -> None:
        super().__init__(write, settings)
        self._most_hash_mb = settings.hash_mb
        self._game: Game | None = None
        self._stones: Stones = {}
        self._info: dict[str, int] = {}
        self._spent = 0.0
        """Our time since the manager last said how much was left, or else since the game began."""
        # Between BOARD and DONE: the stones so far, and the first fault, which is the answer to DONE.
        self._listed: Stones | None = None
        self._fault: InputError | None = None
        self._commands: dict[str, Callable[[str], None]] = {
            "START": lambda text: self._start(*_numbers(text, "START SIZE", 1) * 2),
            "RECTSTART": lambda text: self._start(*_numbers(text, "RECTSTART WIDTH,HEIGHT", 2)),
            "RESTART": lambda _: self._start(self._started().width, self._started().height),
            "BEGIN": self._begin,
            "TURN": self._turn,
            "BOARD": self._board,
            "TAKEBACK": self._take_back,
        }

    def refuse(self, error: InputError) -> None:
        if self._listed is None:
            self.say(f"ERROR {error}")
        else:
            self._fault = self._fault or error

    def handle(self, line: str) -> None:
        word, *rest = line.split(maxsplit=1)
        command, text = word.upper(), "".join(rest)
        if command == "END":
            self.finished = True
        elif command == "ABOUT":
            self.say(f'name="inarow", version="{__version__}"')
        elif command == "INFO":
            self._note(text)
        elif command in self._commands:
            if self._listed is not None:
                self._listed = None
                self.refuse(NotationError("BOARD was dropped, as it did not end with DONE"))
            self.wait()
            self._commands[command](text)
        elif self._listed is None:
            self.say(f"UNKNOWN command {brief(word)}")
        elif command == "DONE":
            stones, self._listed = self._listed, None
            if self._fault:
                raise self._fault
            self._answer(stones)
        else:
            self._list_stone(self._listed, line)

    def _note(self, text: str) -> None:
        key, *value = text.lower().split() or [""]
        if key not in _NUMBERS:
            return
        number = integer(key, " ".join(value))
        if number < 0 and key != "time_left":
            raise OptionError(f"{key} must be 0 or more, not {number}")
        if key == "max_memory":
            # Half, as an engine that plays keeps a second table for its bounded searches.
            room = max(1, ((number >> 20) - _PROCESS_MB) // 2) if number else self._most_hash_mb
            self.configure(hash_mb=min(room, self._most_hash_mb))
        elif key == "time_left":
            self._spent = 0.0
        self._info[key] = number

    def _start(self, width: int, height: int) -> None:
        if max(width, height) < 5:
            raise OptionError(f"five in a row do not fit on a board of {width}x{height}")
        game = Game(width, height, 5, gravity=False)
        self.warm_up(Board.from_array(game, [0] * game.cells).game)  # Reading an array loads NumPy.
        if self._game:
            self._info.pop("time_left", None)
        self._game, self._stones, self._spent = game, {}, 0.0
        self.say("OK")

    def _started(self) -> Game:
        if self._game is None:
            raise PositionError("there is no board yet: send START first")
        return self._game

    def _cell(self, x: int, y: int) -> int:
        game = self._started()
        if not (0 <= x < game.width and 0 <= y < game.height):
            raise IllegalMoveError(
                f"{x},{y} is off the board, which ends at {game.width - 1},{game.height - 1}"
            )
        return y * game.width + x

    def _begin(self, _: str) -> None:
        if self._stones:
            raise PositionError("BEGIN needs an empty board: send RESTART first")
        self._answer({})

    def _turn(self, text: str) -> None:
        x, y = _numbers(text, "TURN X,Y", 2)
        if (cell := self._cell(x, y)) in self._stones:
            raise IllegalMoveError(f"{x},{y} is taken")
        self._answer(self._stones | {cell: _THEIRS})

    def _board(self, _: str) -> None:
        self._listed, self._fault = {}, None

    def _list_stone(self, stones: Stones, line: str) -> None:
        x, y, owner = _numbers(line, "X,Y,FIELD or DONE", 3)
        if owner not in (_OURS, _THEIRS):
            raise NotationError(f"the field of {x},{y} must be 1 (own) or 2 (opponent's), not {owner}")
        if (cell := self._cell(x, y)) in stones:
            raise IllegalMoveError(f"{x},{y} is listed twice")
        stones[cell] = owner

    def _take_back(self, text: str) -> None:
        x, y = _numbers(text, "TAKEBACK X,Y", 2)
        if self._stones.pop(self._cell(x, y), None) is None:
            raise IllegalMoveError(f"there is no stone on {x},{y}")
        self.say("OK")

    def _answer(self, stones: Stones) -> None:
        """Takes these stones as the position, if it is ours to move in, and starts on a move."""
        start = monotonic()
        if rule := self._info.get("rule"):
            names = ", ".join(name for bit, name in _RULES.items() if rule & bit) or "unknown"
            raise OptionError(f"rule {rule} ({names}) is not supported: only freestyle, rule 0")
        board = _position(self._started(), stones)
        time, clock = self._budget()
        level = self.settings.level

        def search(engine: AnyEngine) -> str:
            move = engine.play(board, time=max(0.0, time - (monotonic() - start)), clock=clock, level=level)
            self._stones = stones | {move: _OURS}
            self._spent += monotonic() - start
            return f"{move % board.game.width},{move // board.game.width}"

        self.start(search)

    def _budget(self) -> tuple[float, float | None]:
        """The seconds for this move, and those left in the game if it has a limit."""
        info = self._info
        turn = info["timeout_turn"] / 1000 if "timeout_turn" in info else self.settings.time
        turn -= min(_RESERVE_SECONDS, _RESERVE_SHARE * turn)
        left = None if info.get("timeout_match") == 0 else info.get("time_left", info.get("timeout_match"))
        return turn, None if left is None else max(0.0, left / 1000 - self._spent - _RESERVE_SECONDS)


def _position(game: Game, stones: Stones) -> Board:
    ours = sum(owner == _OURS for owner in stones.values())
    theirs = len(stones) - ours
    if theirs - ours not in (0, 1):
        raise PositionError(f"it is not the brain's turn: it has {ours} stones and its opponent has {theirs}")
    players = {0: 0, _OURS: 1, _THEIRS: 2} if ours == theirs else {0: 0, _OURS: 2, _THEIRS: 1}
    board = Board.from_array(game, [players[stones.get(cell, 0)] for cell in range(game.cells)])
    if board.is_over:
        raise PositionError("the game is over, so there is no move")
    return board


def _numbers(text: str, form: str, count: int) -> list[int]:
    words = text.replace(",", " ").split()
    if len(words) != count:
        raise NotationError(f"expected {form}, not {brief(text)}")
    return [integer(f"each number in {form}", word) for word in words]
