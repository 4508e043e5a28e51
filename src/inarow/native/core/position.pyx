"""The rules of play on a Position, and the Python face of one."""

from functools import lru_cache

from libc.string cimport memcpy, memset

from inarow.native.core.primitives cimport require
from inarow.native.core.renju cimport forbids

from inarow._core import geometry, zobrist
from inarow._checks import as_int
from inarow.errors import PositionError
from inarow.game import RULES


cdef class Rules:
    def __cinit__(self, game):
        cdef Shape* shape = &self.shape
        cdef int cell
        self.game = game
        shape.width, shape.height, shape.k, shape.gravity = game.width, game.height, game.k, game.gravity
        shape.cells, shape.move_count = game.cells, game.move_count
        shape.rule, shape.key_bits = RULES.index(game.rule), zobrist.key_bits(game)
        shape.phase_key = key_from_int(zobrist.phase_key(game))
        images = geometry.symmetries(game)
        keys = zobrist.stone_keys(game)
        shape.symmetries = len(images)
        for cell in range(shape.cells):
            shape.bit[cell] = cell % shape.width * (shape.height + 1) + shape.height - 1 - cell // shape.width
            for symmetry, image in enumerate(images):
                shape.image[symmetry][cell] = image[cell]
            for player in range(2):
                shape.stone_keys[player][cell] = key_from_int(keys[player][cell])


cdef object cached_rules = lru_cache(maxsize=64)(Rules)


cpdef Rules rules_of(game):
    return cached_rules(game)


cdef void empty_position(Position* position, const Shape* shape) noexcept nogil:
    memset(position, 0, sizeof(Position))
    position.shape = shape


cdef void place(Position* position, int cell, int player) noexcept nogil:
    require(0 <= cell < position.shape.cells and not position.cells[cell] and 1 <= player <= 2)
    if completes_line(position, cell, player):
        position.winner = player
    flip_stone(position, cell, player)
    position.cells[cell] = player
    position.heights[cell % position.shape.width] += 1
    position.ply += 1


cdef void lift(Position* position, int cell) noexcept nogil:
    require(0 <= cell < position.shape.cells and position.cells[cell])
    flip_stone(position, cell, position.cells[cell])
    position.cells[cell] = 0
    position.heights[cell % position.shape.width] -= 1
    position.ply -= 1
    position.winner = 0


cdef void set_turn(Position* position, int player) noexcept nogil:
    cdef int symmetry
    if turn(position) != player:
        position.phase ^= 1
        for symmetry in range(position.shape.symmetries):
            position.keys[symmetry] = key_xor(position.keys[symmetry], position.shape.phase_key)


cdef inline void flip_stone(Position* position, int cell, int player) noexcept nogil:
    cdef const Shape* shape = position.shape
    cdef int symmetry
    position.stones[player - 1][shape.bit[cell] >> 6] ^= <uint64_t>1 << (shape.bit[cell] & 63)
    for symmetry in range(shape.symmetries):
        position.keys[symmetry] = key_xor(
            position.keys[symmetry], shape.stone_keys[player - 1][shape.image[symmetry][cell]]
        )


cdef bint completes_line(const Position* position, int cell, int player) noexcept nogil:
    cdef const uint64_t* stones = position.stones[player - 1]
    cdef int bit = position.shape.bit[cell], height = position.shape.height, step
    cdef int[4] steps = [1, height, height + 1, height + 2]
    cdef uint64_t starts, found = 0
    if position.shape.width * (height + 1) <= 64:  # One word needs no branch for each stone.
        for step in steps:
            starts = stones[0] | <uint64_t>1 << bit
            for _ in range(position.shape.k - 1):
                starts &= starts >> step
            found |= starts
    else:
        for step in steps:
            found |= 1 + run_length(stones, bit, step) + run_length(stones, bit, -step) >= position.shape.k
    # Every rule asks for k in a row, and freestyle for nothing more.
    return found != 0 and (position.shape.rule == FREESTYLE or wins_at(position, cell, player))


cdef inline int run_length(const uint64_t* stones, int bit, int step) noexcept nogil:
    cdef int length = 0
    bit += step
    while 0 <= bit < 64 * MAX_WORDS and (stones[bit >> 6] >> (bit & 63)) & 1:
        length += 1
        bit += step
    return length


cdef bint wins_at(const Position* position, int cell, int player) noexcept nogil:
    cdef const Shape* shape = position.shape
    cdef int[4] downs = [0, 1, 1, 1]
    cdef int[4] acrosses = [1, -1, 0, 1]
    cdef int direction, length, closed
    for direction in range(4):
        length = 1
        closed = follow_run(position, cell, player, downs[direction], acrosses[direction], &length)
        closed += follow_run(position, cell, player, -downs[direction], -acrosses[direction], &length)
        if length > shape.k and not needs_exactly_k(shape.rule, player):
            return True
        if length == shape.k and (closed < 2 or not is_caro(shape.rule)):
            return True
    return False


cdef inline bint follow_run(
    const Position* position, int cell, int player, int down, int across, int* length
) noexcept nogil:
    # Adds to `length` the player's stones that follow the cell. Does an opposing stone come next?
    cdef int width = position.shape.width, row = cell // width + down, column = cell % width + across
    while 0 <= row < position.shape.height and 0 <= column < width:
        if position.cells[row * width + column] != player:
            return position.cells[row * width + column] != 0
        length[0] += 1
        row, column = row + down, column + across
    return False


cdef bint is_forbidden(const Position* position, int cell) noexcept nogil:
    cdef const Shape* shape = position.shape
    require(0 <= cell < shape.cells and not position.cells[cell])
    return shape.rule == RENJU and forbids(position.cells, shape.width, shape.height, cell)


cdef bint all_forbidden(const Position* position) noexcept nogil:
    cdef int cell
    for cell in range(position.shape.cells):
        if not position.cells[cell] and not is_forbidden(position, cell):
            return False
    return True


cdef Key key_from_int(key) except *:
    return Key(key % 2**64, key >> 64)


cdef object key_as_int(Key key):
    return <object>key.high << 64 | key.low if key.high else <object>key.low


cdef class Board:
    cdef const Position* checked(self) except NULL:
        if self.rules is None:
            raise PositionError("this Board was never set up: its __init__ has not run")
        return &self.position

    def _set_up(self, game, tuple cells not None, int mover=0):
        cdef Position* position = &self.position
        cdef int cell
        self.rules = rules_of(game)
        self.played_count = 0
        empty_position(position, &self.rules.shape)
        for cell, player in enumerate(cells[: self.rules.shape.cells]):
            if player:
                place(position, cell, 1 if player == 1 else 2)
        if position.winner:  # A later stone may have lengthened the line, or closed it.
            position.winner = 0
            for cell in range(position.shape.cells):
                if position.cells[cell] and wins_at(position, cell, position.cells[cell]):
                    position.winner = position.cells[cell]
        if mover:
            set_turn(position, 1 if mover == 1 else 2)

    def _wins_at(self, int cell, int player):
        cdef const Position* position = self.checked()
        return 0 <= cell < position.shape.cells and wins_at(position, cell, player)

    @property
    def game(self):
        """The `Game` that is being played."""
        self.checked()
        return self.rules.game

    @property
    def cells(self):
        """0, 1 or 2 for each cell, top row first."""
        return tuple(self.position.cells[: self.checked().shape.cells])

    @property
    def moves(self):
        """The moves played, which `pop` can take back."""
        cdef int move_count = self.checked().shape.move_count
        return tuple([self.played[i] % move_count for i in range(self.played_count)])

    @property
    def turn(self):
        """The player to move: 1 or 2."""
        return turn(&self.position)

    @property
    def ply(self):
        """The number of stones on the board."""
        return self.position.ply

    @property
    def winner(self):
        """The player who has won, 1 or 2, or None."""
        return self.position.winner if self.position.winner else None

    @property
    def is_over(self):
        """Whether someone has won, or the side to move has no legal move."""
        return is_over(self.checked())

    @property
    def key(self):
        """The position's Zobrist key."""
        return key_as_int(self.position.keys[0])

    @property
    def canonical_key(self):
        """A Zobrist key that the position shares with its mirror images and rotations."""
        return key_as_int(canonical_key(self.checked()))

    def legal_moves(self):
        """The moves in ascending order: none once the game is over."""
        cdef const Position* position = self.checked()
        cdef int move
        if is_over(position):
            return []
        return [move for move in range(position.shape.move_count) if legal_cell(position, move) >= 0]

    def forbidden_moves(self):
        """The moves that renju forbids player 1, whoever is to move, in ascending order."""
        cdef const Position* position = self.checked()
        cdef int cell
        return [
            cell for cell in range(position.shape.cells)
            if not position.cells[cell] and is_forbidden(position, cell)
        ]

    def push(self, move):
        """Plays a move, given as an int. An illegal one raises `IllegalMoveError` and changes nothing."""
        index = move if type(move) is int else as_int(move)
        cdef const Position* position = self.checked()
        cdef int cell = -1
        if index is not None and 0 <= index < position.shape.move_count and not is_over(position):
            cell = legal_cell(position, index)
        if cell < 0:
            raise self._refusal(move)
        place(&self.position, cell, turn(position))
        self.played[self.played_count] = cell
        self.played_count += 1

    def pop(self):
        """Takes back the last move, and returns it."""
        if not self.played_count:
            raise self._nothing_to_pop()
        self.played_count -= 1
        lift(&self.position, self.played[self.played_count])
        return self.played[self.played_count] % self.position.shape.move_count

    def copy(self):
        """A new board with the same position and moves."""
        cdef Board board = type(self).__new__(type(self))
        board.rules, board.position, board.played_count = self.rules, self.position, self.played_count
        memcpy(board.played, self.played, sizeof(self.played))
        return board
