"""`inarow.capi`, from Cython and through ctypes."""

import ctypes
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import inarow
from inarow import Board, Engine, PositionError, SearchStopped, capi, reference
from inarow.native.core.playout import random_winner

MANUAL = Path(__file__).parents[1] / "docs/own-bot.md"
PACKAGE = Path(inarow.__file__).parent
GAMES = [
    "connect4",
    "tictactoe",
    "connect:12x10:5",
    "mnk:7x7:5:renju",
    "mnk:7x7:5:caro",
    "mnk:6x5:3:standard",
]


def facts(address):
    moves, cells = (ctypes.c_int32 * capi.MAX_MOVES)(), (ctypes.c_uint8 * capi.MAX_MOVES)()
    count = capi.legal_moves(address, moves)
    capi.read_cells(address, cells)
    readers = capi.turn, capi.ply, capi.winner, capi.is_over, capi.key
    size = capi.width(address) * capi.height(address)
    return moves[:count], tuple(cells[:size]), *(read(address) for read in readers)


def expected(board):
    winner = board.winner or 0
    return board.legal_moves(), board.cells, board.turn, board.ply, winner, board.is_over, board.key % 2**64


@pytest.mark.parametrize("game", GAMES)
def test_a_board_follows_the_reference_through_a_game(game):
    rng, board = random.Random(game), reference.Board(game, [1])
    handle = capi.Handle(board)
    while True:
        assert facts(handle.address) == expected(board)
        illegal = set(range(-1, board.game.move_count + 1)) - set(board.legal_moves())
        assert not any(capi.push(handle.address, move) for move in illegal)
        if board.is_over:
            break
        board.push(move := rng.choice(board.legal_moves()))
        assert capi.push(handle.address, move)
    assert handle.to_board().moves == board.moves
    end, copy = expected(board), capi.copy_board(handle.address)
    while board.moves:
        assert capi.pop(handle.address) == board.pop()
    assert capi.pop(handle.address) == capi.NO_MOVE
    assert facts(handle.address) == expected(board)
    del handle
    assert facts(copy) == end
    capi.free_board(copy)


@pytest.mark.parametrize("game", GAMES)
def test_playouts_are_those_of_the_board(game):
    handle = capi.Handle(board := Board(game, [1]))
    winners = [capi.playout(handle.address, seed) for seed in range(30)]
    assert winners == [random_winner(board, seed) for seed in range(30)]
    assert handle.to_board() == board


def test_solves_are_those_of_the_engine():
    found, easy, hard = (ctypes.c_int32 * 3)(), Board("connect4", "4455"), Board("connect:9x7")
    handles = capi.Handle(easy), capi.Handle(hard)
    assert capi.solve(handles[0].address, 2**64 - 1, False, found) == 1
    assert found[:] == [18, 18, Engine().solve(easy).move]
    assert (capi.solve(handles[0].address, 1000, True, found), found[0]) == (1, 1)
    with pytest.raises(SearchStopped) as caught:
        Engine().solve(hard, nodes=500)
    assert capi.solve(handles[1].address, 500, False, found) == 0
    assert found[:] == [caught.value.lower, caught.value.upper, capi.NO_MOVE]


@pytest.mark.posix("timers")
def test_ctrl_c_ends_a_solve():
    code = """if True:
        import ctypes, signal
        from inarow import Board, capi
        handle = capi.Handle(Board("connect:12x12"))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            print(capi.solve(handle.address, 10**18, False, (ctypes.c_int32 * 3)()))
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert "interrupted" in python("-c", code).stdout


def test_a_handle_needs_a_board():
    with pytest.raises(PositionError, match="expected a Board"):
        capi.Handle("4453")


def python(*arguments, folder=None, path=()):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [*path, PACKAGE.parent])), "CFLAGS": "-O0"}
    return subprocess.run([sys.executable, *arguments], cwd=folder, env=env, capture_output=True, text=True)


def build(folder, source, *options):
    pytest.importorskip("Cython")
    pytest.importorskip("setuptools")
    (folder / "bot.pyx").write_text(source)
    built = python("-m", "Cython.Build.Cythonize", "--inplace", "bot.pyx", folder=folder, path=options)
    assert built.returncode == 0, built.stdout + built.stderr


@pytest.mark.posix("C compiler")
def test_the_manuals_bot(tmp_path):
    """ci/package builds it again, against the installed wheel."""
    manual = MANUAL.read_text("utf-8")
    build(tmp_path, re.search(r"^# bot\.pyx$.*?(?=^```)", manual, re.MULTILINE | re.DOTALL)[0])
    boards = "[inarow.Board('connect:9x7', moves) for moves in ('12121', '232323')]"  # a block, and a win
    code = f"import bot, inarow; print(*map(bot.choose, {boards}))"
    assert python("-c", code, folder=tmp_path).stdout.split() == ["0", "1"]


@pytest.mark.posix("C compiler")
def test_a_module_built_against_another_version_fails_at_import(tmp_path):
    (other := tmp_path / "other" / "inarow").mkdir(parents=True)
    (other / "__init__.py").touch()
    interface = (PACKAGE / "capi.pxd").read_text().replace("Version1", "Version7")
    (other / "capi.pxd").write_text(interface.replace("int32_t turn(", "double turn("))
    build(tmp_path, "from inarow.capi cimport turn\nif not __name__:\n    turn(NULL)\n", other.parent)
    error = python("-c", "import bot", folder=tmp_path).stderr.splitlines()[-1]
    assert error == (
        "ImportError: this module was built against version 7 of inarow.capi, "
        "but the installed inarow has version 1: build the module again"
    )
