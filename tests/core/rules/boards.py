"""Crowded positions, in which the rules differ."""

from inarow import Board, Game, reference
from inarow._core.board import as_board, unchecked
from inarow.game import RULES

GAMES = [
    *(Game(width, height, 5, False, rule) for rule in RULES for width, height in [(7, 7), (9, 6), (15, 15)]),
    *(Game(*size, False, rule) for rule in RULES[:2] for size in [(5, 4, 3), (6, 6, 4), (9, 1, 2)]),
]


def crowded(game, empty, rng, quiet=True):
    """A set-up position that nobody has won, with about `empty` gaps close together and either side to move.

    Runs of one colour make overlines and closed fives common. If `quiet`, so is the lack of a win in one.
    """
    while True:
        share, cells = rng.choice([0.5, 0.6, 0.75]), []
        for cell in range(game.cells):
            follows = cell and rng.random() < 0.3
            cells.append(cells[-1] if follows else 1 if rng.random() < share else 2)
        row, column = divmod(rng.randrange(game.cells), game.width)
        spread = rng.choice([1, 3, 6])

        def distance(cell, row=row, column=column, spread=spread):
            return max(abs(cell // game.width - row), abs(cell % game.width - column)) + spread * rng.random()

        for cell in sorted(range(game.cells), key=distance)[:empty]:
            cells[cell] = 0
        if _break_lines(game, cells, rng, quiet):
            return Board.from_array(game, cells, turn=rng.choice([1, 2]))


def _break_lines(game, cells, rng, quiet):
    """Recolours stones until no line wins, nor if `quiet` lacks one stone. False if that takes too long."""
    for _ in range(300):
        board = unchecked(Board, game, tuple(cells))
        won = [cell for cell, player in enumerate(cells) if player and board._wins_at(cell, player)]
        for gap in [cell for cell in range(game.cells) if quiet and not won and not cells[cell]]:
            for player in (player for player in (1, 2) if board._wins_at(gap, player)):
                after = unchecked(Board, game, (*cells[:gap], player, *cells[gap + 1 :]))
                won += [at for at in range(game.cells) if cells[at] == player and after._wins_at(at, player)]
        if not won:
            return True
        for cell in rng.sample(won, 1 + len(won) // 12):
            cells[cell] = 3 - cells[cell]
    return False


def twin(board):
    return as_board(reference.Board, board)


def drawn(backend, game, *rows, turn=1):
    """The board with these rows in its top left corner."""
    game = Game.parse(game)
    rows = [*rows, *[""] * (game.height - len(rows))]
    return backend.Board.from_diagram(game, "\n".join(row.ljust(game.width, ".") for row in rows), turn)
