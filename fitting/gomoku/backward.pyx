"""The network's gradient on a CPU, from backward.h."""

from libc.stdint cimport int64_t, uint8_t

from inarow.native.core.primitives cimport map_pages, unmap_pages

from math import isqrt

import numpy as np


cdef extern from "gomoku/backward.h" namespace "inarow::gomoku::fitting" nogil:
    struct FloatHead:
        pass

    struct Lesson:
        const uint8_t* inputs
        float value
        const float* priors
        const int64_t* cells

    cppclass Pass:
        int side
        float policy_weight, tail_weight, swing_weight
        const float (*codes)[64]
        float (*code_gradient)[64]
        const FloatHead* heads
        FloatHead* head_gradients
        void learn(const Lesson& lesson, float* losses)


def learn(weights, gradients, lessons, float policy_weight, float tail_weight, float swing_weight):
    """Each lesson's three losses. It adds the gradient of their weighted sum to `gradients`.

    `weights` and `gradients` each have the codes, and then a row for each head.
    """
    cdef float[:, ::1] codes = weights[0], heads = weights[1]
    cdef float[:, ::1] code_gradient = gradients[0], head_gradients = gradients[1]
    cdef const uint8_t[:, ::1] inputs = lessons[0]
    cdef const float[::1] values = lessons[1]
    cdef const float[:, ::1] priors = lessons[2]
    cdef const int64_t[:, ::1] cells = lessons[3]
    cdef float[:, ::1] losses = np.empty((len(values), 3), np.float32)
    cdef Py_ssize_t row
    if heads.shape[1] * sizeof(float) != sizeof(FloatHead):
        raise ValueError("the heads do not fit backward.h")
    cdef Pass* work = <Pass*>map_pages(sizeof(Pass))
    if not work:
        raise MemoryError
    work.side, work.policy_weight, work.tail_weight = isqrt(inputs.shape[1]), policy_weight, tail_weight
    work.swing_weight = swing_weight
    work.codes, work.code_gradient = <const float (*)[64]>&codes[0, 0], <float (*)[64]>&code_gradient[0, 0]
    work.heads, work.head_gradients = <FloatHead*>&heads[0, 0], <FloatHead*>&head_gradients[0, 0]
    with nogil:
        for row in range(inputs.shape[0]):
            work.learn(Lesson(&inputs[row, 0], values[row], &priors[row, 0], &cells[row, 0]), &losses[row, 0])
    unmap_pages(work, sizeof(Pass))
    return np.asarray(losses)
