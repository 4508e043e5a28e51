# What `solve` and the root ask of the prover.

cdef enum:
    FIRST_TURN_NODES = 500
    LONGEST_TURN_NODES = 1 << 20
    LONGEST_SIDE_TURN_NODES = 1 << 14


cdef class GomokuProver(WinProver):
    """Serves one game. `book` is None, or as book.pxi describes it."""

    cdef readonly Rules rules
    cdef Weights weights  # Python empties their cache as it exits, when a thread may still be searching.
    cdef const Network* network
    cdef PatternBoard empty
    cdef ProofTable table
    cdef bytearray log
    cdef bytes book_bytes
    cdef LostPositions book
    cdef ProverState* own  # for the thread that called the engine
    cdef uint64_t busy[BUSY_SLOTS]

    def __cinit__(self, game, size_t table_bytes, bytes book=None):
        self.weights = shipped_weights(NETWORK_FILE)
        self.network = network_in(self.weights)
        self.rules, self.log, self.book_bytes = rules_of(game), bytearray(), book or b""
        self.book = LostPositions(self.book_bytes, len(self.book_bytes) // BOOK_KEY_BYTES)
        clear_board(&self.empty, &(<Classes>classes_for(game.rule)).classes, game.width, game.height)
        cdef uint64_t buckets = <uint64_t>1 << highest_bit(max(table_bytes // (8 * BUCKET_WORDS), <size_t>64))
        cdef uint64_t hint_buckets = buckets // 8
        self.table = ProofTable(
            <uint64_t*>map_pages(8 * BUCKET_WORDS * buckets), min(buckets, <uint64_t>FIRST_BUCKETS) - 1,
            buckets - 1, 0, NO_LOG, <void*>self.log,
            Buckets(<uint64_t*>map_pages(8 * BUCKET_WORDS * hint_buckets), hint_buckets - 1, 0), False,
        )
        self.own = self.new_state()
        if not (self.table.words and self.table.hints.words and self.own):
            raise OptionError(f"the system has no room for {table_bytes >> 20:,} MB: lower hash_mb")
        avoid_huge_pages(self.table.words, min(8 * BUCKET_WORDS * buckets, <uint64_t>2 << 20))

    def __dealloc__(self):
        if self.table.words:
            unmap_pages(self.table.words, 8 * BUCKET_WORDS * (self.table.most_mask + 1))
        if self.table.hints.words:
            unmap_pages(self.table.hints.words, 8 * BUCKET_WORDS * (self.table.hints.mask + 1))
        if self.own:
            unmap_pages(self.own, sizeof(ProverState))

    def fresh(self, int least_work):
        """The records since the last call. Until the next, those of 2**least_work nodes or more are kept."""
        store_shared(&self.table.logged_work, least_work)
        found = bytes(self.log)
        del self.log[:]
        return found

    def restore(self, bytes records not None):
        cdef size_t index
        cdef Logged record
        self.table.mask = self.table.most_mask if self.table.filled == 0 else self.table.mask
        for index in range(<size_t>len(records) // sizeof(Logged)):
            memcpy(&record, <const char*>records + index * sizeof(Logged), sizeof(Logged))
            store_record(&self.table, &record)

    def check(self, Board root not None, uint64_t nodes, SearchControl control not None):
        """For tests: the network's searches alone, with the mover as attacker and as defender.

        It gives the plies of each proof or 0, and the first one's relevance zone with its plies, if any.
        """
        cdef ProverState* search = self.start(root.checked(), &control.counters)
        cdef Zone zone
        loss = plies_of(find_win(search, 1 - search.board.side, BY_NETWORK, nodes))
        win = plies_of(find_win(search, search.board.side, BY_NETWORK, nodes))
        plies = prove_after_pass(search, search.children, &zone) if win else 0
        cells = [cell for cell in range(self.empty.cells) if is_marked(&zone, point_of(&self.empty, cell))]
        return win, loss, (cells, plies) if plies else None

    cdef Verdict decide(self, const Position* position, uint64_t nodes, Counters* counters) noexcept nogil:
        cdef Verdict verdict = self.recall(position, counters)
        if verdict.plies:
            return verdict
        cdef ProverState* search = self.start(position, counters)
        if search:
            verdict = take_turns(search, counters.nodes + nodes)
            self.finish(search)
        return verdict

    cdef Verdict recall(self, const Position* position, Counters* counters) noexcept nogil:
        cdef ProverState* search = self.start(position, counters)
        cdef Verdict verdict = Verdict(0, NO_MOVE, not search)
        cdef Numbers numbers
        if search:
            if select_proof(search, &numbers):
                verdict = verdict_of(search, numbers)
            self.finish(search)
        if verdict.plies:
            return verdict
        return look_up(&self.book, &self.empty, &self.rules.shape, position, verdict)

    cdef int follow(self, const Position* position, uint16_t* moves, Counters* counters) noexcept nogil:
        cdef ProverState* search = self.start(position, counters)
        cdef int[MOST_POINTS] points
        cdef Numbers numbers
        cdef int index, count = 0
        if search:
            count = follow_win(search, points, REPLAY_NODES) if select_proof(search, &numbers) else 0
            self.finish(search)
        for index in range(count):
            moves[index] = cell_at(&self.empty, points[index])
        return count

    cdef int known_move(self, const Position* position, int reply, Counters* counters) noexcept nogil:
        cdef ProverState* search = self.start(position, counters)
        cdef Verdict verdict = Verdict(0, NO_MOVE, False)
        cdef int point = NO_POINT
        if search:
            point = known_point(search, NO_POINT if reply == NO_MOVE else point_of(&self.empty, reply))
            self.finish(search)
        if point != NO_POINT:
            return cell_at(&self.empty, point)
        verdict = look_up(&self.book, &self.empty, &self.rules.shape, position, verdict)
        return verdict.move if verdict.plies > 0 else NO_MOVE

    cdef bint wins_by_threats(self, const Position* position, Counters* counters) noexcept nogil:
        cdef ProverState* search = self.start(position, counters)
        cdef Zone zone
        if not search:
            return False
        select_search(search, search.board.side, BY_NETWORK, 0)
        cdef int plies = prove_after_pass(search, search.children, &zone)
        self.finish(search)
        return plies > 0

    cdef ProverState* new_state(self) noexcept nogil:
        cdef ProverState* search = <ProverState*>map_pages(sizeof(ProverState))
        if search:
            avoid_huge_pages(search, sizeof(ProverState))  # Most questions touch few.
            search.board, search.shape, search.table = self.empty, &self.rules.shape, &self.table
            search.network = self.network
            reset_evaluator(&search.evaluator, search.network, &search.board)
        return search

    cdef ProverState* start(self, const Position* position, Counters* counters) noexcept nogil:
        # Pair it with `finish`. It gives NULL if there is no memory.
        cdef ProverState* search = self.own if counters.calling else self.new_state()
        if search:
            search.counters = counters
            search.busy = NULL
            if counters.answered:
                search.busy = self.busy
            set_stones(&search.board, position)
        return search

    cdef void finish(self, ProverState* search) noexcept nogil:
        if search != self.own:
            unmap_pages(search, sizeof(ProverState))


cdef Verdict take_turns(ProverState* search, uint64_t last_node) noexcept nogil:
    # Four searches take ever longer turns, until one has a proof, all have failed, or the nodes are spent.
    # The mover's threats are searched in full, since the network overlooks some long wins. Of the two guided
    # searches, the one whose proof looks nearer gets the most.
    cdef int mover = search.board.side
    cdef int[4] attackers = [mover, mover, mover, 1 - mover]
    cdef int[4] kinds = [BY_FOURS, BY_THREES, BY_NETWORK, BY_NETWORK]
    cdef int64_t[4] proof_numbers = [1, 1, 1, 1]
    cdef Verdict verdict = Verdict(0, NO_MOVE, False)
    cdef uint64_t nodes, turn_nodes = FIRST_TURN_NODES
    cdef Numbers numbers
    cdef int index, failed = 0
    while search.counters.nodes < last_node and failed < 4:
        for index in range(4):
            if proof_numbers[index] == ENDLESS:
                continue
            nodes = min(turn_nodes // 8, <uint64_t>LONGEST_SIDE_TURN_NODES)
            search.counters.forks = PATH_FORKS  # Only the leading search says how far it has come.
            if index > 1 and proof_numbers[index] <= proof_numbers[5 - index]:
                nodes, search.counters.forks = turn_nodes, 0
            numbers = find_win(search, attackers[index], kinds[index], nodes)
            proof_numbers[index] = numbers.to_win[ATTACKER]
            failed += proof_numbers[index] == ENDLESS
            if not proof_numbers[index]:
                return verdict_of(search, numbers)
            if index == 2 and numbers.point != NO_POINT:
                verdict.move = cell_at(&search.board, numbers.point)
            if search.counters.aborted:
                return verdict
        turn_nodes = min(turn_nodes + turn_nodes // 2, <uint64_t>LONGEST_TURN_NODES)
    verdict.has_failed = failed == 4
    return verdict


cdef Numbers find_win(
    ProverState* search, int attacker, int kind, uint64_t nodes, int plies=0
) noexcept nogil:
    cdef uint64_t start = search.counters.nodes
    grow(search.table, search.counters)
    select_search(search, attacker, kind, plies)
    search.last_node = start + nodes
    cdef Numbers numbers = df_pn(search, search.children, NO_MODEL, ENDLESS, ENDLESS)
    cdef uint64_t entries = (search.counters.nodes - start) // 2
    store_shared(&search.table.filled, load_shared(&search.table.filled) + entries)
    return numbers


cdef void select_search(ProverState* search, int attacker, int kind, int plies) noexcept nogil:
    # Of wins within `plies`, unless that is 0. Each search has keys of its own, since the disproofs of one
    # do not hold for another.
    search.attacker, search.kind = attacker, kind
    search.last_ply = search.board.ply + plies if plies else ANY_PLY
    cdef uint64_t salt = STONE_KEYS[attacker][1 + kind][1] * (2 * search.last_ply + 1)
    search.board.key[1] ^= search.salt ^ salt
    search.salt = salt


cdef bint select_proof(ProverState* search, Numbers* numbers) noexcept nogil:
    # Selects a search that has proven this position, if there is one.
    cdef int index, mover = search.board.side
    for index in range(6):
        select_search(search, mover ^ index // 3, BY_NETWORK - index % 3, 0)
        if find_proof(search.table, key_of(&search.board), numbers):
            return True
    return False


cdef int known_point(ProverState* search, int reply) noexcept nogil:
    # A proof does not store every position that it covers. The others are won by fours, by a proof of the
    # engine's own search, or like the position in which the defender passed instead of this reply.
    cdef PatternBoard* board = &search.board
    cdef Numbers numbers
    cdef Entry hint
    if select_proof(search, &numbers):
        return numbers.point if search.attacker == board.side else NO_POINT
    if quick_vcf(board, all_threats(board), &numbers.point):
        return numbers.point
    select_search(search, board.side, BY_NETWORK, 0)
    if find_hint(search, &hint) and hint.value > MAX_ESTIMATE:
        return hint.point
    cdef const uint64_t* stone = STONE_KEYS[1 - board.side][reply]
    cdef Pair passed = Pair(board.key[0] ^ stone[0], board.key[1] ^ stone[1])
    search.budget = REPLAY_NODES
    if reply != NO_POINT and replay_attack(search, passed, passed):
        return numbers.point if find_proof(search.table, key_of(board), &numbers) else NO_POINT
    return NO_POINT


cdef inline Verdict verdict_of(ProverState* search, Numbers proof) noexcept nogil:
    cdef int plies = proof.plies if search.attacker == search.board.side else -proof.plies
    return Verdict(plies, cell_at(&search.board, proof.point or last_try(&search.board)), False)


cdef inline int plies_of(Numbers numbers) noexcept nogil:
    return 0 if numbers.to_win[ATTACKER] else numbers.plies


cdef int follow_win(ProverState* search, int* points, uint64_t nodes) noexcept nogil:
    # The line of a proven win, which it plays. It is cut short if so many nodes cannot prove again what the
    # table lacks.
    cdef PatternBoard* board = &search.board
    cdef Numbers numbers
    cdef int count = 0
    cdef bint won = False
    search.last_node = search.counters.nodes + nodes
    while not won:
        if not find_proof(search.table, key_of(board), &numbers):
            numbers = df_pn(search, search.children, NO_MODEL, ENDLESS, ENDLESS)
        if numbers.to_win[ATTACKER]:
            break
        points[count] = numbers.point or last_try(board)
        won = threats_at(board, points[count], board.side) & FIVES
        play(board, points[count])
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
