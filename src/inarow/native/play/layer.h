// A fully connected layer of a quantised network.
#pragma once

#include <algorithm>
#include <numeric>

#include "core/vectors.h"

namespace inarow {

// Inputs and outputs count 256ths, and weights 1024ths.
template <int Inputs, int Outputs>
struct Layer {
    short weights[Inputs / 2][Outputs][2];
    int bias[Outputs];

    INAROW_INLINE void apply(const short* inputs, short* outputs, int lowest) const {
        constexpr int BLOCK = std::gcd(Outputs, 8 * INTS);
        static_assert(BLOCK % INTS == 0, "a block is a whole number of vectors");
        for (int start = 0; start < Outputs; start += BLOCK) {
            int totals[BLOCK];
            dense<BLOCK>(totals, inputs, weights[0][start], Inputs, Outputs);
            for (int i = 0; i < BLOCK; i++) {
                int halved = (totals[i] >> 1) + (bias[start + i] >> 1);
                outputs[start + i] = std::clamp(halved >> 9, lowest, 32767);
            }
        }
    }
};

}  // namespace inarow
