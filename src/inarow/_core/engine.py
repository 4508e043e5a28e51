"""What both backends' engines share: `play` and `rank`, which are two views of one search of the root."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace
from random import Random
from time import perf_counter
from typing import NamedTuple

from inarow import _checks
from inarow._core.balance import Balance, Balancer
from inarow._core.board import BaseBoard, as_board, ending
from inarow._core.expected import expected_share, proven_share, proven_value
from inarow._core.requests import (
    MAX_BALANCED,
    MAX_TOP,
    Request,
    any_seed,
    chosen_moves,
    handicap_of,
    move_seconds,
    play_request,
)
from inarow.errors import PositionError
from inarow.game import Game
from inarow.results import Candidate, SearchResult, Stats

Rows = tuple[list[tuple[int, int, int, int, int, list[int]]], int]
"""A root's best moves, each as (move, lower, upper, estimate, depth, line), and a bound on every score."""
Report = Callable[[Rows, Stats], object]


class Ranked(NamedTuple):
    candidates: list[Candidate]
    ceiling: int
    """No move scores more, whether it is listed or not."""


class BaseEngine:
    _stops = 0
    """How often `stop` has been called. A series of searches looks here between them."""

    def play(
        self,
        board: BaseBoard,
        *,
        time: float | None = 1.0,
        clock: float | None = None,
        increment: float = 0.0,
        level: int | str | None = None,
        seed: int | None = None,
        tiebreak: str = "centre",
        depth: int | None = None,
        nodes: int | None = None,
        moves: Iterable[int] | None = None,
        progress: Callable[[SearchResult], object] | None = None,
    ) -> int:
        """The strongest move that it can find in `time` seconds, or a move of a weaker `level`.

        `clock` is the seconds left for the whole game, and `increment` those added after each move. The
        engine takes a share of the clock, but never more than `time`. After `stop`, it answers with its best
        move so far.

        `inarow.levels` lists the levels and the choices of `tiebreak`. `seed` makes random choices repeat.
        With a limit on `depth` or `nodes`, the book and the exact solver are not used. `moves` restricts the
        choice to those moves. `progress` gets a `SearchResult` whenever the best move or its value changes.
        """
        position = as_board(BaseBoard, board).copy()  # Another thread may move on the caller's.
        seconds, extra_seconds = move_seconds(position, time, clock, increment)
        request = play_request(seconds, handicap_of(level, depth, nodes), any_seed(seed), tiebreak)
        request.extra_seconds = extra_seconds
        _checks.callback("progress", progress)
        if position.is_over:
            raise PositionError(f"there is no move to play: the game is over: {ending(position)}")
        request.moves, reported = chosen_moves(position, moves), None

        def report(rows: Rows, stats: Stats) -> None:
            nonlocal reported
            [best], _ = self._ranked(position, request, rows)
            news = best.move, best.value, max(best.depth, 1)
            if progress is not None and news != reported:
                reported = news
                progress(SearchResult(best.value, best.move, best.line, news[2], stats))

        rows, _ = self._search_root(position, request, None if progress is None else report)
        return rows[0][0]

    def rank(
        self,
        board: BaseBoard,
        *,
        time: float | None = 1.0,
        top: int | None = None,
        nodes: int | None = None,
        moves: Iterable[int] | None = None,
        progress: Callable[[list[Candidate]], object] | None = None,
    ) -> list[Candidate]:
        """A `Candidate` for each of the `top` moves, or for every move, best first.

        The fewer moves it lists, the deeper it searches them. It stops when `time` or `nodes` runs out, at
        `stop`, or when every listed move has an exact score. It always searches a ply or two. With
        `time=None` and `nodes`, the result repeats exactly on the same kind of processor.

        `moves` restricts the list to those moves. `progress` gets the list after each depth and each proof. A
        finished game gives an empty list.
        """
        _checks.callback("progress", progress)
        most = MAX_TOP if top is None else _checks.whole("top", top, 1, MAX_TOP)
        request = Request(_checks.seconds(time), handicap_of(None, nodes=nodes), most)
        request.moves = chosen_moves(as_board(BaseBoard, board), moves)
        report = None if progress is None else lambda ranked, _: progress(ranked)
        return ranking(self, board, request, report).candidates

    def balance(
        self, board: BaseBoard, *, stones: int = 1, time: float | None = 1.0, seed: int | None = None
    ) -> list[int]:
        """The next `stones` moves, of each side in turn, that leave the most level game that it finds.

        The seed chooses which moves are tried. With `time=None` it goes on until `stop`, or until more
        time would show nothing.
        """
        stones, request = _checks.whole("stones", stones, 1, MAX_BALANCED), Request(_checks.seconds(time))
        return list(balanced(self, board, stones, request, Random(any_seed(seed))).moves)

    def stop(self) -> None:
        """Ends the call that is running, from any thread. With none running it does nothing."""
        self._stops += 1
        self._stop_search()

    def _ranked(self, board: BaseBoard, request: Request, rows: Rows) -> Ranked:
        found, scale = [], self._scale(board.game)
        for place, (move, lower, upper, value, depth, line) in enumerate(rows[0]):
            if place < request.top:
                expected, proven = expected_share(value, scale), proven_value(board, lower, upper)
                if proven is not None:
                    expected, value = proven_share(lower, upper), proven
                score = lower if lower == upper else None
                found.append(Candidate(move, expected, score, lower, upper, line, depth, value))
        return Ranked(found, rows[1])

    # What each backend supplies.

    def _search_root(self, board: BaseBoard, request: Request, report: Report | None) -> Rows:
        """The game is not over. `report` hears of each depth, each proof and the result."""
        raise NotImplementedError

    def _stop_search(self) -> None:
        raise NotImplementedError

    def _scale(self, game: Game) -> int:
        """The estimate at which the odds of a win are e to 1."""
        raise NotImplementedError


def ranking(
    engine: BaseEngine,
    board: BaseBoard,
    request: Request,
    progress: Callable[[list[Candidate], Stats], object] | None = None,
) -> Ranked:
    """`Engine.rank`, with the options that only a `Request` has."""
    position, reported = as_board(BaseBoard, board).copy(), None
    if position.is_over:
        return Ranked([], 0)

    def report(rows: Rows, stats: Stats) -> None:
        nonlocal reported
        if progress is not None and rows[0] != reported:
            reported = deepcopy(rows[0])
            progress(engine._ranked(position, request, rows).candidates, stats)

    return engine._ranked(
        position, request, engine._search_root(position, request, None if progress is None else report)
    )


def balanced(
    engine: BaseEngine, board: BaseBoard, stones: int, request: Request, rng: Random, target: int = 0
) -> Balance:
    """`Engine.balance`. The request gives the time, each search's limits, and the choice of first moves."""
    position, stops = as_board(BaseBoard, board).copy(), engine._stops
    if position.is_over:
        raise PositionError(f"there is no move to play: the game is over: {ending(position)}")
    if stones > (room := position.game.cells - position.ply):
        raise PositionError(f"there is no room for {stones} stones: the board has {room} empty cells")

    def value(after: BaseBoard, seconds: float) -> int:
        search = replace(request, seconds=seconds, start=perf_counter(), moves=None, lines=False)
        return ranking(engine, after, search).candidates[0].value

    first_moves = list(request.moves or position.legal_moves())
    balancer = Balancer(position, first_moves, stones, target, value, rng)
    return balancer.run(request.seconds_left(), lambda: engine._stops != stops)
