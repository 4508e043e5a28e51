"""Ranks moves: the selective search and the exact solver take turns, as they do in choosing one."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

from inarow._core.board import BaseBoard
from inarow._core.expected import expected_share, proven_share, proven_value
from inarow._core.limits import MAX_NODES, Interrupted
from inarow._core.requests import RankRequest
from inarow._root.bounds import RootBounds, looks_solvable
from inarow._root.candidates import Candidates
from inarow._root.choice import MAX_DEPTH
from inarow._root.geometry import distances, is_first_of_a_long_game, twins
from inarow._root.searcher import PlaySearcher
from inarow.results import Candidate

SearcherAt = Callable[[BaseBoard], PlaySearcher]
"""Gives the searches of a position. Those that it gave before are then no longer to be used."""

_FIRST_SECONDS = (
    0.004  # The first round is no longer than this, so that an easy position is answered at once.
)
_FIRST_NODES = 20_000
_GROWTH = 8
_SEARCH_SHARE = 0.97  # The rest is for the last moves' lines, and for answering in time.


class Ranked(NamedTuple):
    candidates: list[Candidate]
    ceiling: int
    """No move scores more, whether it is listed or not."""


def rank(searcher_at: SearcherAt, board: BaseBoard, request: RankRequest, scale: int) -> Ranked:
    if board.is_over:
        return Ranked([], 0)
    ranking = _Ranking(searcher_at(board), board, request, scale)
    with suppress(Interrupted):
        ranking.search()
    if request.lines:
        with suppress(Interrupted):
            ranking.follow_exact_moves(searcher_at)
    return Ranked(ranking.report(), ranking.ceiling)


class _Ranking:
    def __init__(self, searcher: PlaySearcher, board: BaseBoard, request: RankRequest, scale: int) -> None:
        self._searcher, self._board, self._request, self._scale = searcher, board, request, scale
        self._groups = twins(board, sorted(board.legal_moves(), key=distances(board.game).__getitem__))
        moves = list(self._groups)
        self._bounds = RootBounds(board, moves, searcher.book_score())
        firsts = {move: first for first, group in self._groups.items() for move in group}
        for move, (lower, upper) in request.known.items():
            self._bounds.restrict(firsts[move], lower, upper)
        played = None if request.played is None else firsts[request.played]
        top = min(request.top or len(moves), len(moves))
        self._candidates = Candidates(searcher, self._bounds, moves, top, played)
        self._reported: list[Candidate] = []
        self._score_endings(moves)

    @property
    def ceiling(self) -> int:
        return max(self._bounds.bounds)

    def search(self) -> None:
        searcher, candidates = self._searcher, self._candidates
        searcher.allow(math.inf, MAX_NODES)
        candidates.deepen()
        if self._board.game.gravity and self._can_deepen():
            candidates.deepen()  # With no threat search, it takes a second ply to see a double threat.
        self.report()
        proven = False
        for until, nodes in _rounds(self._request):
            while not (proven or searcher.stopped):
                seconds, used = until - perf_counter(), searcher.read().nodes
                if seconds <= 0 or used >= nodes:
                    break
                share = self._solver_share()
                searcher.allow(share * seconds, used + math.ceil(share * (nodes - used)))
                with suppress(Interrupted):
                    proven = candidates.prove(not looks_solvable(self._board))
                searcher.allow(until - perf_counter(), nodes)
                with suppress(Interrupted):
                    while not proven and self._can_deepen():
                        candidates.deepen()
                        self.report()
            if proven or searcher.stopped:
                break
        searcher.allow(math.inf, MAX_NODES)
        candidates.fill()

    def follow_exact_moves(self, searcher_at: SearcherAt) -> None:
        """Gives the moves with exact scores their lines of perfect play, as far as the limits allow."""
        request, lines = self._request, self._candidates.lines
        for first in self._candidates.shown():
            score, upper = self._bounds.of(first)
            board, line = self._board.copy(), [first]
            board.push(first)
            if score < upper or self._ends_at_once(first):
                continue
            while not board.is_over:
                score, searcher = -score, searcher_at(board)
                searcher.allow(request.start + request.seconds - perf_counter(), request.nodes)
                line.append(_move_that_scores(searcher, board, score))
                board.push(line[-1])
                lines[first] = line

    def report(self) -> list[Candidate]:
        """The list as things stand, which `progress` hears of if it is news."""
        request, found = self._request, []
        for first in self._candidates.shown():
            candidate = self._candidate(first)
            for move, image in self._groups[first].items():
                found.append(replace(candidate, move=move, line=[image[step] for step in candidate.line]))
        top = request.top or len(found)
        found[top:] = [each for each in found[top:] if each.move == request.played]
        if request.progress is not None and found != self._reported:
            self._reported = found
            request.progress([replace(each, line=each.line.copy()) for each in found])
        return found

    def _candidate(self, move: int) -> Candidate:
        lower, upper = self._bounds.of(move)
        value, depth = self._candidates.estimate(move)
        expected, proven = expected_share(value, self._scale), proven_value(self._board, lower, upper)
        if proven is not None:
            expected, value, depth = proven_share(lower, upper), proven, self._candidates.depth
        line = self._candidates.lines.get(move, [move])
        return Candidate(move, expected, lower if lower == upper else None, lower, upper, line, depth, value)

    def _score_endings(self, moves: list[int]) -> None:
        """Scores the moves that end the game or let the reply end it, which the searches do not expect."""
        board = self._board.copy()
        threats = self._searcher.winning_moves(3 - board.turn)
        for move in moves:
            board.push(move)
            line, score = [move], board.game.win_score(board.ply) if board.winner else 0
            if threats and not board.is_over and (replies := _wins_among(board, threats)):
                line, score = [move, replies[0]], -board.game.win_score(board.ply + 1)
            if score or board.is_over:
                self._bounds.restrict(move, score, score)
                self._candidates.lines[move] = line
            board.pop()

    def _ends_at_once(self, move: int) -> bool:
        """Does the move's line take two plies or fewer, as its exact score says that it should?"""
        plies = self._board.game.plies_left(self._board.ply, self._bounds.of(move)[0])
        return len(self._candidates.lines.get(move, ())) == plies <= 2

    def _can_deepen(self) -> bool:
        board, candidates = self._board, self._candidates
        deepest = 1 if is_first_of_a_long_game(board) else min(board.game.cells - board.ply, MAX_DEPTH)
        return candidates.finished_depth < deepest and any(map(candidates.is_open, candidates.shown()))

    def _solver_share(self) -> float:
        if not self._can_deepen():
            return 1.0
        if looks_solvable(self._board):
            return 0.85
        # With gravity the solver sees tactics far ahead even where it cannot finish.
        return 0.35 if self._board.game.gravity else 0.04


def _rounds(request: RankRequest) -> Iterator[tuple[float, int]]:
    """When each round ends, by the clock and in nodes. They grow, and the last meets the limits."""
    seconds, nodes = request.seconds * _SEARCH_SHARE, int(request.nodes * _SEARCH_SHARE)
    if request.nodes < MAX_NODES:
        shrink = max(nodes / _FIRST_NODES, 1)
    elif seconds < math.inf:
        shrink = max(seconds / _FIRST_SECONDS, 1)
    else:
        seconds, shrink = _FIRST_SECONDS * _GROWTH**16, _GROWTH**16
    for power in range(math.ceil(math.log(shrink, _GROWTH)), -1, -1):
        part = _GROWTH**power
        yield request.start + seconds / part, nodes // part if request.nodes < MAX_NODES else MAX_NODES


def _wins_among(board: BaseBoard, threats: list[int]) -> list[int]:
    """Which threats still stand. A stone on one stops it, and under caro's rule so may a stone beside it."""
    wins = []
    for move in sorted(set(board.legal_moves()).intersection(threats)):
        board.push(move)
        wins += [move] * bool(board.winner)
        board.pop()
    return wins


def _move_that_scores(searcher: PlaySearcher, board: BaseBoard, score: int) -> int:
    """A move that reaches the position's exact score."""
    if wins := searcher.winning_moves(board.turn):
        return wins[0]
    *moves, last = sorted(board.legal_moves(), key=searcher.move_score, reverse=True)
    return next((move for move in moves if searcher.null_window(move, score - 1) >= score), last)
