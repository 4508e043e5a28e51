"""The brain's side of the Gomocup (Piskvork) protocol, with its Swap2 extension."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle
from random import Random
from time import monotonic

from inarow import __version__
from inarow._backends import AnyEngine
from inarow.errors import IllegalMoveError, InputError, NotationError, OptionError, PositionError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.protocols import swap2
from inarow.protocols.session import Session, Settings, integer

RULE_NUMBERS = {"freestyle": 0, "standard": 1, "renju": 4, "caro": 8, "caro-exact": 9}
"""What `INFO rule` says for each `Game.rule`."""

_OURS, _THEIRS = 1, 2
_RULE_BITS = {1: "exactly five", 2: "continuous", 4: "renju", 8: "caro"}
_RULES = {number: rule for rule, number in RULE_NUMBERS.items()} | {5: "renju"}  # Some managers add bit 1.
_NUMBERS = ("timeout_turn", "timeout_match", "time_left", "max_memory", "rule")
_PROCESS_MB = 60  # What the process takes beside its tables.
# A brain that is late loses, and the manager's clock includes the pipes and the scheduler.
_RESERVE_SECONDS = 0.03
_RESERVE_SHARE = 0.1
_SWAP2_CLOCK_SHARE = 0.1

Stones = dict[int, int]
"""Whose stone is on each cell. BOARD does not give the order of play, so only SWAP2BOARD's is used."""


class Gomocup(Session):
    def __init__(self, write: Callable[[str], object], settings: Settings) -> None:
        super().__init__(write, settings)
        self._most_hash_mb = settings.hash_mb
        self._game: Game | None = None
        """The board's size. Its rule may come later, and change."""
        self._stones: Stones = {}
        self._info: dict[str, int] = {}
        self._spent = 0.0
        """Our time since the manager last said how much was left, or else since the game began."""
        # Between BOARD and DONE: the stones so far, and the first fault, which is the answer to DONE.
        self._listed: Stones | None = None
        self._fault: InputError | None = None
        self._listing = "BOARD"
        self._rng = Random(0)
        self._commands: dict[str, Callable[[str], None]] = {
            "START": lambda text: self._start(*_numbers(text, "START SIZE", 1) * 2),
            "RECTSTART": lambda text: self._start(*_numbers(text, "RECTSTART WIDTH,HEIGHT", 2)),
            "RESTART": lambda _: self._start(self._started().width, self._started().height),
            "BEGIN": self._begin,
            "TURN": self._turn,
            "BOARD": lambda _: self._begin_list("BOARD"),
            "SWAP2BOARD": lambda _: self._begin_list("SWAP2BOARD"),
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
                self.refuse(NotationError(f"{self._listing} was dropped, as it did not end with DONE"))
            self.wait()
            self._commands[command](text)
        elif self._listed is None:
            self.say(f"UNKNOWN command {brief(word)}")
        elif command == "DONE":
            stones, self._listed = self._listed, None
            if self._fault:
                raise self._fault
            (self._answer if self._listing == "BOARD" else self._answer_swap2)(stones)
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
        self.warm_up(replace(game, rule=_RULES.get(self._info.get("rule", 0), game.rule)))
        if self._game:
            self._info.pop("time_left", None)
        self._game, self._stones, self._spent = game, {}, 0.0
        self.say("OK")

    def _started(self) -> Game:
        if self._game is None:
            raise PositionError("there is no board yet: send START first")
        return self._game

    def _ruled_game(self) -> Game:
        game, number = self._started(), self._info.get("rule", 0)
        if number not in _RULES:
            names = ", ".join(name for bit, name in _RULE_BITS.items() if number & bit and number < 16)
            known = ", ".join(map(str, RULE_NUMBERS.values()))
            raise OptionError(f"rule {number} ({names or 'unknown'}) is not supported: only {known}")
        return replace(game, rule=_RULES[number])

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

    def _begin_list(self, command: str) -> None:
        self._listing, self._listed, self._fault = command, {}, None

    def _list_stone(self, stones: Stones, line: str) -> None:
        if self._listing == "BOARD":
            x, y, owner = _numbers(line, "X,Y,FIELD or DONE", 3)
        else:  # Whose they are is not settled yet.
            x, y, owner = *_numbers(line, "X,Y or DONE", 2), _OURS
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
        """Takes these stones as the position, with the brain to move, and starts on a move."""
        start = monotonic()
        board = _position(self._ruled_game(), stones)
        time, clock = self._budget()
        level = self.settings.level

        def search(engine: AnyEngine) -> str:
            move = engine.play(board, time=max(0.0, time - (monotonic() - start)), clock=clock, level=level)
            return self._settle(start, stones | {move: _OURS}, [move])

        self.start(search)

    def _answer_swap2(self, stones: Stones) -> None:
        """The stones alternate from player 1's. The brain places three, or moves for player 2, or swaps."""
        start = monotonic()
        if len(stones) not in (0, 3, 5):
            raise PositionError(f"SWAP2BOARD takes 0, 3 or 5 stones, not {len(stones)}")
        board = Board(self._ruled_game(), list(stones))
        if board.is_over:
            raise PositionError("the game is over, so there is no move")
        time, clock = self._budget()
        deadline = start + (time if clock is None else min(time, _SWAP2_CLOCK_SHARE * clock))
        level = self.settings.level

        def search(engine: AnyEngine) -> str:
            seconds = max(0.0, deadline - monotonic())
            if not stones:
                placed = swap2.level_opening(engine, board.game, seconds, self._rng)
            else:
                move = swap2.move_or_swap(engine, board, seconds, level)
                placed = () if move is None else (move,)
            # Unless BOARD says otherwise, the opponent moves next: so the last stone is the brain's.
            moves = [*stones, *placed]
            owned = dict(zip(reversed(moves), cycle([_OURS, _THEIRS])))
            return self._settle(start, owned, placed) or "SWAP"

        self.start(search)

    def _settle(self, start: float, stones: Stones, placed: Sequence[int]) -> str:
        """Keeps the position after a search that began at `start`, and words the stones that it placed."""
        self._stones, width = stones, self._started().width
        self._spent += monotonic() - start
        return " ".join(f"{cell % width},{cell // width}" for cell in placed)

    def _budget(self) -> tuple[float, float | None]:
        """The seconds for this move, and those left in the game if it has a limit."""
        info = self._info
        turn = info["timeout_turn"] / 1000 if "timeout_turn" in info else self.settings.time
        turn -= min(_RESERVE_SECONDS, _RESERVE_SHARE * turn)
        left = None if info.get("timeout_match") == 0 else info.get("time_left", info.get("timeout_match"))
        return turn, None if left is None else max(0.0, left / 1000 - self._spent - _RESERVE_SECONDS)


def _position(game: Game, stones: Stones) -> Board:
    """The protocol gives no colours. The brain is player 2 if the opponent has more stones."""
    us = 2 if 2 * sum(owner == _OURS for owner in stones.values()) < len(stones) else 1
    players = {0: 0, _OURS: us, _THEIRS: 3 - us}
    board = Board._restore(game, tuple(players[stones.get(cell, 0)] for cell in range(game.cells)), (), us)
    if board.is_over:
        raise PositionError("the game is over, so there is no move")
    return board


def _numbers(text: str, form: str, count: int) -> list[int]:
    words = text.replace(",", " ").split()
    if len(words) != count:
        raise NotationError(f"expected {form}, not {brief(text)}")
    return [integer(f"each number in {form}", word) for word in words]
