# The evaluation, and the order of moves. Without gravity both weigh open lines by how little they lack. With
# gravity both come from network.h.

cdef extern from "play/layer.h":  # named here so that a change to it rebuilds this
    pass

cdef extern from "play/general/network.h" namespace "inarow::gravity" nogil:
    struct Network:
        pass

    cppclass Opinion:
        int form(const Network* network, const int* features, int count, int width)
        void policy(const Network* network, int width, int* logits)


cdef enum:
    VALUE_SCALE = 48  # The network's estimate is the logit of the mover's share of the points, times this.
    LOGIT = 64  # the unit of the policy's logits
    LONGEST_SHORTFALL = 16 * LOGIT


cdef struct Evaluator:
    const Network* network
    Survey survey
    Opinion opinion  # of the position that was last estimated


cdef inline int estimate(Evaluator* evaluator, const LineBoard* board) noexcept nogil:
    # For the side to move, in a position where nothing is forced.
    cdef int count
    if not board.shape.gravity:
        return weigh_lines(board)
    count = take_survey(board, &evaluator.survey)
    count = evaluator.opinion.form(evaluator.network, evaluator.survey.features, count, board.shape.width)
    return count * VALUE_SCALE // 256


cdef inline int weigh_lines(const LineBoard* board) noexcept nogil:
    # By stones lacking, from 1. The mover's lines are a move nearer to use.
    cdef int[4] moving = [0, 44, 16, 3]
    cdef int[4] waiting = [0, 30, 11, 3]
    cdef int side = board.ply & 1, k = board.shape.k, total = 0, stones, own, opposing
    for stones in range(1, k):
        own, opposing = board.open_lines[side][stones], board.open_lines[1 - side][stones]
        if k - stones > 4:
            total += own - opposing
        else:
            total += own * moving[k - stones - 1] - opposing * waiting[k - stones - 1]
    return max(-MAX_ESTIMATE // 2, min(MAX_ESTIMATE // 2, total))


cdef inline int move_score(const LineBoard* board, int cell) noexcept nogil:
    cdef int side = board.ply & 1
    cdef int own = board.words[side][cell] >> SCORE_SHIFT
    cdef int opposing = board.words[1 - side][cell] >> SCORE_SHIFT
    return own + own // 4 + opposing


cdef inline int list_drops(Evaluator* evaluator, const LineBoard* board, int* moves) noexcept nogil:
    # The safe moves of the position that was last estimated, best first. Above each cell is how far its logit
    # falls short of the best's.
    cdef int[MAX_SIDE] logits
    cdef int column, index, count = 0, best = -(1 << 30)
    evaluator.opinion.policy(evaluator.network, board.shape.width, logits)
    for column in range(board.shape.width):
        if is_safe_drop(board, board.landing[column]):
            moves[count], logits[count] = board.landing[column], logits[column]
            best, count = max(best, logits[column]), count + 1
    for index in range(count):
        moves[index] |= min(best - logits[index], <int>LONGEST_SHORTFALL) << CELL_BITS
    sort(moves, moves + count)
    return count
