"""The best move in every position of a small game."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from inarow._core.board import BaseBoard
from inarow.game import Game
from inarow.textbook._boards import BoardRules
from inarow.textbook._chance import expected_value, read_slips
from inarow.textbook._games import Chance, GameState, Rules, TreeError
from inarow.textbook._lists import ListRules
from inarow.textbook._search import Search, SearchNode

MAX_POSITIONS = 500_000

_TOO_MANY = f"a policy holds at most {MAX_POSITIONS:,} positions"


class Choice(NamedTuple):
    """A position's best move, and its value for the side to move."""

    move: Any
    """None once the game is over, and where the mover picks at random."""
    value: float


def policy(
    root: BaseBoard | GameState | Chance | Game | str, *, random_player: int | None = None, slip: float = 0
) -> Mapping[Any, Choice]:
    """Maps every position that can follow `root`, itself included, to its best move and value.

    The values are those of `minimax`, or of `expectiminimax` if there is a `random_player` or a `slip`.
    """
    search = Search(root, None, None, symmetry=False, trace=False, chance=True)
    slips = read_slips(search.position, random_player, slip)
    counts_plies = isinstance(search.rules, BoardRules) and not any(slips)
    if counts_plies:
        search.rules = BoardRules(search.position, None, expected=False)
    rules = search.rules
    if isinstance(rules, ListRules):
        raise TreeError("a policy needs a Board or a hashable position, not a nested list")
    if isinstance(rules, BoardRules) and rules.count_positions() > MAX_POSITIONS:
        raise TreeError(f"{_TOO_MANY}, and this board has room for more: start with fewer empty cells")

    values: dict[tuple[Hashable, bool], float] = {}
    choices: dict[Hashable, Choice] = {}

    def value_of(node: SearchNode) -> float:
        if node.is_chance:
            return expected_value(node, slips, value_of)
        key = rules.key(node.position)
        if (key, node.is_max) not in values:
            value = values[key, node.is_max] = expected_value(node, slips, value_of)
            value = value if node.is_max else -value
            if counts_plies and value:
                value += node.ply if value > 0 else -node.ply  # from this position, not from the root
            # In a game like Nim either player may meet a position. The one who has a choice needs the entry.
            if node.best or key not in choices:
                choices[key] = Choice(node.best.move if node.best else None, value)
            if len(choices) > MAX_POSITIONS:
                raise TreeError(f"{_TOO_MANY}, and this game has more")
        return values[key, node.is_max]

    value_of(search.root())
    return _Policy(rules, choices)


class _Policy(Mapping[Any, Choice]):
    """Boards can change, and so cannot be the keys of a dict. This looks them up by their cells."""

    def __init__(self, rules: Rules, choices: dict[Hashable, Choice]) -> None:
        self._rules, self._choices = rules, choices

    def __getitem__(self, position: Any) -> Choice:
        try:
            return self._choices[self._rules.key(position)]
        except KeyError:
            raise KeyError(position) from None

    def __iter__(self) -> Iterator[Any]:
        return map(self._rules.restore, reversed(self._choices))

    def __len__(self) -> int:
        return len(self._choices)

    def __repr__(self) -> str:
        return f"<policy of {len(self):,} positions>"
