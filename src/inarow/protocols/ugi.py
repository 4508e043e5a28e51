"""The engine's side of the Universal Game Interface."""

from collections.abc import Callable
from itertools import takewhile
from time import perf_counter

from inarow import __version__, _checks
from inarow._backends import AnyEngine, EngineSettings
from inarow._core.board import refusal
from inarow._core.engine import ranking
from inarow._core.requests import Request, handicap_of, move_seconds
from inarow.arena.players.ugi_dialect import Dialect
from inarow.errors import IllegalMoveError, InputError, NotationError, OptionError, PositionError, brief
from inarow.game import MAX_SIDE, Game
from inarow.levels import LEVELS, level_name
from inarow.native import Board
from inarow.notation import parse_moves
from inarow.protocols.session import Session, integer
from inarow.results import Candidate, SearchResult, Stats

_LIMITS = ("p1time", "p2time", "p1inc", "p2inc", "movestogo", "movetime", "depth", "nodes")
_CLOCK_RESERVE_SECONDS = 0.02  # A manager's clock also runs while the lines are in the pipes.
_QUEUE_SECONDS = 1.0  # A script may send quick searches one after another, without reading between them.
_FULL_STRENGTH = "none"
_MOST_LINES = MAX_SIDE**2


class Ugi(Session):
    def __init__(
        self, write: Callable[[str], object], settings: EngineSettings, game: Game, dialect: Dialect
    ) -> None:
        super().__init__(write, settings)
        self._board = Board(game)
        self._dialect = dialect
        self._multipv = 1
        self._warm: tuple[AnyEngine, Game] | None = None

    def refuse(self, error: InputError) -> None:
        self.say(f"info string error: {error}")

    def handle(self, line: str) -> None:
        command, *words = line.lower().split()
        plain = {
            "ugi": self._introduce,
            "isready": self._get_ready,
            "uginewgame": self._new_game,
            "stop": self.stop,
            "quit": self._quit,
        }
        worded = {
            "setoption": self._set_option,
            "position": self._position,
            "go": self._go,
            "query": self._query,
        }
        if command in worded:
            worded[command](words)
        elif command in plain:
            plain[command]()
        else:
            raise NotationError(f"unknown command {brief(command)}")

    def _introduce(self) -> None:
        settings = self.settings
        levels = " ".join(f"var {name}" for name in (_FULL_STRENGTH, *LEVELS))
        self.say(f"id name inarow {__version__}")
        self.say("id author the inarow project")
        megabytes = max(1, round(settings.hash_mb))
        self.say(f"option name hash type spin default {megabytes} min 1 max {_checks.MAX_HASH_MB}")
        self.say(f"option name threads type spin default {settings.threads} min 1 max {_checks.MAX_THREADS}")
        self.say(f"option name game type string default {self._board.game}")
        self.say(f"option name level type combo default {settings.level or _FULL_STRENGTH} {levels}")
        self.say(f"option name ponder type check default {str(self.ponders).lower()}")
        self.say(f"option name multipv type spin default 1 min 1 max {_MOST_LINES}")
        self.say("ugiok")

    def _get_ready(self) -> None:
        if self._warm != (self.engine, self._board.game):
            self.warm_up(self._board.game)
            self._warm = self.engine, self._board.game
        self.say("readyok")

    def _new_game(self) -> None:
        self.stop()
        self.engine.clear()
        self._board = Board(self._board.game)

    def _quit(self) -> None:
        self.finished = True

    def _set_option(self, words: list[str]) -> None:
        if len(words) != 4 or words[0::2] != ["name", "value"]:
            raise NotationError("expected `setoption name NAME value VALUE`")
        name, value = words[1::2]
        if name == "hash":
            self.configure(hash_mb=integer(name, value))
        elif name == "threads":
            self.configure(threads=integer(name, value))
        elif name == "level":
            self.configure(level=None if value == _FULL_STRENGTH else level_name(value))
        elif name == "multipv":
            self._multipv = _checks.whole(name, integer(name, value), 1, _MOST_LINES)
        elif name == "ponder":
            if value not in ("true", "false"):
                raise OptionError(f"ponder must be true or false, not {brief(value)}")
            self.ponders = value == "true"
        elif name != "game":
            raise OptionError(
                f"unknown option {brief(name)}: use hash, threads, game, level, ponder or multipv"
            )
        elif (game := Game.parse(value)) != self._board.game:
            self._board = Board(game)

    def _position(self, words: list[str]) -> None:
        game = self._board.game
        split = words.index("moves") if "moves" in words else len(words)
        origin, moves = words[:split], words[split + 1 :]
        if origin == ["startpos"]:
            board = Board(game)
        elif origin[:1] == ["fen"]:
            board = Board.from_diagram(game, " ".join(origin[1:]))
        else:
            raise NotationError("expected `position startpos [moves ...]` or `position fen FEN [moves ...]`")
        played = parse_moves(game, " ".join(moves), base=self._dialect.base)
        if len(played) != len(moves):  # Else `12` on a narrow board would pass for two moves.
            raise NotationError("each word after `moves` must be one move on this board")
        for move in played:
            try:
                board.push(move)
            except IllegalMoveError:
                raise refusal(board, move, self._dialect.base) from None
        self._board = board

    def _query(self, words: list[str]) -> None:
        board = self._board
        answers = {
            "p1turn": str(board.turn == 1).lower(),
            "gameover": str(board.is_over).lower(),
            "result": f"p{board.winner}win" if board.winner else "draw" if board.is_over else "none",
        }
        if len(words) != 1 or words[0] not in answers:
            raise NotationError("expected `query p1turn`, `query gameover` or `query result`")
        self.say(f"response {answers[words[0]]}")

    def _go(self, words: list[str]) -> None:
        endless = "infinite" in words
        board, level, top = self._board.copy(), self.settings.level, self._multipv
        words, moves = self._without_searchmoves([word for word in words if word != "infinite"])
        limits = _read_limits(words)
        if board.is_over:
            raise PositionError("the game is over, so there is no move")
        self.wait(0 if self.endless else _QUEUE_SECONDS)
        if self.searching:
            raise OptionError("a search is running: send `stop` first")
        start = perf_counter()
        time = limits["movetime"] / 1000 if "movetime" in limits else None
        clock, increment = _own_clock(limits, board.turn)
        counted = "depth" in limits or "nodes" in limits
        if time is None and clock is None:
            time = float("inf") if endless or counted else self.settings.time
        elif clock is not None and (counted or "movestogo" in limits):
            share = min(clock / (limits.get("movestogo", 20) + 1) + increment, clock / 2)
            time, clock = share if time is None else min(time, share), None

        def search(engine: AnyEngine) -> str:
            left = None if time is None else max(0.0, time - (perf_counter() - start))
            reported: list[SearchResult] = []

            def report(result: SearchResult) -> None:
                reported[:] = [result]
                self.say(self._info(board.game, result, result.stats))

            def report_lines(ranked: list[Candidate], stats: Stats) -> None:
                for place, each in enumerate(ranked, 1):
                    self.say(self._info(board.game, each, stats, f" multipv {place}"))

            depth, nodes = limits.get("depth"), limits.get("nodes")
            if top > 1 or (counted and moves):
                seconds, _ = move_seconds(board, left, clock, increment)
                request = Request(seconds, handicap_of(None, depth, nodes), top, moves=moves)
                move = ranking(engine, board, request, report_lines).candidates[0].move
            elif counted:
                result = engine.search(board, depth=depth, nodes=nodes, time=left, progress=report)
                if not reported or reported[0].depth != result.depth:
                    report(result)
                move = board.legal_moves()[0] if result.move is None else result.move
            else:
                move = engine.play(
                    board,
                    time=left,
                    clock=clock,
                    increment=increment,
                    level=level,
                    moves=moves,
                    progress=report,
                )
            board.push(move)
            return f"bestmove {self._dialect.move(board.game, move)}"

        self.start(search, endless=endless, board=None if endless or counted else board)

    def _without_searchmoves(self, words: list[str]) -> tuple[list[str], list[int] | None]:
        """The other words, and the moves after `searchmoves`."""
        if "searchmoves" not in words:
            return words, None
        start, board, base = words.index("searchmoves"), self._board, self._dialect.base
        named = list(takewhile(lambda word: word not in _LIMITS, words[start + 1 :]))
        if not (moves := list(parse_moves(board.game, " ".join(named), base=base))):
            raise NotationError("expected one or more moves after `searchmoves`")
        if illegal := set(moves) - set(board.legal_moves()):
            raise refusal(board, min(illegal), base)
        return words[:start] + words[start + 1 + len(named) :], moves

    def _info(self, game: Game, result: SearchResult | Candidate, stats: Stats, place: str = "") -> str:
        line = " ".join(self._dialect.move(game, move) for move in result.line)
        return (
            f"info depth {result.depth}{place} score cp {result.value} nodes {stats.nodes} "
            f"time {round(stats.seconds * 1000)} nps {round(stats.nodes_per_second)}"
            + f" pv {line}"
            * bool(line)
        )


def _read_limits(words: list[str]) -> dict[str, int]:
    limits = {}
    for name, value in zip(words[0::2], [*words[1::2], ""], strict=False):
        if name not in _LIMITS:
            raise NotationError(f"unknown limit {brief(name)}: use {', '.join(_LIMITS)} or infinite")
        limits[name] = integer(name, value)
        # A manager that allows some overtime may show a clock below zero.
        lowest = 1 if name in ("depth", "nodes", "movestogo") else 0
        if limits[name] < lowest and name not in ("p1time", "p2time"):
            raise OptionError(f"{name} must be {lowest} or more, not {value}")
    return limits


def _own_clock(limits: dict[str, int], player: int) -> tuple[float | None, float]:
    """The player's seconds left, if the game is on a clock, and its increment."""
    if f"p{player}time" not in limits:
        return None, 0.0
    left = limits[f"p{player}time"] / 1000 - _CLOCK_RESERVE_SECONDS
    return max(0.0, left), limits.get(f"p{player}inc", 0) / 1000
