# An efficiently updatable network (NNUE) that rates a move, from the position after it, by how cheap a
# cutoff it promises. It steers the search and proves nothing.
#
# Each column has UNITS sums of its features' weights. They are rectified and added up over the columns, and
# pass through one hidden layer. Every weight is a whole number of 64ths.

cdef extern from "solve/gravity/layers.h" namespace "inarow" nogil:
    void exchange(short* totals, const short* removed, const short* added, int count)
    void pool(short* pooled, const short* rows, const short* bias, int row_count, int count)
    void dense "inarow::dense<32>"(
        int* outputs, const short* inputs, const short* weights, int input_count, int count
    )


cdef struct Network:  # A file holds it deflated, a byte for each weight, with `hidden` by input.
    short features[FEATURE_ROWS][UNITS]
    short hidden[2][UNITS >> 1][HIDDEN][2]  # by the mover's role, like `outputs`
    short biases[HORIZON_CLASSES][HIDDEN]
    short outputs[2][HIDDEN]


cdef struct Accumulator:  # All zeros is a valid one.
    bits planes[PLANES]  # of the position that was last shown
    short units[MAX_SIDE][UNITS]


cdef int load_network(Network* network, bytes data) except -1:
    if len(data) != sizeof(Network) // sizeof(short):
        raise ValueError("the solver's network has the wrong size")
    cdef const signed char* weights = <const signed char*><const char*>data
    cdef int index, role, unit
    for index in range(len(data)):
        (<short*>network)[index] = weights[index]
    weights += FEATURE_ROWS * UNITS
    for role in range(2):
        for unit in range(UNITS):
            for index in range(HIDDEN):
                network.hidden[role][unit // 2][index][unit % 2] = weights[index]
            weights += HIDDEN
    return 0


cdef void show(
    const Masks* masks, const Network* network, Accumulator* sums, const Planes* drawn, int index
) noexcept nogil:
    # Moves the accumulator to the position in one lane. The last was near it, so few features differ.
    cdef bits[PLANES] planes
    cdef int plane
    for plane in range(PLANES):
        planes[plane] = lane(&drawn.plane[plane], index)
    for plane in range(3):
        update_group(masks, network, sums, planes, plane, 4)
    update_group(masks, network, sums, planes, 3, 1)
    update_group(masks, network, sums, planes, 4, 1)
    sums.planes = planes


cdef inline void update_group(
    const Masks* masks, const Network* network, Accumulator* sums, const bits* planes, int group, int columns
) noexcept nogil:
    cdef bits changed = 0
    cdef int index, bit
    for index in range(3 * group, 3 * group + planes_in(group)):
        changed |= planes[index] ^ sums.planes[index]
    while any_bit(changed):
        bit = first_bit(changed)
        exchange(
            sums.units[masks.squares[bit].column],
            network.features[feature_row(masks, sums.planes, group, bit)],
            network.features[feature_row(masks, planes, group, bit)],
            columns * UNITS,
        )
        changed &= changed - 1


cdef int merit(
    const Masks* masks, const Network* network, const Accumulator* sums, int ply, int guess
) noexcept nogil:
    # Of the move that was last shown, in 4096ths. The ply and the guess are from before it.
    cdef int role = (cells_of(masks) - ply) & 1, index, total = 0
    cdef const short* biases = network.biases[horizon_class(horizon_of(masks, ply, guess))]
    cdef short[UNITS] pooled
    cdef int[HIDDEN] hidden
    pool(pooled, sums.units[0], network.features[question_row(role, guess)], width_of(masks), UNITS)
    dense(hidden, pooled, network.hidden[role][0][0], UNITS, HIDDEN)
    for index in range(HIDDEN):
        total += min(max((hidden[index] >> 8) + biases[index], 0), 4095) * network.outputs[role][index]
    return total
