"""The top of a proof: the positions whose questions were split, and what is proven of each.

A position is above a guess if, after some move, the opponent's score is not above `-1 - guess`. So a question
splits into one for each move, a no to any of them is a yes, and a yes to them all is a no. Transpositions,
mirror images and rotations are one node.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from inarow._core.board import BaseBoard
from inarow._proofs.prover import Bounds, Moves, after, distinct_moves
from inarow._proofs.share import Fork
from inarow.results import weakened

# Of the good moves that are left, the order puts one next this often.
_FIRST_MOVE_ODDS = 0.8
_LEAST_ODDS = 0.02


@dataclass(eq=False, slots=True)
class Node:
    moves: Moves
    """From the root, by the first way that was found."""
    lower: int
    upper: int
    splits: dict[int, list["Node"]] = field(default_factory=dict)
    """For each guess whose question was split: the children, in the order to try them."""
    parents: list["Node"] = field(default_factory=list)
    costly: bool = False
    """Has it been worth a question of its own?"""


class Query(NamedTuple):
    node: Node
    guess: int

    @property
    def is_open(self) -> bool:
        return self.node.lower <= self.guess < self.node.upper

    @property
    def is_split(self) -> bool:
        return self.guess in self.node.splits

    def parts(self) -> list["Query"]:
        return [Query(child, -1 - self.guess) for child in self.node.splits.get(self.guess, ())]

    def path(self) -> list[Fork]:
        """Down the first open part of each split. Moves that failed at a glance do not count."""
        parts = [part for part in self.parts() if part.is_open or part.node.costly]
        left = _open(parts)
        return [(len(parts) - len(left), len(parts)), *left[0].path()] if left else []


class Contradiction(Exception):
    """Two answers cannot both be true."""


class Tree:
    def __init__(self, board: BaseBoard) -> None:
        self.board = board
        self._nodes: dict[int, Node] = {}
        self.root = self.node_at(())
        self._move: int | None = None
        self._reached = self.root.lower  # by that move

    def find(self, board: BaseBoard) -> Node | None:
        return self._nodes.get(board.canonical_key)

    def node_at(self, moves: Moves) -> Node:
        return self._node(after(self.board, moves), moves)

    def bounds(self, weak: bool) -> Bounds:
        """The root's, and a move if one is known to reach the lower."""
        lower, upper, reached = (
            weakened(score, weak) for score in (self.root.lower, self.root.upper, self._reached)
        )
        return Bounds(lower, upper, self._move if reached >= lower else None)

    def learn(self, moves: Moves, found: Bounds) -> None:
        node = self.node_at(moves)
        if node is self.root and found.move is not None:
            self._offer(found.move, found.lower)
        self._narrow(node, found.lower, found.upper)

    def split(self, moves: Moves, guess: int, order: list[int]) -> None:
        board = after(self.board, moves)
        if not order or sorted(order) != board.legal_moves():
            raise Contradiction
        node = self._node(board, moves)
        children = [self._node(after(board, [move]), (*moves, move)) for move in distinct_moves(board, order)]
        node.splits[guess] = children
        for child in children:
            child.parents.append(node)
        self._gather(node)

    def wanted(self, question: Query) -> list[Query]:
        """The open questions under this one that are not split, by their odds of being needed.

        A move is needed if all before it fail. So the first in the list is the one that a search would be
        in, and the moves of a node whose first has failed come before any gamble on a node's second move.
        """
        odds_of_yes: dict[Query, float] = {}
        _estimate(question, 0.5, odds_of_yes)
        leaves: dict[Query, float] = {}
        level = {question: 1.0} if question.is_open else {}
        while level:
            below: dict[Query, float] = defaultdict(float)
            for each, needed in level.items():
                if not each.is_split:
                    leaves[each] = needed
                for part in _open(each.parts()):
                    below[part] = max(below[part], needed)
                    needed *= odds_of_yes[part]
            level = below
        return sorted(leaves, key=lambda leaf: -leaves[leaf])

    def _node(self, board: BaseBoard, moves: Moves) -> Node:
        key, game = board.canonical_key, board.game
        if key not in self._nodes:
            lower, upper = -game.win_score(board.ply + 2), game.win_score(board.ply + 1)
            if board.is_over:
                lower = upper = -game.win_score(board.ply) if board.winner else 0
            self._nodes[key] = Node(moves, lower, upper)
        return self._nodes[key]

    def _narrow(self, node: Node, lower: int, upper: int) -> None:
        if lower > node.lower or upper < node.upper:
            node.lower, node.upper = max(node.lower, lower), min(node.upper, upper)
            if node.lower > node.upper:
                raise Contradiction
            for parent in node.parents:
                self._gather(parent)

    def _gather(self, node: Node) -> None:
        children = next(iter(node.splits.values()))
        best = min(children, key=lambda child: child.upper)
        if node is self.root:
            self._offer(best.moves[0], -best.upper)
        self._narrow(node, -best.upper, max(-child.lower for child in children))

    def _offer(self, move: int, reached: int) -> None:
        if reached > self._reached or self._move is None:
            self._move, self._reached = move, max(reached, self._reached)


def _open(questions: Iterable[Query]) -> list[Query]:
    return [question for question in questions if question.is_open]


def _estimate(question: Query, prior: float, odds_of_yes: dict[Query, float]) -> float:
    """Shares the prior out among the moves, and then counts only those that have not failed."""
    if question not in odds_of_yes:
        all_fail, weight = 1.0, _FIRST_MOVE_ODDS
        for part in question.parts():
            if part.is_open:
                all_fail *= _estimate(part, (1 - prior) ** weight, odds_of_yes)
            weight *= 1 - _FIRST_MOVE_ODDS
        odds = 1 - all_fail if question.is_split else prior
        odds_of_yes[question] = min(max(odds, _LEAST_ODDS), 1 - _LEAST_ODDS / 10)
    return odds_of_yes[question]
