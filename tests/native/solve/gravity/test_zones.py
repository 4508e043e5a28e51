"""A zone answers only for positions in which its proof holds."""

import random
from functools import cache

import pytest

from inarow import Board, Engine, reference
from inarow.arena.openings import quiet_positions
from inarow.errors import IllegalMoveError, OptionError, PositionError, SearchStopped
from inarow.native.solve.kernels import words_for
from inarow.native.tt.table import Table
from tests.native.solve.gravity.test_rules import make, pairs

# Each with its empty cells. The last three have more lines than an entry has room for.
SAMPLED = {"5x4:3": 14, "5x4:4": 12, "6x4:4": 16, "5x5:4": 14, "6x5:4": 15, "5x6:4": 16, "7x5:4": 20}
SAMPLED |= {"9x4:4": 22, "7x5:5": 18, "7x6:5": 20, "8x6:6": 20, "8x6:4": 20, "13x4:4": 22, "9x6:4": 20}


def keeps_zones(variant, game):
    """The kernels for any k are left to the games that no other serves."""
    return (variant.words == 1 or variant.packed) and (variant.k or game.k != 4)


CASES = [case for case in pairs(SAMPLED) if keeps_zones(*case.values)]


def symmetric_positions(game, plies, rng):
    """A search tries only half of their moves."""
    for _ in range(300):
        moves = []
        while len(moves) < plies:
            pair = rng.choices(range(game.width), k=2)
            moves += [*pair, *(game.width - 1 - move for move in pair)]
        try:
            board = Board(game, moves)
        except IllegalMoveError:
            continue
        if not board.is_over:
            yield board


def recoloured(board, rng):
    """With the same heights, and two stones changed over."""
    cells = list(board.cells)
    first, second = (rng.choice([at for at, cell in enumerate(cells) if cell == player]) for player in (1, 2))
    cells[first], cells[second] = 2, 1
    try:
        changed = Board.from_array(board.game, cells)
    except PositionError:
        return board
    return board if changed.is_over else changed


@cache
def families(game):
    """Runs of positions so alike that a zone which is too small would soon give a wrong answer."""
    rng, boards = random.Random(str(game)), []
    fewest = game.cells - SAMPLED[f"{game.width}x{game.height}:{game.k}"]
    for board in quiet_positions(game, range(fewest, fewest + 6), 50, rng):
        for _ in range(30):
            boards.append(recoloured(board, rng))
            board = boards[-1] if rng.random() < 0.2 else board
    for board in symmetric_positions(game, fewest, rng):
        if len(boards) < 2500:
            boards.append(board)
            boards += [recoloured(board, rng) for _ in range(4)]
    return boards


def solver_for(variant, game, zones, table_bytes=1 << 19):
    """Its table is all shallow, so it keeps zones from its first node on."""
    while words_for(game, Table(table_bytes)) > variant.words:
        table_bytes *= 2
    solver = make(variant, game, table_bytes)
    solver.zones = zones
    return solver


@pytest.mark.parametrize(("variant", "game"), CASES)
def test_like_positions_get_the_answers_of_a_search_without_zones(variant, game):
    """In the small table, positions of all heights share their buckets."""
    solvers = solver_for(variant, game, True), solver_for(variant, game, True, 1 << 10)
    plain = solver_for(variant, game, False)
    for board in families(game):
        for solver, guess in zip(2 * solvers, (0, -1, -1, 0), strict=True):
            bound, move, _ = solver.ask(board, guess)
            assert (bound > guess) == (plain.ask(board, guess)[0] > guess), (board, guess)
            if bound > guess and move >= 0:
                after = board.copy()
                after.push(move)
                assert plain.ask(after, -bound)[0] <= -bound, (board, guess)


@pytest.mark.parametrize(("variant", "game"), [case for case in CASES if case.values[1].cells > 40])
def test_like_positions_share_their_proofs(variant, game):
    def nodes(solver):
        return sum(solver.ask(board, 0)[2] for board in families(game))

    assert nodes(solver_for(variant, game, True)) < nodes(solver_for(variant, game, False))


@pytest.mark.parametrize("size", ["5x4:4", "5x5:4"])
def test_the_reference_agrees(size):
    variant, game = pairs([size])[0].values
    solver, engine = solver_for(variant, game, True), reference.Engine()
    for board in families(game)[:600]:
        outcome = sum(solver.ask(board, guess)[0] > guess for guess in (-1, 0)) - 1
        assert outcome == engine.solve(board, weak=True).score, board


def test_a_user_can_leave_out_the_newest_rules(monkeypatch):
    def nodes(rules):
        monkeypatch.setenv("INAROW_WITHOUT", rules)
        solution = Engine(hash_mb=4, book=False).solve(Board("connect:10x4:5"), weak=True, nodes=400_000)
        assert solution.score == 0
        return solution.stats.nodes

    assert nodes("") < nodes("zones")
    with pytest.raises(SearchStopped):
        nodes("follow-up, zones")
    with pytest.raises(OptionError, match="follow-up, zones, but not 'claimeven'"):
        nodes("claimeven")
