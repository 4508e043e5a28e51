"""Boards, moves, playouts and node-limited solves for compiled code. capi.pxd describes each function.

Cython cimports them. Here they are ctypes functions too, which Numba can call with a `Handle`'s address.
"""

from cpython.exc cimport PyErr_SetInterrupt
from libc.stdint cimport uint16_t, uintptr_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

cimport inarow.native.core.position as core
from inarow.native.core.generator cimport Generator, seeded
from inarow.native.core.playout cimport playout as play_out

import ctypes

from inarow._core import limits
from inarow._core.board import as_board
from inarow._core.compiled import read_capsule
from inarow.errors import SearchStopped
from inarow.native import Board as PythonBoard, Engine

VERSION = 1


cdef class Version1:
    pass


def __getattr__(name):
    built = name.removeprefix("Version")
    if built.isdigit():
        raise ImportError(
            f"this module was built against version {built} of inarow.capi, but the installed inarow "
            f"has version {VERSION}: build the module again"
        )
    raise AttributeError(f"module 'inarow.capi' has no attribute {name!r}")


cdef struct State:  # What a Board* points to.
    core.Position position
    void* rules
    int played_count
    uint16_t played[core.MAX_CELLS]  # cells


# Each game's Rules are kept for good, so that a board can be copied and freed without the GIL.
cdef dict kept_rules = {}


cdef inline const core.Position* position_of(const Board* board) noexcept nogil:
    return &(<const State*>board).position


cdef Board* new_board(object board) except NULL:
    cdef core.Board source = as_board(PythonBoard, board)
    cdef State state
    state.position = source.checked()[0]
    cdef core.Rules rules = kept_rules.setdefault(source.rules.game, source.rules)
    state.position.shape, state.rules, state.played_count = &rules.shape, <void*>rules, source.played_count
    memcpy(state.played, source.played, sizeof(state.played))
    cdef Board* made = copy_board(<Board*>&state)
    if made == NULL:
        raise MemoryError
    return made


cdef Board* copy_board(const Board* board) noexcept nogil:
    cdef void* copy = malloc(sizeof(State))
    if copy != NULL:
        memcpy(copy, board, sizeof(State))
    return <Board*>copy


cdef void free_board(Board* board) noexcept nogil:
    free(board)


cdef int32_t width(const Board* board) noexcept nogil:
    return position_of(board).shape.width


cdef int32_t height(const Board* board) noexcept nogil:
    return position_of(board).shape.height


cdef int32_t turn(const Board* board) noexcept nogil:
    return core.turn(position_of(board))


cdef int32_t ply(const Board* board) noexcept nogil:
    return position_of(board).ply


cdef int32_t winner(const Board* board) noexcept nogil:
    return position_of(board).winner


cdef bint is_over(const Board* board) noexcept nogil:
    return core.is_over(position_of(board))


cdef uint64_t key(const Board* board) noexcept nogil:
    return position_of(board).keys[0].low


cdef void read_cells(const Board* board, uint8_t* cells) noexcept nogil:
    memcpy(cells, position_of(board).cells, position_of(board).shape.cells)


cdef int32_t legal_moves(const Board* board, int32_t* moves) noexcept nogil:
    cdef const core.Position* position = position_of(board)
    cdef int move, count = 0
    for move in range(0 if position.winner else position.shape.move_count):
        if core.legal_cell(position, move) >= 0:
            moves[count] = move
            count += 1
    return count


cdef bint push(Board* board, int32_t move) noexcept nogil:
    cdef State* state = <State*>board
    if state.position.winner or not 0 <= move < state.position.shape.move_count:
        return False
    cdef int cell = core.legal_cell(&state.position, move)
    if cell < 0:
        return False
    core.place(&state.position, cell, core.turn(&state.position))
    state.played[state.played_count] = cell
    state.played_count += 1
    return True


cdef int32_t pop(Board* board) noexcept nogil:
    cdef State* state = <State*>board
    if not state.played_count:
        return NO_MOVE
    state.played_count -= 1
    core.lift(&state.position, state.played[state.played_count])
    return state.played[state.played_count] % state.position.shape.move_count


cdef int32_t playout(const Board* board, uint64_t seed) noexcept nogil:
    cdef Generator generator = seeded(seed, 0)
    return play_out(position_of(board), &generator)


cdef int32_t solve(const Board* board, uint64_t nodes, bint weak, int32_t* found) except -1 nogil:
    with gil:
        return solve_with_gil(board, nodes, weak, found)


cdef int32_t solve_with_gil(const Board* board, uint64_t nodes, bint weak, int32_t* found) except -1:
    try:
        solution = Engine().solve(python_board(board), weak=weak, nodes=min(nodes, limits.MAX_NODES))
        lower, upper, move, finished = solution.score, solution.score, solution.move, True
    except SearchStopped as stop:
        lower, upper, move, finished = stop.lower, stop.upper, stop.move, False
    found[0], found[1], found[2] = lower, upper, NO_MOVE if move is None else move
    return finished


cdef int32_t solve_for_ctypes(const Board* board, uint64_t nodes, bint weak, int32_t* found) noexcept nogil:
    # Numba cannot take an exception. So the result is -1, and Ctrl-C is raised once Python runs again.
    with gil:
        try:
            return solve_with_gil(board, nodes, weak, found)
        except KeyboardInterrupt:
            PyErr_SetInterrupt()
        except BaseException:
            report_unraisable()
        return -1


cdef void report_unraisable() noexcept:
    raise


cdef core.Board python_board(const Board* board):
    cdef const State* state = <const State*>board
    cdef core.Board made = PythonBoard.__new__(PythonBoard)
    made.rules, made.position, made.played_count = <core.Rules>state.rules, state.position, state.played_count
    memcpy(made.played, state.played, sizeof(state.played))
    return made


cdef class Handle:
    """A copy of a Board for compiled code. Its `address` is good for as long as the handle lives."""

    cdef Board* board

    def __cinit__(self, board):
        self.board = new_board(board)

    def __dealloc__(self):
        free_board(self.board)

    @property
    def address(self):
        return <uintptr_t>self.board

    def to_board(self):
        """The position as it now stands."""
        return python_board(self.board)


cdef object as_ctypes(name, capsule):
    # A capsule's name is its function's signature, such as "int32_t (struct ..._Board const *, uint64_t)".
    address, signature = read_capsule(capsule)
    if name == "solve":
        address = <uintptr_t>solve_for_ctypes
    result, _, parameters = signature.replace(" const", "").removesuffix(")").partition("(")
    return ctypes.CFUNCTYPE(*[ctype_of(kind.strip()) for kind in [result, *parameters.split(",")]])(address)


cdef object ctype_of(kind):
    if kind.endswith("Board *"):
        return ctypes.c_ssize_t
    if kind.endswith("*"):
        return ctypes.POINTER(ctype_of(kind.removesuffix(" *")))
    return None if kind == "void" else getattr(ctypes, "c_" + kind.removesuffix("_t"))


cdef dict capsules = globals()["__pyx_capi__"]
globals().update({name: as_ctypes(name, capsules[name]) for name in capsules if name != "new_board"})
globals().update(MAX_MOVES=MAX_MOVES, NO_MOVE=NO_MOVE)
