# C types for checker.py. They make it quicker, and change nothing that it does.

import cython

cdef int X, O, SPOILT
cdef Py_ssize_t MOST_SIZE


@cython.final
cdef class Line:
    cdef readonly tuple cells, stoppers
    cdef readonly int lacking
    cdef public Py_ssize_t zone


@cython.final
cdef class Board:
    cdef readonly int width, height, k, size, empty, restricted, foul_tests
    cdef readonly bint gravity
    cdef readonly str rule
    cdef readonly list names, symmetries, images, lines, through, spoils, short
    cdef readonly dict cell_named
    cdef readonly bytearray stones

    cdef int step(self, int cell, int down, int across) except -2

    @cython.locals(line=Line)
    cpdef play(self, int cell, int player)

    @cython.locals(line=Line)
    cpdef undo(self, int cell, int player)

    @cython.locals(image=bytearray, index=Py_ssize_t)
    cdef put(self, int cell, int stone)

    cpdef bytes key(self, int turn)

    @cython.locals(line=Line)
    cpdef list lacking(self, int player, int stones)

    @cython.locals(line=Line)
    cpdef list open_lines(self, int player)

    @cython.locals(cell=int)
    cdef list gaps(self, Line line)

    @cython.locals(line=Line)
    cpdef list threats(self, int player)

    @cython.locals(line=Line)
    cdef list stoppers(self, list lines)

    @cython.locals(below=int)
    cpdef bint has_room(self, int cell) except -1

    cpdef bint is_legal(self, int cell, int player) except -1

    cdef set legal_moves(self, int player)

    @cython.locals(cell=int)
    cpdef bint has_move(self, int player) except -1

    @cython.locals(line=Line)
    cdef bint is_foul(self, int cell, bint exactly) except -1

    @cython.locals(line=Line)
    cdef bint makes_five(self, int cell) except -1

    @cython.locals(down=int, across=int, sign=int, other=int, length=int)
    cdef bint makes_overline(self, int cell) except -1


@cython.locals(line=Line, partner=dict)
cpdef bint pairing(Board board, int hero, list pairs) except -1


@cython.locals(top=int, column=int, cell=int, claimed=set)
cpdef bint claimeven(Board board, int hero, bint must_win) except -1


@cython.locals(line=Line, column=int, cell=int, barred=set, odd_answers=set)
cpdef bint follow_up(Board board, int hero) except -1


cdef set gaps_of_threats(Board board, int player)


@cython.locals(line=Line)
cdef bint meets_all(set cells, list lines) except -1


@cython.locals(line=Line)
cdef bint fills_one(Board board, int player, set cells) except -1


cdef class Source:
    cpdef bytes move(self, Proof proof)
    cpdef bytes reply(self, Proof proof, set replies, bint is_first, bint is_forced)


@cython.final
cdef class Proof:
    cdef readonly Board board
    cdef Source source
    cdef readonly int hero, villain
    cdef readonly bint must_win, has_zone
    cdef readonly set zone
    cdef Py_ssize_t zone_number
    cdef Py_ssize_t least_known
    cdef readonly dict known

    @cython.locals(size=Py_ssize_t)
    cpdef Py_ssize_t prove(self, int turn) except -1

    @cython.locals(board=Board, word=bytes, cell=int, size=Py_ssize_t)
    cdef Py_ssize_t make_move(self) except -1

    @cython.locals(board=Board, word=bytes, cell=int, forced=set, replies=set, size=Py_ssize_t)
    cdef Py_ssize_t answer_replies(self) except -1

    @cython.locals(board=Board)
    cdef follow_strategy(self, bytes word, set replies)

    @cython.locals(lines=list, forks=list)
    cdef bint wins_soon(self) except -1

    @cython.locals(board=Board, line=Line, lines=list, forks=list, replies=set)
    cdef set forced_replies(self)

    @cython.locals(board=Board, line=Line, lines=list, through=dict)
    cdef list forks(self)

    cdef bint is_fork(self, list lines) except -1
    cdef bint may_be_foul(self, int cell) except -1

    @cython.locals(board=Board, line=Line, rivals=set)
    cpdef drop_dominated(self, set replies)

    @cython.locals(line=Line)
    cdef add_to_zone(self, list lines)

    cpdef bint is_known(self, int turn) except -1
    cdef Py_ssize_t recall(self, int turn) except -1
    cdef remember(self, int turn, Py_ssize_t size)


cdef class Reader(Source):
    cdef object file, progress, text
    cdef readonly Py_ssize_t line_number
    cdef list words

    cpdef bytes move(self, Proof proof)
    cpdef bytes reply(self, Proof proof, set replies, bint is_first, bint is_forced)
    cdef bytes word(self)

    @cython.locals(line=bytes)
    cdef bint has_words(self) except -1


cdef list read_pairs(Board board, bytes word)
