# inarow for compiled code: `cimport inarow.capi as capi`. It works from C and from C++, and needs no header.
#
# Moves, players and cells are numbered as in Python. Threads may work at once, each on its own boards.

from libc.stdint cimport int32_t, uint8_t, uint64_t


# A module that cimports this file looks for this class when it is imported, and a release with another
# interface refuses it there. So any change below but an added function needs a new number.
cdef class Version1:
    pass


cdef enum:
    MAX_MOVES = 400  # The most moves, and the most cells, of any game.
    NO_MOVE = -1


cdef struct Board  # Only pointers to it exist.


# The position of a Python Board, with its moves. Only this needs the GIL.
cdef Board* new_board(object board) except NULL
cdef Board* copy_board(const Board* board) noexcept nogil  # NULL if there is no memory
cdef void free_board(Board* board) noexcept nogil  # for what those two return, or NULL

cdef int32_t width(const Board* board) noexcept nogil
cdef int32_t height(const Board* board) noexcept nogil
cdef int32_t turn(const Board* board) noexcept nogil  # 1 or 2
cdef int32_t ply(const Board* board) noexcept nogil  # the number of stones
cdef int32_t winner(const Board* board) noexcept nogil  # 1, 2, or 0 for nobody
cdef bint is_over(const Board* board) noexcept nogil
cdef uint64_t key(const Board* board) noexcept nogil  # the low 64 bits of `Board.key`
# Writes width * height cells, top row first: 0 is empty, and 1 and 2 are the players.
cdef void read_cells(const Board* board, uint8_t* cells) noexcept nogil

# Writes the legal moves in ascending order, and returns their number: 0 once the game is over.
cdef int32_t legal_moves(const Board* board, int32_t* moves) noexcept nogil
# Plays a move. If it is not legal, the result is false and the board stays as it was.
cdef bint push(Board* board, int32_t move) noexcept nogil
# Takes back the last move and returns it, or NO_MOVE if there is none.
cdef int32_t pop(Board* board) noexcept nogil

# The winner of uniformly random play, or 0 for a draw. It is the game of `Board.playout(seed)`.
cdef int32_t playout(const Board* board, uint64_t seed) noexcept nogil

# `Engine().solve(board, weak=weak, nodes=nodes)`: 1 if it finished, and 0 if it ran out of nodes. Either way
# it writes three numbers to `found`: the least and the most that the score can be, and a move that reaches
# the least, or NO_MOVE. It takes the GIL to start and to end, and Ctrl-C raises KeyboardInterrupt.
cdef int32_t solve(const Board* board, uint64_t nodes, bint weak, int32_t* found) except -1 nogil
