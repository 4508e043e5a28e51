"""A board kept as a plain list of cells."""

from collections.abc import Iterable
from typing import Self

from inarow._checks import as_int
from inarow._core.board import BaseBoard
from inarow._core.evaluation import MAX_ESTIMATE, checked_weights
from inarow._core.geometry import lines, symmetries
from inarow._core.requests import any_seed
from inarow._core.zobrist import phase_key, stone_keys
from inarow.game import Game
from inarow.reference.generator import SplitMix
from inarow.reference.rules import is_forbidden, wins_at
from inarow.results import WIN


class Board(BaseBoard):
    """A position in plain Python. It behaves exactly as `inarow.Board` does."""

    def _set_up(self, game: Game, cells: tuple[int, ...], mover: int = 0) -> None:
        self._game = game
        self._symmetries = symmetries(game)
        self._stone_keys = stone_keys(game)
        self._cells = [0] * game.cells
        self._keys = [0] * len(self._symmetries)  # the key of each image of the position
        self._played: list[int] = []  # cells
        self._ply = 0
        self._winner: int | None = None
        for cell, player in enumerate(cells):
            if player:
                self._place(cell, player)
        for cell, player in enumerate(cells):
            if player and self._wins_at(cell, player):
                self._winner = player
        self._phase = int(mover not in (0, 1 + self._ply % 2))  # 1 if player 2 moves at even plies
        self._keys = [key ^ self._phase * phase_key(game) for key in self._keys]

    @property
    def game(self) -> Game:
        """The `Game` that is being played."""
        return self._game

    @property
    def cells(self) -> tuple[int, ...]:
        """0, 1 or 2 for each cell, top row first."""
        return tuple(self._cells)

    @property
    def moves(self) -> tuple[int, ...]:
        """The moves played, which `pop` can take back."""
        return tuple(cell % self._game.move_count for cell in self._played)

    @property
    def turn(self) -> int:
        """The player to move: 1 or 2."""
        return 1 + (self._ply + self._phase) % 2

    @property
    def ply(self) -> int:
        """The number of stones on the board."""
        return self._ply

    @property
    def winner(self) -> int | None:
        """The player who has won, 1 or 2, or None."""
        return self._winner

    @property
    def is_over(self) -> bool:
        """Whether someone has won, or the side to move has no legal move."""
        if self._winner is not None or self._ply == len(self._cells):
            return True
        return self._game.rule == "renju" and not any(map(self._allows, range(len(self._cells))))

    @property
    def key(self) -> int:
        """The position's Zobrist key."""
        return self._keys[0]

    @property
    def canonical_key(self) -> int:
        """A Zobrist key that the position shares with its mirror images and rotations."""
        return min(self._keys)

    def legal_moves(self) -> list[int]:
        """The moves in ascending order: none once the game is over."""
        if self.is_over:
            return []
        return list(filter(self._allows, range(self._game.move_count)))

    def forbidden_moves(self) -> list[int]:
        """The moves that renju forbids player 1, whoever is to move, in ascending order."""
        game, cells = self._game, self._cells
        return [cell for cell in range(game.cells) if not cells[cell] and is_forbidden(game, cells, cell)]

    def _winning_moves(self, player: int) -> list[int]:
        moves = [] if self.is_over else self._moves_with_room()
        return [move for move in moves if self._wins_at(self._landing(move), player)]

    def safe_moves(self) -> list[int]:
        """The legal moves that win, or after which the opponent cannot win at once, in ascending order."""
        board, safe = self.copy(), []
        for move in self.legal_moves():
            board.push(move)
            if not board.winning_moves():
                safe.append(move)
            board.pop()
        return safe

    def playout(self, seed: int | None = None) -> int | None:
        """The winner of uniformly random play from here, or None for a draw. The board is unchanged."""
        # The list changes just as the native playout's does, so that a seed gives the same game in both.
        board, moves, generator = self.copy(), self._moves_with_room(), SplitMix(any_seed(seed) % 2**64)
        while not board.is_over:
            index = generator.below(len(moves))
            if board._allows(moves[index]):
                board.push(moves[index])
                if board._cells[moves[index]]:
                    moves[index] = moves[-1]
                    moves.pop()
        return board.winner

    def push(self, move: int) -> None:
        """Plays a move, given as an int. An illegal one raises `IllegalMoveError` and changes nothing."""
        cell = as_int(move)
        if cell is None or self.is_over or not 0 <= cell < self._game.move_count or not self._allows(cell):
            raise self._refusal(move)
        cell = self._landing(cell)
        if self._wins_at(cell, self.turn):
            self._winner = self.turn
        self._place(cell, self.turn)
        self._played.append(cell)

    def pop(self) -> int:
        """Takes back the last move, and returns it."""
        if not self._played:
            raise self._nothing_to_pop()
        cell = self._played.pop()
        self._flip_keys(cell, self._cells[cell])
        self._cells[cell] = 0
        self._ply -= 1
        self._winner = None
        return cell % self._game.move_count

    def evaluate(self, weights: Iterable[int] | None = None) -> int:
        """The lines still open to the side to move, less those open to the opponent.

        With `weights`, an open line that holds n stones counts `weights[n]`. A won board is worth `-WIN`.
        """
        return self._evaluate(checked_weights(self._game, weights))

    def _evaluate(self, weights: tuple[int, ...]) -> int:
        if self.is_over:
            return -WIN if self._winner else 0
        total, mover = 0, self.turn
        for line in lines(self._game):
            stones = [self._cells[cell] for cell in line]
            own, opposing = stones.count(mover), stones.count(3 - mover)
            if 0 in stones:  # A full line that did not win never will.
                total += (0 if opposing else weights[own]) - (0 if own else weights[opposing])
        return max(-MAX_ESTIMATE, min(MAX_ESTIMATE, total))

    def copy(self) -> Self:
        """A new board with the same position and moves."""
        board = type(self).__new__(type(self))
        vars(board).update(vars(self), _cells=self._cells[:], _keys=self._keys[:], _played=self._played[:])
        return board

    def _moves_with_room(self) -> list[int]:
        return [move for move in range(self._game.move_count) if not self._cells[move]]

    def _landing(self, move: int) -> int:
        """The cell that a move with room fills."""
        cell, width = move, self._game.width
        while self._game.gravity and cell + width < len(self._cells) and not self._cells[cell + width]:
            cell += width
        return cell

    def _allows(self, move: int) -> bool:
        # With gravity a move's number is also its column's top cell, so one test serves both kinds of game.
        return not (self._cells[move] or (self.turn == 1 and is_forbidden(self._game, self._cells, move)))

    def _wins_at(self, cell: int, player: int) -> bool:
        return wins_at(self._game, self._cells, cell, player)

    def _place(self, cell: int, player: int) -> None:
        self._cells[cell] = player
        self._flip_keys(cell, player)
        self._ply += 1

    def _flip_keys(self, cell: int, player: int) -> None:
        for index, image in enumerate(self._symmetries):
            self._keys[index] ^= self._stone_keys[player - 1][image[cell]]
