"""`learn.mcts`: its proofs against the solver, its strength, and the networks that users bring."""

import _thread
import pickle
import random
import threading

import numpy as np
import pytest

from inarow import Board, Game, OptionError, learn
from tests.strategies import EDGE_GAMES, random_game

SMALL_GAMES = [
    "tictactoe",
    "connect4",
    "connect:4x4:3",
    "connect:13x4",
    "connect:1x5:2",
    "mnk:4x4:3",
    "mnk:5x4:3:standard",
    "mnk:6x6:5:renju",
    "mnk:7x4:5:caro",
    "mnk:7x4:5:caro-exact",
]


def ignorant(game):
    moves = Game.parse(game).move_count
    return lambda planes: (np.zeros((len(planes), moves)), np.zeros(len(planes)))


def misleading(game):
    """Sure of its arbitrary opinions, which depend only on the position."""
    game = Game.parse(game)
    weights = np.random.default_rng(0).integers(-9, 9, (2 * game.cells, game.move_count + 1))

    def network(planes):
        outputs = planes.reshape(len(planes), -1) @ weights
        return outputs[:, 1:], np.sign(outputs[:, 0])

    return network


def late_boards(name, count, empty):
    """From the ends of random games, some of them over."""
    game, rng, boards = Game.parse(name), random.Random(0), []
    while len(boards) < count:
        board = Board(game)
        while not board.is_over and game.cells - board.ply > rng.randint(0, empty):
            for move in rng.sample(board.legal_moves(), len(board.legal_moves())):
                board.push(move)
                if not board.winner:
                    break
                board.pop()
            else:
                board.push(move)
        boards.append(board)
    return boards


def legal_mask(boards):
    return np.array([np.isin(range(board.game.move_count), board.legal_moves()) for board in boards])


@pytest.mark.parametrize("network", [None, ignorant, misleading])
@pytest.mark.parametrize("game", SMALL_GAMES)
def test_proofs_agree_with_the_solver(game, network):
    boards = late_boards(game, 50, 10)
    exact = learn.targets(game, boards, weak=True, threads=1, hash_mb=1)
    for simulations in 3, 300:
        found = learn.mcts(game, boards, network and network(game), simulations)
        proven, legal = found.proven, legal_mask(boards)
        assert (found.value[proven] == exact.value[proven]).all()
        assert not found.policy[proven][exact.policy[proven] == 0].any()
        assert (abs(found.value[~proven]) < 1).all()
        assert (found.simulations[~proven] == simulations).all()
        assert not found.policy[~legal].any()
        assert np.allclose(found.policy.sum(axis=1), legal.any(axis=1))
    assert proven.sum() >= 10


@pytest.mark.parametrize("game", ["tictactoe", "mnk:4x3:3", "connect:4x3:3"])
def test_enough_playouts_solve_a_game(game):
    found, exact = learn.mcts(game, [""], None, 10**6), learn.targets(game, [""], weak=True, hash_mb=1)
    assert found.proven[0]
    assert found.value == exact.value
    assert not found.policy[exact.policy == 0].any()


@pytest.mark.parametrize(
    "game", ["gomoku", "gomoku:standard", "renju", "caro", "caro:exact", "connect:20x20"]
)
def test_it_takes_a_win_in_one_and_parries_one(game):
    def wins(board):
        return [move for move in board.legal_moves() if after(board, move).winner]

    def after(board, move):
        board = board.copy()
        board.push(move)
        return board

    rng = random.Random(1)
    games = [random_game(Game.parse(game), rng) for _ in range(2)]
    boards = [Board(game, moves[:-back]) for moves in games for back in (1, 2)]
    for board, policy in zip(boards, learn.mcts(game, boards, misleading(game), 1).policy, strict=True):
        safe = wins(board) or [move for move in board.legal_moves() if not wins(after(board, move))]
        assert policy.argmax() in (safe or board.legal_moves())


@pytest.mark.parametrize(
    ("game", "moves", "value", "best"),
    [
        # X may not block at h8, which would make two threes.
        ("renju", "f8 i9 g8 j10 h6 k11 h7 a1 m13 l12", -1, None),
        ("gomoku", "h8 a1 i8 a3 j8 a5", 1, ["g8", "k8"]),
        ("caro", "h8 g8 i8 a3 j8 a5 k8", None, ["l8", "m8"]),
    ],
)
def test_the_rules_decide_the_parries(game, moves, value, best):
    board = Board(game, moves)
    found = learn.mcts(game, [board], None, 3000)
    assert found.proven[0] == (value is not None)
    if value is not None:
        assert found.value[0] == value
    if best:
        assert set(np.flatnonzero(found.policy[0])) <= {Board(game, move).moves[0] for move in best}


@pytest.mark.parametrize("game", EDGE_GAMES, ids=str)
def test_boards_of_extreme_sizes(game):
    boards = [Board(game, random_game(game, random.Random(0))[:-1]), Board(game)]
    for network in None, ignorant(game):
        found = learn.mcts(game, boards, network, 40)
        assert (found.proven[0], found.value[0]) == (
            True,
            learn.targets(game, boards[:1], hash_mb=1).value[0],
        )
        assert found.policy[legal_mask(boards)].sum() == pytest.approx(2)


def test_a_renju_stalemate_is_a_draw():
    """X is forbidden the gap, which would make six, so O draws by playing elsewhere as well as there."""
    game, rows = "mnk:6x5:5:renju", ["OOXXOO", "XXOOXX", "XX.XXX", "OOXOOX", "XOOXO."]
    board = Board.from_array(game, [[".XO".index(mark) for mark in row] for row in rows], 2)
    over = board.copy()
    over.push(29)
    found = learn.mcts(game, [board, over], ignorant(game))
    assert (found.value.tolist(), found.proven.tolist()) == ([0, 0], [True, True])
    assert (found.policy == learn.targets(game, [board, over], weak=True, hash_mb=1).policy).all()


def test_set_up_positions_keep_their_side_to_move():
    cells = np.zeros((5, 5), int)
    cells[0, :3] = 2
    boards = [Board.from_array("mnk:5x5:4", cells, turn) for turn in (1, 2)]
    seen = []

    def network(planes):
        seen.append(planes)
        return ignorant("mnk:5x5:4")(planes)

    found = learn.mcts("mnk:5x5:4", boards, network, 4)
    assert (seen[0] == learn.planes("mnk:5x5:4", boards[:1])).all()
    assert found.policy[:, 3].tolist() == [1, 1]
    assert found.proven.tolist() == [False, True]


def test_more_playouts_make_fewer_mistakes():
    cells = learn.sample("connect4", 300, plies=[*range(4, 10), *range(22, 30)])
    best = learn.targets("connect4", cells, weak=True).policy > 0
    moves = (learn.mcts("connect4", cells, None, count).policy.argmax(axis=1) for count in (8, 128, 2048))
    few, some, many = (1 - best[np.arange(len(cells)), each].mean() for each in moves)
    assert few - 0.05 > some > many + 0.05


def test_more_playouts_win_a_match_without_gravity():
    game, won = "mnk:7x7:5", 0
    for seed in range(10):
        board, strong = Board(game), 1 + seed % 2
        while not board.is_over:
            simulations = 3000 if board.turn == strong else 50
            board.push(learn.mcts(game, [board], None, simulations, seed).policy.argmax())
        won += (board.winner == strong) - (board.winner == 3 - strong)
    assert won >= 6


def test_true_values_overrule_a_wrong_policy():
    def network(planes):
        exact = learn.targets("tictactoe", planes, threads=1, hash_mb=1)
        return -3 * (exact.policy > 0), exact.value

    cells = learn.sample("tictactoe", 100)
    assert learn.grade("tictactoe", cells, network(learn.planes("tictactoe", cells))[0]).mistake_rate > 0.9
    found = learn.mcts("tictactoe", cells, network, 32)
    assert learn.grade("tictactoe", cells, found.policy).mistake_rate < 0.1


def test_a_true_policy_guides_a_search_with_no_values():
    def network(planes):
        return np.tile(np.where(np.arange(225) == 17, 0, -np.inf), (len(planes), 1)), np.zeros(len(planes))

    assert learn.mcts("gomoku", [""], network, 8).policy[0, 17] == pytest.approx(1)


@pytest.mark.parametrize(("game", "network"), [("connect4", None), ("gomoku", ignorant)])
def test_a_seed_repeats_whatever_the_threads_and_batches(game, network):
    def search(seed=5, **options):
        return np.column_stack(learn.mcts(game, [""] * 600, network and network(game), 4, seed, **options))

    first = search(threads=1)
    assert (search(threads=3) == first).all()
    assert (search(batch_size=33) == first).all()
    if network is None:
        assert (search(-6) != first).any()
        assert len(np.unique(first, axis=0)) > 50


def test_batches_come_in_few_sizes():
    sizes = set()

    def network(planes):
        sizes.add(len(planes))
        return ignorant("tictactoe")(planes)

    learn.mcts("tictactoe", learn.sample("tictactoe", 200), network, 64, batch_size=50)
    assert sizes <= {1, 2, 4, 8, 16, 32, 50}
    assert len(sizes) > 2


def test_the_result_pickles_and_may_be_empty():
    found = pickle.loads(pickle.dumps(learn.mcts("connect4", ["121212", "1212121"])))
    assert (found.value.tolist(), found.proven.tolist()) == ([1, -1], [True, True])
    assert (found.policy.dtype, found.value.dtype) == (np.float32, np.float32)
    assert learn.mcts("connect4", [], ignorant("connect4")).policy.shape == (0, 7)


def test_ctrl_c_stops_a_long_search():
    def press_soon(done, total):
        threading.Timer(0.05, _thread.interrupt_main).start()

    with pytest.raises(KeyboardInterrupt):
        learn.mcts("renju", [""] * 100, None, 10**7, progress=press_soon)


class Tensor:
    """As PyTorch's with a gradient, which NumPy cannot read."""

    def __init__(self, array):
        self.detach = self.cpu = lambda: self
        self.float = lambda: array


@pytest.mark.parametrize(
    "form",
    [
        lambda logits, value: [logits.tolist(), value.tolist()],
        lambda logits, value: (logits.reshape(-1, 3, 3), value[:, None]),
        lambda logits, value: (np.asfortranarray(logits, np.float16), value.astype(np.int8)),
        lambda logits, value: (Tensor(logits), Tensor(value)),
    ],
)
def test_answers_may_take_any_usual_form(form):
    network, boards = misleading("tictactoe"), ["", "a1", "b2"]
    found = learn.mcts("tictactoe", boards, lambda planes: form(*network(planes)), 8)
    assert (found.policy == learn.mcts("tictactoe", boards, network, 8).policy).all()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "must return a pair"),
        (np.zeros((2, 7)), "must return a pair"),
        ((np.zeros(2), np.zeros((2, 7))), r"logits must have shape \(2, 7\), not \(2,\)"),
        ((np.zeros((2, 7)), np.zeros((2, 3))), r"value must have shape \(2,\), not \(2, 3\)"),
        ((np.zeros((2, 7)), None), "value must be an array of numbers"),
        (([[0], [0, 0]], np.zeros(2)), "logits must be an array of numbers"),
        ((np.full((2, 7), np.nan), np.zeros(2)), "logits hold nan"),
        ((np.full((2, 7), np.inf), np.zeros(2)), "logits hold inf"),
        ((np.zeros((2, 7)), [0, np.nan]), "from -1 to 1.* not nan"),
        ((np.zeros((2, 7)), [0, -3]), "from -1 to 1.* not -3"),
    ],
)
def test_a_bad_answer_is_refused(answer, message):
    with pytest.raises(OptionError, match=message):
        learn.mcts("connect4", ["", "4"], lambda planes: answer)


def test_the_networks_own_error_comes_through():
    with pytest.raises(ZeroDivisionError) as caught:
        learn.mcts("connect4", [""], lambda planes: 1 / 0)
    assert "(1, 2, 6, 7)" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    "options",
    [
        {"network": 64},
        {"simulations": 0},
        {"simulations": 1.5},
        {"seed": "a"},
        {"batch_size": 0},
        {"threads": 0},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        learn.mcts("connect4", [""], **options)
