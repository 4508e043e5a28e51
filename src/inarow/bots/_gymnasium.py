"""The way in to the vector environment, which needs Gymnasium only when it is called."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from inarow.bots._player import Level
from inarow.errors import OptionError
from inarow.game import Game

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from inarow.batch import Boards
    from inarow.bots._vector_env import BoardsEnv


def vector_env(
    game: Game | str,
    n: int,
    opponent: "Level | Callable[[Boards], ArrayLike]" = "club",
    seed: int | None = None,
    *,
    player: int | None = None,
    autoreset_mode: Any = "NextStep",
    render_mode: str | None = None,
    threads: int | None = None,
) -> "BoardsEnv":
    """A Gymnasium `VectorEnv` of `n` games, in which a step is the agent's move and the opponent's reply.

    `opponent` is a level of `batch.play`, "random", or a function from `Boards` to a move for each. The agent
    is `player` 1 or 2, or by default either, drawn for each game.

    An observation is the agent's stones and then the opponent's, as in `learn.planes`. The legal actions are
    in `info["action_mask"]`, and any other loses. The reward is 1 for a win and -1 for a loss.
    """
    if not find_spec("gymnasium"):
        raise OptionError("vector_env needs Gymnasium: install inarow with its `gym` extra")
    from inarow.bots._vector_env import BoardsEnv

    return BoardsEnv(game, n, opponent, seed, player, autoreset_mode, render_mode, threads)
