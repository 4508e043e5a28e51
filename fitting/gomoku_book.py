"""Makes the gomoku book from complete evidence of the empty board, which it checks on the way.

    inarow solve --game gomoku start --weak --no-book --evidence gomoku.gz --complete
    python fitting/gomoku_book.py gomoku.gz

The book lists the positions with O to move whose proofs are the largest. The prover finds the others in play.
"""

import argparse
from heapq import nlargest
from pathlib import Path

import inarow
from inarow import Board, checker

BOOK = Path(inarow.__file__).parent / "data" / "gomoku.wins"
KEY_BYTES = 12  # as in native/play/gomoku/prover/book.pxi


def proof_sizes(evidence: Path) -> dict[bytes, int]:
    with evidence.open("rb") as file:
        reader = checker.Reader(file)
        head = reader.head()
        claim = [head.get(name) for name in ("k", "gravity", "rule", "rows", "turn", "score")]
        if claim != [5, False, "freestyle", ["." * 15] * 15, "X", 1]:
            raise SystemExit(f"{evidence} is not complete evidence that X wins gomoku")
        return reader.check(head)


def book_key(position: bytes) -> bytes:
    board = Board.from_array("gomoku", list(position[:-1]))
    return board.canonical_key.to_bytes(16)[-KEY_BYTES:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evidence", type=Path)
    parser.add_argument("--positions", type=int, default=200_000)
    arguments = parser.parse_args()
    sizes = proof_sizes(arguments.evidence)
    # A position that follows a pass cannot come up in a game.
    lost = [key for key in sizes if key.endswith(b"O") and key.count(1) == key.count(2) + 1]
    kept = nlargest(arguments.positions, lost, key=sizes.__getitem__)
    BOOK.write_bytes(b"".join(sorted(map(book_key, kept))))
    print(f"{len(kept):,} positions, whose proofs have {sizes[kept[-1]]:,} words or more")


if __name__ == "__main__":
    main()
