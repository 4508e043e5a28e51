"""A nested list as a game tree. Its levels are MAX's and MIN's in turn, and its leaves are values for MAX."""

import json
import math
from collections.abc import Sequence
from typing import Any

from inarow._io.nesting import nests_deeper
from inarow.errors import brief
from inarow.textbook._games import MAX_LEVELS, Chance, Evaluation, Rules, TreeError, checked, is_number

MAX_TEXT = 100_000

_TOO_DEEP = f"a tree may be nested at most {MAX_LEVELS} levels deep"


class ListRules(Rules):
    def __init__(self, tree: object, evaluate: Evaluation | None) -> None:
        super().__init__(evaluate)
        # The count and the sum of the leaves under each branch, by its id: a shared branch is read once.
        self._leaves: dict[int, tuple[int, float]] = {}
        self._survey(tree, ())

    def moves(self, position: Any) -> Sequence[int]:
        return range(len(position)) if isinstance(position, list | tuple) else ()

    def after(self, position: Any, move: int) -> Any:
        return position[move]

    def outcome(self, position: Any, ply: int) -> float:
        return _for_mover(checked(position), ply)

    def estimate(self, position: Any, ply: int) -> float:
        if self.evaluate:
            return _for_mover(checked(self.evaluate(position)), ply)
        count, total = self._leaves[id(position)]
        return 0 if math.isnan(total) else _for_mover(total / count, ply)

    def count_games(self, position: Any) -> int:
        return self._survey(position, ())[0]

    def _survey(self, tree: Any, path: tuple[int, ...]) -> tuple[int, float]:
        """Checks a tree, and returns the count and the sum of its leaves."""
        if is_number(tree):
            return 1, float(tree)
        if id(tree) in self._leaves:
            return self._leaves[id(tree)]
        if len(path) >= MAX_LEVELS:
            raise TreeError(_TOO_DEEP)
        if not isinstance(tree, list | tuple | Chance):
            raise TreeError(f"{_name(path)} is {brief(tree)}: a leaf must be a number")
        if not tree:
            raise TreeError(f"{_name(path)} is empty: a list needs at least one entry")
        count, total = 0, 0.0
        for index, branch in enumerate(branches(tree)):
            below = self._survey(branch, (*path, index))
            count, total = count + below[0], total + below[1]
        self._leaves[id(tree)] = count, total
        return count, total


def branches(tree: Any) -> Sequence[Any]:
    """The subtrees of a list or a chance node: none for a leaf."""
    if isinstance(tree, Chance):
        return [outcome for _, outcome in tree.outcomes]
    return tree if isinstance(tree, list | tuple) else ()


def parse_tree(text: str) -> Any:
    """A nested list from JSON, in which a chance node is {"chance": [[probability, subtree], ...]}."""
    if len(text) > MAX_TEXT:
        raise TreeError(f"a tree as text takes at most {MAX_TEXT:,} characters, not {len(text):,}")
    if nests_deeper(text, 3 * MAX_LEVELS + 3):  # A chance node opens three brackets.
        raise TreeError(_TOO_DEEP)
    try:
        return json.loads(text, object_hook=_chance, parse_int=float)
    except json.JSONDecodeError as error:
        raise TreeError(f"the tree is not JSON, at character {error.pos + 1}: {error.msg}") from None


def _chance(fields: dict[str, Any]) -> Chance:
    if list(fields) != ["chance"]:
        raise TreeError('a chance node is written {"chance": [[probability, subtree], ...]}')
    return Chance(fields["chance"])


def _for_mover(value: float, ply: int) -> float:
    return -value if ply % 2 else value


def _name(path: tuple[int, ...]) -> str:
    steps = "".join(f"[{index}]" for index in path[:12]) + "..." * (len(path) > 12)
    return f"tree{steps}" if path else "the tree"
