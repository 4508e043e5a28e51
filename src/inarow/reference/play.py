"""The selective search behind `play` and `rank`: a narrow alpha-beta that follows forced replies."""

from inarow._core.evaluation import MAX_ESTIMATE
from inarow._core.geometry import lines_through
from inarow.reference.board import Board
from inarow.reference.control import SearchControl
from inarow.reference.rules import wins_at
from inarow.results import WIN

_WIDTH = 8  # Only this many moves of a node are searched, unless all of them lose.
_WORTHS = {1: 60, 2: 24, 3: 8, 4: 2}  # of an open line, by the stones that it lacks
_COMPLETES = 1 << 20


def parries(board: Board, moves: list[int], threats: list[int]) -> list[int]:
    """Those of the moves that are worth trying, where the opponent would win with any of `threats`.

    Every other move loses at once. Against two threats, a block makes the opponent find the other.
    """

    def stops(move: int) -> bool:
        cells = [*board.cells[:move], board.turn, *board.cells[move + 1 :]]
        return not any(wins_at(board.game, cells, cell, 3 - board.turn) for cell in threats if cell != move)

    blocks = [move for move in moves if move in threats][:1]
    if threats and board.game.rule in ("caro", "caro-exact"):  # Closing a five's last open end stops it too.
        blocks = [*filter(stops, moves)] or blocks
    return blocks or moves


class Searcher:
    """Values are for the board's side to move. A win by the game's n-th stone is worth `WIN - n`."""

    def __init__(self, board: Board, control: SearchControl) -> None:
        self._board, self._control = board.copy(), control
        self._game = game = board.game
        self._lines_through = lines_through(game)
        self._worths = [_WORTHS.get(game.k - stones, 1) if stones else 0 for stones in range(game.k)]
        self._worths.append(_COMPLETES)
        self._total = board._evaluate(tuple(self._worths))
        self._best_moves: dict[int, int] = {}  # by key

    def winning_moves(self, player: int) -> list[int]:
        cells = self._board.cells
        return [move for move in self._open_moves(cells) if self._gain(cells, move, player) > _COMPLETES // 2]

    def move_score(self, move: int) -> int:
        cells = self._board.cells
        return self._gain(cells, move, 1) + self._gain(cells, move, 2)

    def search_move(self, move: int, depth: int, alpha: int) -> int:
        """The move's value if that is above alpha, or else an upper bound. A win or loss is proven."""
        board = self._board.copy()
        total = self._total + self._gain(board.cells, move, board.turn)
        board.push(move)
        return -self._selective(board, -total, depth - 1, -WIN, -alpha)

    def line(self, move: int) -> list[int]:
        board = self._board.copy()
        board.push(move)
        while board.key in self._best_moves:
            board.push(self._best_moves[board.key])
        return list(board.moves[len(self._board.moves) :])

    def _selective(self, board: Board, total: int, depth: int, alpha: int, beta: int) -> int:
        """Alpha-beta on a board that nobody has won, whose evaluation for the mover is `total`."""
        self._control.tick()
        cells, legal = board.cells, board.legal_moves()
        if not legal:
            return 0
        gains = {move: self._gain(cells, move, board.turn) for move in legal}
        if max(gains.values()) > _COMPLETES // 2:
            return WIN - board.ply - 1
        dangers = {move: self._gain(cells, move, 3 - board.turn) for move in self._open_moves(cells)}
        threats = [move for move, danger in dangers.items() if danger > _COMPLETES // 2]
        if depth <= 0 and not threats:
            return max(-MAX_ESTIMATE, min(MAX_ESTIMATE, total))

        first = self._best_moves.get(board.key)
        moves = parries(board, legal, threats)
        moves.sort(key=lambda move: (move != first, -gains[move] - dangers[move]))
        best, left = -WIN, depth if threats else depth - 1
        for tried, move in enumerate(moves, 1):
            key = board.key
            board.push(move)
            value = -self._selective(board, -total - gains[move], left, -beta, -max(alpha, best))
            board.pop()
            if value > best:
                best, self._best_moves[key] = value, move
            if best >= beta or (tried >= _WIDTH and best >= -MAX_ESTIMATE):
                break
        return best

    def _open_moves(self, cells: tuple[int, ...]) -> list[int]:
        """The moves that have room, whether or not they are forbidden."""
        return [move for move in range(self._game.move_count) if not cells[move]]

    def _gain(self, cells: tuple[int, ...], move: int, player: int) -> int:
        """What this player's stone would add to its own evaluation."""
        cell, width, gain = move, self._game.width, 0
        while self._game.gravity and cell + width < len(cells) and not cells[cell + width]:
            cell += width
        for line in self._lines_through[cell]:
            stones = [cells[other] for other in line]
            own, opposing = stones.count(player), stones.count(3 - player)
            if not opposing:
                gain += self._worths[own + 1] - self._worths[own]
            elif not own:
                gain += self._worths[opposing]
        if gain > _COMPLETES // 2 and not wins_at(self._game, cells, cell, player):
            return (
                gain + _COMPLETES // 2
            ) % _COMPLETES - _COMPLETES // 2  # Its full lines are worth nothing.
        return gain
