"""`search` with the caller's evaluation and move order, in Python and compiled."""

import ctypes
import itertools
import random
import signal
import sys
import threading
import zlib

import numpy as np
import pytest

from inarow import WIN, Board, Engine, EngineBusyError, OptionError, reference
from tests.strategies import random_board

INT = ctypes.c_int32
Compiled = ctypes.CFUNCTYPE(INT, ctypes.POINTER(ctypes.c_uint8), INT, INT, INT)
NAMES = []  # A capsule only points to its name.
# A game, the stones in its positions, and the depth.
GAMES = [
    ("tictactoe", 3, 6),
    ("connect4", 0, 4),
    ("connect4", 20, 3),
    ("connect:3x3:3", 2, 8),
    ("connect:12x10:5", 30, 2),
    ("mnk:4x4:4", 0, 2),
    ("mnk:5x3:3:standard", 6, 3),
    ("mnk:6x6:5:renju", 30, 4),
    ("mnk:7x4:5:caro", 22, 3),
]


def noise(board):
    """It tells every position from its mirror images."""
    assert not board.is_over
    return zlib.crc32(bytes([*board.cells, board.turn])) % 58_001 - 29_000


@Compiled
def compiled_noise(cells, width, height, turn):
    return zlib.crc32(bytes([*cells[: width * height], turn])) % 58_001 - 29_000


holds_gil = ctypes.cast(ctypes.pythonapi.PyGILState_Check, Compiled)  # Compiled all through.


def backwards(board):
    return board.legal_moves()[::-1]


def minimax(board, depth, evaluate, plies=0):
    if board.is_over:
        return plies - WIN if board.winner else 0
    if depth == 0:
        return evaluate(board)
    return max(-minimax(after(board, [move]), depth - 1, evaluate, plies + 1) for move in board.legal_moves())


def after(board, moves):
    board = board.copy()
    for move in moves:
        board.push(move)
    return board


def capsule(function, name):
    NAMES.append(name)
    make = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
    return make(("PyCapsule_New", ctypes.pythonapi))(function, name, None)


@pytest.mark.parametrize(("game", "stones", "deepest"), GAMES)
def test_values_and_lines_are_those_of_minimax(game, stones, deepest):
    board, engines = random_board(game, stones, random.Random(game)), [Engine(1), reference.Engine(1)]
    for depth in 0, 1, deepest:
        value = minimax(board, depth, noise)
        for engine, evaluate, order in itertools.product(engines, [noise, compiled_noise], [None, backwards]):
            found = engine.search(board, depth=depth, evaluate=evaluate, order=order)
            end = minimax(after(board, found.line), 0, noise, len(found.line)) * (-1) ** len(found.line)
            assert found.value == end == value
            assert found.move in board.legal_moves()


def test_a_renju_game_in_which_x_has_no_move_is_a_draw(backend):
    board = Board.from_diagram("mnk:8x1:5:renju", "XXX.XX.O", turn=2)
    assert backend.Engine().search(board, depth=1, evaluate=lambda _: 7).value == 0


def test_the_built_in_evaluation_as_a_hook_searches_the_same_tree():
    for board, depth in (Board("connect4", "4453"), 6), (Board("tictactoe"), 9):
        built_in = Engine().search(board, depth=depth)
        own = Engine().search(board, depth=depth, evaluate=Board.evaluate, symmetric=True)
        assert (own.value, own.line, own.stats.nodes) == (built_in.value, built_in.line, built_in.stats.nodes)


def test_symmetry_saves_nodes_only_when_it_is_promised(backend):
    def nodes(**options):
        return (
            backend.Engine().search(Board("tictactoe"), depth=5, evaluate=lambda _: 0, **options).stats.nodes
        )

    assert nodes(symmetric=True) < nodes()


def test_no_value_outlives_its_evaluation(backend):
    engine, board, salt = backend.Engine(), Board("connect4", "44"), 0

    def learning(board):
        return (noise(board) * salt) % 1000

    built_in = Engine().search(board, depth=4).value
    for salt in 1, 7, 11:  # noqa: B007
        assert engine.search(board, depth=3, evaluate=learning).value == minimax(board, 3, learning)
        assert engine.search(board, depth=4).value == built_in


def test_an_order_changes_the_work_and_not_the_value(backend):
    def middle_first(board):
        return np.array(sorted(board.legal_moves(), key=lambda move: abs(move - 3)))

    orders = middle_first, lambda board: middle_first(board)[::-1], lambda _: [], None
    good, bad, *others = (backend.Engine().search(Board(), depth=4, order=order) for order in orders)
    assert {found.value for found in (bad, *others)} == {good.value}
    assert good.stats.nodes < bad.stats.nodes


def test_hooks_get_boards_of_their_own_with_the_moves_so_far(backend):
    root, seen = backend.Board("connect4", "4453"), []

    def spoil(board):
        seen.append(board.copy())
        value = noise(board)
        board.pop()
        return value

    found = backend.Engine().search(root, depth=2, evaluate=spoil, order=lambda board: [spoil(board)][:0])
    assert found.value == minimax(root, 2, noise)
    assert {(type(board), board.moves[:4]) for board in seen} == {(backend.Board, (3, 3, 4, 2))}
    assert all(board == Board("connect4", board.moves) for board in seen)


@pytest.mark.parametrize("kind", [ZeroDivisionError, StopIteration, KeyboardInterrupt])
@pytest.mark.parametrize("hook", ["evaluate", "compiled", "order"])
@pytest.mark.parametrize("good_calls", [0, 12])
def test_an_exception_ends_the_search_at_once(backend, kind, hook, good_calls):
    engine, calls, usual = backend.Engine(), itertools.count(), sys.unraisablehook

    def failing(*_):
        if next(calls) >= good_calls:
            raise kind("mine")
        return [] if hook == "order" else 0

    options = {"evaluate": Compiled(failing)} if hook == "compiled" else {hook: failing}
    with pytest.raises(kind, match="mine") as caught:
        engine.search(Board(), depth=4, **options)
    assert next(calls) == good_calls + 1
    assert kind is KeyboardInterrupt or "Board('connect4'" in caught.value.__notes__[0]
    assert sys.unraisablehook is usual
    assert engine.search(Board(), depth=4).value == Engine().search(Board(), depth=4).value
    assert engine.search(Board(), depth=2, evaluate=noise).value == minimax(Board(), 2, noise)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"evaluate": lambda _, bad=bad: bad}, "must give an int") for bad in (0.5, None, True, 10**30)),
        ({"evaluate": lambda _: -29_001}, "from -29,000 to 29,000, but gave -29001 for Board"),
        ({"evaluate": Compiled(lambda *_: -(2**31))}, "but gave -2147483648 for Board"),
        ({"evaluate": Compiled(lambda *_: 29_001), "depth": 0}, "but gave 29001"),
        ({"evaluate": 12345}, "evaluate must be a function"),
        ({"evaluate": Compiled()}, "null pointer"),
        ({"evaluate": ctypes.CFUNCTYPE(ctypes.c_double, INT)(abs)}, r"must be int32 \(const.*not double"),
        ({"evaluate": ctypes.CFUNCTYPE(INT, ctypes.POINTER(INT), INT, INT, INT)(max)}, "must be int32"),
        ({"evaluate": ctypes.pythonapi.Py_IsInitialized}, "without the GIL"),
        ({"evaluate": capsule(compiled_noise, b"double (double)")}, r"not double \(double\)"),
        ({"evaluate": noise, "weights": [1, 1, 1, 1]}, "give only one"),
        ({"symmetric": "no"}, "symmetric must be True or False"),
        ({"order": [3, 2]}, "order must be a function"),
        ({"order": lambda _: None}, "must give a list of moves, not None"),
        ({"order": lambda _: [7]}, "listed 7, which is not a legal move"),
        ({"order": lambda _: [3.0]}, "listed 3.0, which is not a legal move"),
        ({"order": lambda _: itertools.cycle(range(7))}, "listed 0 twice"),
    ],
)
def test_bad_hooks_are_refused(backend, options, message):
    engine = backend.Engine()
    with pytest.raises(OptionError, match=message):
        engine.search(Board(), **{"depth": 3} | options)
    assert engine.search(Board("tictactoe"), depth=2).value == 1


@pytest.mark.parametrize(
    "name",
    [
        None,
        b"int32 (const uint8* cells, int32 width, int32 height, int32 turn)",
        b"int32_t (uint8_t const *, int32_t, int32_t, int32_t)",
        b"int (unsigned char *, int, int, int)",
    ],
)
def test_capsules(backend, name):
    found = backend.Engine().search(Board(), depth=2, evaluate=capsule(compiled_noise, name))
    assert found.value == minimax(Board(), 2, noise)


def test_scipys_low_level_callable(backend):
    scipy, engine = pytest.importorskip("scipy"), backend.Engine()
    found = engine.search(Board(), depth=2, evaluate=scipy.LowLevelCallable(compiled_noise))
    assert found.value == minimax(Board(), 2, noise)
    with pytest.raises(OptionError, match="user_data"):
        engine.search(Board(), depth=2, evaluate=scipy.LowLevelCallable(compiled_noise, ctypes.c_void_p(8)))


def test_numba_functions_with_their_errors():
    numba = pytest.importorskip("numba")

    @numba.cfunc("int32(CPointer(uint8), int32, int32, int32)")
    def dividing(cells, width, height, turn):
        return 100 // (turn - 1)

    for engine in Engine(), reference.Engine():
        assert engine.search(Board(), depth=1, evaluate=dividing).value == -100
        with pytest.raises(ZeroDivisionError):
            engine.search(Board(), depth=2, evaluate=dividing)
    with pytest.raises(OptionError, match=r"not double \(double\)"):
        Engine().search(Board(), depth=1, evaluate=numba.cfunc("float64(float64)")(lambda x: x))


def test_a_compiled_evaluation_runs_without_the_gil():
    assert Engine().search(Board(), depth=2, evaluate=holds_gil).value == 0
    assert Engine().search(Board(), depth=2, evaluate=holds_gil, order=backwards).value == 0


def test_limits_and_stops_leave_a_finished_iteration(backend):
    engine, board = backend.Engine(), Board("connect4", "44")

    def stopping(position):
        if position.ply == 6:
            engine.stop()
        return noise(position)

    for options, depth in ({"nodes": 0}, 1), ({"time": 0}, 1), ({"nodes": 70}, 2), ({"depth": 40}, 2):
        found = engine.search(board, evaluate=stopping, order=backwards, **options)
        assert (found.depth, found.value) == (depth, minimax(board, depth, noise))


def test_ctrl_c_ends_a_search_with_a_compiled_evaluation():
    def press_soon(result):
        if result.depth == 2:
            threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()

    with pytest.raises(KeyboardInterrupt):
        Engine().search(Board("gomoku"), depth=40, evaluate=holds_gil, progress=press_soon)


def test_an_evaluation_cannot_use_the_engine_that_calls_it(backend):
    engine = backend.Engine()
    with pytest.raises(EngineBusyError):
        engine.search(Board(), depth=2, evaluate=lambda board: engine.search(board, depth=1).value)
