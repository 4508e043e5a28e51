"""What each technique of the gomoku engine is worth: `python benchmarks/gomoku_techniques.py OPENINGS`.

The engine without one technique plays the whole engine, twice from each opening. Moves are limited by nodes,
so the result is the same on any machine. A game ends once it is proven won, or as a draw after 120 stones.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from edited import build

from inarow import Board, Engine
from inarow.arena.referee import MatchScore

NODES, LONGEST = 10_000, 120
# The text that holds a technique, and what replaces it.
EDITS = {
    "futility pruning": ("is_futile(&node) or", "False or"),
    "razoring": ("or is_hopeless(&node)", "or False"),
    "move-count and policy pruning": ("if is_unlikely(node,", "if False and is_unlikely(node,"),
    "late-move reductions": ("if not node.tried or node.depth <= PLY:", "if True:"),
    "VCF at every node": ("threats if search.sees_threats or", "threats if"),
    "free replies to fours": ("-pvs(search, depth, -beta, -max(", "-pvs(search, depth - PLY, -beta, -max("),
    "history": ("history[0] += 4 * bonus", "history[0] += 0 * bonus"),
    "aspiration windows": ("if depth >= 3 * PLY and abs(guess)", "if False and abs(guess)"),
}


def points(kernel, board: Board, side: int) -> float:
    """What the edited kernel takes, playing this side."""
    engines = {side: Engine(4), 3 - side: Engine(4)}
    with patch("inarow.native.play.searcher.gomoku_kernel", return_value=kernel):
        engines[side].rank(board, time=None, nodes=0, top=1)  # An engine keeps its first kernel.
    while board.ply < LONGEST:
        best = engines[board.turn].rank(board, time=None, nodes=NODES, top=1)[0]
        if best.expected in (0, 1):
            return best.expected if board.turn == side else 1 - best.expected
        board.push(best.move)
    return 0.5


def main(path: str) -> None:
    openings = Path(path).read_text().split()
    with TemporaryDirectory() as folder:
        for number, (name, edit) in enumerate(EDITS.items()):
            kernel = build("play/gomoku", Path(folder), f"k{number}", *edit)
            taken = [points(kernel, Board("gomoku", moves), side) for moves in openings for side in (1, 2)]
            score = MatchScore(taken.count(0), taken.count(0.5), taken.count(1))
            elo, low, high = score.elo()
            print(f"{name}: {elo:+.0f} Elo ({low:+.0f} to {high:+.0f}) in {score.games} games", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
