# A pattern board's estimate and move order, from network.h.

cdef extern from "play/layer.h":  # named here so that a change to it rebuilds this
    pass

cdef extern from "play/gomoku/network.h" namespace "inarow::gomoku" nogil:
    struct Network:
        pass

    cppclass Accumulator:
        void reset(const Network* network, int head, int width, int height)
        void update(const uint32_t* own, const uint32_t* other)
        void value(short* outputs)
        void policy(const int* points, int count, int origin, int* logits)


cdef enum:
    VALUE_SCALE = 200  # An estimate is the logit of the mover's share of the points, times this.
    BEST_ESTIMATE = 4000
    LOGIT = 64  # the unit of the policy's logits
    POINT_BITS = 10
    POINT_MASK = (1 << POINT_BITS) - 1

NETWORK_FILE = "gomoku/gomoku.nnue"


cdef struct Estimate:
    int value
    int fall, rise  # How far a search is likely to lower it and raise it, as indices in SWINGS.


# 200 * exp((index - 13) / 4)
cdef int[16] SWINGS = [8, 10, 13, 16, 21, 27, 35, 45, 57, 74, 94, 121, 156, 200, 257, 330]


cdef struct Evaluator:
    Accumulator sides[2]  # by the side to move


cdef const Network* network_in(Weights weights) except NULL:
    return <const Network*>weights.network(sizeof(Network))


cdef void reset_evaluator(
    Evaluator* evaluator, const Network* network, const PatternBoard* board
) noexcept nogil:
    cdef int side
    for side in range(2):
        evaluator.sides[side].reset(network, head_of(board, side), board.width, board.height)


cdef inline Accumulator* updated(Evaluator* evaluator, const PatternBoard* board) noexcept nogil:
    cdef Accumulator* movers = &evaluator.sides[board.side]
    movers.update(&board.stones[board.side][MARGIN], &board.stones[1 - board.side][MARGIN])
    return movers


cdef inline Estimate assess(Evaluator* evaluator, const PatternBoard* board) noexcept nogil:
    cdef short[16] outputs
    updated(evaluator, board).value(outputs)
    cdef int value = max(-BEST_ESTIMATE, min(outputs[0] * VALUE_SCALE // 256, <int>BEST_ESTIMATE))
    return Estimate(value, grade_of(outputs[1]), grade_of(outputs[2]))


cdef inline int grade_of(int logarithm) noexcept nogil:
    return max(0, min((logarithm + 864) >> 6, 15))


cdef inline int estimate(Evaluator* evaluator, const PatternBoard* board) noexcept nogil:
    return assess(evaluator, board).value


cdef void score_moves(Evaluator* evaluator, const PatternBoard* board, int* moves, int count) noexcept nogil:
    # Above each point it puts how far the move's logit falls short of the best's. So the least comes first.
    cdef int[MOST_POINTS] logits
    cdef int index, best = -(1 << 30)
    updated(evaluator, board).policy(moves, count, ORIGIN, logits)
    for index in range(count):
        best = max(best, logits[index])
    for index in range(count):
        moves[index] |= min(best - logits[index], 1 << 16) << POINT_BITS


cdef inline int pick_next(int* moves, int count, int previous) noexcept nogil:
    # The scored move that follows `previous`, which is -1 at first. Few are ever picked, so none are sorted.
    cdef uint32_t least = 0xFFFFFFFFU
    cdef int index
    for index in range(count):
        least = min(least, <uint32_t>(moves[index] - previous - 1))
    return previous + 1 + least
