"""Setting up a position from its cells."""

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_CheckBuffer, PyObject_GetBuffer
from libc.string cimport memchr, memcpy
from libc.stdint cimport uint64_t

from inarow.native.core.position cimport (
    FREESTYLE, MAX_CELLS, MAX_WORDS, Board, empty_position, key_xor, rules_of, set_turn, wins_at
)

cdef enum:
    MINUS_ONE = 3
    NO_STONE = 4

ctypedef fused Number:
    signed char
    unsigned char
    short
    int
    long
    long long
    float
    double


def set_up(Board board not None, game, array, int turn):
    """Sets a new board to a valid position in an ordinary array, list or tuple, and says if it did.

    `Board.from_array` reads whatever else it is given slowly, and can say what is wrong with it.
    """
    cdef uint8_t[MAX_CELLS] cells
    cdef int cell
    board.rules = rules_of(game)
    cdef const Shape* shape = &board.rules.shape
    if not (read_items(array, shape, cells) or read_buffer(array, shape, cells)):
        return False
    if memchr(cells, NO_STONE, shape.cells):
        return False
    if memchr(cells, MINUS_ONE, shape.cells) and not memchr(cells, 2, shape.cells):
        for cell in range(shape.cells):
            cells[cell] = min(cells[cell], 2)
    cells[0] |= turn << STONE_BITS
    return load(&board.position, shape, cells)


cdef bint read_items(array, const Shape* shape, uint8_t* cells) except -1:
    cdef int row
    if read_row(array, shape.cells, cells):
        return True
    if not is_plain(array, shape.height):
        return False
    for row in range(shape.height):
        if not read_row(array[row], shape.width, cells + row * shape.width):
            return False
    return True


cdef bint read_row(row, int length, uint8_t* cells) except -1:
    cdef int index
    if not is_plain(row, length):
        return False
    for index in range(length):
        item = row[index]
        if type(item) is not int:
            return False
        cells[index] = 0 if item == 0 else 1 if item == 1 else 2 if item == 2 else (
            MINUS_ONE if item == -1 else NO_STONE
        )
    return True


cdef inline bint is_plain(items, int length) except -1:
    return (type(items) is list or type(items) is tuple) and len(items) == length


cdef bint read_buffer(array, const Shape* shape, uint8_t* cells) except -1:
    cdef Py_buffer view
    if isinstance(array, bytes) or not PyObject_CheckBuffer(array):
        return False
    try:
        PyObject_GetBuffer(array, &view, PyBUF_RECORDS_RO)
    except (BufferError, ValueError):  # It holds dates, say.
        return False
    cdef bint fits = view.strides != NULL and not view.format[1] and (
        (view.ndim == 1 and view.shape[0] == shape.cells)
        or (view.ndim == 2 and view.shape[0] == shape.height and view.shape[1] == shape.width)
    )
    cdef char kind = view.format[0] if fits else 0
    if kind == b"b":
        read_numbers(<signed char*>view.buf, &view, shape, cells)
    elif kind == b"B":
        read_numbers(<unsigned char*>view.buf, &view, shape, cells)
    elif kind == b"h":
        read_numbers(<short*>view.buf, &view, shape, cells)
    elif kind == b"i":
        read_numbers(<int*>view.buf, &view, shape, cells)
    elif kind == b"l":
        read_numbers(<long*>view.buf, &view, shape, cells)
    elif kind == b"q":
        read_numbers(<long long*>view.buf, &view, shape, cells)
    elif kind == b"f":
        read_numbers(<float*>view.buf, &view, shape, cells)
    elif kind == b"d":
        read_numbers(<double*>view.buf, &view, shape, cells)
    else:
        fits = False
    PyBuffer_Release(&view)
    return fits


cdef void read_numbers(Number* first, const Py_buffer* view, const Shape* shape, uint8_t* cells) noexcept:
    cdef Py_ssize_t across = view.strides[view.ndim - 1]
    cdef Py_ssize_t down = view.strides[0] if view.ndim == 2 else across * shape.width
    cdef int row, column
    cdef Number number
    cdef double value
    for row in range(shape.height):
        for column in range(shape.width):
            memcpy(&number, <char*>first + row * down + column * across, sizeof(Number))
            value = number
            cells[row * shape.width + column] = (
                <int>value & MINUS_ONE if -1 <= value <= 2 and value == <int>value else NO_STONE
            )


cdef bint load(Position* position, const Shape* shape, const uint8_t* cells) noexcept nogil:
    # This is `place` for all stones at once. One scan for lines at the end is several times quicker than
    # one for each stone.
    cdef int _row, column, cell = 0, player, symmetry, lead = 0, stated = cells[0] >> STONE_BITS
    empty_position(position, shape)
    memcpy(position.cells, cells, shape.cells)
    position.cells[0] -= stated << STONE_BITS
    for _row in range(shape.height):
        for column in range(shape.width):
            player = position.cells[cell]
            if player > 2 or (player == 0 and shape.gravity and position.heights[column]):
                return False
            if player:
                flip(position.stones[player - 1], shape.bit[cell])
                for symmetry in range(shape.symmetries):
                    position.keys[symmetry] = key_xor(
                        position.keys[symmetry], shape.stone_keys[player - 1][shape.image[symmetry][cell]]
                    )
                position.heights[column] += 1
                position.ply += 1
                lead += 3 - 2 * player
            cell += 1
    if stated:
        if stated > 2 or shape.gravity:
            return False
        set_turn(position, stated)
        lead = stated - 1
    if not 0 <= lead <= 1 or has_won(position, 1 + lead):  # The mover cannot have won.
        return False
    if has_won(position, 2 - lead):
        position.winner = 2 - lead
        return won_by_one_stone(position)
    return True


cdef bint won_by_one_stone(Position* position) noexcept nogil:
    # Could some stone of the winner have been played last, with no line before it?
    cdef const Shape* shape = position.shape
    cdef uint64_t* stones = position.stones[position.winner - 1]
    cdef int cell
    cdef bint still_won
    for cell in range(shape.cells):
        if position.cells[cell] != position.winner:
            continue
        if shape.gravity and cell >= shape.width and position.cells[cell - shape.width]:
            continue
        flip(stones, shape.bit[cell])
        position.cells[cell] = 0
        still_won = has_won(position, position.winner)
        position.cells[cell] = position.winner
        flip(stones, shape.bit[cell])
        if not still_won:
            return True
    return False


cdef inline bint has_won(const Position* position, int player) noexcept nogil:
    # Every rule asks for k in a row, and freestyle for nothing more.
    cdef int cell
    if not has_line(position.shape, position.stones[player - 1]):
        return False
    if position.shape.rule == FREESTYLE:
        return True
    for cell in range(position.shape.cells):
        if position.cells[cell] == player and wins_at(position, cell, player):
            return True
    return False


cdef inline void flip(uint64_t* stones, int bit) noexcept nogil:
    stones[bit >> 6] ^= <uint64_t>1 << (bit & 63)


cdef bint has_line(const Shape* shape, const uint64_t* stones) noexcept nogil:
    cdef int words = (shape.width * (shape.height + 1) + 63) >> 6, step, word, _
    cdef int[4] steps = [1, shape.height, shape.height + 1, shape.height + 2]
    cdef uint64_t[MAX_WORDS + 1] starts  # where runs of the length reached so far begin
    cdef uint64_t found = 0
    for step in steps:
        if words == 1:
            starts[0] = stones[0]
            for _ in range(shape.k - 1):
                starts[0] &= starts[0] >> step
            found |= starts[0]
            continue
        memcpy(starts, stones, MAX_WORDS * sizeof(uint64_t))
        starts[words] = 0
        for _ in range(shape.k - 1):
            for word in range(words):
                starts[word] &= starts[word] >> step | starts[word + 1] << (64 - step)
        for word in range(words):
            found |= starts[word]
    return found != 0
