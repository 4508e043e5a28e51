"""One move for each position, from whatever is to be graded."""

from functools import cache
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inarow import _checks
from inarow._core.board import stated_turn
from inarow._io.process import ProcessError
from inarow._io.progress import Report
from inarow.arena.players import EnginePlayer
from inarow.arena.players.program import IllegalReplyError
from inarow.arena.referee import Player
from inarow.batch.positions import Mask, Positions, Rows
from inarow.errors import IllegalMoveError, OptionError, brief
from inarow.native import Board

NO_MOVE = -1
"""For a player's answer that is not on the board."""


def moves_in(choices: Any, positions: Positions) -> Rows:
    """The moves themselves, or the legal move that a policy puts first."""
    game, count = positions.game, len(positions.cells)
    try:
        array = np.asarray(choices)
    except ValueError:
        raise OptionError("the rows of the policy differ in length") from None
    if array.shape not in ((count,), (count, game.move_count)) or array.dtype.kind not in "biuf":
        found = f"{array.dtype} in shape {array.shape}" if array.ndim else brief(choices)
        raise OptionError(
            f"choices must be moves of shape ({count},), a policy of shape ({count}, {game.move_count}), "
            f"or a player, not {found}"
        )
    numbers = array.astype(np.float64)
    _refuse(np.isnan(numbers), "holds NaN")
    if array.ndim == 2:
        return _favourites(np.where(np.ma.getmask(choices), -np.inf, numbers), positions.legal)
    valid = np.isin(numbers, np.arange(game.move_count)) & (array.dtype.kind != "b")
    _refuse(~valid | np.ma.getmask(choices), f"is no move: they are whole, from 0 to {game.move_count - 1}")
    return array.astype(np.int64)


def _refuse(faulty: Mask, fault: str) -> None:
    if faulty.any():
        raise OptionError(f"choices[{np.argwhere(faulty)[0, 0]}] {fault}")


def _favourites(policy: NDArray[np.float64], legal: Mask) -> Rows:
    """A policy that has no weight for any legal move has chosen an illegal one."""
    allowed = np.where(legal, policy, -np.inf)
    highest = allowed.max(axis=1, keepdims=True)
    weightless = (highest == -np.inf) | ((highest == 0) & (policy.min(axis=1, keepdims=True) == 0))
    _refuse(weightless & (highest == policy.max(axis=1, keepdims=True)), "has no weight on any move")
    return np.asarray(np.where(weightless, policy, allowed).argmax(axis=1))


def moves_of(player: Player, positions: Positions, report: Report) -> Rows:
    game, count = positions.game, len(positions.cells)
    moves = np.full(count, NO_MOVE, np.int64)
    # Our own engine would spend longer on emptying its table than on the move.
    new_game = None if isinstance(player, EnginePlayer) else getattr(player, "new_game", None)
    for row in range(count):
        board = with_history(positions.board(row))
        try:
            if new_game:
                new_game(game)
            move = _checks.as_int(answer := player(board.copy()))
        except IllegalReplyError:
            move = NO_MOVE
        except ProcessError as error:
            raise OptionError(f"the player {error}") from None
        except (Exception, SystemExit) as error:
            error.add_note(f"The player was asked about positions[{row}], {board!r}")
            raise
        if move is None:
            raise IllegalMoveError(
                f"positions[{row}]: the player answered {brief(answer)}, but a move is an int"
            )
        moves[row] = move if 0 <= move < game.move_count else NO_MOVE
        report(row + 1, count)
    return moves


def with_history(board: Board) -> Board:
    """The position after some order of moves that leads to it, or as it is if none is found."""
    game, cells = board.game, board.cells
    if stated_turn(board):
        return board

    @cache
    def drops(heights: tuple[int, ...]) -> tuple[int, ...] | None:
        if not any(heights):
            return ()
        last_mover = 2 - sum(heights) % 2
        for column, height in sorted(enumerate(heights), key=lambda each: -each[1]):
            if height and cells[(game.height - height) * game.width + column] == last_mover:
                before = drops((*heights[:column], height - 1, *heights[column + 1 :]))
                if before is not None:
                    return (*before, column)
        return None

    if game.gravity:
        moves = drops(tuple(sum(map(bool, cells[column :: game.width])) for column in range(game.width)))
    else:
        stones = ([cell for cell in range(game.cells) if cells[cell] == player] for player in (1, 2))
        moves = tuple(cell for cell in chain(*zip_longest(*stones)) if cell is not None)
    try:
        replayed = Board(game, moves or ())
    except IllegalMoveError:  # Under an exact rule, say, this order makes a line that wins on the way.
        return board
    return replayed if replayed == board else board
