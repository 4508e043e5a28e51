"""Matches between any two players, and what their results say."""

import math
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from queue import SimpleQueue
from random import Random
from threading import Event

from inarow._core.board import rewound, start_of
from inarow._io.process import ProcessError
from inarow._io.threads import thread_pool
from inarow.arena.openings import quiet_positions
from inarow.errors import IllegalMoveError, OptionError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.records import Record

Player = Callable[[Board], int]
"""It is given its own copy of the board. If it has a `new_game(game)`, that is called before each game."""

Z_95 = 1.959964  # 95% of a normal distribution lies within this many standard deviations.


@dataclass(frozen=True, slots=True)
class GameRecord:
    """Players are numbered 0 and 1, as they were given to `play_match`."""

    board: Board
    opening_plies: int
    """How many of the board's moves were given. Stones that were set up are not moves."""
    starter: int
    """The player with the first player's stones."""
    winner: int | None
    forfeit: str | None = None
    """What the loser did, if it forfeited."""
    traceback: str | None = None
    """Where the loser's own code raised, if it did."""

    def opening(self) -> Board:
        return rewound(self.board, self.opening_plies)

    def saved(self, names: tuple[str, str]) -> Record:
        return Record(
            self.board.game,
            self.board.moves,
            (names[self.starter], names[1 - self.starter]),
            "draw" if self.winner is None else "p1win" if self.winner == self.starter else "p2win",
            start_of(self.board),
            self.opening_plies,
        )


def random_openings(game: Game, plies: int, games: int, seed: int) -> list[Board]:
    """One for each pair of games, or as many as there are."""
    if not plies:
        return [Board(game)]
    if openings := quiet_positions(game, range(plies, plies + 1), (games + 1) // 2, Random(seed)):
        return openings
    raise OptionError(f"{game} has no undecided opening of {plies} plies: ask for fewer")


def play_match(
    game: Game | str, first: Player, second: Player, *, games: int, seed: int = 0, opening_plies: int = 2
) -> Iterator[GameRecord]:
    """Each game as it ends. Every random opening is played twice, with the colours swapped."""
    return play_openings(
        random_openings(Game.parse(game), opening_plies, games, seed), [(first, second)], games
    )


def play_openings(
    openings: Sequence[Board], boards: Sequence[tuple[Player, Player]], games: int
) -> Generator[GameRecord, None, None]:
    """The games in order, each opening twice. `boards` are pairs of players, which play side by side."""
    paired = islice(((opening, starter) for opening in cycle(openings) for starter in (0, 1)), games)
    if len(boards) == 1:
        yield from (play_game(opening, boards[0], starter) for opening, starter in paired)
        return
    free, closing = SimpleQueue[tuple[Player, Player]](), Event()
    for players in boards:
        free.put(players)

    def play(opening: Board, starter: int) -> GameRecord:
        players = free.get()
        try:
            return play_game(opening, players, starter, closing.is_set)
        finally:
            free.put(players)

    with thread_pool(len(boards)) as pool:
        try:
            yield from pool.map(lambda pairing: play(*pairing), paired)
        finally:
            closing.set()
            pool.shutdown(cancel_futures=True)


def play_game(
    opening: Board, players: tuple[Player, Player], starter: int = 0, abandoned: Callable[[], bool] = bool
) -> GameRecord:
    """One game from this position. A player that raises or moves illegally forfeits it."""
    board, given, mover = opening.copy(), len(opening.moves), 0
    try:
        for mover in (0, 1):
            if new_game := getattr(players[mover], "new_game", None):
                new_game(board.game)
        while not board.is_over and not abandoned():
            mover = (starter + board.turn - 1) % 2
            move = players[mover](board.copy())
            try:
                board.push(move)
            except IllegalMoveError as error:
                return GameRecord(board, given, starter, 1 - mover, f"moved illegally ({error})")
    except ProcessError as error:
        return GameRecord(board, given, starter, 1 - mover, str(error))
    except (Exception, SystemExit) as error:
        return GameRecord(
            board, given, starter, 1 - mover, f"raised {brief(error, 200)}", own_traceback(error)
        )
    return GameRecord(
        board, given, starter, None if board.winner is None else (starter + board.winner - 1) % 2
    )


def own_traceback(error: BaseException) -> str:
    """The traceback of an error in a user's code, without the frames that led to that code."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").split(".")[0] in ("inarow", "importlib"):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames or error.__traceback__)).rstrip()


@dataclass(frozen=True, slots=True)
class MatchScore:
    """Results for player 0."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    @classmethod
    def of(cls, records: Iterable[GameRecord]) -> "MatchScore":
        winners = [record.winner for record in records]
        return cls(winners.count(0), winners.count(None), winners.count(1))

    def __str__(self) -> str:
        return f"{self.wins} won, {self.draws} drawn, {self.losses} lost"

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def share(self) -> float:
        return self.points / self.games

    def elo(self) -> tuple[float, float, float]:
        """The Elo difference and the ends of its 95% interval. After a clean sweep, two are infinite.

        The interval is Wilson's, with the variance that draws leave. Unlike the usual normal one,
        it does not shrink to nothing when every game has the same result.
        """
        games, share = self.games, self.share
        variance = max(0.0, share * (1 - share) - self.draws / (4 * games))
        prior = Z_95**2 / games
        centre = (share + prior / 2) / (1 + prior)
        reach = math.sqrt(prior * variance + prior**2 / 4) / (1 + prior)
        return elo_of(share), elo_of(centre - reach), elo_of(centre + reach)


def elo_of(share: float) -> float:
    if not 1e-12 < share < 1 - 1e-12:
        return math.copysign(math.inf, share - 0.5)
    return 400 * math.log10(share / (1 - share))
