# A node's moves in the policy's order. Each iteration comes back to the same nodes, and few try many moves.
# So each thread keeps the first moves of recent nodes, which saves bringing the network to the position.

cdef enum:
    FAVOURITE_SLOTS = 1 << 14
    FAVOURITES = 5
    NO_MORE_MOVES = -1


cdef struct Favourites:
    uint64_t key  # the second word of the position's. The first chooses the slot.
    int moves[FAVOURITES]  # as `score_moves` gives them
    short count  # of all the moves
    short threatened  # Are they the defences against a three?


cdef struct MovePicker:
    Favourites known
    int picked, previous
    bint is_listed  # Are all the moves in the search's list for this ply?


cdef inline void start_picking(SearchState* search, MovePicker* picker) noexcept nogil:
    cdef const PatternBoard* board = &search.board
    cdef Favourites* slot = &search.favourites[board.key[0] % FAVOURITE_SLOTS]
    cdef int index, move = -1
    picker.picked, picker.is_listed = 0, False
    if slot.key != board.key[1] or not slot.count:
        list_scored_moves(search, picker)
        picker.known.key = board.key[1]
        for index in range(min(picker.known.count, <short>FAVOURITES)):
            picker.known.moves[index] = move = pick_next(search.moves[board.ply], picker.known.count, move)
        slot[0] = picker.known
    picker.known = slot[0]


cdef inline int next_move(SearchState* search, MovePicker* picker) noexcept nogil:
    if picker.picked == picker.known.count:
        return NO_MORE_MOVES
    if picker.picked < FAVOURITES:
        picker.previous = picker.known.moves[picker.picked]
    else:
        if not picker.is_listed:
            list_scored_moves(search, picker)
        picker.previous = pick_next(search.moves[search.board.ply], picker.known.count, picker.previous)
    picker.picked += 1
    return picker.previous


cdef void list_scored_moves(SearchState* search, MovePicker* picker) noexcept nogil:
    cdef PatternBoard* board = &search.board
    cdef int* moves = search.moves[board.ply]
    cdef int count = list_defences(board, moves) if all_threats(board) >> 16 & TWO_FOURS else NO_THREAT
    picker.known.threatened, picker.is_listed = count != NO_THREAT, True
    picker.known.count = list_near(board, True, moves) if count == NO_THREAT else count
    score_moves(&search.evaluator, board, moves, picker.known.count)
