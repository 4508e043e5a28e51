"""Checks a draw in parts: `ci/dev python benchmarks/defences.py GAME MB POSITION...`.

For each position, the checker follows the solver's strategy by which the side to move cannot lose. That is
one of the two proofs in the complete evidence of a draw. Its words are counted and not kept, so this serves
where the whole file would be too large, or would take too long to write in one run.
"""

import sys
from math import inf
from time import process_time

from inarow import Board, Engine, checker
from inarow._proofs.complete import Writer, head_of
from inarow._proofs.prover import Prover, with_prover


def words_of_defence(prover: Prover, board: Board) -> int:
    """Raises an error unless the checker accepts every step."""
    counts: list[int] = []
    writer = Writer(prover, lambda text: counts.append(len(text.split())))
    checker.Proof(checker.set_up(head_of(board, 0)), board.turn, False, writer).prove(board.turn)
    writer.flush()
    return sum(counts)


def main(game: str, hash_mb: str, *positions: str) -> None:
    def check_each(prover: Prover) -> None:
        for position in positions:
            start = process_time()
            words = words_of_defence(prover, Board.from_text(game, position))
            seconds = process_time() - start
            print(
                f"{position}: the side to move cannot lose. {words:,} words in {seconds:,.0f} s", flush=True
            )

    with_prover(Engine(float(hash_mb), book=False), Board(game), inf, check_each)


if __name__ == "__main__":
    main(*sys.argv[1:])
