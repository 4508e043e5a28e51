"""The exact solver for games without gravity. It turns a guess at the score into questions for the search."""

from libc.stdint cimport UINT64_MAX, uint8_t, uint64_t
from libc.stdlib cimport free, malloc

from inarow.native.core.position cimport MAX_CELLS, Position, win_score
from inarow.native.solve.solver cimport NO_MOVE, Proof, Solver, canonical_view, is_open_question
from inarow.native.tt.table cimport WIDE_BUCKET_WORDS, Buckets
from inarow.native.core.control cimport PATH_FORKS, Counters, start_path

from inarow.native.solve.free.weights import WEIGHTS

include "lines.pxi"
include "node.pxi"
include "zones.pxi"
include "pairing.pxi"
include "state.pxi"
include "vcf.pxi"
include "ordering.pxi"
include "search.pxi"

# In the order of their bits in state.pxi.
TECHNIQUES = ("vcf", "pairing", "zones", "domination", "symmetry", "short wins")


cdef enum:
    MAIN_SHARE = 4  # The main question's turn, in the others' turns.
    # With few empty cells, a search that outlasts a long turn is most likely proving a draw.
    LONG_TURN = 1024
    DRAW_SHARE = 32


cdef struct WinWithin:  # Can this player win within the budget?
    int player
    int budget
    int last_budget  # The budget grows to this, one move at a time.
    bint forcing


cdef class FreeSolver(Solver):
    cdef LineSets sets
    cdef Buckets buckets
    cdef int techniques
    cdef Pairing spare  # for `pairing`, which holds the GIL
    cdef public Weights weights  # Fitting sets them, from a dict like WEIGHTS.

    def __cinit__(self, game, table, book, without=()):
        # Tests and benchmarks may name techniques to leave out.
        if game.cells > CELL_ROOM or len(geometry.lines(game)) > LINE_ROOM:
            raise ValueError(f"this kernel has no room for {game}")
        self.techniques = sum([1 << bit for bit, name in enumerate(TECHNIQUES) if name not in without])
        self.buckets = self.table.claim(self.token, WIDE_BUCKET_WORDS, self.rules.shape.key_bits)
        lay_out(&self.sets, &self.rules.shape, game)
        self.weights = WEIGHTS

    def pairing(self, bytearray stones not None, int defender):
        """Pairs of cells that keep the other player from every line, or None if it finds none."""
        cdef Cells empty
        cdef Lines lines
        cdef int cell, line
        empty.clear()
        lines.clear()
        for line in range(self.sets.line_count):
            lines.add(line)
        for cell in range(min(len(stones), self.rules.shape.cells)):
            if not stones[cell]:
                empty.add(cell)
            elif stones[cell] == defender:
                lines -= self.sets.through[cell]
        if shortfall(&self.sets, &self.spare, lines, empty, 1):
            return None
        pairs = [[] for _ in range(self.spare.group_count)]
        for cell in self.spare.paired:
            pairs[self.spare.owner[cell]].append(cell)
        return pairs

    cdef int null_window(
        self, const Position* position, int guess, int* move, Counters* counters
    ) noexcept nogil:
        require(is_open_question(position, guess))
        cdef int depth = position.shape.cells - position.ply + 1
        cdef SearchState* search = <SearchState*>malloc(sizeof(SearchState) + depth * sizeof(Node))
        if search == NULL:
            counters.aborted = True
            return guess
        search.sets, search.table, search.book = &self.sets, &self.buckets, &self.book
        search.busy, search.counters, search.techniques = self.busy, counters, self.techniques
        search.weights = &self.weights
        memset(search.countermoves, 0, sizeof(search.countermoves))
        search.root = <Node*>(search + 1)
        search.keyed[0].clear()
        search.keyed[1].clear()
        search.key = Key(0, 0)
        start_path(counters)
        cdef Proof proof = settle(search, position, guess)
        free(search)
        move[0] = proof.move
        return proof.lower if proof.lower > guess else proof.upper


cdef Proof settle(SearchState* search, const Position* position, int guess) noexcept nogil:
    # One question decides the matter. But a depth-first search can lose itself on a large board while a short
    # win for either side lies in plain view. So iterative deepening looks for those, and all the questions
    # take turns of growing length.
    cdef int mover = position.ply & 1, attacker = mover if guess >= 0 else 1 - mover
    cdef int score = guess + 1 if guess >= 0 else -guess
    cdef int budget = moves_to_score(position.shape, position.ply, attacker, score)
    if score == 1:  # Any win will do, and answers that hold for ever serve later questions too.
        budget = UNLIMITED
    cdef WinWithin[5] questions
    cdef int i, player, count = 0
    for i in range(4 if search.techniques & SHORT_WINS else 0):
        player = mover ^ i & 1
        questions[i] = WinWithin(player, 2, budget - (i > 1) if player == attacker else UNLIMITED, i < 2)
        count += 1
    questions[count] = WinWithin(attacker, budget, budget, False)

    cdef Proof proof = Proof(-MAX_CELLS, MAX_CELLS, NO_MOVE)
    cdef uint64_t turn = 16, share = MAIN_SHARE
    while True:
        for i in range(count + 1):
            search.node_limit = search.counters.nodes + (turn if i < count else turn * share)
            if not count:
                search.node_limit = UINT64_MAX
            search.halted, search.counters.forks = False, PATH_FORKS if i < count else 0
            while questions[i].budget <= questions[i].last_budget and not search.halted:
                ask(search, position, &questions[i], &proof)
                if search.counters.aborted or proof.lower > guess or proof.upper <= guess:
                    return proof
        if turn >= LONG_TURN and position.shape.cells - position.ply <= FEW_CELLS:
            share = min(4 * share, DRAW_SHARE)
        turn *= 4


cdef void ask(
    SearchState* search, const Position* position, WinWithin* question, Proof* proof
) noexcept nogil:
    # Unless the search halts, adds what it proves and moves the question on.
    cdef const Shape* shape = position.shape
    cdef int view = canonical_view(position) if search.techniques & SYMMETRY else 0
    cdef bint attacking = question.player == position.ply & 1
    search.attacker, search.forcing = question.player, question.forcing
    set_root(search, position, view)
    cdef int answer = (attack if attacking else defend)(search, search.root, question.budget)
    if search.halted:
        return
    cdef bint won = answer <= question.budget
    cdef int score = win_score(shape.cells, next_stone(position.ply, question.player) + 2 * (answer - 1))
    score = max(score, 1 if won else 0)
    question.budget = NEVER if won or score == 0 else answer
    if question.forcing and not won:
        return
    if won == attacking:
        score = score if attacking else -score
        if score <= proof.lower:
            return
        proof.lower = score
    else:
        proof.upper = min(proof.upper, score if attacking else -score)
        if proof.move != NO_MOVE:
            return
    proof.move = 0
    while shape.image[view][proof.move] != search.root.move:
        proof.move += 1


cdef void set_root(SearchState* search, const Position* position, int view) noexcept nogil:
    # The search's first player is the one who moves at even plies. Freestyle treats the colours alike.
    cdef LineSets* sets = search.sets
    cdef const Shape* shape = sets.shape
    cdef Node* root = search.root
    cdef uint8_t[MAX_CELLS] cells
    cdef int cell, symmetry, role, line, need
    cdef Lines[2] closed
    root.empty.clear()
    root.attacker_stones.clear()
    closed[0].clear()
    closed[1].clear()
    for cell in range(shape.cells):
        cells[shape.image[view][cell]] = position.cells[cell]
    for cell in range(shape.cells):
        if not cells[cell]:
            root.empty.add(cell)
        elif cells[cell] == (search.attacker ^ position.phase) + 1:
            root.attacker_stones.add(cell)
            closed[DEFENDER] |= sets.through[cell]
        else:
            closed[ATTACKER] |= sets.through[cell]
    root.ply, root.move, root.symmetries = position.ply, root.empty.first(), 1

    memset(root.needing, 0, (sets.k + 1) * sizeof(root.needing[0]))
    for role in range(2):
        for line in range(sets.line_count):
            if not closed[role].has(line):
                for need in range((sets.cells_of[line] & root.empty).count(), sets.k + 1):
                    root.needing[need][role].add(line)
    for symmetry in range(1, shape.symmetries if search.techniques & SYMMETRY else 0):
        for cell in range(shape.cells):
            if cells[shape.image[symmetry][cell]] != cells[cell]:
                break
        else:
            root.symmetries |= 1 << symmetry
