"""The root of `play` and `rank`: a multi-PV search, which takes turns with the exact solver."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from time import perf_counter

from inarow._core.engine import Rows
from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.expected import proven_value
from inarow._core.geometry import central_first
from inarow._core.limits import Interrupted, solvable_cells
from inarow._core.requests import SLIP_CHOICES, Request
from inarow.reference.board import Board
from inarow.reference.control import SearchControl
from inarow.reference.play import Searcher, parries
from inarow.reference.solver import Solver
from inarow.results import WIN

_WIDTH = 24  # So many moves that do not lose are searched for the last place among the top.
_MARGIN = 0.0005  # seconds, to notice the deadline and answer


@dataclass
class RootMove:
    move: int
    tiebreak: int
    """The greater wins a tie."""
    luck: int
    lower: int
    upper: int
    line: list[int] = field(default_factory=list)
    value: int = 0
    depth: int = 0

    @property
    def is_open(self) -> bool:
        return self.lower <= 0 <= self.upper and self.lower < self.upper


class Root:
    """`moves` is kept in order, best first."""

    def __init__(self, board: Board, request: Request, solver: Solver, control: SearchControl) -> None:
        self._board, self._request, self._solver, self._control = board, request, solver, control
        self._searcher, self._rng = Searcher(board, control), Random(f"{request.seed:x} {board.key:x}")
        self._deadline, self._depth = perf_counter() + request.seconds_left() - _MARGIN, 0
        legal = [move for move in board.legal_moves() if request.moves is None or move in request.moves]
        if request.tiebreak == "random":
            self._rng.shuffle(legal)
        elif request.tiebreak != "first":
            legal.sort(key=central_first(board.game).index)
        self._wins, threats = (
            self._searcher.winning_moves(player) for player in (board.turn, 3 - board.turn)
        )
        legal.sort(key=lambda move: move not in (self._wins or threats))  # Even a lost player blocks.
        safe = parries(board, legal, threats)
        self._moves = [self._listed(move, -place, move in safe) for place, move in enumerate(legal)]
        self._moves.sort(key=lambda each: -self._searcher.move_score(each.move))
        self._top = min(request.top, len(legal))

    def run(self, report: Callable[[Rows], object]) -> Rows:
        request, board = self._request, self._board
        if self._rng.random() < request.handicap.slips and not self._wins:
            self._moves = [self._rng.choice(self._moves[:SLIP_CHOICES])]
            return self._rows()
        self._sort()
        with suppress(Interrupted):
            while request.scores and self._depth <= board.game.gravity and self._can_deepen():
                self._deepen(math.inf, math.inf)
        while not (self._is_settled() or self._is_spent()):
            if self._depth:
                report(self._rows())
            if request.solves:
                with suppress(Interrupted):
                    self._prove(report)
            if self._can_deepen() and not self._is_settled():
                with suppress(Interrupted):
                    self._deepen(self._deadline, request.handicap.nodes)
            elif not request.solves:
                break
        if self._is_settled() and not self._depth and self._can_deepen():  # A forced move still has a value.
            with suppress(Interrupted):
                self._deepen(self._deadline, request.handicap.nodes)
        if request.scores and request.lines:
            with suppress(Interrupted):
                self._follow_exact_moves()
        report(self._rows())
        return self._rows()

    def _listed(self, move: int, tiebreak: int, is_safe: bool) -> RootMove:
        """With what the rules, the book and the caller know of its score."""
        game, ply = self._board.game, self._board.ply
        lower = -game.win_score(ply + 2)
        upper = max(game.win_score(ply + 3), 0) if is_safe else lower
        if move in self._wins:
            lower = upper = game.win_score(ply + 1)
        elif self._request.solves and is_safe:
            upper, lower = (-bound for bound in self._solver.bounds(self._after(move)))
        known = self._request.known.get(move, (lower, upper))
        luck = self._rng.randint(0, self._request.handicap.blur)
        return RootMove(move, tiebreak, luck, max(lower, known[0]), min(upper, known[1]), [move])

    def _deepen(self, deadline: float, nodes: float) -> None:
        """One iteration. Its estimates replace the old ones as soon as the shown moves all have one."""
        self._control.deadline, self._control.node_limit = deadline, nodes
        depth, shown, found, leaders = self._depth + 1, self._shown(), {}, list[int]()
        for each in shown + self._rivals():
            alpha = -WIN
            if len(leaders) >= self._top and each not in shown:
                alpha = sorted(leaders)[-self._top] - each.luck - 1
            found[each.move] = value = self._search(each, depth, alpha) if each.lower < each.upper else 0
            leaders += [self._worth(each, value + each.luck)] * (each.upper >= 0)
            for other in self._moves if len(found) >= len(shown) else ():
                other.value, other.depth = found.get(other.move, -MAX_ESTIMATE), depth * (other.move in found)
            if len(leaders) >= self._top + _WIDTH:
                break
        self._depth = depth
        self._sort()

    def _search(self, each: RootMove, depth: int, alpha: int) -> int:
        """The move's estimate. It keeps the line, and whatever is proven."""
        value = self._searcher.search_move(each.move, depth, alpha)
        if value < -MAX_ESTIMATE:
            each.upper = min(each.upper, -self._board.game.win_score(WIN + value))
        elif value > max(alpha, MAX_ESTIMATE):
            each.lower = max(each.lower, self._board.game.win_score(WIN - value))
        if each.is_open or abs(value) > MAX_ESTIMATE:
            each.line = self._searcher.line(each.move)
        return max(-MAX_ESTIMATE, min(value, MAX_ESTIMATE))

    def _prove(self, report: Callable[[Rows], object]) -> None:
        """The solver's turn, which is longer where it has a chance."""
        board, control = self._board, self._control
        share = 4 if board.game.cells - board.ply <= solvable_cells(board.game) else 0.25
        turn = max(control.stats.nodes * share, 100) if self._can_deepen() else math.inf
        control.deadline, control.node_limit = (
            self._deadline,
            min(control.stats.nodes + turn, self._request.handicap.nodes),
        )
        while not self._is_settled():
            # The questions furthest from a draw are the shallowest, so they come first.
            shown = [each for each in self._shown() if each.lower < each.upper]
            questions = [(each, each.upper - 1) for each in shown + self._rivals() if each.lower < each.upper]
            each, guess = max(questions + [(each, each.lower) for each in shown], key=lambda it: abs(it[1]))
            was_open, score = each.is_open, self._solver.score_move(board, each.move, guess)
            each.lower, each.upper = (score, each.upper) if score > guess else (each.lower, score)
            self._sort()
            if was_open and not each.is_open:
                each.line = [each.move]  # The selective search did not see why.
                report(self._rows())

    def _follow_exact_moves(self) -> None:
        self._control.deadline, self._control.node_limit = self._deadline, self._request.handicap.nodes
        for each in self._shown():
            if each.lower == each.upper:
                each.line = self._solver.best_line(self._board, each.lower, each.move)

    def _rows(self) -> Rows:
        self._sort()
        rows = [
            (each.move, each.lower, each.upper, self._worth(each, each.value), each.depth, each.line.copy())
            for each in self._shown()
        ]
        return rows, max(each.upper for each in self._moves)

    def _sort(self) -> None:
        def standing(each: RootMove) -> tuple[int, ...]:
            proof = (each.lower, each.upper) if each.lower >= 0 or each.upper < 0 else (-WIN, 0)
            tiebreak = each.tiebreak if each.depth or not each.is_open else -WIN
            return self._worth(each, each.value + each.luck * (each.depth > 0)), *proof, tiebreak

        self._moves.sort(key=standing, reverse=True)

    def _worth(self, each: RootMove, value: int) -> int:
        """An estimate, corrected by what is proven."""
        if (proven := proven_value(self._board, each.lower, each.upper)) is not None:
            return proven - self._board.ply * ((proven > 0) - (proven < 0))
        return max(value, 0) if each.lower == 0 else min(value, 0) if each.upper == 0 else value

    def _shown(self) -> list[RootMove]:
        return self._moves[: self._top]

    def _rivals(self) -> list[RootMove]:
        """The other moves that might yet take a place among the top."""
        least = min((each.lower, each.tiebreak) for each in self._moves[: self._top])
        return [each for each in self._moves[self._top :] if (each.upper, each.tiebreak) > least]

    def _is_settled(self) -> bool:
        scored = all(each.lower == each.upper for each in self._shown())
        return not self._rivals() and (scored or not self._request.scores)

    def _is_spent(self) -> bool:
        control = self._control
        return (
            control.stopped
            or perf_counter() > self._deadline
            or control.stats.nodes >= self._request.handicap.nodes
        )

    def _can_deepen(self) -> bool:
        game, ply = self._board.game, self._board.ply
        # On the empty board of a long game, a search past one ply only adds noise to the pull of the centre.
        deepest = 1 if not ply and not game.gravity and game.k >= 5 else game.cells - ply
        is_inexact = any(each.lower < each.upper for each in self._shown() + self._rivals())
        return is_inexact and self._depth < min(deepest, self._request.handicap.depth)

    def _after(self, move: int) -> Board:
        board = self._board.copy()
        board.push(move)
        return board
