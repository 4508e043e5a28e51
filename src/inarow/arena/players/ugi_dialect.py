"""How moves and positions are written in UGI, which leaves that to each program."""

from dataclasses import dataclass
from string import ascii_lowercase

from inarow._core.board import rewound
from inarow._core.diagrams import write_fen
from inarow.game import Game
from inarow.native import Board
from inarow.notation import format_move

_RED_AND_YELLOW = str.maketrans("xo", "ry")


@dataclass(frozen=True, slots=True)
class Dialect:
    base: int = 1
    letters: bool = False
    """As the programs of UGI's author write: columns as letters, and FENs of r and y with a move counter."""

    def move(self, game: Game, move: int) -> str:
        if self.letters and game.gravity:
            return ascii_lowercase[move]
        return format_move(game, move, base=self.base)

    def position(self, board: Board) -> str:
        """The command that gives a program this board."""
        start = rewound(board)
        origin = "startpos" if start == Board(board.game) else f"fen {self._fen(start)}"
        moves = " ".join(self.move(board.game, move) for move in board.moves)
        return f"position {origin}" + f" moves {moves}" * bool(moves)

    def _fen(self, board: Board) -> str:
        fen = write_fen(board.game, board.cells, board.turn)
        if not self.letters:
            return fen
        return f"{fen.translate(_RED_AND_YELLOW) if board.game.gravity else fen} {board.ply // 2 + 1}"
