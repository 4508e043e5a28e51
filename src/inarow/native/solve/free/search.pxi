# The search. node.pxi says what its answers mean. Each answer leaves its zone, and its move, in the node.
# The side to move never has a win in one.

from inarow.native.core.control cimport enter_fork, leave_fork
from inarow.native.core.position cimport Key
from inarow.native.solve.solver cimport is_busy, set_busy, clear_busy
from inarow.native.tt.table cimport Bounds, wide_store, work_of


cdef enum:
    PAIRING_ATTEMPTS = 16
    FAR_FROM_PAIRED = 8  # cells short


cdef int attack(SearchState* search, Node* node, int budget) noexcept nogil:
    require(not node.needing[1][ATTACKER].any())
    cdef LineSets* sets = search.sets
    cdef int answer
    if must_halt(search):
        return NEVER
    cdef Cells threats = threats_of(sets, node, DEFENDER)
    if threats.several():
        lose_to_double_threat(sets, node, ATTACKER, threats)
        return NEVER
    if budget < 2:
        return out_of_time(sets, node, budget)
    if search.techniques & VCF:
        answer = vcf(search, node, ATTACKER, budget, node.needing[2][ATTACKER])
        if answer != NEVER:
            return answer
        if budget == 2 and not threats.any():
            return out_of_time(sets, node, budget)
    if not threats.any():
        return choose(search, node, ATTACKER, budget)

    answer = try_move(search, node, ATTACKER, threats.first(), budget)
    if answer <= budget:
        inherit(node, threats.first())
    else:
        lose_after_block(sets, node, ATTACKER, threats.first())
    return answer


cdef int defend(SearchState* search, Node* node, int budget) noexcept nogil:
    require(not node.needing[1][DEFENDER].any())
    cdef LineSets* sets = search.sets
    if must_halt(search):
        return NEVER
    cdef Cells threats = threats_of(sets, node, ATTACKER)
    if threats.several():
        lose_to_double_threat(sets, node, DEFENDER, threats)
        return 1
    if not threats.any():
        return choose(search, node, DEFENDER, budget)

    if pairs_off(search, node, threats, budget):
        return hold(sets, budget)
    cdef int answer = try_move(search, node, DEFENDER, threats.first(), budget)
    if answer > budget:
        inherit(node, threats.first())
    else:
        lose_after_block(sets, node, DEFENDER, threats.first())
    return answer


cdef inline int try_move(SearchState* search, Node* node, int role, int cell, int budget) noexcept nogil:
    cdef Node* child = play(search.sets, node, role, cell)
    if role == DEFENDER:
        return attack(search, child, budget)
    return min(defend(search, child, budget - 1) + 1, NEVER)


cdef int choose(SearchState* search, Node* node, int role, int budget) noexcept nogil:
    # A node at which no move is forced.
    cdef LineSets* sets = search.sets
    cdef uint64_t start = search.counters.nodes
    cdef int passed = NEVER, answer
    if role == DEFENDER:
        passed = punish_pass(search, node, DEFENDER, budget)
        if passed == NEVER and node != search.root and is_harmless(search, budget):
            out_of_time(sets, node, budget)
            return NEVER if budget > 2 else budget + 1

    cdef Key key = table_key(search, node, role)
    cdef Bounds bounds = probe(search, node, key)
    if bounds.lower > budget or bounds.upper <= budget:
        answer = bounds.lower if bounds.lower > budget else bounds.upper
        if node != search.root or not succeeds(role, answer, budget):  # A success at the root needs its move.
            depend_on_all(sets, node)
            return answer

    cdef Cells moves = cells_on(sets, open_lines(sets, node)) & node.empty
    if not moves.any():
        out_of_time(sets, node, budget)
        return hold(sets, budget)
    if role == ATTACKER:
        passed = punish_pass(search, node, ATTACKER, budget)
        if search.forcing:
            moves &= cells_on(sets, within(sets, node, ATTACKER, 3))
    cdef Zone zone
    clear_zone(&zone)
    if passed != NEVER and search.techniques & ZONES:
        rule_out(sets, &zone, &node.zone, moves)
    node.zone = zone

    if role == ATTACKER:
        answer = try_attacks(search, node, budget, moves, key.low)
    else:
        answer = try_defences(search, node, budget, moves, 0 if passed == NEVER else passed, key.low)

    if not search.halted:
        if answer > budget:
            bounds.lower = answer
        else:
            bounds.upper = answer
        wide_store(search.table, key, bounds, work_of(search.counters.nodes - start))
    return answer


cdef inline int punish_pass(SearchState* search, Node* node, int role, int budget) noexcept nogil:
    # The length of a VCF that would beat this side if it passed, or NEVER. Moves outside its
    # zone lose to the same sequence.
    if not search.techniques & VCF:
        return NEVER
    return vcf(search, node, 1 - role, budget, node.needing[2][1 - role])


cdef inline bint is_harmless(SearchState* search, int budget) noexcept nogil:
    # For an attacker that has no VCF even after a pass. It has no win in two, which `vcf`
    # never misses, and its last move was not a forcing one.
    return search.techniques & VCF and (budget <= 2 or search.forcing)


cdef inline int try_attacks(
    SearchState* search, Node* node, int budget, Cells moves, uint64_t key
) noexcept nogil:
    if is_draw_proof(search, node, budget):
        weigh_lines(search.sets, node, search.weights.attack_attackers, search.weights.attack_defenders)
    else:
        weigh_moves(search.sets, node, budget)
    return try_moves(search, node, ATTACKER, budget, moves, NEVER, key)


cdef inline int try_defences(
    SearchState* search, Node* node, int budget, Cells moves, int best, uint64_t key
) noexcept nogil:
    cdef bint fitted = is_draw_proof(search, node, budget)
    cdef int answer
    if fitted:
        weigh_for_pairing(search, node)
    else:
        weigh_moves(search.sets, node, budget)
    if pairs_off(search, node, moves, budget):
        answer = hold(search.sets, budget)
    else:
        if not fitted:
            weigh_nearness(search, node, moves)
        elif moves.several():
            weigh_defences(search, node, moves)
        answer = try_moves(search, node, DEFENDER, budget, moves, best, key)
    if answer > budget and not search.halted:
        countermove(search, node)[0] = node.move
    return answer


cdef inline int try_moves(
    SearchState* search, Node* node, int role, int budget, Cells moves, int best, uint64_t key
) noexcept nogil:
    # `best` and the node's zone cover any moves that have been refuted already.
    cdef LineSets* sets = search.sets
    cdef Counters* counters = search.counters
    cdef Cells busy
    cdef int cell, answer, tried = 0
    cdef uint64_t label
    cdef bint shared
    busy.clear()
    while moves.any():
        shared = counters.answered != NULL and tried and (moves - busy).any()
        cell = heaviest(node, moves - busy if shared else moves)
        label = key ^ sets.shape.stone_keys[role][cell].low
        if shared and is_busy(search.busy, label):
            busy.add(cell)
            continue
        moves.remove(cell)
        if tried and search.techniques & DOMINATION and is_dominated(sets, node, cell, moves, &node.zone):
            continue

        if shared:
            set_busy(search.busy, label)
        enter_fork(counters, tried, tried + 1 + moves.count())
        answer = try_move(search, node, role, cell, budget)
        leave_fork(counters)
        if shared:
            clear_busy(search.busy, label)
        if search.halted:
            break
        if succeeds(role, answer, budget):
            counters.cutoffs += 1
            counters.first_move_cutoffs += not tried
            inherit(node, cell)
            return answer

        if not tried or (answer < best if role == ATTACKER else answer > best):
            node.move = cell
        best = min(best, answer) if role == ATTACKER else max(best, answer)
        tried += 1
        if not search.techniques & ZONES:
            depend_on_all(sets, node + 1)
        rule_out(sets, &node.zone, &(node + 1).zone, moves)
        if node.symmetries != 1:
            drop_images(sets, node, cell, moves, &node.zone)
    return best


cdef inline bint succeeds(int role, int answer, int budget) noexcept nogil:
    return (answer <= budget) == (role == ATTACKER)


cdef inline int out_of_time(LineSets* sets, Node* node, int budget) noexcept nogil:
    # For a defence that rests only on which lines are within the budget, and on what they need.
    clear_zone(&node.zone)
    keep_beyond(sets, &node.zone, node, ATTACKER, budget)
    return budget + 1


cdef inline int hold(LineSets* sets, int budget) noexcept nogil:
    # The answer when no line within the budget can ever be completed.
    return NEVER if budget >= sets.k else budget + 1


cdef bint pairs_off(SearchState* search, Node* node, Cells moves, int budget) noexcept nogil:
    # Looks for a move of the defender that leaves a pairing. Notes how near the others came.
    cdef LineSets* sets = search.sets
    cdef Lines lines = within(sets, node, ATTACKER, budget)
    cdef int cell, missing, level, attempt
    memset(search.nearness, 0, sizeof(search.nearness))
    if not search.techniques & PAIRING or search.forcing:
        return False
    for attempt in range(PAIRING_ATTEMPTS):
        if not moves.any() or must_halt(search):
            break
        cell = heaviest(node, moves) if moves.several() else moves.first()
        moves.remove(cell)
        missing = shortfall(sets, &search.pairing, lines - sets.through[cell], node.empty, FAR_FROM_PAIRED)
        if not missing:
            out_of_time(sets, node, budget)
            for level in range(ZONE_LEVELS):
                node.zone.lines[level] -= lines
            node.zone.cells, node.move = search.pairing.paired, cell
            node.zone.cells.add(cell)
            return True
        if attempt == 0 and (missing == FAR_FROM_PAIRED or not moves.any()):
            break
        search.nearness[cell] = FAR_FROM_PAIRED - missing
    return False
