# The root's moves: what is proven and estimated of each, and their order.
#
# A move is *decided* once it is proven to win, draw or lose, and *open* until then. It is *exact* once its
# bounds meet, and *beaten* once it is proven to have no place among the top moves.

cdef enum:
    NO_VALUE = -32768
    TIE_BITS = 10


cdef void list_moves(MoveList* list, const Options* options) noexcept nogil:
    # The legal moves, but only the first of those that the position's own symmetry makes equal.
    cdef const Position* position = &list.position
    cdef const Shape* shape = position.shape
    cdef int lowest = -score_of_win(position, position.ply + 2)
    cdef int highest = score_of_win(position, position.ply + 3)
    cdef int index, move, symmetry
    cdef RootMove* entry
    memset(list.twin, 0, shape.move_count * sizeof(RootMove*))
    for symmetry in range(shape.symmetries):
        list.symmetric[symmetry] = not memcmp(&position.keys[symmetry], position.keys, sizeof(Key))
        list.symmetric[symmetry] &= not symmetry or options.move_count == shape.move_count
    list.count, list.floor, list.bar = 0, lowest, 0
    for index in range(options.move_count):
        move = options.moves[index]
        if not list.twin[move] and legal_cell(position, move) >= 0:
            entry = list.order[list.count] = &list.moves[list.count]
            entry[0] = RootMove(move, MAX_CELLS - index, 0, lowest, highest, 0, 0, NO_VALUE, 1, 0)
            list.lines[move][0] = move
            list.count += 1
            for symmetry in range(shape.symmetries):
                if list.symmetric[symmetry]:
                    list.twin[shape.image[symmetry][move]] = entry
    list.top = min(options.top, list.count)


cdef bint score_endings(MoveList* list) noexcept nogil:
    # Scores the moves that win at once, or leave the opponent its win in one. True if some move wins.
    cdef Position* position = &list.position
    cdef int[MAX_CELLS] threats
    cdef int threat, cell, mover = turn(position), count = list_threats(position, threats)
    cdef bint wins = False
    for move in list.order[: list.count]:
        cell = cell_of(position, move.move)
        if completes_line(position, cell, mover):
            move.lower = move.upper = score_of_win(position, position.ply + 1)
            wins = True
            continue
        position.cells[cell] = mover  # In caro a stone beside a five can stop it too.
        for threat in threats[:count]:
            if threat != cell and move.length == 1 and wins_at(position, threat, 3 - mover):
                move.upper, move.length = move.lower, 2
                list.lines[move.move][1] = threat % position.shape.move_count
        if move.length == 2 and completes_line(position, cell, 3 - mover):
            move.tiebreak += MAX_CELLS  # Against two threats, a block makes the opponent find the other.
        position.cells[cell] = 0
    return wins


cdef int list_threats(const Position* position, int* cells) noexcept nogil:
    # Where the opponent could win at once.
    cdef int move, count = 0
    for move in range(position.shape.move_count):
        cells[count] = cell_of(position, move)
        count += cells[count] >= 0 and completes_line(position, cells[count], 3 - turn(position))
    return count


cdef inline void restrict(RootMove* move, int lower, int upper) noexcept nogil:
    move.lower = max(move.lower, lower)
    move.upper = max(min(move.upper, upper), move.lower)


cdef void reorder(MoveList* list) noexcept nogil:
    # Follows any change to a move's bounds or estimate.
    cdef RootMove* reaching = NULL
    cdef int reach = 0
    list.ceiling = -WIN
    for move in list.order[: list.count]:
        list.floor, list.ceiling = max(list.floor, move.lower), max(list.ceiling, move.upper)
    list.floor = min(list.floor, list.ceiling)  # Even a book that promised too much must leave a move.
    for move in list.order[: list.count]:
        if move.upper >= list.floor:
            reaching, reach = move, reach + 1
    if reach == 1:  # Some move reaches a book's score.
        reaching.lower = list.floor
    for move in list.order[: list.count]:
        move.standing = standing(list, move)
    sort_by_standing(list)
    list.least = WIN
    for move in list.order[: list.top]:
        list.least = min(list.least, move.lower)


cdef void sort_by_standing(MoveList* list) noexcept nogil:
    # An insertion sort, as it is stable and few moves are out of place.
    cdef int index, place
    for index in range(1, list.count):
        move, place = list.order[index], index
        while place and list.order[place - 1].standing < move.standing:
            list.order[place] = list.order[place - 1]
            place -= 1
        list.order[place] = move


cdef inline int64_t standing(const MoveList* list, const RootMove* move) noexcept nogil:
    # By worth, then by what else is proven, then by the tie-break. Moves with no estimate keep their order.
    cdef int value = worth(list, move, move.value + move.luck if move.depth else list.bar - 1)
    cdef int proof = move.upper if move.lower > 0 else move.lower if move.upper < 0 else 0
    if move.lower == 0:
        proof = 1 + (move.upper > 0)
    cdef int tiebreak = move.tiebreak if move.depth or not is_open(move) else 0
    return (<int64_t>value * 1024 + proof) * (1 << TIE_BITS) + tiebreak


cdef inline int worth(const MoveList* list, const RootMove* move, int value) noexcept nogil:
    # An estimate of the move, corrected by what is proven.
    if move.lower > 0:
        return WIN - list.position.ply - plies_left(&list.position, move.lower)
    if move.upper < 0:
        return list.position.ply + plies_left(&list.position, move.upper) - WIN
    return max(0 if move.lower == 0 else -MAX_ESTIMATE, min(value, 0 if move.upper == 0 else MAX_ESTIMATE))


cdef inline bint is_open(const RootMove* move) noexcept nogil:
    return move.lower <= 0 <= move.upper and move.lower < move.upper


cdef inline bint is_shown(const MoveList* list, int place) noexcept nogil:
    return place < list.top


cdef inline int score_to_beat(const MoveList* list, const RootMove* move) noexcept nogil:
    # Only a score above this would earn the move a place among the top.
    cdef int score = list.least - (move.tiebreak >= list.order[list.top - 1].tiebreak)
    return max(score, list.floor - 1) if list.top == 1 else score


cdef inline bint is_beaten(const MoveList* list, int place) noexcept nogil:
    return not is_shown(list, place) and list.order[place].upper <= score_to_beat(list, list.order[place])


cdef bint is_settled(const MoveList* list, bint scores) noexcept nogil:
    # Is it proven which moves are the top ones, and with `scores` what exactly they are worth?
    cdef int place
    for place in range(list.count):
        if not is_shown(list, place) and not is_beaten(list, place):
            return False
        if scores and is_shown(list, place) and list.order[place].lower < list.order[place].upper:
            return False
    return True


cdef RootMove* first_open(const MoveList* list, bint unsearched) noexcept nogil:
    # Among the shown moves, or only among those of them that have no estimate. NULL if there is none.
    cdef int place
    for place in range(list.top):
        move = list.order[place]
        if is_open(move) and not (unsearched and move.depth):
            return <RootMove*>move
    return NULL


cdef inline int score_of_win(const Position* position, int stone) noexcept nogil:
    return max(win_score(position.shape.cells, stone), 0)
