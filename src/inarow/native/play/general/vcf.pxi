# Victory by continuous fours (VCF). The attacker plays only fours and blocks, and the defender every move
# that could meet a threat, so a win is a proof. Both searches return the attacker's value, or 0 for none.
#
# A fork is a move that makes fours with two different winning cells, such as an open four. It wins.

cdef enum:
    PROOF_DEPTH = 511  # the greatest, so that the table keeps a proof


cdef int vcf_attack(SearchState* search, int last, int earlier) noexcept nogil:
    # Each four must be in line with one of the mover's last two, if it has made any: unrelated fours can be
    # played in any order, and are most of the tree.
    cdef LineBoard* board = &search.board
    cdef int side = board.ply & 1, cell, value = 0, count = 0, index
    cdef int[MAX_CELLS] moves
    cdef ValueEntry entry
    if is_spent(search):
        return 0
    if lines_lacking(board, side, 1):
        return win_after(board, 1)
    index = count_wins(board, 1 - side, &cell)
    if index:
        return threaten(search, cell, cell, last) if index == 1 else 0
    if find_fork(board, side) != NOWHERE:
        return win_after(board, 3)
    if not lines_lacking(board, side, 2):
        return 0
    if probe_value(search.table, threat_key(board), &entry):
        return entry.value

    cell = next_marked(board, side, MAKES_FOUR, 0)
    while cell != NOWHERE:
        if last == NOWHERE or in_line(board, cell, last) or in_line(board, cell, earlier):
            moves[count] = (board.words[side][cell] >> SCORE_SHIFT) << CELL_BITS | cell
            count += 1
        cell = next_marked(board, side, MAKES_FOUR, cell + 1)
    sort(&moves[0], &moves[0] + count)
    while count and not value and search.budget > 0:
        count -= 1
        cell = moves[count] & CELL_MASK
        value = threaten(search, cell, cell, last)
    if value or (search.budget > 0 and last == NOWHERE):
        entry = ValueEntry(value, AT_LEAST, cell if value else NO_CELL, PROOF_DEPTH if value else 0)
        store_value(search.table, threat_key(board), entry, search.age)
    return value


cdef inline int threaten(SearchState* search, int cell, int last, int earlier) noexcept nogil:
    play(&search.board, cell)
    cdef int value = vcf_defend(search, last, last if earlier == NOWHERE else earlier)
    take_back(&search.board, cell)
    return value


cdef int vcf_defend(SearchState* search, int last, int earlier) noexcept nogil:
    cdef LineBoard* board = &search.board
    cdef int side = board.ply & 1, index, count, fork, value, longest
    cdef int[MAX_CELLS] moves
    if is_spent(search) or lines_lacking(board, side, 1):
        return 0
    count, longest = count_wins(board, 1 - side, moves), win_after(board, 2)
    if count > 1:
        return longest
    if not count:
        fork = find_fork(board, 1 - side)
        if fork == NOWHERE or find_fork(board, side) != NOWHERE:
            return 0
        count = list_defences(board, fork, moves)
    for index in range(count):
        play(board, moves[index])
        value = vcf_attack(search, last, earlier)
        take_back(board, moves[index])
        if not value:
            return 0
        longest = min(longest, value)
    return longest


cdef inline int list_defences(const LineBoard* board, int fork, int* cells) noexcept nogil:
    # Against the opponent's fork: its cell, its winning cells if there are only two, and then the mover's
    # own fours. After any other move the fork still makes two, and the mover has no win of its own to answer.
    cdef int side = board.ply & 1, cell
    cdef int blocks = 3 if winning_cells(board, 1 - side, fork, cells + 1) == 2 else 1, count = blocks
    cells[0] = fork
    cell = next_marked(board, side, MAKES_FOUR, 0) if lines_lacking(board, side, 2) else NOWHERE
    while cell != NOWHERE:
        if cell != fork and (blocks == 1 or (cell != cells[1] and cell != cells[2])):
            cells[count] = cell
            count += 1
        cell = next_marked(board, side, MAKES_FOUR, cell + 1)
    return count


cdef inline int find_fork(const LineBoard* board, int side) noexcept nogil:
    cdef int[3] cells
    cdef int cell = next_marked(board, side, MAKES_FOURS, 0) if lines_lacking(board, side, 2) > 1 else NOWHERE
    while cell != NOWHERE and winning_cells(board, side, cell, cells) < 2:
        cell = next_marked(board, side, MAKES_FOURS, cell + 1)
    return cell


cdef inline int winning_cells(const LineBoard* board, int side, int cell, int* found) noexcept nogil:
    # Lists up to three different cells where this side could win after a stone on this one.
    cdef const Lines* lines = board.lines
    cdef int index, line, other, count = 0
    for index in range(lines.first[cell], lines.first[cell + 1]):
        line = lines.through[index]
        if board.stones[line][side] != board.shape.k - 2 or board.spoilers[line][side]:
            continue
        other = lines.line[line].start
        while other == cell or not board.vacant[other]:
            other += lines.line[line].stride
        if not count or (other != found[0] and other != found[count - 1]):
            found[count] = other
            count += 1
            if count == 3:
                break
    return count


cdef inline bint in_line(const LineBoard* board, int cell, int other) noexcept nogil:
    cdef int down = abs(board.rows[cell] - board.rows[other])
    cdef int across = abs(board.columns[cell] - board.columns[other])
    return max(down, across) < board.shape.k and (not down or not across or down == across)


cdef inline bint is_spent(SearchState* search) noexcept nogil:
    search.budget = 0 if tick(search.counters) else search.budget - 1
    return search.budget <= 0


cdef inline Key threat_key(const LineBoard* board) noexcept nogil:
    # These entries share the table with the selective search's. No key of up to 85 bits has this bit set.
    return Key(board.key.low, board.key.high ^ (<uint64_t>1 << 21))
