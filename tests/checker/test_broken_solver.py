"""A prover that is rebuilt with unsound pruning claims false wins, and none of them gets evidence."""

import random
import shutil
from contextlib import suppress

import pytest

from inarow import Board, Engine, SearchStopped
from inarow.errors import OptionError
from inarow.native.core.kernels import instruction_sets

# Against a three, the defender gets only one of its replies.
SOUND = "        shortfall = move >> POINT_BITS\n        if not every"
BROKEN = """        shortfall = move >> POINT_BITS
        if every:
            children[0] = new_child(search, points[0] & POINT_MASK, own, model)
            return 1
        if not every"""


def lost_or_won(board):
    with suppress(SearchStopped):
        return Engine(1, book=False).solve(board, weak=True, nodes=20_000).score
    return 0


@pytest.mark.posix("compiler")
@pytest.mark.skipif(
    not shutil.which("cython") or "avx2" not in instruction_sets(), reason="it builds a kernel"
)
def test_its_false_wins_are_refused(tmp_path, monkeypatch):
    edited = pytest.importorskip("benchmarks.edited")
    kernel = edited.build("play/gomoku", tmp_path, "broken", SOUND, BROKEN, "-O1")
    rng, path, refused = random.Random(0), tmp_path / "proof.txt", 0
    middle = [15 * row + column for row in range(4, 11) for column in range(4, 11)]
    for _ in range(2000):
        board = Board("gomoku", rng.sample(middle, 12))
        truth = lost_or_won(board)
        with monkeypatch.context() as patch:
            patch.setattr("inarow.native.solve.kernels.gomoku_kernel", lambda _: kernel)
            if truth and lost_or_won(board) == -truth:
                with pytest.raises(OptionError, match="contradict"):
                    Engine(1, book=False).solve(board, weak=True, evidence=path, complete=True)
                assert not path.exists()
                refused += 1
        if refused == 5:
            return
    pytest.fail("the broken prover claims too few false wins")
