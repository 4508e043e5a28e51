# Unlikely replies to a quiet move mostly lose in the same way. So the search of one takes a *model*: the key
# of a sibling that is proven, which then follows it move by move. A new node starts with the numbers that its
# model has, and is taken to be easy where the model is proven. This changes only how long a proof takes.

cdef enum:
    MODELLED_PROOF_NUMBER = 32

cdef Pair NO_MODEL = Pair(0, 0)


cdef inline Pair model_after(const ProverState* search, int point, Pair model) noexcept nogil:
    # A model is followed only as long as it is proven.
    cdef Numbers known
    if model.high:
        model = key_after(model, search.board.side, point)
        if find_proof(search.table, model, &known):
            return model
    return NO_MODEL


cdef inline Pair model_for_reply(
    const ProverState* search, const Child* children, int count, int favourites, int index, Pair model
) noexcept nogil:
    # The children from `favourites` on are the unlikely replies, with neighbours together.
    cdef const PatternBoard* board = &search.board
    cdef int step, other
    model = model_after(search, children[index].point, model)
    if model.high:
        return model
    for step in range(1, count if index >= favourites else 0):
        other = (index + count - step) % count
        if other >= favourites and children[other].numbers.to_win[ATTACKER] == 0:
            return key_with(board, children[other].point)
    return NO_MODEL


cdef inline int64_t modelled(const ProverState* search, int point, Pair model, int64_t proof) noexcept nogil:
    # The first proof number of the child at this point, if the model has one.
    cdef Numbers known
    if model.high and find_numbers(search.table, key_after(model, search.board.side, point), &known):
        return min(known.to_win[ATTACKER], ENDLESS // 8) or MODELLED_PROOF_NUMBER
    return proof
