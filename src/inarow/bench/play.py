"""The trials of `inarow bench play`: how strong `Engine.play` is, and how punctual."""

import math
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice, product
from random import Random
from time import perf_counter

from inarow._core import words
from inarow._io.process import ProcessError
from inarow.arena.openings import quiet_positions
from inarow.arena.referee import GameRecord, MatchScore, Player, play_game, play_match
from inarow.bench import opponents
from inarow.game import Game
from inarow.levels import LEVELS
from inarow.native import Board, Engine
from inarow.notation import format_moves
from inarow.results import weakened

Case = tuple[Board, Mapping[int, int]]
"""A position, and the exact score of each of its moves."""

_GRACE = 0.005  # A move this much past its limit is still on time.
_CLOCK_GAMES = ("connect4", "connect:9x7", "gomoku")
_CLOCK_LIMITS = (0.01, 0.02, 0.05, 0.1)
_MOVES_A_PROCESS = 50
_FIRST_MOVE = """
import sys, time, inarow
engine, board, limit = inarow.Engine(), inarow.Board(sys.argv[1], sys.argv[2]), float(sys.argv[3])
start = time.perf_counter()
engine.play(board, time=limit)
print(time.perf_counter() - start - limit)
"""


@dataclass(frozen=True, slots=True)
class TrialResult:
    trial: str
    subject: str
    share: float | None
    """Of the points, or of the moves that were right. None if the trial could not run."""
    count: int
    """The games or moves behind the share."""
    target: float | None
    detail: str

    @property
    def met(self) -> bool | None:
        return None if self.share is None or self.target is None else self.share >= self.target


@dataclass(frozen=True, slots=True)
class Trials:
    """Each public method is a trial. `size` scales the numbers of games and moves, and `pace` every time."""

    size: float = 1.0
    pace: float = 1.0
    seed: int = 0
    progress: Callable[[str], object] = lambda text: None

    def first(self) -> Iterator[TrialResult]:
        """Connect Four is a first-player win, so a perfect first player wins every game."""
        seconds, games = self.pace, self._scaled(20)
        ours, defender = partial(Engine().play, time=seconds), Engine()
        records = (
            play_game(
                Board(),
                (ours, partial(defender.play, time=seconds, level=level, seed=seed, tiebreak="random")),
            )
            for seed, level in enumerate(islice(cycle((6, 5, 6, 4)), games), self.seed)
        )
        subject = f"connect4 as first player against levels 4 to 6, {words.duration(seconds)} a move"
        yield self._scored("first", subject, records, 1.0)

    def accuracy(self, cases: Sequence[Case] | None = None) -> Iterator[TrialResult]:
        """The share of moves that keep the exact score. Each starts from an empty table."""
        cases = self._solved_cases() if cases is None else cases
        engine = Engine()
        engine.play(cases[0][0], time=self.pace)  # As in a game, the engine is already in memory.
        for limit, target in (0.01, None), (0.1, None), (1, 1.0):
            subject = f"perfect moves in {cases[0][0].game}, {words.duration(limit * self.pace)} a move"
            perfect = sound = 0
            for number, (board, scores) in enumerate(cases, 1):
                self.progress(f"{subject}: {number} of {len(cases)}")
                engine.clear()
                score, best = scores[engine.play(board, time=limit * self.pace)], max(scores.values())
                perfect += score == best
                sound += weakened(score) == weakened(best)
            detail = f"{perfect} of {len(cases)}; {sound} keep the outcome"
            yield TrialResult("accuracy", subject, perfect / len(cases), len(cases), target, detail)

    def mcts(self) -> Iterator[TrialResult]:
        for game in map(Game.parse, ("connect:9x7", "gomoku")):
            rival = partial(opponents.openspiel_mcts, game, 0.1 * self.pace, self.seed % 2**31)
            yield self._against("mcts", game, "OpenSpiel's MCTS", "pyspiel", rival)

    def negamax(self) -> Iterator[TrialResult]:
        rival = opponents.kaggle_negamax
        yield self._against("negamax", Game(), "Kaggle's negamax", "kaggle_environments", rival)

    def levels(self) -> Iterator[TrialResult]:
        """Each level against the one below. Only the top level uses its time."""
        games = self._scaled(40, even=True)
        for game, level in product(("connect4", "gomoku"), range(2, len(LEVELS) + 1)):
            pair = [
                partial(
                    Engine().play,
                    time=0.1 * self.pace if each == len(LEVELS) else None,
                    level=each,
                    seed=self.seed,
                )
                for each in (level, level - 1)
            ]
            records = play_match(game, pair[0], pair[1], games=games, seed=self.seed)
            subject = f"{game}, {LEVELS[level - 1]} against {LEVELS[level - 2]}"
            yield self._scored("levels", subject, records, (games + 1) / (2 * games))

    def clock(self) -> Iterator[TrialResult]:
        """Moves in self-play, and one in every _MOVES_A_PROCESS as the first of a new process."""
        moves, rng = self._scaled(1000), Random(self.seed)
        settings = [(game, limit * self.pace) for limit in _CLOCK_LIMITS for game in _CLOCK_GAMES]
        fresh = [
            _first_overrun(game, limit, rng)
            for game, limit in islice(cycle(settings), math.ceil(moves / _MOVES_A_PROCESS))
        ]
        overruns = list(fresh)
        streams = [_overruns(game, limit, rng) for game, limit in settings]
        for stream in islice(cycle(streams), moves - len(fresh)):
            self.progress(f"move {len(overruns) + 1} of {moves}")
            overruns.append(next(stream))
        limits = f"{words.duration(settings[0][1])} to {words.duration(settings[-1][1])}"
        yield _punctuality(f"moves at most 5 ms late, with {limits} a move", overruns, 0.99)
        yield _punctuality("those of them that were a process's first", fresh, None)

    def _scaled(self, number: int, even: bool = False) -> int:
        step = 2 if even else 1
        return max(round(number * self.size / step), 1) * step

    def _solved_cases(self) -> list[Case]:
        judge, cases = Engine(book=False), list[Case]()
        for board in quiet_positions(Game(), range(8, 29), self._scaled(300), Random(self.seed)):
            self.progress(f"solving position {len(cases) + 1}")
            cases.append((board, judge.analyse(board)))
        return cases

    def _against(
        self, trial: str, game: Game, name: str, module: str, rival: Callable[[], Player]
    ) -> TrialResult:
        seconds = 0.1 * self.pace
        subject = f"{game} against {name}, {words.duration(seconds)} a move"
        if not find_spec(module):
            return TrialResult(trial, subject, None, 0, 0.95, f"{module} is not installed")
        ours, games = partial(Engine().play, time=seconds), self._scaled(40, even=True)
        return self._scored(
            trial, subject, play_match(game, ours, rival(), games=games, seed=self.seed), 0.95
        )

    def _scored(self, trial: str, subject: str, records: Iterator[GameRecord], target: float) -> TrialResult:
        played = []
        for record in records:
            if record.forfeit:  # A point won so would say nothing about strength.
                raise ProcessError(f"{subject}: a player {record.forfeit}")
            played.append(record)
            self.progress(f"{subject}: {len(played)} played")
        score = MatchScore.of(played)
        return TrialResult(trial, subject, score.share, score.games, target, str(score))


def _opening(game: str, rng: Random) -> Board:
    return quiet_positions(Game.parse(game), range(2, 4), 1, rng)[0]


def _overruns(game: str, limit: float, rng: Random) -> Iterator[float]:
    """The seconds by which each move of endless self-play passes its limit. An early one's are negative."""
    while True:
        engine, board = Engine(), _opening(game, rng)
        while not board.is_over:
            start = perf_counter()
            move = engine.play(board, time=limit)
            yield perf_counter() - start - limit
            board.push(move)


def _first_overrun(game: str, limit: float, rng: Random) -> float:
    moves = format_moves(game, _opening(game, rng).moves)
    command = [sys.executable, "-c", _FIRST_MOVE, game, moves, str(limit)]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def _punctuality(subject: str, overruns: Sequence[float], target: float | None) -> TrialResult:
    punctual = sum(overrun <= _GRACE for overrun in overruns)
    detail = f"{punctual:,} of {len(overruns):,}; the latest at {1000 * max(overruns):+.1f} ms"
    return TrialResult("clock", subject, punctual / len(overruns), len(overruns), target, detail)


def describe(result: TrialResult) -> str:
    share = "-" if result.share is None else f"{result.share:.1%}"
    target = "" if result.target is None else f"{100 * result.target:.3g}%"
    verdict = {None: "", True: "met", False: "missed"}[result.met]
    return f"{share:>6}  {target:>6}  {verdict:6}  {result.subject} ({result.detail})"
