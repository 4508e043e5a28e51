"""The solver's network in floating point, with its gradient. solver_network.py compiles this."""

from libc.math cimport expf, logf
from libc.string cimport memset

from inarow.native.core.position cimport Rules, rules_of

include "inarow/native/solve/gravity/bitboard.pxi"
include "inarow/native/solve/gravity/features.pxi"


cdef enum:
    COST = 0
    ODDS = 1
    WIDEST = 14
    MOST_FEATURES = GROUP_COUNT * 128 + WIDEST


cdef struct Network:  # As in network.pxi, which says what each part is.
    float features[FEATURE_ROWS][UNITS]
    float hidden[2][UNITS][HIDDEN]
    float biases[HORIZON_CLASSES][HIDDEN]
    float outputs[2][2][HIDDEN]  # by role: for how cheap a cutoff a move brings, and for the odds of one


cdef struct Sample:  # As in samples.pxi.
    uint64_t own[2]
    uint64_t other[2]
    int guess, score
    uint64_t nodes


cdef struct Feature:
    int row, column, size


cdef struct Layers:  # A position's way through the network.
    Feature features[MOST_FEATURES]
    int count, width, role, bias
    float units[WIDEST][UNITS]
    float pooled[UNITS]
    float hidden[HIDDEN]


SIZE = sizeof(Network) // sizeof(float)
ROW, FEATURE_WEIGHTS, OUTPUT_WEIGHTS = UNITS, FEATURE_ROWS * UNITS, 2 * 2 * HIDDEN
# The cost output is -SHARPNESS times the logarithm of a proof's nodes, counted from USUAL_LOG_NODES.
cdef float SHARPNESS = 3, USUAL_LOG_NODES = 4, SMALL_CHANGE = 10
cdef float COST_WEIGHT = 0.03  # of its squared error, beside the cross-entropy of the odds


cdef class Learner:
    """Serves one game."""

    cdef Masks masks

    def __cinit__(self, game):
        cdef Rules rules = rules_of(game)
        lay_out(&self.masks, &rules.shape)

    def learn(self, const unsigned char[::1] samples, const float[::1] weights, float[::1] gradient):
        """Adds to the gradient, mirroring every other sample. Returns how many outcomes it misjudged."""
        cdef int mistakes = 0
        cdef Py_ssize_t index
        with nogil:
            for index in range(samples.shape[0] // sizeof(Sample)):
                mistakes += learn(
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


cdef void list_features(const Masks* masks, Layers* layers, bits own, bits other, int guess) noexcept nogil:
    cdef Planes drawn
    cdef bits[PLANES] planes
    cdef bits cells
    cdef int group, index, bit
    draw_planes(masks, &drawn, spread(other if layers.role else own), spread(own if layers.role else other))
    for index in range(PLANES):
        planes[index] = lane(&drawn.plane[index], 0)
    for index in range(masks.width):
        layers.features[index] = Feature(question_row(layers.role, guess), index, 1)
    layers.count = masks.width
    for group in range(GROUP_COUNT):
        cells = 0
        for index in range(3 * group, 3 * group + planes_in(group)):
            cells |= planes[index]
        while any_bit(cells):
            bit = first_bit(cells)
            layers.features[layers.count] = Feature(
                feature_row(masks, planes, group, bit), masks.squares[bit].column, columns_of(group)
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


cdef void forward_pass(const Network* net, Layers* layers) noexcept nogil:
    cdef Feature each
    cdef int column, unit
    cdef float[HIDDEN] hidden = net.biases[layers.bias]
    memset(layers.units, 0, layers.width * sizeof(layers.units[0]))
    for each in layers.features[: layers.count]:
        for column in range(each.size):
            add(layers.units[each.column + column], net.features[each.row + column], 1, UNITS)
    memset(layers.pooled, 0, sizeof(layers.pooled))
    for column in range(layers.width):
        for unit in range(UNITS):
            layers.pooled[unit] += max(layers.units[column][unit], <float>0) / 4
    for unit in range(UNITS):
        add(hidden, net.hidden[layers.role][unit], layers.pooled[unit], HIDDEN)
    for unit in range(HIDDEN):
        layers.hidden[unit] = max(hidden[unit], <float>0)


cdef void backward_pass(
    const Network* net, Network* slope, Layers* layers, const float* errors
) noexcept nogil:
    cdef float[HIDDEN] hidden
    cdef float[UNITS] pooled
    cdef Feature each
    cdef int head, column, unit, role = layers.role
    memset(hidden, 0, sizeof(hidden))
    for head in range(2):
        add(slope.outputs[role][head], layers.hidden, errors[head], HIDDEN)
        add(hidden, net.outputs[role][head], errors[head], HIDDEN)
    for unit in range(HIDDEN):
        hidden[unit] *= layers.hidden[unit] > 0
    add(slope.biases[layers.bias], hidden, 1, HIDDEN)
    for unit in range(UNITS):
        add(slope.hidden[role][unit], hidden, layers.pooled[unit], HIDDEN)
        pooled[unit] = dot(hidden, net.hidden[role][unit]) / 4
    for column in range(layers.width):
        for unit in range(UNITS):
            layers.units[column][unit] = pooled[unit] * (layers.units[column][unit] > 0)
    for each in layers.features[: layers.count]:
        for column in range(each.size):
            add(slope.features[each.row + column], layers.units[each.column + column], 1, UNITS)


cdef bint learn(
    const Masks* masks, const Sample* sample, bint mirror, const Network* net, Network* slope
) noexcept nogil:
    # Everything here is as the side that has just moved saw it.
    cdef bits own = load_bits(sample.other), other = load_bits(sample.own)
    if mirror:
        own, other = mirrored(masks, own), mirrored(masks, other)
    cdef int ply = count_bits(own | other) - 1, guess = -1 - sample.guess
    cdef Layers layers
    layers.width, layers.role = masks.width, (cells_of(masks) - ply) & 1
    layers.bias = horizon_class(horizon_of(masks, ply, guess))
    list_features(masks, &layers, own, other, guess)
    forward_pass(net, &layers)

    cdef bint cuts = -sample.score > guess
    cdef float odds = dot(layers.hidden, net.outputs[layers.role][ODDS])
    cdef float cost = dot(layers.hidden, net.outputs[layers.role][COST])
    cdef float[2] errors
    errors[ODDS] = 1 / (1 + expf(min(-odds, <float>30))) - cuts
    errors[COST] = cuts * COST_WEIGHT * (
        cost + SHARPNESS * (logf(sample.nodes + SMALL_CHANGE) - USUAL_LOG_NODES)
    )
    backward_pass(net, slope, &layers, errors)
    return (odds > 0) != cuts
