"""Chooses a move: a selective search and the exact solver take turns, and share their proofs.

native/bulk/choice.pyx repeats what a handicapped search does here, for `batch.play`. Change both together.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from time import perf_counter

from inarow._core.board import BaseBoard
from inarow._core.limits import MAX_NODES, Interrupted
from inarow._core.requests import Request
from inarow._root.bounds import RootBounds, looks_solvable
from inarow._root.geometry import distances, is_first_of_a_long_game, twins
from inarow._root.moves import RootMoves
from inarow._root.parries import parries
from inarow._root.searcher import PlaySearcher
from inarow.results import WIN, SearchResult

_MARGIN = 0.0005  # seconds, to notice the deadline and answer
_FIRST_ROUND = 0.004  # The first round is no longer than this, so that an easy position is answered at once.
_GROWTH = 8
_HOPELESS_CELLS = 100  # The solver has no chance on a larger empty board.
MAX_DEPTH = 60
SLIP_CHOICES = 10


def choose(searcher: PlaySearcher, board: BaseBoard, request: Request) -> int:
    moves = list(twins(board, _by_tiebreak(board, request)))
    wins = _among(moves, searcher.winning_moves(board.turn))
    if wins:
        if request.progress is not None:
            request.progress(SearchResult(WIN - 1, wins[0], wins[:1], 1, searcher.read()))
        return wins[0]
    if request.handicap and request.rng.random() < request.handicap.slips:
        return request.rng.choice(sorted(moves, key=searcher.move_score, reverse=True)[:SLIP_CHOICES])
    moves = parries(board, moves, searcher.winning_moves(3 - board.turn))
    root = _RootSearch(searcher, board, moves, request)
    if request.is_limited:
        root.search_limited()
    else:
        root.search()
    if len(moves) == 1 and request.progress is not None:
        root.glance()
    return root.report()


class _RootSearch:
    def __init__(self, searcher: PlaySearcher, board: BaseBoard, moves: list[int], request: Request) -> None:
        self._searcher, self._request = searcher, request
        self._game, self._is_first = board.game, is_first_of_a_long_game(board)
        self._empty, self._solvable = board.game.cells - board.ply, looks_solvable(board)
        handicap = request.handicap
        luck = {move: request.rng.randint(0, handicap.blur) for move in moves} if handicap else {}
        self._bounds = RootBounds(board, moves, None if request.is_limited else searcher.book_score())
        self._root_moves = RootMoves(searcher, self._bounds, moves, luck)
        self._reported: tuple[int, int, int] | None = None

    def search_limited(self) -> None:
        request = self._request
        limits = request.handicap or request
        depth, nodes = min(request.depth, limits.depth, MAX_DEPTH), min(request.nodes, limits.nodes)
        self._rank(request.deadline - _MARGIN, depth, nodes)

    def search(self) -> None:
        if self._is_first and self._empty > _HOPELESS_CELLS:
            self._rank(self._request.deadline - _MARGIN, 1, MAX_NODES)
            return
        for until in _rounds(self._request):
            while not self._bounds.is_settled() and (now := perf_counter()) < until:
                self._rank(now + self._selective_share() * (until - now), MAX_DEPTH, MAX_NODES)
                self._searcher.allow(until - perf_counter(), MAX_NODES)
                try:
                    self._bounds.narrow(self._searcher, self._root_moves.moves, not self._solvable)
                except Interrupted:
                    break
            if self._bounds.is_settled() or self._searcher.stopped:
                return

    def glance(self) -> None:
        """A forced move needs no search, but its report needs a value."""
        self._searcher.allow(self._request.deadline - _MARGIN - perf_counter(), self._request.nodes)
        with suppress(Interrupted):
            self._root_moves.deepen()

    def report(self) -> int:
        """The move to play as things stand, which `progress` hears of if it is news."""
        move = self._bounds.choice(self._root_moves.moves)
        if self._request.progress is not None:
            value = self._bounds.value(move)
            news = move, self._root_moves.estimate if value is None else value, max(self._root_moves.depth, 1)
            if news != self._reported:
                self._reported = news
                line, stats = self._searcher.line(move), self._searcher.read()
                self._request.progress(SearchResult(news[1], move, line, news[2], stats))
        return move

    def _rank(self, until: float, depth: int, nodes: int) -> None:
        if self._is_first:
            depth = 1
        self._root_moves.drop_refuted()
        self._searcher.allow(until - perf_counter(), nodes)
        with suppress(Interrupted):
            while self._root_moves.depth < min(depth, self._empty) and not self._bounds.is_settled():
                self._root_moves.deepen()
                self.report()

    def _selective_share(self) -> float:
        floor, ceiling = self._bounds.bounds
        if floor == ceiling:
            return 0.02
        if self._solvable:
            return 0.1
        # With gravity the solver sees tactics far ahead even where it cannot finish.
        return 0.6 if self._game.gravity or floor > 0 or ceiling < 0 else 0.95


def _rounds(request: Request) -> Iterator[float]:
    """When each round ends. They grow, and the last ends just before the deadline."""
    whole = request.seconds - _MARGIN
    span = _FIRST_ROUND if whole == math.inf else whole
    while span > _FIRST_ROUND:
        span /= _GROWTH
    while 0 < span < whole:
        yield request.start + span
        span *= _GROWTH
    yield request.start + whole


def _by_tiebreak(board: BaseBoard, request: Request) -> list[int]:
    moves = board.legal_moves()
    if request.tiebreak == "random":
        request.rng.shuffle(moves)
    elif request.tiebreak != "first":
        moves.sort(key=distances(board.game).__getitem__)
    return moves


def _among(moves: list[int], wanted: list[int]) -> list[int]:
    return [move for move in moves if move in wanted]
