# What `forced_win` and `solve` ask of the threat search.

cdef enum:
    HEAD_START_NODES = 1_000_000
    HEAD_START_BYTES = 1 << 20
    FOURS_NODES = 100_000  # where threes are to follow
    QUIET_NODES = 500_000

cdef uint64_t ANY_NODES = UINT64_MAX >> 1


cdef class ForcedWins(ThreatSearch):
    """Serves one game. Each question has memory of its own, so any number of threads may ask."""

    cdef PatternBoard empty

    def __cinit__(self, game):
        clear_board(&self.empty, &(<Classes>classes_for(game.rule)).classes, game.width, game.height)

    def line(
        self, Board root not None, bint threes, size_t table_bytes, SearchControl control not None, ruled_out
    ):
        """The moves of a win, or None. The caller holds `control`, and the game is not over."""
        cdef Position position = root.checked()[0]
        table_bytes = <size_t>1 << highest_bit(max(table_bytes, <size_t>4096))
        cdef ThreatState* search = self.start(&position, table_bytes, &control.counters)
        if not search:
            raise OptionError(f"the system has no room for {table_bytes >> 20:,} MB: lower hash_mb")
        try:
            return self.widen(search, BY_QUIET_MOVES if threes else BY_FOURS, ruled_out)
        finally:
            unmap_pages(search, sizeof(ThreatState) + table_bytes + 64)
            control.raise_error()

    cdef list widen(self, ThreatState* search, int widest, ruled_out):
        # Narrower kinds of threat come first, as they are far quicker. Quiet moves have no natural end, so
        # they get a fixed number of nodes, and are never ruled out.
        cdef int[MOST_POINTS] points
        cdef uint64_t[3] nodes = [FOURS_NODES if widest > BY_FOURS else ANY_NODES, ANY_NODES, QUIET_NODES]
        cdef int kind, index, count
        cdef Numbers numbers
        for kind in range(widest + 1):
            with nogil:
                numbers = find_win(search, kind, search.counters.nodes + nodes[kind])
                count = follow_win(search, points) if numbers.to_win[ATTACKER] == 0 else 0
            if count:
                return [cell_at(&self.empty, points[index]) for index in range(count)]
            if search.counters.aborted and (kind < BY_QUIET_MOVES or numbers.to_win[ATTACKER] == 0):
                raise Interrupted
            if kind < BY_QUIET_MOVES and numbers.to_win[DEFENDER] == 0:
                ruled_out("fours" if kind == BY_FOURS else "fours and threes")
        return None

    cdef int plies_to_win(self, const Position* position, int* move, Counters* counters) noexcept nogil:
        cdef ThreatState* search = self.start(position, HEAD_START_BYTES, counters)
        if not search:
            return 0
        cdef uint64_t start = counters.nodes
        cdef Numbers numbers = find_win(search, BY_FOURS, start + FOURS_NODES)
        if numbers.to_win[ATTACKER] and not counters.aborted:
            numbers = find_win(search, BY_THREES, start + HEAD_START_NODES)
        unmap_pages(search, sizeof(ThreatState) + HEAD_START_BYTES + 64)
        move[0] = cell_at(&self.empty, numbers.point)
        return 0 if numbers.to_win[ATTACKER] else numbers.plies

    cdef ThreatState* start(
        self, const Position* position, size_t table_bytes, Counters* counters
    ) noexcept nogil:
        # The table follows the state, from the next cache line.
        cdef ThreatState* search = <ThreatState*>map_pages(sizeof(ThreatState) + table_bytes + 64)
        if search:
            avoid_huge_pages(search, sizeof(ThreatState) + table_bytes)  # Most questions touch few.
            search.board, search.counters = self.empty, counters
            search.words = <uint64_t*>search + (sizeof(ThreatState) // 64 + 1) * 8
            search.mask = table_bytes // (8 * BUCKET_WORDS) - 1
            set_stones(&search.board, position)
            search.attacker = search.board.side
        return search


cdef Numbers find_win(ThreatState* search, int kind, uint64_t last_node) noexcept nogil:
    search.kind, search.last_node = kind, last_node
    if kind > BY_FOURS:
        search.board.key[1] ^= STONE_KEYS[0][kind][1]  # A narrower kind's disproofs do not hold.
    return df_pn(search, search.children, ENDLESS, ENDLESS)


cdef int follow_win(ThreatState* search, int* points) noexcept nogil:
    # The line of a proven win. What the table has lost of it is proven again.
    cdef PatternBoard* board = &search.board
    cdef int count = 0, point
    cdef bint won = False
    search.last_node = UINT64_MAX
    while not won:
        point = df_pn(search, search.children, ENDLESS, ENDLESS).point
        if search.counters.aborted:
            return 0
        points[count] = point = point if point != NO_POINT else last_try(board)
        won = threats_at(board, point, board.side) & FIVES
        play(board, point)
        count += 1
    return count


cdef int last_try(PatternBoard* board) noexcept nogil:
    # Every move loses at once, so one on a threatened point is as good as any.
    cdef int[MOST_POINTS] points
    cdef int index, count = list_points(board, 1 - board.side, FIVES, points)
    for index in range(count or list_points(board, 1 - board.side, TWO_FOURS, points)):
        if is_legal(board, points[index]):
            return points[index]
    list_all(board, points)
    return points[0]
