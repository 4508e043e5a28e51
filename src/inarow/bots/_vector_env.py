"""Gymnasium's vector environment, on `batch.Boards`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from inarow import _checks, batch
from inarow._core.arrays import read_mask, read_moves
from inarow._core.requests import any_seed
from inarow.batch.positions import Mask
from inarow.batch.runners import thread_count
from inarow.bots._player import Level
from inarow.errors import IllegalMoveError, OptionError, brief
from inarow.game import Game
from inarow.levels import level_name

Floats = NDArray[np.float32]
Info = dict[str, Any]
Opponent = Level | Callable[[batch.Boards], ArrayLike]


@dataclass
class _Episodes:
    """The games in progress. A call works on a copy, so one that fails or is interrupted changes nothing."""

    boards: batch.Boards
    players: NDArray[np.int8]
    """The agent's number in each game."""
    forfeited: Mask

    def copy(self) -> "_Episodes":
        return _Episodes(self.boards.copy(), self.players.copy(), self.forfeited.copy())

    @property
    def ended(self) -> Mask:
        return self.boards.is_over | self.forfeited

    @property
    def rewards(self) -> Floats:
        winners = np.where(self.forfeited, 3 - self.players, self.boards.winner)
        return np.where(winners == self.players, 1, -np.sign(winners)).astype(np.float32)

    @property
    def observations(self) -> Floats:
        planes, waiting = self.boards.planes, self.boards.turn != self.players
        planes[waiting] = planes[waiting, ::-1]  # The agent's move ended these games.
        return planes.astype(np.float32)

    @property
    def action_masks(self) -> Mask:
        """A game that has ended allows every action and ignores it, so a masked softmax stays finite."""
        return self.boards.legal | self.ended[:, None]

    def info(self, where: Mask) -> Info:
        """In Gymnasium's layout, where `_name` says which games have `name`."""
        masks = self.action_masks.view(np.int8)  # the type that a space's `sample` takes
        values = {"action_mask": masks, "player": self.players.copy(), "illegal": self.forfeited.copy()}
        return values | {f"_{name}": where.copy() for name in values}


class BoardsEnv(VectorEnv):
    """What `vector_env` returns."""

    def __init__(
        self,
        game: Game | str,
        n: int,
        opponent: Opponent,
        seed: int | None,
        player: int | None,
        autoreset_mode: AutoresetMode | str,
        render_mode: str | None,
        threads: int | None,
    ) -> None:
        self.game = game = Game.parse(game)
        self.num_envs = _checks.whole("n", n, 1, 10**9)
        self._opponent, self._threads = _checked_opponent(opponent), thread_count(threads)
        self._players = [1, 2] if player is None else [_checks.whole("player", player, 1, 2)]
        self.autoreset_mode = _checked_mode(autoreset_mode)
        if render_mode not in (None, "ansi"):
            raise OptionError(f"render_mode must be 'ansi' or None, not {brief(render_mode)}")
        self.render_mode = render_mode
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": ["ansi"]}
        self.single_observation_space = Box(0, 1, (2, game.height, game.width), np.float32)
        self.single_action_space = Discrete(game.move_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes: _Episodes | None = None
        super().reset(seed=any_seed(seed) % 2**64)
        self.action_space.seed(self._next_seed())

    @property
    def boards(self) -> batch.Boards:
        """A copy of the positions."""
        return self._started().boards.copy()

    def action_masks(self) -> Mask:
        """`info["action_mask"]` as bools."""
        return self._started().action_masks

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Starts all the games afresh, or those where `options["reset_mask"]` is true."""
        count = self.num_envs
        where = read_mask("reset_mask", (options or {}).get("reset_mask", np.ones(count, bool)), count)
        if where.all():
            episodes = _Episodes(batch.Boards(self.game, count), np.ones(count, np.int8), ~where)
        else:
            episodes = self._started().copy()
        if seed is not None:
            super().reset(seed=any_seed(seed) % 2**64)
        self._restart(episodes, where)
        self._reply(episodes)
        self._episodes = episodes
        return episodes.observations, episodes.info(np.ones(count, bool))

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Mask, Mask, Info]:
        """The observations, rewards, terminations, truncations and info. No game is ever truncated."""
        episodes, moves = self._started().copy(), self._checked_actions(actions)
        idle = episodes.ended
        if self.autoreset_mode is AutoresetMode.DISABLED and idle.any():
            raise ResetNeeded(f"game {idle.argmax()} has ended: reset it with options={{'reset_mask': ...}}")
        episodes.forfeited = ~episodes.action_masks[np.arange(self.num_envs), moves]
        episodes.boards.step(moves, where=~idle & ~episodes.forfeited)
        self._restart(episodes, idle)
        self._reply(episodes)
        rewards, ended, final = episodes.rewards, episodes.ended, {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            final = _final_info(episodes)
            self._restart(episodes, ended)
            self._reply(episodes)
        self._episodes = episodes
        info = episodes.info(np.ones_like(ended)) | final
        return episodes.observations, rewards, ended, np.zeros_like(ended), info

    def render(self) -> tuple[str, ...] | None:
        return tuple(map(str, self._started().boards)) if self.render_mode else None

    def _started(self) -> _Episodes:
        if self._episodes is None:
            raise ResetNeeded("no game has started: call reset() first")
        return self._episodes

    def _checked_actions(self, actions: ArrayLike) -> NDArray[Any]:
        moves, count = read_moves("actions", actions, self.num_envs), self.game.move_count
        if (outside := (moves < 0) | (moves >= count)).any():
            row = outside.argmax()
            raise IllegalMoveError(f"actions[{row}] is {moves[row]}, but actions run from 0 to {count - 1}")
        return moves

    def _restart(self, episodes: _Episodes, where: Mask) -> None:
        episodes.boards.reset(where)
        episodes.forfeited[where] = False
        episodes.players[where] = self.np_random.choice(self._players, np.count_nonzero(where))

    def _reply(self, episodes: _Episodes) -> None:
        """Lets the opponent move wherever it is its turn."""
        due = (episodes.boards.turn != episodes.players) & ~episodes.ended
        if due.any():
            moves = np.zeros(self.num_envs, np.int64)
            moves[due] = self._opponents_moves(episodes.boards[due])
            try:
                episodes.boards.step(moves, where=due)
            except IllegalMoveError as error:
                raise IllegalMoveError(f"the opponent's move is illegal: {error}") from None

    def _opponents_moves(self, boards: batch.Boards) -> NDArray[Any]:
        if callable(self._opponent):
            return read_moves("the opponent's answer", self._opponent(boards), len(boards))
        seed = self._next_seed()
        if self._opponent == "random":
            return boards.random_moves(seed)
        return batch.play(self.game, boards, level=self._opponent, seed=seed, threads=self._threads)

    def _next_seed(self) -> int:
        return int(self.np_random.integers(2**63))


def _final_info(episodes: _Episodes) -> Info:
    """What a step says of the games that it ends, if it also restarts them."""
    ended, observations = episodes.ended, episodes.observations
    last = np.full(len(ended), None, object)
    for row in np.flatnonzero(ended):
        last[row] = observations[row].copy()  # A view would keep the whole batch in memory.
    return {
        "final_obs": last,
        "_final_obs": ended,
        "final_info": episodes.info(ended),
        "_final_info": ended.copy(),
    }


def _checked_opponent(opponent: Opponent) -> Opponent:
    if opponent is None or callable(opponent) or (isinstance(opponent, str) and opponent == "random"):
        return opponent
    try:
        return level_name(opponent)
    except OptionError as error:
        raise OptionError(f"opponent is 'random', a function or a level: {error}") from None


def _checked_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = ", ".join(repr(each.value) for each in AutoresetMode)
        raise OptionError(f"autoreset_mode must be one of {names}, not {brief(mode)}") from None
