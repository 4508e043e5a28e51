"""A short search of each of the few moves that the network favours, and the better policy that it gives."""

from libc.math cimport exp, log, log2
from libc.stdint cimport UINT64_MAX, int16_t, uint64_t
from libcpp.algorithm cimport partial_sort, sort
from libcpp.pair cimport pair

from inarow.native.core.control cimport Counters
from inarow.native.core.generator cimport Generator, below, uniform
from inarow.native.core.lines cimport MAX_ESTIMATE, WIN
from inarow.native.core.position cimport Board, Position, legal_cell, turn
from inarow.native.play.base cimport Searcher


cdef enum:
    MOVES = 32  # as in games.py
    ONLY = -32767  # as in selfplay.py
    DEPTH = 3
    WIDTH = 6  # the moves that are searched, or twice as many while they all lose
    VALUE_SCALE = 200  # as in evaluation.pxi
    MARGIN = 240  # A move that is this much worse than the best needs no exact value.

# A move's value is added to its logit, as in Gumbel MCTS (Danihelka and others, 2022). Keeping only a part of
# the logit stops the policy from sharpening without end.
cdef float KEPT = 0.5, VALUE_WEIGHT = 4

ctypedef pair[float, int] Ranked


cdef class Lookahead:
    cdef Searcher searcher
    cdef Generator generator
    cdef Counters counters
    cdef int count, searched, best
    cdef int moves[MOVES]
    cdef int values[MOVES]
    cdef float priors[MOVES]

    def __cinit__(self, Searcher searcher, uint64_t seed):
        self.searcher, self.generator, self.counters.next_poll = searcher, Generator(seed), UINT64_MAX

    def look(self, Board board, bint slips, int16_t[::1] row):
        """Fills in a row of selfplay.py's `Played`. It returns False if the line ends here.

        The move is drawn from the policy, or if it `slips`, from all that were searched.
        """
        cdef Position position = board.checked()[0]
        cdef float[400] logits
        position.shape = &self.searcher.rules.shape
        self.searcher.start(&position, True, &self.counters)
        if fives := self.searcher.winning_moves(turn(&position)):
            row[1], row[2] = fives[0], WIN - board.ply - 1
            return False
        if fives := self.searcher.winning_moves(3 - turn(&position)):
            can_block = legal_cell(&position, fives[0]) >= 0
            row[1], row[2] = fives[0], ONLY if can_block else board.ply + 2 - WIN
            return can_block
        self.best = self.searcher.appraise(logits)
        self.list_moves(&position, logits)
        if self.best > MAX_ESTIMATE or not self.count:
            row[1], row[2] = self.moves[0] if self.count else board.legal_moves()[0], self.best
            return False
        self.search()
        cdef int index, chosen = self.improve_policy(board.ply)
        if slips:
            chosen = below(&self.generator, self.searched)
        row[1], row[2], row[3] = self.moves[chosen], self.best, min(self.best - self.values[chosen], 32767)
        for index in range(self.count):
            row[4 + index], row[4 + MOVES + index] = self.moves[index], <int>(32767 * self.priors[index])
        return True

    cdef void list_moves(self, Position* position, const float* logits) noexcept:
        # The favourite comes first. The order of the others is drawn, so that each is searched now and then.
        cdef Ranked order[400]
        cdef int index, count = 0
        cdef float total = 0
        for index in range(position.shape.cells):
            if logits[index] > -16 and legal_cell(position, index) >= 0:
                order[count] = Ranked(-logits[index], index)
                count += 1
        self.count = min(count, <int>MOVES)
        partial_sort(order, order + self.count, order + count)
        for index in range(1, self.count):
            order[index].first += 0.7 * log(-log(uniform(&self.generator)))
        sort(order + min(self.count, 1), order + self.count)
        for index in range(self.count):
            self.moves[index] = order[index].second
            self.priors[index] = exp(min(logits[self.moves[index]], 0))
            total += self.priors[index]
        for index in range(self.count):
            self.priors[index] /= total

    cdef void search(self) noexcept:
        cdef int alpha, index = 0
        self.best = -WIN
        while index < min(self.count, WIDTH if self.best > -MAX_ESTIMATE else 2 * WIDTH):
            alpha = self.best - MARGIN - abs(self.best) // 4 if abs(self.best) < MAX_ESTIMATE else -WIN
            self.values[index] = self.searcher.value_move(self.moves[index], DEPTH, alpha)
            self.best = max(self.best, self.values[index])
            index += 1
        self.searched = index

    cdef int improve_policy(self, int ply) noexcept:
        # The searched moves share out what they had between them. It returns one, drawn by its share.
        cdef float[MOVES] weights
        cdef float best = logit_of(self.best, ply), total = 0, mass = 0, gain
        cdef int index, chosen = 0
        for index in range(self.searched):
            gain = (logit_of(self.values[index], ply) - best) / (1 + abs(best) / 3)  # Large ones are rougher.
            weights[index] = exp(KEPT * log(self.priors[index]) + max(VALUE_WEIGHT * gain, -6))
            total += weights[index]
            mass += self.priors[index]
            if uniform(&self.generator) * total < weights[index]:
                chosen = index
        for index in range(self.searched):
            self.priors[index] = mass * weights[index] / total
        return chosen


cdef inline float logit_of(int value, int ply) noexcept:
    # As selfplay.py's targets.
    cdef float logit = min(abs(value) / <float>VALUE_SCALE, 12)
    if abs(value) > MAX_ESTIMATE:
        logit = 14 - 1.5 * log2(max(WIN - abs(value) - ply, 1))
    return logit if value > 0 else -logit
