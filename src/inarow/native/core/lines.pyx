"""The lines of a game, and the open-lines evaluation of a whole board."""

from functools import lru_cache

from libc.string cimport memset

from inarow.native.core.position cimport Board, Shape, is_over, turn

from inarow._core import geometry


cdef class LineIndex:
    def __cinit__(self, Rules rules not None):
        self.rules = rules
        for cells in geometry.lines(rules.game):
            self.lines.line[self.lines.count] = Line(cells[0], cells[1] - cells[0])
            self.lines.count += 1
        index_lines(&self.lines, &rules.shape)


cdef object cached_line_index = lru_cache(maxsize=64)(LineIndex)


cpdef LineIndex line_index_of(Rules rules):
    return cached_line_index(rules)


cdef void index_lines(Lines* lines, const Shape* shape) noexcept nogil:
    # A counting sort by cell: first[c] rises to the end of c's share, and falls back as the share fills.
    cdef int index, place, cell
    for index in range(lines.count):
        for place in range(shape.k):
            lines.first[lines.line[index].start + place * lines.line[index].stride] += 1
    for cell in range(shape.cells):
        lines.first[cell + 1] += lines.first[cell]
    for index in range(lines.count):
        for place in range(shape.k):
            cell = lines.line[index].start + place * lines.line[index].stride
            lines.first[cell] -= 1
            lines.through[lines.first[cell]] = index


cdef void tally_lines(const Lines* lines, const Position* position, uint16_t* tallies) noexcept nogil:
    cdef int cell, index
    memset(tallies, 0, lines.count * sizeof(uint16_t))
    for cell in range(position.shape.cells):
        if position.cells[cell]:
            for index in range(lines.first[cell], lines.first[cell + 1]):
                tallies[lines.through[index]] += tally_of(position.cells[cell] - 1, 1, 0)


def evaluate(Board board not None, tuple weights not None):
    cdef const Position* position = board.checked()
    cdef LineIndex line_index = line_index_of(board.rules)
    cdef uint16_t[MAX_LINES] tallies
    cdef int[TALLY_BASE] by_stones
    cdef int index, total = 0
    if is_over(position):
        return -WIN if position.winner else 0
    by_stones[position.shape.k] = 0  # A full line that did not win never will.
    for index in range(position.shape.k):
        by_stones[index] = weights[index]
    tally_lines(&line_index.lines, position, tallies)
    for index in range(line_index.lines.count):
        total += worth(by_stones, tallies[index])
    return as_estimate(-total if turn(position) == 2 else total)
