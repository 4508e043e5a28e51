# Wins in one, and what stops them. A five is never forbidden, so such a move is always legal.

cdef int[8] DOWNS = [0, 0, 1, 1, 1, -1, -1, -1]
cdef int[8] ACROSSES = [1, -1, 1, 0, -1, 1, 0, -1]


cdef int winning_cells(const Position* position, int player, int* cells) noexcept nogil:
    # Lists the cells on which the player could win now, and returns their number.
    cdef int move, cell, count = 0
    for move in range(position.shape.move_count):
        cell = cell_of(position, move)
        if cell >= 0 and completes_line(position, cell, player):
            cells[count] = cell
            count += 1
    return count


cdef int threats_through(const Position* position, int stone, int* cells) noexcept nogil:
    # The same without gravity, for lines through this stone. Their gap is the first cell past its own run.
    cdef int width = position.shape.width, height = position.shape.height, player = position.cells[stone]
    cdef int direction, row, column, cell, count = 0
    for direction in range(8):
        row, column, cell = stone // width, stone % width, stone
        while cell >= 0 and position.cells[cell] == player:
            row, column = row + DOWNS[direction], column + ACROSSES[direction]
            cell = row * width + column if 0 <= row < height and 0 <= column < width else -1
        if cell >= 0 and not position.cells[cell] and completes_line(position, cell, player):
            cells[count] = cell
            count += 1
    return count


cdef bint parries_all(Position* position, int cell, const int* threats, int count) noexcept nogil:
    cdef int index = 0, mover = turn(position)
    position.cells[cell] = mover
    while index < count and (threats[index] == cell or not wins_at(position, threats[index], 3 - mover)):
        index += 1
    position.cells[cell] = 0
    return index == count
