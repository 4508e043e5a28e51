"""Games and positions for property tests."""

from hypothesis import strategies as st

from inarow import Board, Game, reference
from inarow._core.geometry import lines_through

EDGE_GAMES = [
    # With gravity a position takes width * (height + 1) bits: these take 63 to 66, and 126 to 130.
    *(Game(*size) for size in [(9, 6), (8, 7), (4, 15), (16, 3), (13, 4), (5, 12), (11, 5)]),
    *(Game(*size) for size in [(14, 8), (16, 7), (8, 15), (13, 9), (10, 12)]),
    # Without, a key takes two bits a cell: 64, 66, 128 and 130.
    *(Game(*size, gravity=False) for size in [(8, 4), (11, 3), (8, 8), (13, 5)]),
    *(
        Game(*size, gravity=gravity)
        for size in [(2, 1, 2), (1, 2, 2), (20, 1, 2), (1, 20, 2), (20, 20, 5), (20, 20, 20)]
        for gravity in (True, False)
    ),
]


@st.composite
def games(draw):
    """Any game within the limits."""
    width = draw(st.integers(1, 20))
    height = draw(st.integers(2 if width == 1 else 1, 20))
    longer = max(width, height)
    k = draw(st.integers(2, min(longer, 6)) | st.integers(2, longer))
    return Game(width, height, k, draw(st.booleans()))


def random_game(game, rng):
    """The moves of one whole game, each drawn evenly from the legal ones."""
    board = reference.Board(game)
    while not board.is_over:
        board.push(rng.choice(board.legal_moves()))
    return board.moves


def endgame(game, empty, rng):
    """Cells with a cluster of about `empty` gaps and no line of k > 2, or None if none was found.

    Random play on a large board ends long before the reference could solve it. So this fills the board with
    a pattern that has no three in a row, and recolours stones at random where that gives no win in one.
    """
    width, (row, column) = game.width, divmod(rng.randrange(game.cells), game.width)
    cells = [1 + (cell % width // 2 + cell // width) % 2 for cell in range(game.cells)]

    def distance(cell):
        return abs(cell // width - (0 if game.gravity else row)) + abs(cell % width - column)

    nearby = sorted(range(game.cells), key=lambda cell: distance(cell) + 2 * rng.random())[:60]
    for cell in nearby[:empty]:
        cells[cell] = 0
        if game.gravity:
            cells[cell % width : cell : width] = [0] * (cell // width)

    def wins_at_once(line):
        gaps = [cell for cell in line if cells[cell] != player]
        if len(gaps) != 1 or cells[gaps[0]]:
            return not gaps
        return not game.gravity or gaps[0] + width >= game.cells or cells[gaps[0] + width]

    for tries in range(1000):
        lead = cells.count(1) - cells.count(2)
        if lead in (0, 1) and tries > 150:
            return cells
        cell = rng.choice(nearby)
        player = 3 - cells[cell]
        if cells[cell] and (lead <= 1 if player == 1 else lead >= 0):
            cells[cell] = player
            if any(map(wins_at_once, lines_through(game)[cell])):
                cells[cell] = 3 - player
    return None


def random_board(game, stones, rng):
    """A position after this many random moves, or just before the game ended."""
    board = Board(game)
    while board.ply < stones and not board.is_over:
        board.push(rng.choice(board.legal_moves()))
    if board.is_over:
        board.pop()
    return board


def reachable(board):
    """Steps the board through every distinct position that play can reach from it."""
    seen = set()

    def visit():
        seen.add(board.cells)
        yield board
        for move in board.legal_moves():
            board.push(move)
            if board.cells not in seen:
                yield from visit()
            board.pop()

    return visit()
