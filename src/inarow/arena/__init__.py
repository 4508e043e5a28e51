"""Matches between any two players, and a rating from a gauntlet against the levels.

A player is a function from a Board to a move, a level by name or number, "inarow", "random",
"module:function", the command of a UGI program, or "gomocup:COMMAND". One that raises or moves illegally
forfeits that game, and the cause is printed on standard error. The options are shared:

- `time`: the seconds for a move of inarow or a program. A function is not timed.
- `grace`: how late a program's move may be.
- `base`: the number of a program's first column. With `letters`, its columns are a, b and so on.
- `seed`: of the openings, and of the chances that the levels and "random" take.
- `concurrency`: the games to play side by side. Their threads share a function.
- `progress`: True for a bar on a terminal, False for none, or a function of the games played and the total.
"""

import math
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace

from inarow import _checks
from inarow._backends import EngineSettings
from inarow._core.board import BaseBoard, as_board
from inarow._core.requests import any_seed
from inarow._io.progress import Report, reporting
from inarow.arena._ratings import level_ratings, rating_of
from inarow.arena._results import Forfeit, MatchResult, Rating, result_of
from inarow.arena.pairing import Pairing
from inarow.arena.players import check_opening, checked_player, name_of
from inarow.arena.referee import GameRecord, Player, random_openings
from inarow.arena.report import Forfeits
from inarow.arena.sprt import Sprt
from inarow.errors import InputError, OptionError, PositionError, brief
from inarow.game import Game
from inarow.native import Board

__all__ = ["Forfeit", "MatchResult", "Rating", "gauntlet", "level_ratings", "match"]

_MAX_GAMES = 100_000
_OPENING_PLIES = 2

_Player = Player | str | int


def match(
    player: _Player,
    opponent: _Player,
    game: Game | str = "connect4",
    *,
    games: int = 20,
    time: float = 0.1,
    seed: int | None = 0,
    opening_plies: int = _OPENING_PLIES,
    openings: Iterable[str | Iterable[int] | BaseBoard] | None = None,
    sprt: tuple[float, float] | None = None,
    concurrency: int = 1,
    grace: float = 1.0,
    base: int = 1,
    letters: bool = False,
    progress: Report | bool = True,
) -> MatchResult:
    """Plays each opening twice, with the colours swapped. They are random, unless `openings` are given.

    With `sprt=(elo0, elo1)`, it stops once the player is shown to be stronger by elo1, or only by elo0.
    """
    game, games = Game.parse(game), _checks.whole("games", games, 1, _MAX_GAMES)
    pairing = _pairing(game, player, opponent, time, seed, grace, base, letters, concurrency)
    test = None if sprt is None else Sprt.checked(sprt)
    if openings is None:
        plies = _checks.whole("opening_plies", opening_plies, 0, game.cells)
        starts = random_openings(game, plies, games, pairing.seed)
    else:
        starts = _boards(game, openings, pairing)
    with reporting("playing", progress) as report:
        return _play(pairing, starts, games, test, Forfeits(), lambda done: report(done, games))


def gauntlet(
    player: _Player,
    game: Game | str = "connect4",
    *,
    games: int = 20,
    time: float = 0.1,
    seed: int | None = 0,
    concurrency: int = 1,
    grace: float = 1.0,
    base: int = 1,
    letters: bool = False,
    progress: Report | bool = True,
) -> Rating:
    """Plays so many games against each level of `level_ratings(game)`, and rates the player on that scale.

    The levels count nodes and are not timed, so they are as strong on any machine.
    """
    game, games = Game.parse(game), _checks.whole("games", games, 1, _MAX_GAMES)
    scale, forfeits = level_ratings(game), Forfeits()
    first = _pairing(game, player, 1, time, seed, grace, base, letters, concurrency)
    entrant, settings = first.players[0], (first.settings[0], EngineSettings(math.inf))
    matches: dict[str, MatchResult] = {}
    with reporting("playing", progress) as report:
        for number, level in enumerate(scale):
            own_seed = first.seed * len(scale) + number
            matches[level] = _play(
                replace(first, players=(entrant, level), settings=settings, seed=own_seed),
                random_openings(game, _OPENING_PLIES, games, own_seed),
                games,
                None,
                forfeits,
                lambda done: report(len(matches) * games + done, len(scale) * games),
            )
    return rating_of(name_of(entrant), matches, scale)


def _pairing(
    game: Game,
    player: _Player,
    opponent: _Player,
    time: float,
    seed: int | None,
    grace: float,
    base: int,
    letters: bool,
    concurrency: int,
) -> Pairing:
    settings = EngineSettings(_checks.seconds(time))
    if math.isinf(settings.time):
        raise OptionError("a match needs a time limit")
    return Pairing(
        (checked_player(player, game), checked_player(opponent, game)),
        (settings, settings),
        any_seed(seed),
        _checks.seconds(grace, "grace"),
        _checks.whole("base", base, 0, 1),
        _checks.flag("letters", letters),
        _checks.whole("concurrency", concurrency, 1, _checks.MAX_THREADS),
    )


def _boards(game: Game, openings: Iterable[str | Iterable[int] | BaseBoard], pairing: Pairing) -> list[Board]:
    if isinstance(openings, str | bytes) or not isinstance(openings, Iterable):
        raise OptionError(f"openings must be a list of move strings or boards, not {brief(openings)}")
    boards = []
    for index, opening in enumerate(openings):
        try:
            if isinstance(opening, str):
                board = Board.from_text(game, opening, base=pairing.base)
            else:
                board = as_board(Board, opening) if isinstance(opening, BaseBoard) else Board(game, opening)
            if board.game != game or board.is_over:
                raise PositionError(f"an opening is a position of {game} in which the game is not over")
            for player in pairing.players:
                if isinstance(player, str):
                    check_opening(player, board)
        except InputError as error:
            raise type(error)(f"openings[{index}]: {error}") from None
        boards.append(board)
    if not boards:
        raise OptionError("there are no openings")
    return boards


def _play(
    pairing: Pairing,
    openings: Sequence[Board],
    games: int,
    sprt: Sprt | None,
    forfeits: Forfeits,
    report: Callable[[int], object],
) -> MatchResult:
    played: list[GameRecord] = []
    with closing(pairing.play(openings, games, sprt)) as results:
        for record in results:
            played.append(record)
            if news := forfeits.news(len(played), record, pairing.names):
                print(news, file=sys.stderr)
            report(len(played))
    return result_of(played, pairing.names, sprt)
