"""The bookkeeping behind the algorithms: nodes that count and record themselves as they are visited."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from inarow import _checks
from inarow._core.board import BaseBoard
from inarow.errors import OptionError, brief
from inarow.game import Game
from inarow.native import Board
from inarow.textbook._boards import BoardRules
from inarow.textbook._games import (
    MAX_LEVELS,
    Chance,
    Evaluation,
    GameState,
    Ordering,
    Rules,
    TreeError,
    best_first,
    is_number,
)
from inarow.textbook._lists import ListRules
from inarow.textbook._trace import Trace

MAX_DEPTH = 1_000
MAX_TRACE = 100_000
MAX_GAMES = 10**9
"""The most leaves that a search without pruning and without a depth may face."""
MAX_GAMES_PRUNED = 10**13

Root = BaseBoard | GameState | Sequence[Any] | Chance | Game | float


@dataclass(slots=True)
class Result:
    """The root's value for the player who moves there, and what it took to find."""

    value: float
    move: Any
    """The first best move: None if the root is a leaf or its mover has no choice."""
    line: list[Any]
    """The best moves of both sides from the root, as far as a leaf or the first turn of chance."""
    depth: int
    """The most plies below the root that the search went."""
    nodes: int
    """The positions entered, the root included."""
    leaves: int
    """The nodes scored without looking further."""
    trace: Trace | None = field(repr=False)


class Search:
    """One run of an algorithm: its game, its limits and its counters."""

    def __init__(
        self,
        root: Root,
        depth: int | None,
        evaluate: Evaluation | None,
        symmetry: bool,
        trace: bool,
        *,
        order: Ordering | None = None,
        chance: bool = False,
        negated: bool = False,
    ) -> None:
        _checks.callback("evaluate", evaluate)
        _checks.callback("order", order)
        self.order = order
        self.depth = math.inf if depth is None else _checks.whole("depth", depth, 0, MAX_DEPTH)
        self.position, self.rules = _open(root, evaluate, chance)
        if symmetry and not isinstance(self.rules, BoardRules):
            raise OptionError("symmetry applies only to a Board")
        self.symmetry, self.tracing, self.chance, self.negated = symmetry, trace, chance, negated
        self.nodes = self.leaves = self.deepest = self.traced = 0
        self.estimated = False  # whether the depth ran out anywhere before the game did
        self.guide: Sequence[Any] = ()  # a line of play to try first
        self.before_node: Callable[[], None] | None = None

    def require_an_end(self, most: int = MAX_GAMES) -> None:
        """Refuses a search without a depth that would never finish."""
        if self.depth == math.inf and self.rules.count_games(self.position) > most:
            raise TreeError(f"give a depth: without one, the tree may have at most {most:,} leaves")

    def root(self) -> "SearchNode":
        self.deepest, self.traced, self.estimated = 0, 0, False
        return SearchNode(self, self.position, None, None)

    def run(self, value_of: Callable[["SearchNode"], float]) -> Result:
        """Searches from the root with an algorithm, which gives a node's value."""
        root = self.root()
        value = value_of(root)
        line, node = [], root.best
        while node:
            line.append(node.move)
            node = node.best
        move = line[0] if line else None
        return Result(value, move, line, self.deepest, self.nodes, self.leaves, root.trace)


class SearchNode:
    """A position that the search has entered."""

    __slots__ = "best", "guided", "level", "move", "moves", "ply", "position", "search", "trace", "twins"

    def __init__(self, search: Search, position: Any, parent: "SearchNode | None", move: Any) -> None:
        if search.before_node:
            search.before_node()
        self.search, self.position, self.move = search, position, move
        self.ply: int = parent.ply + (not parent.is_chance) if parent else 0
        self.level: int = parent.level + 1 if parent else 0
        self.guided: bool = not parent or (parent.guided and move in search.guide[parent.ply : self.ply])
        self.best: SearchNode | None = None
        self.twins: Sequence[Any] = ()  # the other moves that this node stands for, by symmetry
        self.moves = range(len(position.outcomes)) if self.is_chance else search.rules.moves(position)
        search.nodes += 1
        search.deepest = max(search.deepest, self.ply)
        if self.level > MAX_LEVELS:
            raise TreeError(f"the game goes on past {MAX_LEVELS} levels, the most that a search may descend")
        if self.is_chance and not search.chance:
            raise TreeError("the tree has a chance node: use expectiminimax")
        self.trace = self._start_trace(parent) if search.tracing else None

    @property
    def is_chance(self) -> bool:
        return isinstance(self.position, Chance)

    @property
    def is_max(self) -> bool:
        return self.ply % 2 == 0

    @property
    def is_leaf(self) -> bool:
        return not self.moves or (self.ply >= self.search.depth and not self.is_chance)

    def children(self) -> Iterator["SearchNode"]:
        """Enters each child in turn. Those that are never asked for have been pruned."""
        search = self.search
        for move, *twins in self._choices():
            after = (
                self.position.outcomes[move][1] if self.is_chance else search.rules.after(self.position, move)
            )
            child = SearchNode(search, after, self, move)
            child.twins = twins
            if child.trace:
                child.trace.twins = twins
            yield child

    def score_for_mover(self) -> float:
        """A leaf's value for the side to move."""
        self.search.leaves += 1
        if not self.moves:
            return self.search.rules.outcome(self.position, self.ply)
        self.search.estimated = True
        return self.search.rules.estimate(self.position, self.ply)

    def score_for_max(self) -> float:
        return self.score_for_mover() if self.is_max else -self.score_for_mover()

    def note_window(self, alpha: float, beta: float) -> None:
        if self.trace:
            self.trace.alpha, self.trace.beta = alpha, beta

    def back_up(self, value: float) -> float:
        """Records the node's value, and returns it."""
        if self.trace:
            self.trace.value = value
            if self.trace.children:
                seen = [move for child in self.trace.children for move in (child.move, *child.twins)]
                self.trace.pruned = [move for move in self.moves if move not in seen]
            if self.best and self.best.trace:
                self.best.trace.chosen = True
        return value

    def _choices(self) -> list[list[Any]]:
        """The moves in the order to try them, each followed by those that mirror it."""
        search, moves = self.search, self.moves
        if search.order and not self.is_chance:
            moves = best_first(search.order(self.position), moves)
        if self.guided and self.ply < len(search.guide):
            moves = sorted(moves, key=lambda move: move != search.guide[self.ply])
        if not search.symmetry:
            return [[move] for move in moves]
        alike: dict[int, list[Any]] = {}
        for move in moves:
            alike.setdefault(search.rules.after(self.position, move).canonical_key, []).append(move)
        return list(alike.values())

    def _start_trace(self, parent: "SearchNode | None") -> Trace:
        self.search.traced += 1
        if self.search.traced > MAX_TRACE:
            raise TreeError(f"a trace holds at most {MAX_TRACE:,} nodes: search less deeply")
        player = "negamax" if self.search.negated else "max" if self.is_max else "min"
        kind = "chance" if self.is_chance else player
        trace = Trace(self.position, kind, self.move)
        if parent and parent.trace:
            parent.trace.children.append(trace)
        return trace


def _open(root: Any, evaluate: Evaluation | None, chance: bool) -> tuple[Any, Rules]:
    """The root position, and the rules of its game."""
    if isinstance(root, Game | str):
        root = Board(root)
    if isinstance(root, BaseBoard):
        return root.copy(), BoardRules(root.copy(), evaluate, chance)
    first = root
    while isinstance(first, Chance):
        first = first.outcomes[0][1]
    if isinstance(first, GameState):
        return root, Rules(evaluate)
    tree = root.tolist() if hasattr(root, "tolist") else root
    if not isinstance(tree, list | tuple | Chance) and not is_number(tree):
        raise TreeError(
            "the root must be a Board, a nested list of numbers, or a position with the methods "
            f"legal_moves, after and evaluate, not {brief(root)}"
        )
    return tree, ListRules(tree, evaluate)
