# Setting up a pattern board.

cdef class Classes:
    cdef LineClasses classes

    def __cinit__(self, str rule not None):
        fill_classes(&self.classes, rule)


cdef object classes_for = cache(Classes)


cdef void set_stones(PatternBoard* board, const Position* position) noexcept nogil:
    cdef int cell, colour, point
    for cell in range(board.cells):
        point = point_of(board, cell)
        for colour in range(2):
            if board.stones[colour][point >> 5] >> (point & 31) & 1 and position.cells[cell] != colour + 1:
                shift_stone(board, point, colour, -1)
        if position.cells[cell] and board.vacant[point]:
            shift_stone(board, point, position.cells[cell] - 1, 1)
    if board.side != turn(position) - 1:
        pass_turn(board)
