"""Times BitBully for `inarow bench solve`, as a program of its own: `bitbully_worker.py strong|weak`.

A line of 0-based positions is answered with `score seconds nodes` for each, and `clear` with `ok`.
"""

import sys
from time import perf_counter


def main() -> None:
    import bitbully

    solver = bitbully.BitBully(opening_book=None)
    weak = sys.argv[1] == "weak"
    for line in sys.stdin:
        if line.strip() == "clear":
            solver.reset_transposition_table()
            print("ok", flush=True)
            continue
        boards = [bitbully.Board(moves.removeprefix("start")) for moves in line.split()]
        results = []
        for board in boards:
            solver.reset_node_counter()
            start = perf_counter()
            score = solver.negamax(board, -1, 1) if weak else solver.mtdf(board)
            seconds = perf_counter() - start
            results.append((score, seconds, solver.get_node_counter()))
        print("\n".join(" ".join(map(str, result)) for result in results), flush=True)


if __name__ == "__main__":
    main()
