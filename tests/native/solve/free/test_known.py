"""Published results, short wins on large boards, threads and books, through the public engine."""

import random

import pytest

from inarow import Board, Engine, Game, book
from inarow._core.geometry import symmetries
from tests.native.solve.free.kernels import check, quiet_position, sign

EMPTY_BOARDS = {
    "4x4:4": 0,
    "5x5:4": 0,
    "6x5:4": 1,
    "5x6:4": 1,
    "7x4:4": 0,
    "5x5:5": 0,
    "6x6:5": 0,
    "7x7:5": 0,
}
# Moves, and the plies that the game has left. The second player's stones lie apart, or block.
SHORT_WINS = [
    ("h8 a1 i8 a3 j8 a5", 3),
    ("h8 a1 i8 a15 j9 o1 j10 o15", 5),
    ("h8 a1 i8 a15 j9 o1 j10 o15 j8", 4),
    ("h8 a1 i9 o1 g9 a15", 9),
]


@pytest.mark.parametrize("size", EMPTY_BOARDS)
@pytest.mark.parametrize("options", [{}, {"threads": 3}, {"hash_mb": 0.01}], ids=str)
def test_empty_boards(size, options):
    engine, board = Engine(book=False, **options), Board(f"mnk:{size}")
    solution = engine.solve(board, weak=True)
    board.push(solution.move)
    assert solution.score == -engine.solve(board, weak=True).score == EMPTY_BOARDS[size]


@pytest.mark.parametrize(
    "size", ["4x4_k3", "4x4_k4", "5x5_k4", "6x4_k4", "7x7_k5", "9x9_k5", "15x15_k7", "20x20_k8"]
)
def test_published_scores(outside_data, size):
    engine, game = Engine(hash_mb=4, book=False), "mnk:" + size.replace("_k", ":")
    lines = (outside_data / "sizes" / f"mnk_{size}.txt").read_text().splitlines()
    assert lines
    for moves, score in map(str.split, lines):
        board = Board(game, moves)
        assert engine.solve(board, weak=True).score == sign(int(score)), moves
        assert engine.solve(board).score == max(engine.analyse(board).values()) == int(score), moves


@pytest.mark.parametrize("game", ["gomoku", "mnk:20x20:5"])
@pytest.mark.parametrize(("moves", "plies"), SHORT_WINS)
def test_short_wins_on_large_boards_take_few_nodes(game, moves, plies):
    engine, board = Engine(hash_mb=4, book=False), Board(game, moves)
    weak, strong = engine.solve(board, weak=True), engine.solve(board)
    assert (weak.score, strong.plies) == (1 if plies % 2 else -1, plies)
    assert weak.stats.nodes + strong.stats.nodes < 10_000

    line = engine.best_line(board)
    assert len(line) == plies
    assert Board(game, [*board.moves, *line]).winner == 1


def test_threads_agree_with_one():
    alone, team, rng = (
        Engine(hash_mb=4, book=False),
        Engine(hash_mb=4, threads=4, book=False),
        random.Random(1),
    )
    for board in [quiet_position(Game.parse("mnk:7x4:4"), 26, rng) for _ in range(6)]:
        check(team, board, alone.analyse(board))


def test_mirror_images_share_their_work():
    engine, board = Engine(hash_mb=4, book=False), Board("mnk:5x5:4", "a2 b4")
    first = engine.solve(board)
    for image in symmetries(board.game):
        again = engine.solve(Board(board.game, [image[move] for move in board.moves]))
        assert again.score == first.score
        assert again.stats.nodes < first.stats.nodes / 2


def test_a_book_is_consulted_below_the_root():
    game = "mnk:5x4:4"
    plain, read = Engine(hash_mb=4, book=False), Engine(hash_mb=4, book=book.build(game, 3))
    assert read.solve(Board(game)).stats.nodes < plain.solve(Board(game)).stats.nodes
    for cell in range(20):
        check(read, Board(game, [cell]), plain.analyse(Board(game, [cell])))
