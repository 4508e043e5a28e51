"""Wins by threats in any game, straight from their definition. Five in a row has a native search too.

A four threatens to win with the next stone. A three threatens a four that cannot be stopped.
"""

from collections.abc import Callable

from inarow._core.board import BaseBoard
from inarow._core.geometry import lines

Line = list[int]


def forced_win(
    board: BaseBoard, threes: bool, tick: Callable[[], object], ruled_out: Callable[[str], object]
) -> Line | None:
    """The game is not over. `tick` is called at every node, and may raise to stop the search."""
    search, allowed = _ThreatSearch(tick), 0
    if line := search.attack(board.copy(), allowed):
        return line
    ruled_out("fours")
    if not threes:
        return None
    while search.cut_short:
        search.cut_short, allowed = False, allowed + 1
        if line := search.attack(board.copy(), allowed):
            return line
    ruled_out("fours and threes")
    return None


def open_bounds(board: BaseBoard) -> tuple[int, int]:
    """What a search that was stopped knows of the score: at best a win with the next stone."""
    return -board.game.win_score(board.ply + 2), board.game.win_score(board.ply + 1)


class _ThreatSearch:
    def __init__(self, tick: Callable[[], object]) -> None:
        self._tick = tick
        # By key and the threes allowed: the win, and whether its search was cut short.
        self._known: dict[tuple[int, int], tuple[Line | None, bool]] = {}
        self.cut_short = False
        """Might more threes have helped?"""

    def attack(self, board: BaseBoard, threes: int) -> Line | None:
        """A win with at most this many threes."""
        self._tick()
        if wins := board.winning_moves():
            return wins[:1]
        if board.is_over:
            return None
        earlier, self.cut_short = self.cut_short, False
        if (key := (board.key, threes)) not in self._known:
            self._known[key] = self._first_win(board, threes), self.cut_short
        line, cut_short = self._known[key]
        self.cut_short = earlier or cut_short
        return line

    def _first_win(self, board: BaseBoard, threes: int) -> Line | None:
        # A block need not be a threat itself, as a three may still stand from before.
        blocking = board.winning_moves(3 - board.turn)
        for move in board.legal_moves() if blocking else _building(board, board.turn, 3):
            board.push(move)
            line = self._defend(board, threes)
            board.pop()
            if line:
                return [move, *line]
        return None

    def _defend(self, board: BaseBoard, threes: int) -> Line | None:
        """The longest of the wins against each reply, if there is one against all."""
        self._tick()
        if board.is_over or board.winning_moves():
            return None
        likely = board.winning_moves(3 - board.turn)
        if not likely:
            if not _wins_in_three(passed := _after_pass(board)):
                return None
            if not threes:
                self.cut_short = True
                return None
            threes, likely = threes - 1, _building(passed, passed.turn, 2)
        longest: Line = []
        for move in sorted(board.legal_moves(), key=lambda move: move not in likely):
            board.push(move)
            line = self.attack(board, threes)
            board.pop()
            if not line:
                return None
            longest = max(longest, [move, *line], key=len)
        return longest


def _wins_in_three(board: BaseBoard) -> bool:
    for four in _building(board, board.turn, 2):
        board.push(four)
        fives = board.winning_moves(3 - board.turn)
        won = bool(fives) and all(_loses(board, move) for move in [*fives, *board.legal_moves()])
        board.pop()
        if won:
            return True
    return False


def _loses(board: BaseBoard, move: int) -> bool:
    """Is the move illegal, or does a win follow it?"""
    if move not in board.legal_moves():
        return True
    board.push(move)
    lost = bool(board.winning_moves())
    board.pop()
    return lost


def _after_pass(board: BaseBoard) -> BaseBoard:
    passed = board.copy()
    passed._set_up(board.game, board.cells, 3 - board.turn)
    return passed


def _building(board: BaseBoard, player: int, lacking: int) -> Line:
    """The mover's moves in lines that lack at most so many stones. With gravity, all of them."""
    cells = _open_cells(board, player, lacking)
    return [move for move in board.legal_moves() if board.game.gravity or move in cells]


def _open_cells(board: BaseBoard, player: int, lacking: int) -> set[int]:
    cells, found = board.cells, set[int]()
    for line in lines(board.game):
        stones = cells[line[0] : line[-1] + 1 : line[1] - line[0]]
        if 3 - player not in stones and stones.count(0) <= lacking:
            found.update(line)
    return found
