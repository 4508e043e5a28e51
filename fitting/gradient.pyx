"""The solver's network in floating point, with its gradient. solver_network.py compiles this."""

from libc.math cimport expf
from libc.string cimport memcpy, memset

from inarow.native.core.position cimport Rules, rules_of

include "inarow/native/solve/gravity/bitboard.pxi"
include "inarow/native/solve/gravity/features.pxi"


cdef enum:
    COST = 0
    ODDS = 1
    WIDEST = 12
    MOST_FEATURES = GROUP_COUNT * 128 + WIDEST


cdef struct Network:  # As in network.pxi, which says what each part is.
    float features[FEATURE_ROWS][UNITS]
    float hidden[2][UNITS][HIDDEN]
    float biases[HORIZON_CLASSES][HIDDEN]
    float outputs[2][2][HIDDEN]  # by role: for how cheap a cutoff a move brings, and for the odds of one


cdef struct Lesson:  # As LESSON in solver_network.py.
    uint64_t own[2]
    uint64_t other[2]
    int guess
    float weight
    float regrets[WIDEST]  # by column: the logarithm of the move's cost over the least, or -1 for no move


cdef struct Sample:  # As in samples.pxi.
    uint64_t own[2]
    uint64_t other[2]
    int guess, score
    uint64_t nodes


cdef struct Feature:
    int row, column, size
    float sign


cdef struct Layers:  # A position's way through the network.
    Feature features[MOST_FEATURES]  # those in which it differs from its parent
    int count
    float units[WIDEST][UNITS]
    float pooled[UNITS]
    float hidden[HIDDEN]


SIZE = sizeof(Network) // sizeof(float)
ROW, FEATURE_WEIGHTS, OUTPUT_WEIGHTS = UNITS, FEATURE_ROWS * UNITS, 2 * 2 * HIDDEN
cdef float SHARPNESS = 3  # The ideal policy weighs each move by its cost to the power of minus this.


cdef class Learner:
    """Serves one game."""

    cdef Masks masks

    def __cinit__(self, game):
        cdef Rules rules = rules_of(game)
        lay_out(&self.masks, &rules.shape)

    def learn(
        self, const unsigned char[::1] lessons, const float[::1] weights, float[::1] gradient, float greed
    ):
        """Adds to the gradient, mirroring every other lesson. Returns the favourite moves' total regret.

        The loss is the cross-entropy with the ideal policy, and by the share `greed` the expected regret.
        """
        cdef float regret = 0
        cdef Lesson lesson
        cdef Py_ssize_t index
        with nogil:
            for index in range(lessons.shape[0] // sizeof(Lesson)):
                lesson = (<const Lesson*>&lessons[0])[index]
                regret += lesson.weight * learn(
                    &self.masks, &lesson, index & 1, <const Network*>&weights[0], <Network*>&gradient[0],
                    greed
                )
        return regret

    def learn_odds(self, const unsigned char[::1] samples, const float[::1] weights, float[::1] gradient):
        """The same for the odds that the move into each sample cuts. Returns how many it misjudged."""
        cdef int mistakes = 0
        cdef Py_ssize_t index
        with nogil:
            for index in range(samples.shape[0] // sizeof(Sample)):
                mistakes += learn_odds(
                    &self.masks, <const Sample*>&samples[0] + index, index & 1, <const Network*>&weights[0],
                    <Network*>&gradient[0],
                )
        return mistakes


cdef bits mirrored(const Masks* masks, bits stones) noexcept nogil:
    cdef bits image = 0
    cdef int bit
    while any_bit(stones):
        bit = first_bit(stones)
        image |= single_bit(bit + (masks.width - 1 - 2 * masks.squares[bit].column) * (masks.height + 1))
        stones &= stones - 1
    return image


cdef void draw(const Masks* masks, bits* planes, int role, bits own, bits other) noexcept nogil:
    cdef Planes drawn
    cdef int index
    draw_planes(masks, &drawn, spread(other if role else own), spread(own if role else other))
    for index in range(PLANES):
        planes[index] = lane(&drawn.plane[index], 0)


cdef void list_changes(const Masks* masks, const bits* old, const bits* new, Layers* layers) noexcept nogil:
    cdef const bits* planes
    cdef bits changed, cells
    cdef int group, index, side, bit
    layers.count = 0
    for group in range(GROUP_COUNT):
        for side in range(2):
            planes, changed, cells = new if side else old, 0, 0
            for index in range(3 * group, 3 * group + planes_in(group)):
                changed |= old[index] ^ new[index]
                cells |= planes[index]
            cells &= changed
            while any_bit(cells):
                bit = first_bit(cells)
                layers.features[layers.count] = Feature(
                    feature_row(masks, planes, group, bit), masks.squares[bit].column, columns_of(group),
                    2 * side - 1,
                )
                layers.count += 1
                cells &= cells - 1


cdef inline void add(float* total, const float* part, float factor, int size) noexcept nogil:
    cdef int index
    for index in range(size):
        total[index] += factor * part[index]


cdef inline float dot(const float* first, const float* second) noexcept nogil:
    cdef float total = 0
    cdef int index
    for index in range(HIDDEN):
        total += first[index] * second[index]
    return total


cdef void add_features(const Network* net, Layers* layers) noexcept nogil:
    cdef Feature each
    cdef int at
    for each in layers.features[: layers.count]:
        for at in range(each.size):
            add(layers.units[each.column + at], net.features[each.row + at], each.sign, UNITS)


cdef void blame_features(Network* slope, Layers* layers) noexcept nogil:
    # The units hold their gradient by now.
    cdef Feature each
    cdef int at
    for each in layers.features[: layers.count]:
        for at in range(each.size):
            add(slope.features[each.row + at], layers.units[each.column + at], each.sign, UNITS)


cdef float forward_pass(
    const Network* net, Layers* layers, int width, int role, int bias, int head
) noexcept nogil:
    cdef int column, unit
    cdef float[HIDDEN] hidden = net.biases[bias]
    add_features(net, layers)
    memset(layers.pooled, 0, sizeof(layers.pooled))
    for column in range(width):
        for unit in range(UNITS):
            layers.pooled[unit] += max(layers.units[column][unit], <float>0) / 4
    for unit in range(UNITS):
        add(hidden, net.hidden[role][unit], layers.pooled[unit], HIDDEN)
    for unit in range(HIDDEN):
        layers.hidden[unit] = max(hidden[unit], <float>0)
    return dot(layers.hidden, net.outputs[role][head])


cdef void backward_pass(
    const Network* net, Network* slope, Layers* layers, int width, int role, int bias, int head, float error
) noexcept nogil:
    cdef float[HIDDEN] hidden
    cdef float[UNITS] pooled
    cdef int column, unit
    add(slope.outputs[role][head], layers.hidden, error, HIDDEN)
    for unit in range(HIDDEN):
        hidden[unit] = error * net.outputs[role][head][unit] * (layers.hidden[unit] > 0)
    add(slope.biases[bias], hidden, 1, HIDDEN)
    for unit in range(UNITS):
        add(slope.hidden[role][unit], hidden, layers.pooled[unit], HIDDEN)
        pooled[unit] = dot(hidden, net.hidden[role][unit]) / 4
    for column in range(width):
        for unit in range(UNITS):
            layers.units[column][unit] = pooled[unit] * (layers.units[column][unit] > 0)
    blame_features(slope, layers)


cdef void start_afresh(const Masks* masks, Layers* layers, const bits* planes, int question) noexcept nogil:
    cdef bits[PLANES] nothing
    cdef int column
    memset(nothing, 0, sizeof(nothing))
    list_changes(masks, nothing, planes, layers)
    for column in range(masks.width):
        layers.features[layers.count] = Feature(question, column, 1, 1)
        layers.count += 1
    memset(layers.units, 0, masks.width * sizeof(layers.units[0]))


cdef bint learn_odds(
    const Masks* masks, const Sample* sample, bint mirror, const Network* net, Network* slope
) noexcept nogil:
    # Everything here is as the side that has just moved saw it.
    cdef bits own = load_bits(sample.other), other = load_bits(sample.own)
    if mirror:
        own, other = mirrored(masks, own), mirrored(masks, other)
    cdef int ply = count_bits(own | other) - 1, role = (cells_of(masks) - ply) & 1, guess = -1 - sample.guess
    cdef int bias = horizon_class(horizon_of(masks, ply, guess))
    cdef bits[PLANES] planes
    cdef Layers layers
    draw(masks, planes, role, own, other)
    start_afresh(masks, &layers, planes, question_row(role, guess))
    cdef float odds = forward_pass(net, &layers, masks.width, role, bias, ODDS)
    cdef bint cuts = -sample.score > guess
    cdef float error = 1 / (1 + expf(min(-odds, <float>30))) - cuts
    backward_pass(net, slope, &layers, masks.width, role, bias, ODDS, error)
    return (odds > 0) != cuts


cdef float learn(
    const Masks* masks, const Lesson* lesson, bint mirror, const Network* net, Network* slope, float greed
) noexcept nogil:
    cdef bits own = load_bits(lesson.own), other = load_bits(lesson.other)
    if mirror:
        own, other = mirrored(masks, own), mirrored(masks, other)
    cdef int ply = count_bits(own | other), role = (cells_of(masks) - ply) & 1, width = masks.width
    cdef int bias = horizon_class(horizon_of(masks, ply, lesson.guess)), column, index, count = 0, best = 0
    cdef bits[PLANES] before, after
    cdef Layers parent
    draw(masks, before, role, own, other)
    start_afresh(masks, &parent, before, question_row(role, lesson.guess))
    add_features(net, &parent)

    cdef Layers[WIDEST] children
    cdef float[WIDEST] merits, regrets, policy, ideal
    for column in range(width):
        regrets[count] = lesson.regrets[width - 1 - column if mirror else column]
        if regrets[count] >= 0:
            draw(masks, after, role, own | playable_cells(masks, own | other) & masks.columns[column], other)
            list_changes(masks, before, after, &children[count])
            memcpy(children[count].units, parent.units, width * sizeof(parent.units[0]))
            merits[count] = forward_pass(net, &children[count], width, role, bias, COST)
            best = count if merits[count] > merits[best] else best
            count += 1

    cdef float policy_sum = 0, ideal_sum = 0, expected = 0, error
    for index in range(count):
        policy[index], ideal[index] = expf(merits[index] - merits[best]), expf(-SHARPNESS * regrets[index])
        policy_sum, ideal_sum = policy_sum + policy[index], ideal_sum + ideal[index]
        expected += policy[index] * regrets[index]
    memset(parent.units, 0, width * sizeof(parent.units[0]))
    for index in range(count):
        error = (1 - greed) * (policy[index] / policy_sum - ideal[index] / ideal_sum)
        error += greed * SHARPNESS * policy[index] / policy_sum * (regrets[index] - expected / policy_sum)
        backward_pass(net, slope, &children[index], width, role, bias, COST, lesson.weight * error)
        add(parent.units[0], children[index].units[0], 1, width * UNITS)
    blame_features(slope, &parent)
    return regrets[best]
